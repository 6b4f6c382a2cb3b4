- file: ndtcore/io/headings.py
  old: "== words(unit) else None"
  new: "== words(unit) else name"
  test: tests/core/io/test_tables.py
- file: ndtcore/io/hdf5.py
  old: "(node.is_virtual or node.external)"
  new: "(node.is_virtual and node.external)"
  test: tests/core/io/test_damaged_files.py

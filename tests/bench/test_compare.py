import numpy as np

from ndtbench.columns import table_of
from ndtbench.jobs.compare import changed_verdicts, compare_summaries


def summary(study="s", **rows):
    return table_of("summary", [(study, "c", name, "m", *row, 9) for name, row in rows.items()])


def test_each_row_gets_its_status_and_studies_that_did_not_run_are_left_out():
    old, bare = (1, 0, 2), (1, np.nan, np.nan)
    reference = summary(same=old, consistent=old, moved=old, differs=bare, missing=old)
    new = summary(same=old, consistent=(3, 2, 4), moved=(4, 3, 5), differs=(2, *bare[1:]), new=old)
    table = compare_summaries(new, reference)
    assert len(table) == 6 and (table["status"] == table["method"]).all()
    assert list(compare_summaries(summary("other", a=old), reference)["status"]) == ["new"]


def test_only_a_changed_verdict_is_listed():
    def claims(*verdicts):
        return table_of("claims", [("p", str(n), "", str(v), v) for n, v in enumerate(verdicts)])

    changed = changed_verdicts(claims("reproduced", "reproduced"), claims("reproduced", "no"))
    assert list(changed["claim"]) == ["1"]

"""Data fusion over resolution elements, or resels, of overlapping scans."""

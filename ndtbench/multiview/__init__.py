"""Studies, figures and the command of the multi-view paper."""

"""Studies, figures and the command of the resel paper."""

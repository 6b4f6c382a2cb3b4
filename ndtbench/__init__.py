"""Studies, scoring, figures, the report and the command line."""

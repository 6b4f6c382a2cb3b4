"""Studies, figures and the commands of the flux leakage paper."""

"""Multi-view fusion: Wilcox et al., Proc. R. Soc. A 476, 20200086 (2020)."""

"""Fusion of scattered hits, after Heideklang and Shokouhi (2016)."""

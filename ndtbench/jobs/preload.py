"""The libraries that most jobs use, for `launch` to import once."""

import gc

import matplotlib.backends.backend_agg
import matplotlib.backends.backend_pdf
import matplotlib.figure  # noqa: F401
import numba  # noqa: F401
import pandas  # noqa: F401
import pyarrow.parquet  # noqa: F401
import pydantic.main  # noqa: F401
import snakemake.cli  # noqa: F401
from scipy import fft, interpolate, ndimage, optimize, sparse, special, stats  # noqa: F401

gc.freeze()  # or each job would copy all their objects, by collecting them

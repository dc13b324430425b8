"""Bundled, simulated and downloaded tables, and the reader for your own files."""

from .bundled import load
from .downloads import DownloadError, fetch, fetch_all, missing_downloads
from .reader import NOT_APPLICABLE, OUR_NAMES, TableError, our_unit, read_headings, read_table
from .same_feedstock import feedstocks, number_feedstocks
from .simulated_hydrochar import simulate_hydrochar, true_hydrochar
from .simulated_hydrogen import simulate_hydrogen, true_hydrogen

__all__ = [
    "NOT_APPLICABLE",
    "OUR_NAMES",
    "DownloadError",
    "TableError",
    "feedstocks",
    "fetch",
    "fetch_all",
    "load",
    "missing_downloads",
    "number_feedstocks",
    "our_unit",
    "read_headings",
    "read_table",
    "simulate_hydrochar",
    "simulate_hydrogen",
    "true_hydrochar",
    "true_hydrogen",
]

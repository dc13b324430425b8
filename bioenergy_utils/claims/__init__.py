"""A paper's printed results, the evidence on each, and the rules that turn it into verdicts.

A notebook hands its own numbers to a `Ledger`; nobody types a verdict. `check_scores` tests a table
of printed scores against itself, and needs no ledger.
"""

from .display import SUMMARY_TYPE
from .evidence import MIN_RERUNS, VERDICTS, Evidence, band, judge
from .ledger import Ledger
from .printed import ROUNDINGS, Claim
from .score_intervals import score_intervals
from .score_report import check_scores, list_checks
from .score_table import read_scores

__all__ = [
    "MIN_RERUNS",
    "ROUNDINGS",
    "SUMMARY_TYPE",
    "VERDICTS",
    "Claim",
    "Evidence",
    "Ledger",
    "band",
    "check_scores",
    "judge",
    "list_checks",
    "read_scores",
    "score_intervals",
]

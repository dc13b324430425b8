"""The ledger: a paper's claims and findings, and the evidence that a notebook gathers on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._paths import DATA
from .display import FindingsTable, LedgerSummary, LedgerTable
from .evidence import (
    FROM_PRINTED,
    FROM_ROWS,
    INCONSISTENT,
    MIN_RERUNS,
    NOT_CHECKED,
    Evidence,
    Judgement,
    joined,
    judge,
    weigh,
)
from .findings import (
    NOT_TESTED,
    UNCLEAR,
    Finding,
    Trial,
    outcome_of,
    read_findings,
    together,
    worst,
)
from .printed import Claim, read_claims
from .score_report import check_scores
from .score_rules import apply_rules
from .score_table import LABELS, parse_rows

Reading = str | Mapping[str, str]


@dataclass
class Ledger:
    """The claims of one paper, and the evidence that a notebook has gathered on them.

    Parameters
    ----------
    study : str or Path
        A folder under ``data/``, or the path of your own claims file. A ``findings.csv`` beside
        the claims lists the findings.
    paper_rows : bool
        Whether the notebook runs on the paper's own rows. If not, `computed` and `rerun` can
        only give "needs data".
    data : str
        The name of the table in use, shown beside values from other data.

    Attributes
    ----------
    claims, findings : dict
        By id.
    locate : callable
        Given an id, it marks the notebook cell that is running and returns a link target.

    Examples
    --------
    >>> ledger = Ledger("biodiesel", paper_rows=True)
    >>> ledger.computed("rsm.methyl.r", 0.98293)
    >>> ledger.computed("rsm.ethyl.r", 0.9478, tried="every estimable term")
    >>> ledger.verdict("rsm.methyl.r"), ledger.verdict("rsm.ethyl.r")
    ('reproduced', 'differs')
    """

    study: str | Path
    paper_rows: bool = False
    data: str = "other data"
    claims: dict[str, Claim] = field(init=False, repr=False)
    findings: dict[str, Finding] = field(init=False, repr=False)
    locate: Callable[[str], str] = field(init=False, repr=False)
    min_reruns: ClassVar[int] = MIN_RERUNS

    def __post_init__(self) -> None:
        given = Path(self.study)
        path = given if given.suffix == ".csv" else DATA / given / "claims.csv"
        self.claims = read_claims(path)
        self.findings = read_findings(path.with_name("findings.csv"))
        if unknown := {claim.finding for claim in self.claims.values()} - {"", *self.findings}:
            raise ValueError(f"findings.csv lacks these findings: {', '.join(sorted(unknown))}.")
        self.locate = lambda key: ""
        self._evidence: dict[str, dict[Any, tuple[Evidence, Judgement]]] = {
            key: {} for key in self.claims
        }

    def __getitem__(self, key: str) -> Claim:
        if key not in self.claims:
            raise KeyError(f"The claims of {self.study} have no id {key!r}.")
        return self.claims[key]

    def printed(self, key: str) -> float:
        """Return a printed number, to mark on a figure or to use as a stated input."""
        if len(self[key].numbers) != 1:
            raise ValueError(f"Claim {key!r} is {self[key].printed!r}, not one number.")
        return float(self[key].numbers[0])

    def cross_check(
        self, key: str, implied: Any, arithmetic: str, *, condition: str = "", reading: Reading = ""
    ) -> None:
        """Hold a claim against the paper's other numbers. A contradiction is "inconsistent".

        Agreement gives no verdict: the claim still needs evidence of its own.

        Parameters
        ----------
        key : str
            The claim's id.
        implied : float, (low, high) or str
            What the other numbers imply. Give the range that their ``interval`` allows.
        arithmetic : str
            How, in a few words.
        condition : str
            An assumption that the verdict rests on. It is shown wherever the verdict is.
        reading : str or dict
            One fair reading of the text, such as ``{"Rows": "on the test rows"}``. Call once for
            each, with the same `arithmetic`. A contradiction must stand under all of them.
        """
        self._record(key, "cross-check", implied, arithmetic, condition, reading)

    def follows(
        self, key: str, implied: Any, arithmetic: str, *, condition: str = "", reading: Reading = ""
    ) -> None:
        """As `cross_check`, for a value that only follows from others: agreeing is "consistent"."""
        self._record(key, "follows", implied, arithmetic, condition, reading)

    def check_scores(
        self, layout: pd.DataFrame, *, condition: str = "", reading: Reading = "", **options: Any
    ) -> pd.DataFrame:
        """Run `claims.check_scores` on the paper's scores, and record each check.

        A score that equals what the others imply is consistent. One that cannot is inconsistent.

        Parameters
        ----------
        layout : DataFrame
            A table for `check_scores`, with a row for each model and set of rows. A cell that
            holds a claim's id stands for its printed value.
        condition, reading
            As for `cross_check`.
        **options
            For `check_scores`.

        Returns
        -------
        DataFrame
            The contradictions.
        """
        printed = layout.map(lambda cell: self[cell].printed if cell in self.claims else cell)
        for name in layout.columns.intersection(LABELS):
            printed[name] = layout[name]
        for check in apply_rules(parse_rows(printed), **options):
            if (key := layout[check.score].iloc[check.row]) in self.claims:
                kind = "follows" if check.is_equation else "cross-check"
                assumed = joined(condition, check.condition)
                rule = f"the rule “{check.source}”"
                self._record(key, kind, check.implied, rule, assumed, reading)
        return check_scores(printed, **options)

    def derived(
        self, key: str, ours: Any, *, tried: str = "", condition: str = "", reading: Reading = ""
    ) -> None:
        """Record a result computed again from the printed tables: "reproduced" or "differs".

        Parameters
        ----------
        key : str
            The claim's id.
        ours : float, (low, high) or str
            Our value, or the range that the rounding of printed inputs allows.
        tried : str
            How it was computed, or what was tried.
        condition : str
            An assumption that the verdict rests on. It is shown wherever the verdict is.
        reading : str or dict
            One fair reading of the text, such as ``{"Scaling": "with unscaled inputs"}``. Call once
            for each. The kindest verdict counts, and names the readings that it needs.
        """
        self._record(key, "derived", ours, tried, condition, reading)

    def computed(
        self, key: str, ours: Any, *, tried: str = "", condition: str = "", reading: Reading = ""
    ) -> None:
        """Record a value computed from the table in use. The arguments are those of `derived`."""
        self._record(key, "computed", ours, tried, condition, reading)

    def rerun(
        self,
        key: str,
        draws: ArrayLike,
        *,
        tried: str = "",
        condition: str = "",
        reading: Reading = "",
        possible: Sequence[Any] | None = None,
    ) -> None:
        """Record a result that depends on a seed or a split, once for each rerun.

        On the paper's rows it is "within spread" if the printed value lies in the central 95 %
        of the `draws` (for a claim in words, if it comes out in at least 5 % of them), and
        "differs" if not. `possible` is the (low, high) range, or the list of words, that a rerun
        could give; reruns that cover nearly all of it leave the claim "not judged". The other
        arguments are those of `derived`.
        """
        if self.paper_rows and np.size(draws) < self.min_reruns:
            raise ValueError(
                f"A verdict on {key!r} needs at least {self.min_reruns} reruns, "
                f"not {np.size(draws)}."
            )
        self._record(key, "rerun", np.array(draws), tried, condition, reading, possible)

    def needs_data(self, key: str, reason: str) -> None:
        """Record that a claim cannot be computed at all from what we have, and the `reason`."""
        self._record(key, "absent", "", reason)

    def leave_unjudged(self, key: str, reason: str) -> None:
        """Record that no check of ours could tell a true value from a false one, and why."""
        self._record(key, "unjudged", "", reason)

    def _record(
        self,
        key: str,
        kind: str,
        ours: Any,
        how: str,
        condition: str = "",
        reading: Reading = "",
        possible: Sequence[Any] | None = None,
    ) -> None:
        claim = self[key]
        named = {"Reading": reading} if isinstance(reading, str) else reading
        choices = {name: choice for name, choice in named.items() if choice}
        other_data = self.data if kind in FROM_ROWS and not self.paper_rows else ""
        anchor = self.locate(key)
        evidence = Evidence(kind, ours, how, condition, choices, possible, other_data, anchor)
        # A cell that is run again replaces its own evidence.
        slot = kind, how if kind in FROM_PRINTED else "", evidence.label
        self._evidence[key][slot] = evidence, judge(claim, evidence)

    def evidence(self, key: str) -> dict[Evidence, Judgement]:
        """Return each piece of evidence on a claim, with the verdict that it gives alone."""
        return dict(self._evidence[self[key].id].values())

    def verdict(self, key: str) -> str:
        """Return one claim's verdict, or an empty string if it has no evidence yet."""
        return weigh(self[key], self.evidence(key)).verdict.replace(NOT_CHECKED, "")

    def conclude(self, finding: str, found: str, *, data: str, effect: str = "") -> None:
        """Say what we found. The finding's verdict comes from its claims.

        Parameters
        ----------
        finding : str
            An id in ``findings.csv``.
        found : str
            A sentence or two, made from the computed values.
        data : str
            What they were computed from.
        effect : str
            For a slip or a difference: whether it changes the paper's conclusion.
        """
        entry = self.findings[finding]
        entry.found, entry.data, entry.effect = found, data, effect
        entry.anchor = self.locate(finding)

    def test(self, finding: str, is_true: ArrayLike, *, part: str = "", data: str = "") -> None:
        """Test a finding about the world on independent measured rows.

        It holds if it is true in at least 97.5 % of the resamples, does not hold if it is true in
        at most 2.5 %, and is otherwise unclear. Simulated rows and the paper's own give no outcome.

        Parameters
        ----------
        finding : str
            An id in ``findings.csv``.
        is_true : array-like of bool
            Whether the paper's statement is true, in each resample of the feedstocks.
        part : str
            Which statement, if the finding has several.
        data : str
            The label of the table; by default the table in use.
        """
        label = data or self.data
        if "simulated" in label.lower() or (self.paper_rows and label == self.data):
            self.not_tested(finding, "it needs independent measured rows", part=part)
            return
        if np.size(is_true) < self.min_reruns:
            raise ValueError(
                f"A test of {finding!r} needs at least {self.min_reruns} resamples, "
                f"not {np.size(is_true)}."
            )
        outcome, share = outcome_of(is_true)
        self._trial(finding, part, outcome, f"true in {100 * share:.0f} % of resamples. {label}")

    def unclear(self, finding: str, reason: str, *, part: str = "") -> None:
        """Record that the measured rows that we have cannot decide a finding, and why."""
        self._trial(finding, part, UNCLEAR, reason)

    def not_tested(self, finding: str, reason: str, *, part: str = "") -> None:
        """Record that a test on independent rows could not be run, as with no network."""
        self._trial(finding, part, NOT_TESTED, reason)

    def _trial(self, finding: str, part: str, outcome: str, note: str) -> None:
        self.findings[finding].trials[part] = Trial(outcome, note, self.locate(finding))

    def to_frame(self, prefix: str = "") -> pd.DataFrame:
        """Return the claims whose id starts with `prefix`, with their verdicts.

        One that has no evidence yet is "not checked".
        """
        keys = [key for key in self.claims if key.startswith(prefix)]
        if not keys:
            raise KeyError(f"No claim of {self.study} has an id that starts with {prefix!r}.")
        rows = [vars(self[key]) | weigh(self[key], self.evidence(key))._asdict() for key in keys]
        return pd.DataFrame(rows).set_index("id")

    def findings_frame(self) -> pd.DataFrame:
        """Return the findings, each with its verdict and its outcome on independent rows."""
        rows = []
        for key, finding in self.findings.items():
            verdict, condition = worst(self._judge_claims_of(key))
            extra = {"verdict": verdict, "condition": condition, "outcome": finding.outcome}
            rows.append(vars(finding) | extra)
        return pd.DataFrame(rows).set_index("id")

    def _judge_claims_of(self, finding: str) -> list[Judgement]:
        """Judge each claim of a finding, and the scores of one fitted model together."""
        claims = [claim for claim in self.claims.values() if claim.finding == finding]
        judgements = []
        for run in dict.fromkeys(claim.run for claim in claims):
            scores = {claim: self.evidence(claim.id) for claim in claims if claim.run == run}
            alone = [weigh(claim, judged) for claim, judged in scores.items()]
            joint = together(list(scores.values())) if run else None
            if joint:  # it replaces the readings that each score would choose alone
                alone = [joint, *(found for found in alone if found.verdict == INCONSISTENT)]
            judgements += alone
        return judgements

    def findings_table(self) -> FindingsTable:
        """Show the findings."""
        return FindingsTable(self.findings_frame())

    def summary(self) -> LedgerSummary:
        """Count the verdicts, with their conditions."""
        return LedgerSummary(self.to_frame())

    def table(self, prefix: str = "") -> LedgerTable:
        """Show the claims whose id starts with `prefix`; or all of them, with filters."""
        titles = {key: finding.title for key, finding in self.findings.items()}
        return LedgerTable(self.to_frame(prefix), titles, filters=not prefix)

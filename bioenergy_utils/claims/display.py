"""How a ledger reads: as HTML that needs no script, and as plain text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from .evidence import DIFFERS, INCONSISTENT, NOT_CHECKED, UNJUDGED, VERDICTS

SUMMARY_TYPE = "application/vnd.bioenergy.verdicts+json"
_ORDER = (*VERDICTS, *UNJUDGED, NOT_CHECKED)

# Tints are translucent and the text keeps the page's colour, so both themes stay readable.
_TINTS = {
    "inconsistent": "#cc79a755",
    "reproduced": "#009e7355",
    "consistent": "#009e7326",
    "within spread": "#56b4e955",
    "differs": "#e69f0055",
    "holds": "#009e7355",
    "does not hold": "#e69f0055",
}
# In a narrow space, each row becomes a card, and each cell takes its column's name as a label.
_STYLE = """
.ledger { container-type: inline-size; width: 100%; }
.ledger label { display: inline-block; margin: 0 1em 0.5em 0; }
.ledger select { max-width: 15em; }
.ledger .without-style { display: none; }
.ledger .scrolls { max-height: 70vh; overflow: auto; }
div.ledger table { width: 100%; margin: 0; table-layout: auto; }
div.ledger table td { vertical-align: top; max-width: none; overflow-wrap: break-word; }
.ledger .scrolls th { position: sticky; top: 0;
  background: var(--jp-layout-color1, var(--color-background-primary, Canvas)); }
@container (max-width: 600px) {
  .ledger thead { display: none; }
  .ledger table, .ledger tbody, .ledger tr, .ledger td { display: block; }
  .ledger tr { border-bottom: 1px solid #8886; padding: 0.4em 0; }
  div.ledger table td { padding: 0.15em 0.5em; }
  .ledger td:empty { display: none; }
  .ledger td::before { content: attr(data-label) ": "; font-weight: bold; }
}"""


def _badge(verdict: str, text: str = "") -> str:
    style = f"background:{_TINTS.get(verdict, '#8883')};padding:1px 6px;border-radius:4px"
    return f'<span style="{style};white-space:nowrap">{escape(text or verdict)}</span>'


def _link(anchor: str, text: str) -> str:
    return f' <a href="#{escape(anchor)}">{text}</a>' if anchor else ""


def _small(*lines: str) -> str:
    return f"<small>{'<br>'.join(filter(None, lines))}</small>" if any(lines) else ""


def _table(header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Write a table. Each row comes with its CSS classes, which the filters use."""
    head = "".join(f'<th style="text-align:left">{name}</th>' for name in header)
    lines = []
    for classes, cells in rows:
        labelled = zip(header, cells, strict=True)
        row = "".join(f'<td style="text-align:left" data-label="{n}">{c}</td>' for n, c in labelled)
        lines.append(f'<tr class="{classes}">{row}</tr>')
    return (
        f"<table><thead><tr>{head}</tr></thead><tbody>\n" + "\n".join(lines) + "\n</tbody></table>"
    )


def _page(content: str, style: str = "") -> str:
    classes = "ledger mathjax_ignore tex2jax_ignore"
    return f'<style>{_STYLE}{style}</style><div class="{classes}">{content}</div>'


def _caveats(claim: Any) -> str:
    caveats = ", ".join(filter(None, ["borderline" * claim.borderline, claim.condition]))
    return f" ({caveats})" if caveats else ""


class LedgerSummary:
    """The number of claims with each verdict, and the conditions that some rest on."""

    def __init__(self, claims: pd.DataFrame) -> None:
        counts = claims["verdict"].value_counts()
        self.counts = {verdict: int(counts.get(verdict, 0)) for verdict in _ORDER}
        conditional = claims[claims["condition"] != ""].groupby(["verdict", "condition"]).size()
        self.conditions = [
            f"{count} {verdict}: {condition}" for (verdict, condition), count in conditional.items()
        ]

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        return "\n".join([counts, *(f"  of which {line}" for line in self.conditions)])

    def _repr_html_(self) -> str:
        badges = [_badge(name, f"{count} {name}") for name, count in self.counts.items() if count]
        items = "".join(f"<li>of which {escape(line)}</li>" for line in self.conditions)
        return f'<p style="line-height:2">{" ".join(badges)}</p><ul>{items}</ul>'


class LedgerTable:
    """Claims with our values and verdicts, which can be filtered by verdict and by finding."""

    def __init__(self, claims: pd.DataFrame, titles: Mapping[str, str], filters: bool) -> None:
        self.claims, self.titles, self.filters = claims, titles, filters

    def __repr__(self) -> str:
        return "\n".join(
            f"{claim.where}, {claim.what}: printed {claim.printed}"
            + (f", ours {claim.ours}" if claim.ours else "")
            + f" -> {claim.verdict}{_caveats(claim)}"
            + (f" [{claim.note}]" if claim.note else "")
            for claim in self.claims.itertuples()
        )

    def _repr_html_(self) -> str:
        present = set(self.claims["verdict"])
        verdicts = {name: f"v{i}" for i, name in enumerate(_ORDER) if name in present}
        findings = {key: f"f{i}" for i, key in enumerate(self.titles)}
        rows = (
            (f"{verdicts[claim.verdict]} {findings.get(claim.finding, '')}", self._cells(claim))
            for claim in self.claims.itertuples()
        )
        table = _table(["Where", "Claim", "Printed", "Ours", "Verdict", "How"], rows)
        if not self.filters:
            return _page(table)
        by_title = {self.titles[key]: code for key, code in findings.items()}
        hide = "".join(
            f"\n.ledger:has([value={code}]:checked) tbody tr:not(.{code}) {{ display: none; }}"
            for code in [*verdicts.values(), *findings.values()]
        )
        menus = _menu("Verdict", verdicts) + (_menu("Finding", by_title) if findings else "")
        # Jupyter removes the style, and with it the filters, from a notebook that was not run here.
        menus += '<p class="without-style">The menus work after you have run the notebook.</p>'
        return _page(f'{menus}<div class="scrolls" tabindex="0">{table}</div>', hide)

    @staticmethod
    def _cells(claim: Any) -> list[str]:
        kindest = claim.kindest if claim.verdict in (INCONSISTENT, DIFFERS) else ""
        how = _small(
            f"<b>The paper:</b> {escape(claim.paraphrase)}" if claim.paraphrase else "",
            escape(claim.note) + _link(claim.anchor, "Go to the check"),
            f"<b>Kindest reading:</b> {escape(kindest)}" if kindest else "",
        )
        texts = map(escape, [claim.where, claim.what, claim.printed, claim.ours])
        return [*texts, _badge(claim.verdict) + escape(_caveats(claim)), how]


def _menu(label: str, codes: Mapping[str, str]) -> str:
    options = "".join(f'<option value="{c}">{escape(text)}</option>' for text, c in codes.items())
    return f"<label>{label} <select><option>all</option>{options}</select></label>"


class FindingsTable:
    """What the paper concludes and what we found, with the verdict and the outcome kept apart."""

    def __init__(self, findings: pd.DataFrame) -> None:
        self.findings = findings

    def __repr__(self) -> str:
        return "\n".join(
            f"{row.title}: {row.verdict}"
            + (f" ({row.condition})" if row.condition else "")
            + (f"; on independent rows: {row.outcome}" if row.outcome else "")
            + f". {row.found} {row.effect}".rstrip()
            for row in self.findings.itertuples()
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        header = ["The paper", "We found", "Verdict on its numbers", "On independent rows"]
        rows = (("", self._cells(row)) for row in self.findings.itertuples())
        summary = self.findings[["title", "verdict", "condition", "outcome"]]
        return {
            "text/html": _page(_table(header, rows)),
            SUMMARY_TYPE: {"findings": summary.to_dict("index")},
        }

    @staticmethod
    def _cells(row: Any) -> list[str]:
        trials = [
            escape(f"{part}: {trial.outcome}, {trial.note}" if len(row.trials) > 1 else trial.note)
            + _link(trial.anchor, "Go to the test")
            for part, trial in row.trials.items()
        ]
        return [
            f"<b>{escape(row.title)}.</b> {escape(row.paper)} {_small(escape(row.where))}",
            f"{escape(row.found)} <i>{escape(row.effect)}</i><br>"
            + _small(f"Data: {escape(row.data)}" + _link(row.anchor, "Go to the result")),
            _badge(row.verdict) + escape(f" ({row.condition})" if row.condition else ""),
            f"{_badge(row.outcome)}<br>{_small(*trials)}" if row.outcome else "",
        ]

"""A replication's findings at the top of its page, and links from its ledger to its cells."""

import re
import zlib
from html import escape
from typing import ClassVar

from IPython.display import DisplayHandle, display

from ..claims import Ledger
from ..studies import StudyTable
from .cell import running_cell

_WAITING = "The findings appear here when all the cells below have run."


class Report:
    """Shows a replication's findings above the cells that compute them.

    Once it is made, each cell that gives evidence to the ledger gets a small mark, to which the
    ledger's rows link.

    Parameters
    ----------
    ledger : Ledger
        The paper's.
    table : StudyTable
        The table in use. If it is not the default one, `opening` says so.
    """

    _latest: ClassVar[tuple[object, "Report"] | None] = None

    @classmethod
    def resume(cls, ledger: Ledger, table: StudyTable, budget: object) -> "Report":
        """Start a report, or go on with this kernel's if its study, rows and budget are the same.

        Running a notebook's set-up cell again then keeps the evidence. Use the report's `ledger`.
        """
        settings = (ledger.study, ledger.paper_rows, table.label, table.rows.to_csv(), budget)
        if cls._latest is None or cls._latest[0] != settings:
            cls._latest = (settings, cls(ledger, table))
        return cls._latest[1]

    def __init__(self, ledger: Ledger, table: StudyTable) -> None:
        self.ledger, self.table = ledger, table
        self._top: DisplayHandle | None = None
        self._marked: tuple[str | None, str] = (None, "")
        ledger.locate = self._mark_cell

    def opening(self) -> None:
        """Show the findings, or keep a place for them until `closing` is called."""
        if self.table.warning:
            box = "border-left:4px solid #e69f00;background:#e69f0022;padding:0.6em 1em"
            html = f'<p role="note" style="{box}">{escape(self.table.warning)}</p>'
            display({"text/html": html, "text/plain": self.table.warning}, raw=True)
        if all(finding.found for finding in self.ledger.findings.values()):
            self._top = display(self.ledger.findings_table(), display_id=True)
        else:
            waiting = {"text/html": f"<p><i>{_WAITING}</i></p>", "text/plain": _WAITING}
            self._top = display(waiting, raw=True, display_id=True)

    def closing(self) -> None:
        """Fill in the findings at the top, and show the count of each verdict."""
        if self._top:
            self._top.update(self.ledger.findings_table())
        display(self.ledger.summary())

    def _mark_cell(self, key: str) -> str:
        """Mark the running cell, once, and return the name of the mark."""
        cell = running_cell()
        if cell.run not in (None, self._marked[0]):
            # Two cells may start with the same key, so the cell's own code completes the name.
            words = re.sub("[^a-z0-9]+", "-", key.lower())
            anchor = f"check-{words}-{zlib.crc32(cell.code.strip().encode()):x}"
            text = "This cell gives evidence to the ledger."
            html = f'<small id="{anchor}" style="opacity:0.7;scroll-margin-top:40vh">{text}</small>'
            display({"text/html": html, "text/plain": text}, raw=True)
            self._marked = (cell.run, anchor)
        return self._marked[1]

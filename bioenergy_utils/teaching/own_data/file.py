"""The first part of the form: a file, how to read it, and what was read."""

import ast
import io
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ... import fuel, own_data
from ..._files import find_file
from ..._paths import NOTEBOOKS
from ...datasets import OUR_NAMES, TableError, read_headings
from ..own_data_tables import table_html
from .figures import as_html
from .widgets import (
    LARGEST_UPLOAD_MB,
    accordion,
    alert,
    button,
    field,
    note,
    paragraph,
    reporting,
    row,
    upload_button,
)
from .words import WordsPanel

SAMPLE = NOTEBOOKS / "sample_runs.csv"
_LEAVE_OUT, _LABELS = "(leave it out)", "(labels, not numbers)"
_BY_NAME = "Open a file by its name, or reopen an export"
_OPTIONS_PAGE, _MAPPING_PAGE, _BY_NAME_PAGE = range(3)  # of the accordion
_LIMIT = (
    f"A CSV, TSV or xlsx file of up to {LARGEST_UPLOAD_MB} MB. If it is larger, or if nothing "
    "happens, open it by its name."
)
_PLACE = (
    "Put the file beside this notebook, and type its name. A server that was not started with "
    "'bioenergy lab' may lose an upload of more than 10 MB without a message."
)


def parse_options(text: str) -> dict[str, Any]:
    """Read arguments as the reader's messages write them. Nothing is executed.

    Examples
    --------
    >>> parse_options("units={'C': 'fraction'}, skip=range(7, 9)")
    {'units': {'C': 'fraction'}, 'skip': range(7, 9)}
    """

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
            return range(*map(ast.literal_eval, node.args))
        return ast.literal_eval(node)

    try:
        call = ast.parse(f"options({text})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(each.arg): value(each.value) for each in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise ValueError("Write other options as name=value, separated by commas: header=3, skip=[7].")


class FilePanel:
    """Widgets that read one file, and read it again whenever an option changes.

    Parameters
    ----------
    started : callable
        Called when one file is given up for another.
    changed : callable
        Called after each reading with the table, or with None if the reading failed.
    reopen : callable
        Called with the name of an export's folder.
    """

    def __init__(
        self,
        started: Callable[[], None],
        changed: Callable[[pd.DataFrame | None], None],
        reopen: Callable[[str], None],
    ) -> None:
        self.started, self.changed = started, changed
        self.name, self.content = "", b""
        self._quiet = False  # True while the panel, and not the user, sets the options
        self.renamed: dict[str, str | None] = {}
        self.upload = upload_button("Upload", self.load, self._refuse, button_style="primary")
        self.sample, self.open = button("Use the sample"), button("Open")
        self.path = field(widgets.Text, "File name", placeholder="runs.xlsx")
        self.folder = field(widgets.Text, "Export folder", placeholder="results")
        self.reopen, self.words = button("Reopen"), WordsPanel(self.read)
        self.sheet = field(widgets.Dropdown, "Sheet")
        bases = [("", None), *((words, code) for code, words in fuel.BASES.items())]
        self.basis = field(widgets.Dropdown, "Basis", options=bases)
        ranges = [("", None), ("take the midpoint", "midpoint"), ("treat as missing", "missing")]
        self.ranges = field(widgets.Dropdown, "Ranges", options=ranges)
        hint = "copy them from the message, then press Enter"
        self.other = field(widgets.Text, "Other options", placeholder=hint, continuous_update=False)
        self.heading = field(widgets.Dropdown, "Column in the file")
        self.meaning = field(widgets.Dropdown, "holds", options=[_LEAVE_OUT, _LABELS, *OUR_NAMES])
        self.rename, self.report = button("Map column"), widgets.HTML()
        self.options = [self.sheet, self.basis, self.ranges, self.other]
        pages = {
            "Reading options": self.options,
            "Map columns": [self.heading, self.meaning, self.rename],
            _BY_NAME: [note(_PLACE), row(self.path, self.open), row(self.folder, self.reopen)],
        }
        self.more = accordion(pages)
        buttons = row(self.upload, self.sample, note(_LIMIT))
        self.widget = widgets.VBox([buttons, self.report, self.words.widget, self.more])

        self.sample.on_click(lambda _: self.load(SAMPLE.name, SAMPLE.read_bytes()))
        self.open.on_click(self._open_by_name)
        self.reopen.on_click(lambda _: reopen(self.folder.value.strip() or "results"))
        self.rename.on_click(self._rename)
        for option in self.options:
            option.observe(self.read, "value")

    def forget(self) -> None:
        """Give up the file, with its options and all that was made from it."""
        # With no name, `read` does nothing while the options are reset.
        self.name, self.content, self.renamed = "", b"", {}
        self.sheet.options = self.heading.options = []
        self.basis.value = self.ranges.value = None
        self.other.value = self.report.value = ""
        self.more.selected_index = None
        self.words.clear()
        self.started()

    def load(self, name: str, content: bytes) -> None:
        """Take a new file."""
        self.forget()
        self.name, self.content = name, content
        self.read()

    def read(self, _event: object = None) -> None:
        """Read the file with the options as they stand, and report on it."""
        if self._quiet or not self.name:
            return
        self.report.value, table = paragraph(f"Reading {self.name}…"), None
        try:
            table = own_data.open_file(self.name, self.content, **self._options())
            self._describe(table)
        except Exception as error:
            table = None
            self._explain(error)
        self.changed(table)

    def _options(self) -> dict[str, Any]:
        chosen = {"sheet": self.sheet.value, "basis": self.basis.value, "ranges": self.ranges.value}
        options = {name: value for name, value in chosen.items() if value}
        options |= parse_options(self.other.value)
        if self.renamed:
            options["columns"] = self.renamed | options.get("columns", {})
        for option in ("missing", "not_applicable"):
            if words := self.words.meaning(option):
                typed = options.get(option, [])
                options[option] = [*([typed] if isinstance(typed, str) else typed), *words]
        return options

    def _describe(self, table: pd.DataFrame) -> None:
        size = f"Read {len(table)} rows and {len(table.attrs['headings'])} columns."
        notes = table.attrs["notes"]
        # The table of roles shows the new names, so that long note is folded.
        renamings = [line for line in notes if line.startswith("Renamed")]
        suspects = own_data.suspects(table)
        self.report.value = (
            as_html(table.attrs["label"], [size, *(n for n in notes if n not in renamings)])
            + (as_html("Check these values", suspects) if suspects else "")
            + "<details><summary>Show the columns and the first rows</summary>"
            + "".join(map(paragraph, renamings))
            + table_html(own_data.overview(table))
            + table_html(table.head().rename(index=lambda number: number + 1))
            + "</details>"
        )
        for name, words in own_data.stray_words(table).items():
            self.words.offer(words, f"first found in {name}")
        self._offer_headings([*table.attrs["headings"].values(), *self.renamed])
        self._offer_sheets()

    def _explain(self, error: Exception) -> None:
        """Say why the file was refused, and open the control that can settle it."""
        self.words.offer(words := getattr(error, "words", []))
        if set(words) & set(self.words.meaning("")):
            why = f"{getattr(error, 'place', '')}. Say below what each word means."
            self.report.value = alert(f"{self.name} has words among its numbers.", why)
        elif words and words[0] in self.words.meaning("label"):
            why = (
                f"{getattr(error, 'place', '')}, and its heading names a quantity. Change your "
                f"answer, or choose '{_LABELS}' for that column under 'Map columns'."
            )
            self.report.value = alert(f"{self.name} could not be read.", why)
            self.more.selected_index = _MAPPING_PAGE
        else:
            self.report.value = alert(f"{self.name} could not be read.", error)
            if "=" in str(error):
                self.report.value += paragraph("Give the option below, under 'Reading options'.")
                self.more.selected_index = _OPTIONS_PAGE
        if isinstance(error, TableError) and "sheet=" in str(error):
            self._offer_sheets()
        with suppress(Exception):  # the message above already says what is wrong with the file
            place = ("sheet", "encoding", "delimiter", "header")
            options = {name: value for name, value in self._options().items() if name in place}
            self._offer_headings(read_headings(io.BytesIO(self.content), **options))

    def _offer_headings(self, headings: list[str]) -> None:
        chosen, self.heading.options = self.heading.value, list(dict.fromkeys(headings))
        self.heading.value = chosen if chosen in headings else next(iter(headings), None)

    def _offer_sheets(self) -> None:
        is_workbook = self.content.startswith(b"PK")  # the first bytes of any .xlsx file
        if is_workbook and not self.sheet.options:
            with pd.ExcelFile(io.BytesIO(self.content), engine="openpyxl") as book:
                self._quiet = True
                self.sheet.options = [("", None), *((name, name) for name in book.sheet_names)]
                self._quiet = False

    def _refuse(self, why: str) -> None:
        self.forget()
        self.report.value = alert(why, "Put it beside this notebook, and type its name below.")
        self.more.selected_index = _BY_NAME_PAGE

    def _open_by_name(self, _event: object) -> None:
        with reporting(self.report, "No file was opened, and nothing below has changed."):
            if (path := find_file(self.path.value.strip())).is_dir():
                raise ValueError("Type the name of a file. For an export's folder, use Reopen.")
            self.load(path.name, path.read_bytes())

    def _rename(self, _event: object) -> None:
        if heading := self.heading.value:
            special = {_LEAVE_OUT: None, _LABELS: f"{heading} (labels)"}
            name = special.get(self.meaning.value, self.meaning.value)
            # A name can go to one column only, so the latest mapping takes it.
            kept = {key: old for key, old in self.renamed.items() if old is None or old != name}
            self.renamed = kept | {heading: name}
            self.read()

"""Reading a manuscript's table of scores, with each number kept as it was printed."""

import csv
import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from .._checks import BriefError
from .printed import stands_for

LABELS = ("model", "rows", "target")
# Our name for each column, and its spellings in lower case without spaces or punctuation.
_SPELLINGS = {
    "model": "model models method methods algorithm",
    "rows": "rows set dataset data subset stage phase split group",
    "target": "target output response",
    "n": "n samples size count",
    "R2": "r2 rsquared rsquare rsq nse",
    "r": "r pearsonr pearsonsr pcc",
    "RMSE": "rmse rmsd rmsep",
    "MSE": "mse",
    "SSE": "sse rss",
    "MAE": "mae",
    "MBE": "mbe bias meanerror",
    "MAPE": "mape aare aard",
    "error_SD": "errorsd sdoferrors residualsd",
    "max_error": "maxerror maximumerror",
    "SD": "sd targetsd std",
    "min": "min minimum targetmin",
    "max": "max maximum targetmax",
}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_SETS = r"train(?:ing)?|calibration|test(?:ing)?|valid(?:ation)?|overall|all|total|cv"
_WHOLE = re.compile(
    r"(?<![a-z])(all|overall|total|whole|full|entire|combined)(data)?(?![a-z])", re.I
)
_TRAINING = re.compile(r"train|calib|learn", re.I)
_HELD_OUT = re.compile(r"valid|test", re.I)
_AVERAGED = re.compile(r"\bcv\b|cross.?valid|fold|mean|average|median", re.I)
_GAP = re.compile(r"|[-–—−]+|n\.?/?[adr]\.?|nan|none|<na>", re.I)
_CELL = re.compile(
    r"(?P<bound>[<>≤≥])? ?(?P<digits>[-+]?(?:\d[\d,]*\.?\d*|\.\d+))"
    r"(?: ?(?:e|[x×*] ?10\^?)(?P<power>[-+]?\d+))? ?(?P<percent>%)?(?P<spread> ?(?:±|\+/-).*)?\**",
    re.I,
)


class ScoreTableError(BriefError, ValueError):
    """A table of scores cannot be read without a guess. The message says where."""


class Score(NamedTuple):
    """A number as it was printed, and the lowest and highest value that it may stand for."""

    text: str
    low: float
    high: float
    value: float


@dataclass
class Row:
    """The scores of one model on one set of rows."""

    position: int
    model: str
    rows: str
    target: str
    scores: dict[str, Score]
    is_average: bool  # of several folds or repeats, for which most equations do not hold

    @property
    def name(self) -> str:
        """The model, with its target if the table has several."""
        return f"{self.model} ({self.target})" if self.target else self.model

    @property
    def n(self) -> int | None:
        """The number of rows, if it is given."""
        return int(self.scores["n"].low) if "n" in self.scores else None

    @property
    def is_part(self) -> bool:
        """Whether these are the training, validation or test rows."""
        return bool(_TRAINING.search(self.rows) or _HELD_OUT.search(self.rows))

    @property
    def is_whole(self) -> bool:
        """Whether these are all the parts together."""
        return bool(_WHOLE.search(self.rows)) and not self.is_part

    @property
    def is_fitted(self) -> bool:
        """Whether these rows include those that the model was fitted to."""
        return bool(_TRAINING.search(self.rows)) or self.is_whole


def read_scores(table: str | pd.DataFrame) -> pd.DataFrame:
    """Put a table of scores in the form that `check_scores` documents, to see how it was read.

    Parameters
    ----------
    table : str or DataFrame
        Pasted text has a line of headings, and its cells are separated by tabs, bars, semicolons,
        commas or spaces. A heading may name the set of rows too, as in "Test RMSE".

    Returns
    -------
    DataFrame
        Of text, with a row for each model and set of rows.

    Examples
    --------
    >>> read_scores("Model, Train RMSE, Test RMSE" + chr(10) + "SVR, 0.80, 1.2").values.tolist()
    [['SVR', 'train', '0.80'], ['SVR', 'test', '1.2']]
    """
    frame = _split(table) if isinstance(table, str) else table
    if not isinstance(frame, pd.DataFrame):
        raise ScoreTableError(f"Give a DataFrame or pasted text, not {type(table).__name__}.")
    headings = [_heading(str(text), position) for position, text in enumerate(frame.columns)]
    if repeated := [name for i, (name, _) in enumerate(headings) if headings[i] in headings[:i]]:
        raise ScoreTableError(f"Two columns give {repeated[0]}. Add the set, as in 'Test RMSE'.")
    if frame.empty or all(name in LABELS for name, _ in headings):
        raise ScoreTableError("The table needs a line of headings, and a line of scores below it.")
    sets = list(dict.fromkeys(rows for _, rows in headings if rows)) or [""]
    lines: list[dict[str, str]] = []
    for cells in frame.itertuples(index=False):
        for rows in sets:
            line = {"model": "", "rows": rows} | {
                name: _as_text(cell, in_percent=name in ("R2", "r") and "%" in str(heading))
                for (name, its), heading, cell in zip(headings, frame.columns, cells, strict=True)
                if its in ("", rows)
            }
            for name in ("model", "target"):  # a merged cell gives its name only once
                if lines and line.get(name) == "":
                    line[name] = lines[-1][name]
            lines.append(line)
    return pd.DataFrame(lines).fillna("")


def parse_rows(table: str | pd.DataFrame) -> list[Row]:
    """Turn each printed number of a table into the range that it stands for."""
    frame = read_scores(table)
    lines = frame.to_dict("records")
    cells = [line[name] for line in lines for name in line if name not in (*LABELS, "n")]
    has_points = any("." in cell for cell in cells)
    has_commas = any(re.search(r"(?<!\d)0,|,(?!\d{3}(?!\d))", cell) for cell in cells)
    mark = "," if has_commas and not has_points else "." if has_points and not has_commas else ""
    rows = []
    for position, line in enumerate(lines):
        model, name, target = (line.pop(label, "") for label in LABELS)
        place = " ".join(filter(None, [model, name])) or f"line {position + 1}"
        scores = {key: _score(key, text, mark, place) for key, text in line.items() if text}
        is_average = bool(_AVERAGED.search(name) or re.search(r"±|\+/-", "".join(line.values())))
        rows.append(Row(position, model, name, target, scores, is_average))
    return rows


def _split(text: str) -> pd.DataFrame:
    lines = [line for line in text.splitlines() if re.search(r"[^\s|:=+-]", line)]
    if not lines:
        return pd.DataFrame()
    delimiter = next((mark for mark in "\t|;," if mark in lines[0]), None)
    if delimiter is None:
        gap = r"\s{2,}" if re.search(r"\S\s{2,}\S", lines[0]) else r"\s+"
        rows = [re.split(gap, line.strip()) for line in lines]
    else:
        if lines[0].strip().startswith("|"):
            lines = [line.strip().removeprefix("|").removesuffix("|") for line in lines]
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ScoreTableError(
                f"Line {number} has {len(row)} cells, and the headings have {len(rows[0])}. "
                "Separate the cells with | and write - in an empty one."
            )
    return pd.DataFrame(rows[1:], columns=[heading.strip() for heading in rows[0]])


def _heading(text: str, position: int) -> tuple[str, str]:
    """Return our name for a column, and the set of rows that its heading names, if any."""
    words = unicodedata.normalize("NFKC", text).lower().replace("_", " ")
    named = re.search(rf"(?<![a-z])({_SETS})(?![a-z])", words)
    bare = re.sub(r"\(.*?\)|\[.*?\]", "", words.replace(named[0], "") if named else words)
    key = re.sub(r"[\W_]", "", bare)
    if key not in _NAMES and (position or key):
        raise ScoreTableError(
            f"The heading {text!r} is not recognised. Rename it, or remove its column. "
            f"The headings are: {', '.join(_SPELLINGS)}."
        )
    return _NAMES.get(key, "model"), named[0] if named else ""


def _as_text(cell: Any, in_percent: bool) -> str:
    # A float has lost its last zeros, so it stands for a wider range, which raises no false alarm.
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
    if _GAP.fullmatch(text):
        return ""
    return f"{text} %" if in_percent and "%" not in text else text


def _score(name: str, text: str, mark: str, place: str) -> Score:
    raised = re.sub(r"10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "10^", text)
    cell = _CELL.fullmatch(re.sub("[−–]", "-", unicodedata.normalize("NFKC", raised)))
    if name == "n":
        if not re.fullmatch(r"[1-9]\d*|[1-9]\d{0,2}([, ]\d{3})+", text):
            raise ScoreTableError(
                f"n for {place} is {text!r}. Give the number of rows, such as 80."
            )
        count = float(re.sub(r"\D", "", text))
        return Score(text, count, count, count)
    if not cell:
        raise ScoreTableError(
            f"{name} for {place} is {text!r}. Write one number, such as 0.93 or 1.2e-3."
        )
    digits = cell["digits"]
    if "," in digits:
        may_be_thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits)
        if (may_be_thousands and not mark) or (not may_be_thousands and digits.count(",") > 1):
            raise ScoreTableError(f"{name} for {place} is {text!r}. Write it with no comma.")
        digits = digits.replace(",", "" if may_be_thousands and mark == "." else ".")
    power = int(cell["power"] or 0) - 2 * bool(cell["percent"] and name in ("R2", "r"))
    # 1200 may have been rounded to two figures.
    if whole := re.fullmatch(r"([-+]?\d\d+?)(0+)", digits):
        digits, power = whole[1], power + len(whole[2])
    low, high = stands_for(f"{digits}e{power}")
    if cell["bound"]:
        low, high = (-math.inf, high) if cell["bound"] in "<≤" else (low, math.inf)
    return Score(text, low, high, float(f"{digits}e{power}"))

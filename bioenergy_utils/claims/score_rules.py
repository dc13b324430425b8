"""The relations that the scores of a regression must obey, and the search for a broken one.

Each printed score stands for a range, as it was rounded or cut short. A rule works out the range
that the other scores allow for one score. It is broken only if the two ranges do not meet.
Throughout, M is the mean squared error: the sum of squared errors divided by n.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from .._checks import check_choice
from .evidence import joined
from .score_table import Row

R2_MEANINGS = ("unstated", "1 - SSE/SST", "r squared")
_NOT_R_SQUARED = "if R² is 1 − SSE/SST, and not r²"
_FEWEST_ROWS = 3  # where n is not given, it is taken to be at least this


class Span(NamedTuple):
    """A range of values, and the printed numbers that it comes from."""

    low: float
    high: float
    source: str = ""

    def squared(self) -> "Span":
        """Return the range of the square."""
        ends = sorted([abs(self.low), abs(self.high)])
        return Span(0 if self.low <= 0 <= self.high else ends[0] ** 2, ends[1] ** 2, self.source)

    def root(self) -> "Span":
        """Return the range of the square root."""
        return Span(math.sqrt(max(self.low, 0)), math.sqrt(max(self.high, 0)), self.source)


class Check(NamedTuple):
    """One rule, applied to one printed score.

    `source` names the rule in a few words, and `arithmetic` gives it with the numbers. An equation
    fixes the score, while another rule only bounds it.
    """

    row: int
    score: str
    implied: tuple[float, float]
    holds: bool
    source: str
    arithmetic: str
    condition: str
    is_equation: bool


def apply_rules(rows: list[Row], r2: str = "unstated") -> list[Check]:
    """Apply every rule that the table has the scores for. `r2` is as for `check_scores`."""
    check_choice("r2", r2, R2_MEANINGS)
    checks, sound = [], []
    for row in rows:  # an impossible value is reported once, and takes no part in other rules
        impossible = list(_impossible(row))
        checks += impossible
        spoiled = {check.score for check in impossible}
        sound.append(replace(row, scores={k: v for k, v in row.scores.items() if k not in spoiled}))
    # Means over folds or repeats keep the order of the error scores, and obey no equation.
    single = [row for row in sound if not row.is_average]
    for row in sound:
        checks += _sizes_of_errors(row)
    for row in single:
        checks += _squared_errors(row)
        checks += _spread_of_errors(row)
        checks += _r2_against_r(row, r2)
        checks += _r2_against_errors(row, single, r2)
        checks += _mape_against_range(row, single)
        checks += _whole_against_parts(row, single, r2)
        checks += _r2_against_other_models(row, single, r2)
    return sorted(checks, key=lambda check: check.row)


def written(low: float, high: float) -> str:
    """Write a range with enough digits to tell its ends apart."""
    if math.isinf(low) or math.isinf(high):
        return f"at most {high:.4g}" if math.isinf(low) else f"at least {low:.4g}"
    width = (high - low) / (max(abs(low), abs(high)) or 1)
    digits = 4 if width > 1e-3 else 7
    return f"{low:.{digits}g} to {high:.{digits}g}"


def _span(row: Row, name: str) -> Span | None:
    if name not in row.scores:
        return None
    text, low, high, _ = row.scores[name]
    signed = name in ("R2", "r", "MBE", "min", "max", "max_error")
    return Span(low if signed else max(low, 0), high, f"{name} = {text}")


def _check(
    row: Row, score: str, allowed: Span, rule: str, condition: str = "", is_equation: bool = False
) -> Check:
    text, low, high, _ = row.scores[score]
    slack = 1e-9 * min(abs(low), abs(high))  # for the rounding of our own arithmetic
    holds = low <= allowed.high + slack and high >= allowed.low - slack
    given = f" With {allowed.source}, {score}" if allowed.source else f" So {score}"
    arithmetic = f"{rule}.{given} must be {written(*allowed[:2])}. The printed value is {text}."
    return Check(row.position, score, allowed[:2], holds, rule, arithmetic, condition, is_equation)


def _sources(*spans: Span | None, n: int | None = None) -> str:
    """List the printed numbers behind some ranges, each once. A source may itself be a list."""
    named = [span.source for span in spans if span and span.source]
    if n:
        named.append(f"n = {n}")
    return ", ".join(dict.fromkeys(", ".join(named).split(", ")))


def _shrink(n: int | None) -> float:
    """Return (n - 1) / n, which turns a sum divided by n - 1 into one divided by n."""
    return 1 - 1 / (n or _FEWEST_ROWS)


def _mean_square(row: Row, or_from_mae: bool = False) -> Span | None:
    """Find M from the RMSE, MSE and SSE. If they disagree, any of them may be the right one."""
    rmse, mse, sse, mae = (_span(row, name) for name in ("RMSE", "MSE", "SSE", "MAE"))
    shrink = _shrink(row.n) if row.n else 1
    spans = [s._replace(low=s.low * shrink) for s in (rmse and rmse.squared(), mse) if s]
    if sse and row.n:
        spans.append(Span(sse.low / row.n, sse.high / row.n, _sources(sse, n=row.n)))
    if not spans:
        if mae and or_from_mae:
            return Span(mae.low**2, (row.n or math.inf) * mae.high**2, _sources(mae, n=row.n))
        return None
    lows, highs = [span.low for span in spans], [span.high for span in spans]
    ends = (max(lows), min(highs)) if max(lows) <= min(highs) else (min(lows), max(highs))
    return Span(*ends, _sources(*spans))


def _on_same_rows(row: Row, rows: list[Row]) -> list[Row]:
    """List `row`, and then the other models that were scored on its rows."""
    return [row] + [
        other
        for other in rows
        if other is not row
        and (other.rows.lower(), other.target) == (row.rows.lower(), row.target)
        and (other.n == row.n or not other.n or not row.n)
    ]


def _of_target(row: Row, rows: list[Row], name: str) -> Span | None:
    """Find the target's SD, min or max, which a table may give for one model only."""
    donors = _on_same_rows(row, rows)
    if name != "SD":  # a part lies within the range of the whole
        donors += [other for other in rows if other.target == row.target and other.is_whole]
    return next(filter(None, (_span(donor, name) for donor in donors)), None)


def _impossible(row: Row) -> Iterator[Check]:
    for name, (_, low, *_) in row.scores.items():
        if name == "R2":
            condition = "if it is not in per cent" if 2 < low <= 100 else ""
            check = _check(row, name, Span(-math.inf, 1), "R² cannot exceed 1", condition)
        elif name == "r":
            condition = "if it is not in per cent" if 2 < abs(low) <= 100 else ""
            check = _check(row, name, Span(-1, 1), "A correlation lies between −1 and 1", condition)
        elif name in ("RMSE", "MSE", "SSE", "MAE", "MAPE", "SD", "error_SD"):
            check = _check(row, name, Span(0, math.inf), f"{name} cannot be negative")
        else:
            continue
        if not check.holds:
            yield check


def _sizes_of_errors(row: Row) -> Iterator[Check]:
    square, mae = _mean_square(row), _span(row, "MAE")
    if square and mae:
        rmse = square.root()
        # The least MAE is that of one large error, with all the others zero.
        least = rmse.low / math.sqrt(row.n) if row.n and not row.is_average else 0
        allowed = Span(least, rmse.high, _sources(rmse, n=row.n))
        yield _check(row, "MAE", allowed, "RMSE / √n ≤ MAE ≤ RMSE" if row.n else "MAE ≤ RMSE")
    if "MBE" in row.scores and (limit := mae or (square and square.root())):
        allowed = Span(-limit.high, limit.high, limit.source)
        yield _check(row, "MBE", allowed, "|MBE| ≤ MAE ≤ RMSE")


def _squared_errors(row: Row) -> Iterator[Check]:
    mse, sse = _span(row, "MSE"), _span(row, "SSE")
    if mse and "RMSE" in row.scores:
        yield _check(row, "RMSE", mse.root(), "RMSE = √MSE", is_equation=True)
    if sse and row.n and (name := "MSE" if mse else "RMSE") in row.scores:
        square = Span(sse.low / row.n, sse.high / max(row.n - 1, 1), _sources(sse, n=row.n))
        allowed, rule = (square, "MSE = SSE / n") if mse else (square.root(), "RMSE = √(SSE / n)")
        printed = row.scores[name].low ** (1 if mse else 2)
        # Regression programs divide by n less the number of coefficients.
        is_larger = square.high < printed <= 2 * square.high
        condition = "if SSE is divided by n, and not by the degrees of freedom" if is_larger else ""
        yield _check(row, name, allowed, rule, condition, is_equation=True)


def _spread_of_errors(row: Row) -> Iterator[Check]:
    square, bias, mae = _mean_square(row), _span(row, "MBE"), _span(row, "MAE")
    if square and "error_SD" in row.scores:
        yield _error_sd(row, square, bias, row.n)
    if (rms := _mean_square(row, or_from_mae=True)) and (largest := _span(row, "max_error")):
        # The sign of the largest error does not matter.
        low = max(rms.root().low, square.low / mae.high if square and mae else 0)
        high = math.sqrt(row.n * rms.high) if row.n else math.inf
        low, high = (-high, -low) if largest.high < 0 else (low, high)
        rule = "The largest error is at least RMSE and MSE / MAE, and at most √SSE"
        yield _check(row, "max_error", Span(low, high, _sources(rms, mae, n=row.n)), rule)


def _error_sd(row: Row, square: Span, bias: Span | None, n: int | None) -> Check:
    offset = bias.squared() if bias else Span(0, math.inf)
    variance = Span(square.low - offset.high, (square.high - offset.low) / (_shrink(n) or 1))
    allowed = variance.root()._replace(source=_sources(square, bias, n=n))
    return _check(row, "error_SD", allowed, "error_SD² = MSE − MBE²", is_equation=bool(bias))


def _r2_against_r(row: Row, r2: str) -> Iterator[Check]:
    if (r := _span(row, "r")) and "R2" in row.scores:
        if r2 == "r squared":
            yield _check(row, "R2", r.squared(), "R² = r²", is_equation=True)
        else:  # r² is the R² of the predictions after the best shift and stretch
            yield _check(row, "R2", r.squared()._replace(low=-math.inf), "R² ≤ r²")


def _r2_from(square: Span, variance: Span) -> Span:
    low = 1 - square.high / variance.low if variance.low else -math.inf
    return Span(low, 1 - square.low / variance.high, _sources(square, variance))


def _r2_check(row: Row, allowed: Span, rule: str, r2: str, is_equation: bool) -> Check:
    """Check R² against 1 - SSE/SST. r² may be higher than that, and is never lower."""
    if r2 == "r squared":
        return _check(row, "R2", allowed._replace(high=1), f"{rule}, and r² ≥ R²")
    in_doubt = r2 == "unstated" and row.scores["R2"].low > allowed.high
    return _check(row, "R2", allowed, rule, _NOT_R_SQUARED if in_doubt else "", is_equation)


def _r2_against_errors(row: Row, rows: list[Row], r2: str) -> Iterator[Check]:
    sd, low, high = (_of_target(row, rows, name) for name in ("SD", "min", "max"))
    if not (square := _mean_square(row, or_from_mae=True)):
        return
    if sd:
        n = next(filter(None, (other.n for other in _on_same_rows(row, rows))), None)
        variance = sd.squared()._replace(low=sd.low**2 * _shrink(n))
        square = square if row.n else square._replace(low=square.low * _shrink(n))
        allowed, rule = _r2_from(square, variance), "R² = 1 − MSE / SD²"
    elif low and high and high.high > low.low:  # values at the two ends have the largest SD
        variance = Span(0, (high.high - low.low) ** 2 / 4, _sources(low, high))
        allowed, rule = _r2_from(square, variance), "R² = 1 − MSE / SD², and SD ≤ (max − min) / 2"
    else:
        return
    if "R2" in row.scores:
        yield _r2_check(row, allowed, rule, r2, is_equation=bool(sd and _mean_square(row)))
    elif "r" in row.scores and allowed.low > 0:
        least = Span(math.sqrt(allowed.low), 1, allowed.source)
        yield _check(row, "r", least, f"r² ≥ {rule}")


def _implied_variance(row: Row) -> Span | None:
    """Find the target's variance from MSE / (1 - R²)."""
    square, r2 = _mean_square(row), _span(row, "R2")
    if not (square and r2 and r2.low < 1):
        return None
    high = square.high / (1 - r2.high) if r2.high < 1 else math.inf
    return Span(square.low / (1 - r2.low), high, f"{_sources(r2, square)} for {row.model}")


def _r2_against_other_models(row: Row, rows: list[Row], r2: str) -> Iterator[Check]:
    """Check that all the models imply one variance for the target, as they share its rows."""
    fellows = sorted(_on_same_rows(row, rows), key=lambda other: other.position)
    implied = {other.position: span for other in fellows if (span := _implied_variance(other))}
    square = _mean_square(row)
    if r2 == "r squared" or _of_target(row, rows, "SD") or len(implied) < 2:
        return
    if not square or row.position not in implied:
        return

    def agreeing(variance: float) -> list[int]:
        return [key for key, span in implied.items() if span.low <= variance <= span.high]

    # Compare with the largest group of models that agree, so that one slip gives one report.
    group = max((agreeing(span.low) for span in implied.values()), key=len)
    others = [implied[key] for key in group if key != row.position]
    if others:
        floor, ceiling = max(others, key=lambda s: s.low), min(others, key=lambda s: s.high)
        sources = " and ".join(dict.fromkeys([floor.source, ceiling.source]))
        allowed = _r2_from(square, Span(floor.low, ceiling.high))
        allowed = allowed._replace(source=f"{square.source} for this model, and {sources}")
        rule = "On the same rows, MSE / (1 − R²) is the same for every model"
        yield _check(row, "R2", allowed, rule, _NOT_R_SQUARED if r2 == "unstated" else "")


def _mape_against_range(row: Row, rows: list[Row]) -> Iterator[Check]:
    low, high = _of_target(row, rows, "min"), _of_target(row, rows, "max")
    mae, square = _span(row, "MAE"), _mean_square(row)
    if not mae and square:
        least = math.sqrt(square.low / row.n) if row.n else 0
        mae = Span(least, square.root().high, _sources(square, n=row.n))
    if "MAPE" not in row.scores or not mae or not (low or high):
        return
    largest = max(abs(high.high), abs(low.low) if low else 0) if high else math.inf
    most = 100 * mae.high / low.low if low and low.low > 0 else math.inf
    allowed = Span(100 * mae.low / largest, most, _sources(mae, low, high))
    mape = row.scores["MAPE"]
    fits_times_100 = 100 * mape.low <= allowed.high and 100 * mape.high >= allowed.low
    may_be_fraction = "%" not in mape.text and mape.high < allowed.low and fits_times_100
    condition = "if MAPE is in per cent, and not a fraction" if may_be_fraction else ""
    yield _check(row, "MAPE", allowed, "100 MAE / max ≤ MAPE ≤ 100 MAE / min", condition)


def _whole_against_parts(row: Row, rows: list[Row], r2: str) -> Iterator[Check]:
    """Check the scores on all the rows against those on the training, validation and test rows."""
    parts = [
        other
        for other in rows
        if (other.model, other.target) == (row.model, row.target) and other.is_part
    ]
    if not row.is_whole or len(parts) < 2:
        return
    counts = [part.n or 0 for part in parts]
    total = sum(counts) if all(counts) else None
    rule = "The overall value is the mean of the sets' values, weighted by their sizes"
    condition = "" if total and total == row.n else "if these sets contain all the rows"
    if total and row.n:
        sizes = Span(total, total, " + ".join(map(str, counts)) + " rows in the sets")
        yield _check(row, "n", sizes, "The sets' sizes add up to n", condition, is_equation=True)
        if total != row.n:
            return

    def pooled(spans: list[Span | None]) -> Span | None:
        """Give the range of the sets' weighted mean. With no sizes, any weights are possible."""
        known = [span for span in spans if span]
        if len(known) < len(parts):
            return None
        source = " and ".join(f"{s.source} ({p.rows})" for s, p in zip(known, parts, strict=True))
        if not total:
            return Span(min(span.low for span in known), max(span.high for span in known), source)
        low = sum(n * span.low for n, span in zip(counts, known, strict=True))
        high = sum(n * span.high for n, span in zip(counts, known, strict=True))
        return Span(low / total, high / total, source)

    for name in ("MAE", "MAPE", "MBE"):
        if name in row.scores and (mean := pooled([_span(part, name) for part in parts])):
            yield _check(row, name, mean, rule, condition, is_equation=bool(total))
    if square := pooled([_mean_square(part) for part in parts]):
        upper = square._replace(high=square.high / (_shrink(total) if total else 1))
        forms = {"MSE": upper, "RMSE": upper.root()}
        if total:
            forms["SSE"] = Span(square.low * total, square.high * total, square.source)
        if name := next((name for name in forms if name in row.scores), ""):
            rule = "The overall MSE is the mean of the sets' MSEs, weighted by their sizes"
            yield _check(row, name, forms[name], rule, condition, is_equation=bool(total))
        elif "error_SD" in row.scores:
            yield _error_sd(row, square, _span(row, "MBE"), total)._replace(condition=condition)
    fits = [_span(part, "R2") for part in parts]
    if "R2" in row.scores and r2 != "r squared" and (mean := pooled(fits)):
        least = Span(min(span.low for span in fits if span), 1, mean.source)
        doubts = joined(condition, _NOT_R_SQUARED if r2 == "unstated" else "")
        yield _check(
            row, "R2", least, "The overall R² is at least the lowest R² of the sets", doubts
        )

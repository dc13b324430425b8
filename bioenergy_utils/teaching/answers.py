"""What the checks of exercises are made of: calling an answer, and comparing its result."""

import copy
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_LONGEST_CALL = 160  # characters; longer arguments would not help the learner


class WrongAnswer(Exception):
    """Raised by a check, with a hint that does not give the answer away."""


class Unanswered(Exception):
    """The answer still holds the ``...`` of the blank exercise."""


def _does_nothing() -> None:
    pass


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, tuple | list):
        return any(map(_is_blank, answer))
    if inspect.isfunction(answer):
        code = answer.__code__  # a body of `...` or `pass` alone compiles like this one
        return code.co_code == _does_nothing.__code__.co_code and set(code.co_consts) <= {None}
    return answer is ...


class Attempt:
    """One try at an exercise. It passes the learner's answers to the check.

    Attributes
    ----------
    last_call : str
        The latest call of the learner's function, if it is short enough to show.
    """

    def __init__(self) -> None:
        self.last_call = ""

    def given(self, answer: Any) -> Any:
        """Return `answer` for the check to use, unless it is blank."""
        if _is_blank(answer):
            raise Unanswered
        require(answer is not None, "The answer is None. Does one of your functions lack `return`?")
        return self._watched(answer) if inspect.isroutine(answer) else answer

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            self._describe(function.__name__, args, kwargs)
            # Copies, so that a function which changes its arguments cannot change the check.
            result = function(*copy.deepcopy(args), **copy.deepcopy(kwargs))
            if _is_blank(result):
                raise Unanswered
            require(result is not None, "Your function returns nothing. Does it lack `return`?")
            return result

        return call

    def _describe(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.last_call = ""
        values = [*args, *kwargs.values()]
        numeric = int | float | np.number | np.ndarray
        if values and all(isinstance(each, numeric) and np.size(each) < 20 for each in values):
            labels = [""] * len(args) + [f"{key}=" for key in kwargs]
            shown = [np.array2string(np.asarray(v), precision=3, separator=", ") for v in values]
            call = f"{name}({', '.join(map(str.__add__, labels, shown))})".replace("\n", "")
            self.last_call = call if len(call) <= _LONGEST_CALL else ""


def require(holds: object, hint: str) -> None:
    """Fail an exercise's check with `hint`, unless the condition `holds`."""
    if not holds:
        raise WrongAnswer(hint)


def trials(count: int = 5) -> list[np.random.Generator]:
    """Give seeded generators, one for each set of inputs on which a check tries an answer."""
    return [np.random.default_rng(seed) for seed in range(count)]


def compare(
    answer: Any,
    right: ArrayLike,
    hint: str,
    mistakes: Mapping[str, ArrayLike] | None = None,
    *,
    rtol: float = 1e-3,
    atol: float = 1e-9,
    decimals: int | None = None,
) -> None:
    """Fail an exercise's check unless a numeric answer is right.

    Parameters
    ----------
    answer : object
        The learner's.
    right : array-like
        What it should be. It is never shown.
    hint : str
        What to say if the answer is wrong in a way that is not foreseen.
    mistakes : dict, optional
        What to say for each foreseen wrong answer: the hint is the key.
    rtol, atol : float
        The tolerances of ``numpy.allclose``.
    decimals : int, optional
        For a number that the learner types: the decimal places that the question asks for. It
        replaces the tolerances, and accepts the number rounded or cut short at that place.
    """
    try:
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        kind = type(answer).__name__
        raise WrongAnswer(f"The answer should be numeric, and yours is a {kind}.") from None
    if decimals is not None:
        rtol, atol = 0.0, 0.999 * 10.0**-decimals

    def matches(other: ArrayLike) -> bool:
        return values.shape == np.shape(other) and np.allclose(values, other, rtol, atol)

    if matches(right):
        return
    for diagnosis, wrong in (mistakes or {}).items():
        require(not matches(wrong), diagnosis)
    wanted = f"have shape {np.shape(right)}" if np.ndim(right) else "be one number"
    require(values.shape == np.shape(right), f"It should {wanted}; yours has shape {values.shape}.")
    rounded = any(np.array_equal(values, np.round(np.asarray(right), n)) for n in range(1, 6))
    precision = "Do not round it." if decimals is None else f"Give {decimals} decimal places."
    require(not (rounded and values.all()), f"It is close, but rounded too much. {precision}")
    raise WrongAnswer(hint)

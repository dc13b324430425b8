"""Sharing independent calculations among processes."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from sklearn.utils.parallel import Parallel, delayed

Result = TypeVar("Result")


def in_parallel(
    function: Callable[..., Result], cases: Iterable[Iterable[Any]], n_jobs: int | None = None
) -> Iterator[Result]:
    """Call a function on each case, and give the results in the order of the cases.

    Parameters
    ----------
    function : callable
        It must return its result, because another process cannot change the variables of this one.
    cases : iterable of tuple
        The arguments of each call.
    n_jobs : int, optional
        The number of processes, or -1 for one on each core. Starting them takes about a second, and
        later calls use the same ones. By default, all the calls run in this process.

    Returns
    -------
    iterator
        Each result, as soon as it and those before it are ready.

    Examples
    --------
    >>> list(in_parallel(pow, [(2, 3), (10, 2)]))
    [8, 100]
    """
    return processes(n_jobs, return_as="generator")(delayed(function)(*case) for case in cases)


def processes(n_jobs: int | None, **options: Any) -> Parallel:
    """Return joblib's pool. Its processes fail if their temporary folder's name is not ASCII."""
    is_ascii = os.environ.get("JOBLIB_TEMP_FOLDER", "").isascii()
    return Parallel(n_jobs, temp_folder=None if is_ascii else tempfile.gettempdir(), **options)

"""A list and a dict for ``DataFrame.attrs``, which pandas copies deeply at every operation.

A deep copy visits each item, and that makes a table with many notes or formulas slow to use. These
hold only text and numbers, which never change, so a plain copy is just as safe.
"""

from typing import Any, Self


class FlatList(list[Any]):
    """A list of texts or numbers."""

    def __deepcopy__(self, memo: object) -> Self:
        """Copy the list, and share its items."""
        return type(self)(self)


class FlatDict(dict[str, str]):
    """A dict of texts."""

    def __deepcopy__(self, memo: object) -> Self:
        """Copy the dict, and share its items."""
        return type(self)(self)

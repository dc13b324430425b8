"""Replicates: rows with equal inputs, which a model must leave out together when it tunes itself.

Otherwise each is predicted from the others, and the setting that memorises the noise looks best.
"""

from typing import NamedTuple, Self

import numpy as np

from .._checks import Array

FEWEST_SETTINGS = 5


def number_rows(table: Array) -> Array:
    """Give each distinct row a number from 0, in order of first appearance.

    Examples
    --------
    >>> number_rows(np.array([[5.0, 1], [2, 1], [5, 1]])).tolist()
    [0, 1, 0]
    """
    # Adding zero turns -0.0 into 0.0, whose bytes differ.
    values = np.ascontiguousarray(table + 0.0)
    if not values.size:
        return np.zeros(len(values), dtype=int)
    rows_as_bytes = values.reshape(len(values), -1).view(f"V{values[0].nbytes}").ravel().tolist()
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault(row, len(seen)) for row in rows_as_bytes])


class Replicates(NamedTuple):
    """For each row, the number of its setting, and how many rows share that setting."""

    setting: Array
    copies: Array

    @classmethod
    def find(cls, X: Array, y: Array) -> Self:
        """Group the rows that have equal inputs.

        Four settings or fewer cannot predict one another, and leaving one out would always favour
        a constant. Then only exact copies, with equal targets too, are grouped.
        """
        setting = number_rows(X)
        if setting.max() + 1 < FEWEST_SETTINGS:
            setting = number_rows(np.column_stack([X, y]))
        if setting.max() == 0:  # leaving out the only setting would leave nothing to fit
            setting = np.arange(len(X))
        return cls(setting, np.bincount(setting)[setting])

    @property
    def n_settings(self) -> int:
        """The number of different settings."""
        return int(self.setting.max()) + 1

    @property
    def rows_per_setting(self) -> float:
        """The mean number of rows at a setting: 1 if there are no replicates."""
        return len(self.setting) / self.n_settings

    def means(self, y: Array) -> Array:
        """Replace each target by the mean of its setting. `y` may have a column for each output."""
        if self.n_settings == len(y):
            return y
        sums = np.zeros_like(y)
        np.add.at(sums, self.setting, y)
        return (sums[self.setting].T / self.copies).T

    def take(self, rows: Array) -> Self:
        """Follow the table's rows into a new order."""
        return self._replace(setting=self.setting[rows], copies=self.copies[rows])

    def split(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return the rows of `count` settings drawn at random, and the other rows."""
        place = rng.permutation(self.n_settings).argsort()[self.setting]
        rows = place.argsort(kind="stable")
        return rows[place[rows] < count], rows[place[rows] >= count]

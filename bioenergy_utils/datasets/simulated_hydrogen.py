"""A teaching model of hydrogen from pyrolysis. It is fitted to no paper and to no measurement."""

import numpy as np
import pandas as pd
from scipy.special import expit

from .._checks import Array
from .simulated import draw_errors, draw_feeds, read_inputs

_KINDS = {
    "wood": ((0.3, 3), (48, 54), (5.6, 6.5), (0.1, 0.6), (13, 22)),
    "straw": ((4, 16), (45, 51), (5.3, 6.5), (0.4, 1.8), (15, 24)),
    "shell": ((1, 6), (49, 56), (5.4, 6.6), (0.2, 1.5), (19, 30)),
    "seed cake": ((4, 9), (50, 60), (6.5, 8.2), (3, 7), (10, 20)),
    "sludge": ((25, 48), (46, 55), (6.3, 7.8), (4, 8.5), (6, 16)),
}
_FEED = ["C", "H", "O", "VM", "FC", "ash"]
_SETTINGS = ["temperature", "heating_rate", "particle_size", "gas_flow"]


def true_hydrogen(table: pd.DataFrame) -> pd.Series:
    """Return the simulator's noise-free H2, in vol % of the pyrolysis gas.

    Parameters
    ----------
    table : DataFrame
        The inputs of `simulate_hydrogen`. N has no effect, and may be left out.
    """
    return pd.Series(_percent(_odds(table)), index=table.index, name="H2")


def simulate_hydrogen(
    n_runs: int = 106, noise: float = 0.08, seed: int | None = 0, *, feedstock_effect: float = 2.0
) -> pd.DataFrame:
    """Simulate a compilation of pyrolysis runs, about six to a feedstock.

    Parameters
    ----------
    n_runs : int
        Number of rows.
    noise : float
        Standard deviation, from run to run, of the logarithm of H2 over the other gases. Zero
        gives `true_hydrogen` exactly. The inputs do not depend on it.
    seed : int or None
        The same seed gives the same table.
    feedstock_effect : float
        Size of an error that a feedstock's runs share and no input explains, in units of `noise`.

    Returns
    -------
    DataFrame
        ``sample`` (the feedstock); ``C H N O VM FC ash`` (wt % dry); ``temperature`` (°C),
        ``heating_rate`` (°C/min), ``particle_size`` (mm), ``gas_flow`` (mL/min); ``H2`` (vol %).
    """
    rng = np.random.default_rng(seed)
    table = draw_feeds(_KINDS, n_runs, 6, rng).drop(columns="kind")
    feedstock, names = pd.factorize(table["sample"])
    table["temperature"] = rng.choice(np.arange(300.0, 901, 25), n_runs)
    for name, levels in {
        "heating_rate": [5.0, 7, 10, 15, 20, 30, 50, 75, 100],
        "particle_size": [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 8],
        "gas_flow": [25.0, 50, 75, 100, 150, 200, 300, 400],
    }.items():
        # A study keeps its usual setting in half of its runs.
        usual = rng.choice(levels, len(names))[feedstock]
        table[name] = np.where(rng.random(n_runs) < 0.5, usual, rng.choice(levels, n_runs))
    error = draw_errors(table["sample"], 1, noise, feedstock_effect, rng)[0]
    table["H2"] = _percent(_odds(table) * error)
    table.attrs["label"] = f"Simulated: {n_runs} pyrolysis runs"
    return table


def _odds(table: pd.DataFrame) -> Array:
    """Return moles of H2 per mole of the other gases."""
    inputs = read_inputs(table, _FEED + _SETTINGS)
    c, h, o, volatile, fixed, ash, temperature, rate, size, flow = inputs
    if np.any(c * (volatile + fixed) == 0):
        raise ValueError("A feed needs some C, and some VM or FC.")
    core = temperature - 4 * size * np.sqrt(rate / 10)  # a large, fast-heated particle lags
    cracking = expit((core - 650) / 110) * (rate / 20) ** 0.1
    residence = 1 / (1 + flow / 500)  # sweep gas removes vapours before they crack
    supply = h / 6 * 2 * c / (c + o)  # oxygen takes hydrogen away as water
    charring = 0.7 + 1.5 * fixed / (fixed + volatile)  # char gives off H2 as it condenses
    catalysis = 1 + 0.5 * ash / (ash + 10)
    return 0.5 * cracking * residence * supply * charring * catalysis


def _percent(odds: Array) -> Array:
    return 100 * odds / (1 + odds)

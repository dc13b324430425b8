"""A teaching model of hydrothermal carbonisation. It is fitted to no paper and no measurement."""

import numpy as np
import pandas as pd
from scipy.special import expit

from .. import fuel
from .._checks import Array
from .simulated import draw_errors, draw_feeds, read_inputs

_WASTES = {
    "sewage sludge": ((18, 48), (47, 57), (6.5, 8.2), (4, 9), (3, 14)),
    "food waste": ((1.5, 12), (43, 53), (5.8, 7.6), (1.2, 5), (9, 22)),
    "cattle manure": ((7, 20), (43, 51), (5.4, 6.8), (2.2, 4.6), (14, 25)),
}
_ANALYSIS = ["C", "H", "N", "O", "ash"]
_INPUTS = [*_ANALYSIS, "VM", "FC", "temperature", "time", "water"]


def true_hydrochar(table: pd.DataFrame) -> pd.DataFrame:
    """Return the simulator's eight noise-free properties of the char.

    Parameters
    ----------
    table : DataFrame
        ``C H N O VM FC ash temperature time water``, as in `simulate_hydrochar`. The waste acts
        only through its composition. A feed whose elements and ash miss 100 % is first scaled to
        100 %, and the recoveries refer to that feed.
    """
    return _carbonise(table, np.ones((5, 1)))


def simulate_hydrochar(
    n_runs: int = 281, noise: float = 0.06, seed: int | None = 0, *, feedstock_effect: float = 2.0
) -> pd.DataFrame:
    """Simulate a compilation of hydrochar runs on three wastes, about nine to a feedstock.

    Parameters
    ----------
    n_runs : int
        Number of rows.
    noise : float
        Standard deviation, from run to run, of the logarithm of each loss from the solid, so mass
        and energy balance at any noise. Zero gives `true_hydrochar` exactly.
    seed : int or None
        The same seed gives the same table.
    feedstock_effect : float
        Size of an error that a feedstock's runs share and no input explains, in units of `noise`.

    Returns
    -------
    DataFrame
        ``sample`` (the feedstock) and ``waste``; the feed's ``C H N O VM FC ash`` (wt % dry) and
        ``HHV`` (MJ/kg, calculated); ``temperature`` (°C), ``time`` (min), ``water`` (wt % of the
        slurry); ``char_yield``, ``char_HHV``, ``char_C``, ``energy_recovery``,
        ``carbon_recovery``, and the atomic ratios ``char_HC``, ``char_OC`` and ``char_NC``.
    """
    rng = np.random.default_rng(seed)
    table = draw_feeds(_WASTES, n_runs, 9, rng).rename(columns={"kind": "waste"})
    feedstock, names = pd.factorize(table["sample"])
    table["HHV"] = fuel.channiwala_parikh(table)
    table["temperature"] = rng.choice(np.arange(150.0, 321, 10), n_runs)
    table["time"] = rng.choice([5.0, 10, 15, 30, 45, 60, 90, 120, 180, 220], n_runs)
    # A study keeps its usual water content in half of its runs.
    usual, varied = rng.uniform(75, 96, len(names))[feedstock], rng.uniform(75, 96, n_runs)
    table["water"] = np.where(rng.random(n_runs) < 0.5, usual, varied).round(1)
    errors = draw_errors(table["sample"], 5, noise, feedstock_effect, rng)
    table = table.join(_carbonise(table, errors))
    table.attrs["label"] = f"Simulated: {n_runs} hydrochar runs"
    return table


def _carbonise(table: pd.DataFrame, errors: Array) -> pd.DataFrame:
    """Follow each element of 100 kg of dry feed into the char."""
    *analysis, volatile, fixed, temperature, time, water = read_inputs(table, _INPUTS)
    carbon, total = analysis[0], sum(analysis)
    if np.any(carbon * (volatile + fixed) * time == 0) or np.any(water >= 100):
        raise ValueError("A run needs some C, some VM or FC, a time above 0 and water below 100 %.")
    feed = {name: 100 * share / total for name, share in zip(_ANALYSIS, analysis, strict=True)}
    feed_hhv = fuel.channiwala_parikh(feed)
    if np.any(feed_hhv <= 0):
        raise ValueError("A feed has too little C and H to have a heating value.")

    severity = np.log10(time) + (temperature - 100) / (14.75 * np.log(10))
    progress = expit(severity - 5)
    washing = (water / (100 - water) / 9) ** 0.3
    dissolved = (0.1 + 0.45 * progress) * washing * volatile / (volatile + fixed) * errors[0]
    kept = {
        "C": feed["C"] * np.exp(-dissolved),
        "H": feed["H"] * np.exp(-dissolved - 0.45 * progress * errors[1]),
        "N": feed["N"] * np.exp(-dissolved - 0.4 * progress * washing * errors[2]),
        "O": feed["O"] * np.exp(-dissolved - 1.2 * progress * errors[3]),
    }
    # Losing oxygen raises the correlation's energy, which must never pass the feed's.
    organic = sum(kept.values())
    shares = {name: 100 * mass / organic for name, mass in kept.items()}
    energy = organic / 100 * fuel.channiwala_parikh({**shares, "ash": 0.0})
    cap = feed_hhv / np.maximum(energy, feed_hhv)
    kept = {name: mass * cap for name, mass in kept.items()}
    kept["ash"] = feed["ash"] * np.exp(-0.2 * washing * errors[4])

    char_yield = sum(kept.values())
    char = {name: 100 * mass / char_yield for name, mass in kept.items()}
    char_hhv = np.maximum(fuel.channiwala_parikh(char), 0)
    properties = {
        "char_yield": char_yield,
        "char_HHV": char_hhv,
        "char_C": char["C"],
        "energy_recovery": fuel.energy_recovery(char_yield, char_hhv, feed_hhv),
        "carbon_recovery": fuel.carbon_recovery(char_yield, char["C"], feed["C"]),
        **{f"char_{element}C": fuel.atomic_ratio(char, element) for element in "HON"},
    }
    return pd.DataFrame(properties, index=table.index)

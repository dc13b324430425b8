"""The models to compare, from the simplest up, with the settings that inner folds choose among."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sklearn.base import is_regressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import (
    ExtraTreesRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.linear_model import Ridge
from sklearn.model_selection import ParameterGrid

from .. import fuel, models
from .._checks import check_choice
from .task import Task

GAUSSIAN_PROCESS, AVERAGE = "Gaussian process", "Weighted average"
Models = Sequence[Any] | Mapping[str, Any] | None
_SLOW = {"Response surface", "LS-SVR", "SVR", "Random forest", "Extra trees"}


class Family(NamedTuple):
    """A model, the settings to choose among, and whether they are for standardised data.

    With standardised inputs and target, one grid suits any units. The other models get the inputs
    in their own units, with their names. A slow model takes a second or more on a large table.
    """

    model: Any
    grid: list[dict[str, Any]]
    standardised: bool
    is_slow: bool = False


def built_in(task: Task) -> dict[str, Family]:
    """List the course's models for a task."""
    columns = list(task.encode(task.X))
    widths = [0.03 / len(columns), 0.3 / len(columns)]
    boosting = HistGradientBoostingRegressor(
        max_iter=200, learning_rate=0.1, min_samples_leaf=3, early_stopping=False, random_state=0
    )
    # A model that could tune itself by leaving out one setting would not keep feedstocks whole.
    grids: dict[str, tuple[Any, dict[str, list[Any]]]] = {
        "Mean": (DummyRegressor(), {}),
        "Linear": (Ridge(), {"alpha": [0.01, 1, 10, 100]}),
        "Response surface": (models.ResponseSurface(), {}),
        "M5 tree": (models.M5Tree(), {}),
        "GMDH": (models.GMDH(), {"layer_widths": [(3,), (7, 9)]}),
        "LS-SVR": (models.LSSVR(), {"C": [1, 30, 1000], "gamma": widths}),
        "SVR": (models.DualSVR(epsilon=0.1), {"C": [1, 30], "gamma": widths}),
        "ELM": (models.ELM(), {"alpha": [0.003, 0.1, 3]}),
        "RBF network": (models.RBFNetwork(width=len(columns) ** 0.5), {"alpha": [0.001, 0.1]}),
        "ANFIS": (models.ANFIS(4, epochs=10), {"alpha": [0.1, 10]}),
        "Neural network": (models.NeuralNetwork(5, solver="bfgs"), {"alpha": [0.2, 2]}),
        "Random forest": (RandomForestRegressor(40, random_state=0), {}),
        "Extra trees": (ExtraTreesRegressor(80, random_state=0), {}),
        "Gradient boosting": (boosting, {"max_depth": [2, 4]}),
    }
    found = {
        name: Family(model, list(ParameterGrid(grid)), standardised=True, is_slow=name in _SLOW)
        for name, (model, grid) in grids.items()
    }
    found[GAUSSIAN_PROCESS] = Family(models.FeedstockGP(), [{}], standardised=False, is_slow=True)
    is_dry = all(basis == "db" for name, basis in task.basis.items() if name != "moisture")
    if task.y.name == "HHV" and is_dry and {*fuel.ULTIMATE, *fuel.PROXIMATE} & set(columns):
        found["Heating value model"] = Family(models.HeatingValueModel(), [{}], standardised=False)
    return found


def choose_models(task: Task, wanted: Models, extra: Models = None) -> dict[str, Family]:
    """Return the `wanted` models, or else all of the course's, and then the `extra` ones."""
    ours = built_in(task)
    field = {} if wanted else dict(ours)
    for entries in filter(None, (wanted, extra)):
        listed = [entries] if isinstance(entries, str) else entries
        named = listed.items() if isinstance(listed, Mapping) else ((None, m) for m in listed)
        for name, model in named:
            if isinstance(model, str):
                check_choice("A model", model, ours)
                field[model] = ours[model]
                continue
            if not (hasattr(model, "get_params") and is_regressor(model)):
                raise ValueError(
                    f"{model!r} is neither a model's name nor a scikit-learn regressor."
                )
            name = name or type(model).__name__
            if name in (*ours, *field, AVERAGE):
                raise ValueError(f"The name {name!r} is in use. Give a dict, with a name for each.")
            field[name] = Family(model, [{}], standardised=False)
    return field

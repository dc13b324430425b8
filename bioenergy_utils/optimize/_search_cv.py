"""Hyperparameter search by a swarm, behind the interface of GridSearchCV."""

import warnings
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.exceptions import FitFailedWarning
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from .._checks import Array, Seed, check_choice, check_count
from .._groups import fit_keyword, fit_with_groups
from .._parallel import processes
from ._bee_colony import bee_colony
from ._folds import FoldScorer, Parameters, configured, split
from ._lost_groups import check_groups_arrive
from ._random_search import random_search
from ._slime_mould import slime_mould
from ._space import Space

METHODS: dict[str, Callable[..., Any]] = {
    "bee_colony": bee_colony,
    "slime_mould": slime_mould,
    "random": random_search,
}


def _best_has(method: str) -> Any:
    """Offer a method only if the refitted estimator has it."""

    def check(search: "SwarmSearchCV") -> bool:
        return hasattr(getattr(search, "best_estimator_", search.estimator), method)

    return available_if(check)


class SwarmSearchCV(MetaEstimatorMixin, BaseEstimator):
    """Tune an estimator by cross-validation, with a swarm choosing the candidates.

    Parameters
    ----------
    estimator : estimator
        Put any scaling in a Pipeline with it, so that it is fitted inside each fold.
    space : dict
        Maps each parameter's name to `(low, high)`, `(low, high, "log")`, `(low, high, "int")`
        with both ends included, or a list of categories.
    method : {"bee_colony", "slime_mould", "random"}
        The optimiser.
    max_evaluations : int
        How many candidates are scored. One that comes up again is counted but not fitted again.
    population : int
        The number of food sources or agents, and so of candidates scored at a time.
    cv : int, splitter or iterable of (train, test)
        As for GridSearchCV, so a number gives unshuffled folds. With `groups` it gives grouped
        folds. Every candidate sees the same folds.
    scoring : str or callable, optional
        One score, of which more is better. The default is the estimator's own.
    refit : bool
        Whether to fit the best candidate to all the rows.
    n_jobs : int, optional
        How many candidates joblib fits at once. It does not change the result.
    progress : bool
        Whether to show a progress bar.
    random_state : int, Generator or None
        Seeds the optimiser.

    Attributes
    ----------
    cv_results_ : dict
        GridSearchCV's `params`, `param_*` and `*_test_score` columns, in order of evaluation.
    best_index_, best_params_, best_score_, best_estimator_, scorer_, n_splits_
        As for GridSearchCV.
    history_ : ndarray
        The best mean score so far after each evaluation.

    Notes
    -----
    The slime mould searches a cube centred on the middle of every range, and sees scores magnified
    so that an agent approaches the best point unless it ties with it, whatever the score's units.

    scikit-learn's ``cross_validate(search, X, y, groups=g)`` does not pass the groups to the
    search, and is refused. Add ``params={"groups": g}``, or use `validation.rerun`.

    An estimator, bare or last in a Pipeline whose other steps are not searched, may offer
    `predict_candidates(candidates, folds)`. It gets a list of parameter dicts and a list of
    `(X_train, y_train, X_test)`, and returns an array for each fold with a row of predictions for
    each candidate, NaN for a failure. The whole population then goes through that one call, and
    `n_jobs` is not used.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> search = SwarmSearchCV(Ridge(), {"alpha": (1e-4, 1e4, "log")}, max_evaluations=40)
    >>> round(search.fit(*load_diabetes(return_X_y=True)).best_score_, 2)
    0.48
    """

    # With metadata routing on, these arrive without a call to set_fit_request.
    __metadata_request__fit = {"groups": True, "sample_weight": True}

    def __init__(
        self,
        estimator: Any,
        space: Mapping[str, Any],
        *,
        method: str = "bee_colony",
        max_evaluations: int = 200,
        population: int = 10,
        cv: Any = 5,
        scoring: Any = None,
        refit: bool = True,
        n_jobs: int | None = None,
        progress: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.method = method
        self.max_evaluations = max_evaluations
        self.population = population
        self.cv = cv
        self.scoring = scoring
        self.refit = refit
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), deepcopy(get_tags(self.estimator))
        tags.estimator_type, tags.input_tags = inner.estimator_type, inner.input_tags
        tags.regressor_tags, tags.classifier_tags = inner.regressor_tags, inner.classifier_tags
        tags.target_tags = inner.target_tags
        tags.target_tags.required = True
        return tags

    def __sklearn_clone__(self) -> Self:
        # Here and not in fit, which may run in another process.
        check_groups_arrive(self.cv)
        return super().__sklearn_clone__()

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        **fit_params: Any,
    ) -> Self:
        """Search, then refit.

        Parameters
        ----------
        X, y : array-like
            The rows and their targets.
        groups : array-like, optional
            Rows that share a label stay in the same fold, here and in any search inside this one.
        **fit_params
            For the estimator's ``fit``, as for GridSearchCV. ``sample_weight`` weights each row in
            the scores too. In a Pipeline, it goes to the last step.

        Returns
        -------
        self
            The fitted search.
        """
        check_choice("method", self.method, METHODS)
        check_choice("refit", self.refit, (True, False))
        check_count("max_evaluations", self.max_evaluations)
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise ValueError(f"scoring must be one name or one function, not {self.scoring!r}.")
        if y is None:
            raise ValueError("SwarmSearchCV requires y to be passed, but the target y is None.")
        space = Space(self.space)
        # A misspelt name fails here, before any fitting.
        (middle,) = space.keys(np.zeros((1, len(space.axes))))
        configured(self.estimator, space.parameters(middle))
        X, y, groups = indexable(X, y, groups)
        if (sample_weight := fit_params.pop("sample_weight", None)) is not None:
            y, sample_weight = indexable(y, sample_weight)
            last = self.estimator.steps[-1][0] if isinstance(self.estimator, Pipeline) else ""
            fit_params[fit_keyword(last, "sample_weight")] = sample_weight
        folds = split(self.estimator, self.cv, X, y, groups, fit_params, sample_weight)
        score = FoldScorer(self.estimator, space.axes, self.scoring, folds)

        candidates, scores = self._search(space, score)
        means = scores.mean(axis=1)
        failed = ~np.isfinite(means)
        if failed.any():
            _report_failures(score, candidates, failed)
        merit = np.where(failed, -np.inf, means)
        self.cv_results_ = {
            "params": candidates,
            **{f"param_{name}": _column(space, name, candidates) for name in space.axes},
            **{f"split{index}_test_score": column for index, column in enumerate(scores.T)},
            "mean_test_score": means,
            "std_test_score": scores.std(axis=1),
            "rank_test_score": rankdata(-merit, method="min").astype(np.int32),
        }
        self.history_ = np.maximum.accumulate(merit)
        self.best_index_ = int(merit.argmax())
        self.best_params_, self.best_score_ = candidates[self.best_index_], float(merit.max())
        self.scorer_, self.n_splits_ = score.scorer, len(folds)
        self.__dict__.pop("best_estimator_", None)  # An earlier fit's model would be stale.
        if self.refit:
            best = configured(self.estimator, self.best_params_)
            self.best_estimator_ = fit_with_groups(best, X, y, groups, **fit_params)
        return self

    def _search(self, space: Space, score: FoldScorer) -> tuple[list[Parameters], Array]:
        """Run the optimiser, and return every candidate with its score on every fold."""
        tried: list[tuple[Any, ...]] = []
        known: dict[tuple[Any, ...], Array] = {}
        # The slime mould's p = tanh|S - DF| expects costs that differ by more than 1. Scores such
        # as R² do not, and unstretched they leave it contracting, worse than random search.
        stretch = 1e9 if self.method == "slime_mould" else 1.0

        def cost(points: Array) -> Array:
            keys = space.keys(points)
            if new := [key for key in dict.fromkeys(keys) if key not in known]:
                rows = score([space.parameters(key) for key in new], parallel)
                known.update(zip(new, np.where(np.isfinite(rows), rows, np.nan), strict=True))
            tried.extend(keys)
            bar.update(len(keys))
            return -stretch * np.array([known[key] for key in keys]).mean(axis=1)

        with (
            processes(self.n_jobs) as parallel,
            tqdm(total=self.max_evaluations, disable=not self.progress, unit="candidate") as bar,
        ):
            METHODS[self.method](
                cost,
                space.bounds,
                max_evaluations=self.max_evaluations,
                population=self.population,
                seed=self.random_state,
                vectorized=True,
            )
        return [space.parameters(key) for key in tried], np.array([known[key] for key in tried])

    @property
    def _best(self) -> Any:
        unfitted = "This %(name)s has no fitted model. Call fit first, with refit=True."
        check_is_fitted(self, "best_estimator_", msg=unfitted)
        return self.best_estimator_

    def predict(self, X: ArrayLike) -> Array:
        """Predict with the best estimator."""
        return self._best.predict(X)

    @_best_has("predict_proba")
    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the best classifier's probabilities."""
        return self._best.predict_proba(X)

    @_best_has("decision_function")
    def decision_function(self, X: ArrayLike) -> Array:
        """Return the best classifier's decision function."""
        return self._best.decision_function(X)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Score the best estimator by the measure that the search used."""
        best = self._best
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.scorer_(best, X, y, **weights)

    @property
    def n_features_in_(self) -> int:
        """The number of inputs."""
        return self._best.n_features_in_

    @property
    def feature_names_in_(self) -> Array:
        """The names of the inputs, if they came in a DataFrame."""
        return self._best.feature_names_in_

    @property
    def classes_(self) -> Array:
        """The best classifier's labels."""
        return self._best.classes_


def _column(space: Space, name: str, candidates: list[Parameters]) -> Array:
    values = [candidate[name] for candidate in candidates]
    # Categories may be tuples or estimators, which np.array would try to unpack.
    return np.fromiter(values, object) if space.axes[name].categories else np.array(values)


def _report_failures(score: FoldScorer, candidates: list[Parameters], failed: Array) -> None:
    """Fit the first failure again to learn its cause. Warn, or raise if nothing succeeded."""
    first = candidates[failed.argmax()]
    summary = f"{failed.sum()} of {len(failed)} candidates failed, the first with {first}."
    cause = "Its score was not finite."
    try:
        score.fit_and_score(first)
    except Exception as error:
        if failed.all():
            error.add_note(summary)
            raise
        cause = f"{type(error).__name__}: {error}"
    if failed.all():
        raise ValueError(
            f"{summary} {cause} Check y for NaN, and note that R² needs two rows in a test fold."
        )
    warnings.warn(f"{summary} {cause}", FitFailedWarning, stacklevel=3)

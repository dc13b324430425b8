"""Scoring candidates on fixed folds, doing once whatever does not depend on the candidate."""

import inspect
import warnings
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.metrics import check_scoring, get_scorer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_array, check_X_y, get_tags
from sklearn.utils.parallel import Parallel, delayed

from .. import metrics
from .._checks import Array
from .._groups import fit_with_groups, group_users, make_folds

Parameters = dict[str, Any]


class Fold(NamedTuple):
    """The rows that a candidate is fitted to, and those that it is scored on."""

    X_train: Any
    y_train: Any
    X_test: Any
    y_test: Any
    groups: Any  # of the training rows
    fit_params: Parameters
    test_weights: Any


# scikit-learn's names for our scores, and the sign that makes a higher value better. Ours score all
# the candidates in one call.
_METRICS = {
    "r2": (metrics.r2, 1),
    "neg_mean_squared_error": (metrics.mse, -1),
    "neg_root_mean_squared_error": (metrics.rmse, -1),
    "neg_mean_absolute_error": (metrics.mae, -1),
}


class _Predicted(RegressorMixin, BaseEstimator):
    """Stands for a fitted model before a scorer, when the predictions are already made."""

    def __init__(self, predictions: Array) -> None:
        self.predictions = predictions

    def predict(self, X: Any) -> Array:
        return self.predictions


def configured(estimator: Any, parameters: Parameters) -> Any:
    """Return an unfitted copy of `estimator` with `parameters`, which may be estimators too."""
    return clone(estimator).set_params(**clone(parameters, safe=False))


def split(
    estimator: Any, cv: Any, X: Any, y: Any, groups: Any, fit_params: Parameters, weights: Any
) -> list[Fold]:
    """Cut the data into folds, and with it every argument that has a value for each row."""

    def take(values: Any, rows: Array) -> Any:
        is_by_row = np.ndim(values) > 0 and len(values) == len(y)
        return _safe_indexing(values, rows) if is_by_row else values

    folds = []
    for train, test in make_folds(estimator, cv, X, y, groups):
        X_train, X_test = _safe_indexing(X, train), _safe_indexing(X, test)
        if get_tags(estimator).input_tags.pairwise:
            X_train, X_test = (_safe_indexing(rows, train, axis=1) for rows in (X_train, X_test))
        params = {name: take(values, train) for name, values in fit_params.items()}
        data = X_train, _safe_indexing(y, train), X_test, _safe_indexing(y, test)
        folds.append(Fold(*data, take(groups, train), params, take(weights, test)))
    return folds


def _takes_weights(scorer: Any) -> bool:
    """Say whether the score can be weighted. If not, warn, as GridSearchCV does."""
    if hasattr(scorer, "get_metadata_routing"):  # one of scikit-learn's scorers
        with config_context(enable_metadata_routing=True):
            requests = scorer.get_metadata_routing()
        takes = "sample_weight" in str(requests)
    else:
        takes = "sample_weight" in inspect.signature(scorer).parameters
    if not takes:
        warnings.warn(f"{scorer} takes no sample_weight, so scores are unweighted.", stacklevel=4)
    return takes


def _transform(steps: Pipeline, fold: Fold) -> Fold:
    steps = clone(steps)
    X_train = steps.fit_transform(fold.X_train, fold.y_train)
    return fold._replace(X_train=X_train, X_test=steps.transform(fold.X_test))


def _as_arrays(fold: Fold) -> tuple[Array, Array, Array]:
    several_outputs = np.shape(fold.y_train)[1:] not in [(), (1,)]
    X, y = check_X_y(fold.X_train, fold.y_train, y_numeric=True, multi_output=several_outputs)
    return X, y, check_array(fold.X_test)


def _has_constant(columns: Array) -> bool:
    return bool((columns == columns[0]).all(axis=0).any())


class FoldScorer:
    """Scores candidates, which set the parameters `names` of an estimator, on every fold.

    It gives the scores of GridSearchCV, and saves work in three ways where it can:

    1. If only a Pipeline's last step is searched, the earlier steps are fitted once for each fold.
    2. If the estimator has `predict_candidates`, one call on the folds in `batch` fits them all.
    3. If the score is one of `_METRICS`, our `metric` computes it from the predictions.
    """

    def __init__(
        self, estimator: Any, names: Collection[str], scoring: Any, folds: list[Fold]
    ) -> None:
        self.scorer, self.prefix = check_scoring(estimator, scoring), ""
        self.weighted = folds[0].test_weights is not None and _takes_weights(self.scorer)
        # All three need plain fits: no weights, and no groups to pass further in.
        plain = not folds[0].fit_params and (folds[0].groups is None or not group_users(estimator))
        # A user's own scoring function may look at the whole model, so it gets the whole model.
        standard = plain and (scoring is None or isinstance(self.scorer, type(get_scorer("r2"))))
        if standard and type(estimator) is Pipeline:
            *earlier, (last, final) = estimator.steps
            if all(name.startswith(f"{last}__") for name in names):
                if earlier:
                    folds = [_transform(estimator[:-1], fold) for fold in folds]
                estimator, self.prefix = final, f"{last}__"
        if scoring is None and getattr(type(estimator), "score", None) is RegressorMixin.score:
            scoring = "r2"
        self.estimator, self.folds = estimator, folds
        self.metric = _METRICS.get(scoring) if isinstance(scoring, str) and plain else None
        self.batch = None
        if standard and scoring is not None and hasattr(estimator, "predict_candidates"):
            self.batch = [_as_arrays(fold) for fold in folds]
        if self.metric:
            self.targets = [np.asarray(f.y_test, float).reshape(len(f.y_test), -1) for f in folds]
            # The R² of a constant target is undefined. scikit-learn's scorer has a rule for it.
            if scoring == "r2" and any(len(y) > 1 and _has_constant(y) for y in self.targets):
                self.metric = None

    def __call__(self, candidates: Sequence[Parameters], parallel: Parallel) -> Array:
        """Return a row of scores for each candidate, with NaN where it failed."""
        if self.batch is None:
            return np.array(parallel(delayed(self._attempt)(each) for each in candidates))
        # Always one call, as a batch cut up by n_jobs might round differently.
        own = [self._own(candidate) for candidate in candidates]
        predictions = self.estimator.predict_candidates(own, self.batch)
        return np.transpose([self._score(i, rows) for i, rows in enumerate(predictions)])

    def fit_and_score(self, candidate: Parameters) -> list[float]:
        """Score one candidate by ordinary fits, letting any error through."""
        scores = []
        for index, fold in enumerate(self.folds):
            model = configured(self.estimator, self._own(candidate))
            fit_with_groups(model, fold.X_train, fold.y_train, fold.groups, **fold.fit_params)
            if self.metric:
                scores.append(self._score(index, np.asarray(model.predict(fold.X_test))[None])[0])
            else:
                weights = {"sample_weight": fold.test_weights} if self.weighted else {}
                scores.append(self.scorer(model, fold.X_test, fold.y_test, **weights))
        return scores

    def _attempt(self, candidate: Parameters) -> list[float]:
        try:
            return self.fit_and_score(candidate)
        except Exception:  # The search reports failures, with a cause, when it ends.
            return [np.nan] * len(self.folds)

    def _own(self, candidate: Parameters) -> Parameters:
        return {name.removeprefix(self.prefix): value for name, value in candidate.items()}

    def _score(self, index: int, predictions: Array) -> Any:
        if self.metric:
            (score, sign), y = self.metric, self.targets[index]
            predictions = predictions.reshape(-1, *y.shape)  # candidates x rows x outputs
            finite = np.isfinite(predictions).all(axis=(1, 2))
            scores = np.full(len(predictions), np.nan)
            with np.errstate(over="ignore", invalid="ignore"):
                by_output = [score(y[:, j], predictions[finite, :, j]) for j in range(y.shape[1])]
            scores[finite] = sign * np.mean(by_output, axis=0)
            return scores
        X, y = self.folds[index].X_test, self.folds[index].y_test
        return [
            self.scorer(_Predicted(row), X, y) if np.isfinite(row).all() else np.nan
            for row in predictions
        ]

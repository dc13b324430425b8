"""Each model's prediction, computed again from its documented attributes without the package."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel

from bioenergy_utils import datasets, models
from bioenergy_utils.models import BaggedSVR
from bioenergy_utils.studies.hydrogen import INPUTS

pytestmark = pytest.mark.filterwarnings("error")

RUNS = datasets.load("simulated_hydrogen")
X = np.column_stack([RUNS[INPUTS], np.full(len(RUNS), 500.0)])
Y = RUNS["H2"].to_numpy()
NEW = 1.01 * X[:20]


def scaled(scaling, rows):
    return (rows - scaling.centre) / scaling.spread


def unscaled(scaling, values):
    return np.ravel(values * scaling.spread + scaling.centre)


def kernel_sum(m):
    rows, vectors = scaled(m.scaling_, NEW), scaled(m.scaling_, m.support_vectors_)
    settings = {"gamma": m.gamma_, "degree": m.degree, "coef0": getattr(m, "coef0_", m.coef0)}
    gram = pairwise_kernels(rows, vectors, m.kernel, filter_params=True, **settings)
    return gram @ m.dual_coef_[0] + m.intercept_


def plane(m):
    return NEW @ m.coef_[0] + m.intercept_


def bagged(m):
    rows, vectors = scaled(m.x_scaling_, NEW), scaled(m.x_scaling_, m.support_vectors_)
    return unscaled(m.y_scaling_, rbf_kernel(rows, vectors, m.gamma) @ m.dual_coef_ + m.intercept_)


def elm(m):
    net = scaled(m.scaling_, NEW) @ m.hidden_weights_ + m.hidden_biases_
    return expit(net) @ m.output_weights_ + m.intercept_


def rbf_network(m):
    gaps = scaled(m.scaling_, NEW)[:, None] - scaled(m.scaling_, m.centres_)
    return np.exp(-(gaps**2).sum(axis=2) / (2 * m.width_**2)) @ m.output_weights_ + m.intercept_


def anfis(m):
    firing = np.exp(-0.5 * ((NEW[:, None] - m.centres_) / m.widths_) ** 2).prod(axis=2)
    return np.average(m.rule_intercepts_ + NEW @ m.rule_coefs_.T, axis=1, weights=firing)


def network(m):
    Z = scaled(m.x_scaling_, NEW)
    net = Z @ m.coefs_[0] + m.intercepts_[0]
    H = np.tanh(net)
    for _ in range(getattr(m, "n_steps", 1) - 1):
        H = np.tanh(net + H @ m.context_coefs_)
    return unscaled(m.y_scaling_, H @ m.coefs_[1] + Z @ m.cascade_coefs_ + m.intercepts_[1])


def gmdh(m):
    signals = scaled(m.x_scaling_, NEW).T
    for layer in m.layers_:
        signals = np.clip(signals, *layer.limits)
        signals = np.array(
            [
                w[0] + w[1] * u + w[2] * v + w[3] * u * v + w[4] * u**2 + w[5] * v**2
                for w, (u, v) in zip(layer.weights, signals[layer.pairs], strict=True)
            ]
        )
    return unscaled(m.y_scaling_, signals[0])


def tree(m):
    t, found = m.tree_, []
    for row in NEW:
        node = 0
        while t.left[node] >= 0:
            node = t.left[node] if row[t.feature[node]] <= t.threshold[node] else t.right[node]
        found.append(t.smoothed_intercept[node] + row @ t.smoothed_coef[node])
    return found


def surface(m):
    coded = {f"x{j}": column for j, column in enumerate(scaled(m.scaling_, NEW).T)}
    terms = [eval(term.replace("^", "**"), {"intercept": 1}, coded) for term in m.terms_]
    return sum(coef * term for coef, term in zip(m.coef_, terms, strict=True))


CASES = [
    *[(models.DualSVR(kernel), kernel_sum) for kernel in ["rbf", "linear", "poly", "sigmoid"]],
    *[(models.LSSVR(kernel), kernel_sum) for kernel in ["rbf", "linear", "poly"]],
    (models.DualSVR("linear"), plane),
    (models.LSSVR("linear"), plane),
    (BaggedSVR(), bagged),
    (models.ELM(), elm),
    (models.ELM(standardize=False), elm),
    (models.RBFNetwork(), rbf_network),
    (models.ANFIS(), anfis),
    (models.NeuralNetwork(), network),
    (models.NeuralNetwork(cascade=True), network),
    (models.ElmanNetwork(), network),
    (models.GMDH(), gmdh),
    (models.M5Tree(), tree),
    (models.ResponseSurface(), surface),
]


@pytest.mark.parametrize(("model", "by_hand"), CASES)
def test_the_attributes_give_the_prediction(model, by_hand):
    model.fit(X, Y)
    assert by_hand(model) == pytest.approx(model.predict(NEW), rel=1e-6)


@pytest.mark.parametrize("model", [model for model, _ in CASES])
@pytest.mark.parametrize("rounding", [0, 1e-13])
def test_an_input_that_was_constant_has_no_effect(model, rounding):
    rows = X.copy()
    rows[::2, -1] += rounding
    moved = np.column_stack([X[:, :-1], np.full(len(X), 505.0)])
    assert model.fit(rows, Y).predict(moved) == pytest.approx(model.predict(X), rel=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "sigmoid"])
@pytest.mark.parametrize("names", ["C", "gamma", "C gamma epsilon"])
def test_an_svr_is_rebuilt_from_any_of_its_settings(kernel, names):
    fitted = models.DualSVR(kernel).fit(X, Y)
    settings = {name: getattr(fitted, f"{name}_") for name in names.split()}
    rebuilt = models.DualSVR(kernel, **settings).fit(X, Y)
    assert rebuilt.predict(NEW) == pytest.approx(fitted.predict(NEW))


@pytest.mark.parametrize("kernel", ["rbf", "linear", "cubic"])
def test_an_lssvr_is_rebuilt_from_its_settings(kernel):
    fitted = models.LSSVR(kernel).fit(X, Y)
    rebuilt = models.LSSVR(kernel, C=fitted.C_, gamma=fitted.gamma_).fit(X, Y)
    assert rebuilt.predict(NEW) == pytest.approx(fitted.predict(NEW))

"""The network that the training tutorials share, and the precision of their typed answers."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from bioenergy_utils.teaching.checks import backprop, faster_training, more_learners
from bioenergy_utils.teaching.exercises import DONE, WRONG, judge
from bioenergy_utils.teaching.networks import LossMap
from bioenergy_utils.teaching.plain_network import descend, gradient, loss, predict


@pytest.mark.parametrize(("rows", "inputs", "units"), [(1, 1, 1), (5, 1, 4), (7, 3, 2), (2, 4, 5)])
def test_the_network_follows_its_equation_and_its_gradient(rows, inputs, units):
    rng = np.random.default_rng(rows)
    X, y = rng.normal(size=(rows, inputs)), rng.normal(size=rows)
    W, (b, v), c = rng.normal(size=(units, inputs)), rng.normal(size=(2, units)), rng.normal()
    theta = np.hstack([*W, b, v, c])
    assert predict(theta, X) == pytest.approx([v @ np.tanh(W @ x + b) + c for x in X])
    assert gradient(theta, X, y) == pytest.approx(approx_fprime(theta, loss, 1e-8, X, y), abs=1e-5)
    start, *_, end = descend(theta, X, y, rate=0.01, momentum=0.5, iterations=20)
    assert np.array_equal(start, theta) and loss(end, X, y) < loss(theta, X, y)


def test_a_loss_map_has_the_first_weight_along_its_rows():
    X, y, theta = np.zeros((1, 1)), np.array([1.0]), np.zeros(7)
    surface = LossMap(("v₁", "c"), theta, X, y)  # the prediction is c, whatever v₁ is
    assert surface.losses == pytest.approx(
        np.tile((np.linspace(-4, 4, 41)[:, None] - 1) ** 2 / 2, 41)
    )
    assert surface.weights([2, 3]).tolist() == [0, 0, 0, 0, 2, 0, 3] and not theta.any()


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        (more_learners.two_rules, [24.3, 24.33], [24, 24.2, 24.7]),
        (backprop.by_hand, [4.18, 4.182], [4, 4.16, 2.09]),
        (faster_training.newton_by_hand, [0.83, 5 / 6], [0.8, 0.79, 1.17]),
    ],
)
def test_a_typed_answer_passes_at_the_stated_precision(check, right, wrong):
    assert {judge(check, answer)[0] for answer in right} == {DONE}
    assert {judge(check, answer)[0] for answer in wrong} == {WRONG}

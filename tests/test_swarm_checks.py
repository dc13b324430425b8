"""The tasks of the swarm lessons accept right answers that are written in another way."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from bioenergy_utils.models import DualSVR
from bioenergy_utils.optimize import slime_mould as search
from bioenergy_utils.teaching.checks import bee_colony, hydrogen, slime_mould
from bioenergy_utils.teaching.exercises import DONE, judge


def test_a_cost_that_takes_one_point_at_a_time():
    def cellulose_share(T, rates, optimiser, budget, seed):
        def cost(point):
            peaks = [h * np.exp(-((T - x) ** 2) / (2 * w * w)) for h, x, w in point.reshape(2, 3)]
            return np.linalg.norm(sum(peaks) - rates) / np.sqrt(len(T))

        bounds = [(1, 15), (200, 450), (5, 50)] * 2
        fit = optimiser(cost, bounds, max_evaluations=budget, population=10, seed=seed)
        h_1, x_1, w_1, h_2, x_2, w_2 = fit.x
        first = 100 / (1 + h_2 * w_2 / (h_1 * w_1))
        return [first if x_1 > x_2 else 100 - first, fit.fun]

    assert judge(bee_colony.cellulose_share, cellulose_share) == (DONE, "")


@pytest.mark.parametrize("noise_seed", range(5))
def test_rounding_errors_in_the_cost_do_not_change_the_best_conditions(noise_seed):
    rng = np.random.default_rng(noise_seed)

    def best_conditions(coded, hhv, recovery, required, seed):
        model = make_pipeline(PolynomialFeatures(), LinearRegression())
        model.fit(coded, np.c_[hhv, recovery])

        def cost(points):
            h, e = model.predict(points).T
            return 2000 * (required - h).clip(min=0) - 100 * e + rng.normal(0, 1e-10, len(e))

        return search(cost, [(-1, 1)] * 3, max_evaluations=600, seed=seed, vectorized=True).x

    assert judge(slime_mould.best_conditions, best_conditions) == (DONE, "")


def test_the_packages_own_svr_gives_the_held_out_rmse():
    def held_out_rmse(X, y, labels):
        model = DualSVR(C=200, epsilon=0.5, gamma=0.03)
        predicted = cross_val_predict(model, X, y, groups=labels, cv=LeaveOneGroupOut())
        return np.sqrt(np.mean((predicted - y) ** 2))

    assert judge(hydrogen.held_out_rmse, held_out_rmse) == (DONE, "")

"""Yield for a new feed, on simulated runs whose truth is a plane plus an offset for each paper."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from bioenergy_utils.studies import hydrochar_transfer as transfer

GP, PLANE, MEAN = transfer.METHODS
FEED = {"C": 45.0, "H": 6.0, "N": 2.0, "O": 37.0, "ash": 10.0}
RUN = {"temperature": 220, "time": 60, "water": 88, "char_yield": 70.0}


@pytest.fixture(scope="module")
def runs():
    rng = np.random.default_rng(0)
    feeds = pd.DataFrame(rng.normal([45, 6, 2, 37], [3, 0.4, 0.5, 3], (30, 4)), columns=[*"CHNO"])
    feeds = feeds.assign(ash=rng.uniform(5, 15, 30), offset=rng.normal(0, 8, 30))
    table = feeds.assign(feedstock=range(30), paper=[f"p{n}" for n in range(30)])
    table = table.loc[table.index.repeat(5)].reset_index(drop=True)
    table[transfer.CONDITIONS] = rng.uniform([180, 30, 80], [280, 120, 95], (150, 3))
    noise = rng.normal(0, 1, 150)
    return table.assign(char_yield=100 - 0.2 * table.temperature + table.offset + noise)


@pytest.fixture(scope="module")
def feeds(runs):
    return transfer.hold_out_papers(runs, folds=3)


@pytest.fixture(scope="module")
def predictions(feeds):
    return transfer.reveal_runs(feeds)


@pytest.fixture(scope="module")
def model(runs):
    return transfer.YieldModel(runs)


def yours(model, analysis=FEED, runs=(RUN,), **changes):
    conditions = {"time": 60, "water": 88, "temperatures": [200, 220, 260]} | changes
    return transfer.predict_your_feed(model, analysis, runs, **conditions)


def test_no_model_has_seen_its_paper_or_its_feed(runs):
    # Each feed is in two papers, and each paper has two feeds.
    shared = runs.assign(paper=(runs.index + 2) // 5).iloc[:60]
    found = transfer.hold_out_papers(shared, folds=4)
    assert len(found) == 12
    for own, model in found:
        for kind in transfer.GROUPS:
            assert not set(own[kind]) & set(model.literature[kind])


def test_the_order_of_revealing_ignores_the_yields(runs, feeds):
    changed = transfer.hold_out_papers(runs.assign(char_yield=100 - runs.char_yield), folds=3)
    assert [list(feed.runs.index) for feed in changed] == [list(feed.runs.index) for feed in feeds]


def test_every_count_is_scored_on_the_same_unrevealed_runs(runs, feeds, predictions):
    revealed = {row for feed in feeds for row in feed.runs.index[:2]}
    assert len(revealed) == 60
    for count in range(3):
        scored = predictions.index[predictions.revealed == count]
        assert sorted(scored) == sorted(set(runs.index) - revealed)


def test_only_revealed_yields_reach_a_prediction(feeds):
    own, model = feeds[0]
    before = transfer.reveal_runs([feeds[0]])
    for place in range(3):
        moved = own.assign(char_yield=own.char_yield + 9 * (np.arange(5) == place))
        after = transfer.reveal_runs([transfer.HeldOutFeed(moved, model)])
        for method in transfer.METHODS:
            assert list(after[method] != before[method]) == list(before.revealed > place)


def test_repeated_settings_are_refused(runs):
    with pytest.raises(ValueError, match="repeat the conditions"):
        transfer.hold_out_papers(pd.concat([runs, runs.iloc[:1]]))


def test_baselines_match_least_squares(runs, model):
    design = np.column_stack(
        [np.ones(150), runs[[*FEED, "temperature", "water"]], np.log(1 + runs.time)]
    )
    measured = runs.char_yield.to_numpy()
    plane = design @ np.linalg.lstsq(design, measured)[0]
    found = model.baselines(runs.iloc[2:5], runs.iloc[:2])
    np.testing.assert_allclose(found[PLANE], plane[2:5] + (measured - plane)[:2].mean())
    np.testing.assert_allclose(found[MEAN], measured[:2].mean())


def test_one_run_reveals_the_simulated_offset(predictions):
    scores, intervals = transfer.r2_by_count(predictions), transfer.intervals_by_count(predictions)
    one = predictions[predictions.revealed == 1]
    assert scores.loc[1, GP] == pytest.approx(r2_score(one.char_yield, one[GP]))
    assert scores.loc[0, GP] < 0.6 and scores.loc[1, GP] > 0.9
    # One run's noise and another's: a 90 % interval is 2 * 1.645 * sqrt(2) wide.
    assert intervals.loc[1, "mean width"] == pytest.approx(4.65, rel=0.25)


def test_summaries_of_a_small_table():
    small = pd.DataFrame({"char_yield": [50.0, 60], "paper": ["a", "b"], GP: [51, 67]})
    small = small.assign(**{PLANE: [57, 77]}, low=[45, 62], high=[55, 82], revealed=1)
    assert transfer.intervals_by_count(small).loc[1].tolist() == [5, 50, 15]
    assert transfer.lead_over_plane(small).loc[1].tolist() == [13 - 5, 7 - 1, 17 - 7]


def test_a_curve_passes_through_the_prediction_of_its_run(feeds):
    own, model = feeds[0]
    curve = feeds[0].curve(1, [200, own.temperature.iloc[0]])
    np.testing.assert_allclose(curve.iloc[1], model.predict(own.iloc[:1], own.iloc[:1]).iloc[0])
    assert curve.predicted.iloc[1] == pytest.approx(own.char_yield.iloc[0], abs=1)


def test_your_run_moves_the_curve_and_narrows_it(model):
    without, with_one = yours(model, runs=[]), yours(model)
    np.testing.assert_allclose(with_one.predicted, [74, 70, 62], atol=1.5)
    assert (with_one.high - with_one.low < (without.high - without.low) / 3).all()
    assert set(with_one.caution) == set(without.caution) == {""}


@pytest.mark.parametrize(("char_yield", "end", "limit"), [(99, "high", 100), (2, "low", 0)])
def test_yields_keep_to_their_range(model, char_yield, end, limit):
    curve = yours(model, runs=[RUN | {"char_yield": char_yield}], temperatures=range(100, 400, 20))
    assert limit in curve[end].to_numpy()
    assert (np.diff(curve[["low", "predicted", "high"]], prepend=0, append=100) >= 0).all()


def test_what_is_outside_the_evidence_is_flagged(runs, model):
    cool, hot = yours(model, temperatures=[220, 400]).caution
    assert cool == "" and hot.startswith("temperature is outside")
    assert yours(model, runs=[RUN | {"time": 900}]).caution.str.startswith("run 1: time").all()
    # Every part is within its range, but no feed has them together.
    corner = {"C": runs.C.max(), "H": runs.H.min(), "N": runs.N.max(), "O": runs.O.min()}
    unusual = yours(model, corner | {"ash": runs.ash.min()})
    assert set(unusual.caution) == {"no known feedstock has a similar analysis"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"analysis": {"C": 45.0}}, "H is missing"),
        ({"analysis": FEED | {"Ash": 3}}, "'Ash' is not one of them"),
        ({"analysis": FEED | {"C": "45"}}, "C must be a finite number"),
        ({"analysis": {name: share / 100 for name, share in FEED.items()}}, "sum to 1 %"),
        ({"analysis": FEED | {"C": 6, "H": 45}}, "atomic ratios"),
        ({"runs": RUN}, "must be a list"),
        ({"runs": [(220, 60, 88, 70)]}, "Run 1 must be a dict"),
        ({"runs": [RUN, RUN | {"char_yield": 120}]}, "Run 2: char_yield .* at most 100"),
        ({"runs": [RUN | {"char_yield": 0.7}]}, "char_yield in %"),
        ({"time": np.nan}, "time must be a finite number"),
        ({"temperatures": 220}, "at least one temperature"),
    ],
)
def test_bad_input_is_named(model, entry, message):
    with pytest.raises(ValueError, match=message):
        yours(model, **entry)

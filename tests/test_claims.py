import numpy as np
import pandas as pd
import pytest

from bioenergy_utils.claims import Claim, Ledger

CLAIMS = """id,where,what,printed,role,run
r,Table 1,r,0.90,headline,fit
rmse,Table 1,<i>RMSE</i>,1.5,,fit
best,Text,best input,HTT,,
bound,Text,outliers,<1.2,,
other,Table 2,from elsewhere,7,quoted,
"""
AROUND_ZERO = np.linspace(-0.5, 0.5, 2001)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "claims.csv").write_text(CLAIMS, encoding="utf-8")
    return tmp_path / "claims.csv"


@pytest.fixture
def ledger(path):
    return Ledger(path, paper_rows=True)


@pytest.mark.parametrize(
    ("printed", "ours", "allowed"),
    [
        ("0.90", 0.9049, True),
        ("0.90", 0.9051, False),
        ("0.9", 0.94, True),
        ("52.938", 52.93749999999, True),
        ("-5.2", -5.26, False),
        ("90", 89.4, False),
        ("0.90", (0.7, 0.896), True),
        ("0.90", (0.7, 0.894), False),
        ("<1.2", 1.21, False),
        (">0.85", 0.86, True),
        ("0.89 to 0.97", 0.98, False),
        ("0.9 to 0.97", 0.98, False),
        ("46.75 to 50", 50.4, True),
        ("HTT", "FC", False),
    ],
)
def test_printed_precision(printed, ours, allowed):
    assert Claim("", "", "", printed).allows(ours, "rounded") is allowed


def test_a_correctly_rounded_value_is_allowed_and_its_neighbour_is_not():
    rng = np.random.default_rng(0)
    for value, decimals in zip(rng.normal(0, 50, 300), rng.integers(0, 5, 300), strict=True):
        claim = Claim("", "", "", f"{value:.{decimals}f}")
        assert claim.allows(value) and not claim.allows(value + 1.001 * 10.0**-decimals, "rounded")
        cut = Claim("", "", "", f"{np.trunc(value * 10**decimals) / 10**decimals:.{decimals}f}")
        assert cut.allows(value) and cut.allows(value, "cut short")


def test_the_first_rule_that_applies_wins(ledger):
    ledger.computed("r", 0.8)
    assert ledger.verdict("r") == "differs"
    ledger.rerun("r", 0.9 + AROUND_ZERO)
    assert ledger.verdict("r") == "within spread"
    ledger.derived("r", 0.901)
    assert ledger.verdict("r") == "reproduced"
    ledger.cross_check("r", 0.7, "the square root of R²")
    assert ledger.verdict("r") == "inconsistent"


def test_a_contradiction_carries_its_condition_and_an_agreement_does_not(ledger):
    ledger.derived("rmse", ledger.printed("rmse"))
    ledger.cross_check("rmse", ledger.printed("rmse"), "the MSE", condition="if N is 20")
    assert ledger.to_frame("rmse").condition.item() == ""
    ledger.cross_check("rmse", 99, "the SSE", condition="if N is 20")
    assert ledger.to_frame("rmse").condition.item() == "if N is 20"


def test_agreeing_with_itself_gives_a_paper_no_verdict(ledger):
    ledger.cross_check("r", 0.9, "the square root of R²")
    assert repr(ledger.summary()) == "1 quoted, 4 not checked"


@pytest.mark.parametrize(
    ("centre", "verdict", "borderline"),
    [
        (0.9, "within spread", False),
        (1.383, "within spread", True),
        (1.387, "differs", True),
        (1.41, "differs", False),
        (0.3, "differs", False),
    ],
)
def test_the_central_95_per_cent(ledger, centre, verdict, borderline):
    ledger.rerun("r", centre + AROUND_ZERO)
    ledger.computed("rmse", 1.5)
    row = ledger.to_frame("r").loc["r"]
    assert (row.verdict, row.borderline) == (verdict, borderline)


def test_claims_in_words_need_five_per_cent_of_reruns(ledger):
    ledger.rerun("best", ["HTT"] * 10 + ["FC"] * 190)
    assert ledger.verdict("best") == "within spread"
    ledger.rerun("best", ["HTT"] * 9 + ["FC"] * 191)
    assert ledger.verdict("best") == "differs"


@pytest.mark.parametrize("printed", ["−0.5", "1,272", "93 %", "0.8–0.9", "< 1.2", "1e-3", " 0.9"])
def test_a_pasted_number_is_not_taken_for_words(path, printed):
    path.write_text(CLAIMS.replace("0.90", f'"{printed}"'), encoding="utf-8")
    with pytest.raises(ValueError, match="'r' is printed as"):
        Ledger(path)


def test_too_few_reruns_and_nan_are_refused(ledger):
    with pytest.raises(ValueError, match="at least 200"):
        ledger.rerun("r", np.ones(199))
    with pytest.raises(ValueError, match="NaN"):
        ledger.computed("r", np.nan)


def test_other_data_never_counts_as_agreement(path):
    ledger = Ledger(path, data="Simulated runs")
    ledger.computed("r", 0.9)
    ledger.rerun("rmse", [1.5] * 10)
    assert set(ledger.to_frame("r").verdict) == {"needs data"}
    assert "from other data: Simulated runs" in repr(ledger.table("r"))


def test_each_number_has_its_own_verdict_and_conditions_reach_the_summary(ledger):
    ledger.computed("r", 0.9)
    ledger.computed("rmse", 3.0)
    ledger.derived("best", "HTT", condition="without run 3")
    ledger.needs_data("bound", "no rows")
    assert repr(ledger.summary()) == (
        "2 reproduced, 1 differs, 1 needs data, 1 quoted\n  of which 1 reproduced: without run 3"
    )
    assert "&lt;i&gt;RMSE" in ledger.table()._repr_html_()


def row(ledger, key):
    found = ledger.to_frame().loc[key]
    return found.verdict, found.condition


def test_a_value_cut_short_is_no_contradiction(ledger):
    ledger.follows("r", 0.908, "the root of R²")
    ledger.computed("rmse", 1.58)
    assert row(ledger, "r") == ("consistent", "")
    assert row(ledger, "rmse") == ("reproduced", "if it was cut short")


def test_a_contradiction_must_stand_under_every_reading(ledger):
    ledger.follows("r", 0.7, "the MSEs", reading="on all rows")
    assert row(ledger, "r") == ("inconsistent", "")
    ledger.follows("r", 0.9, "the MSEs", reading="on the test rows")
    assert row(ledger, "r") == ("consistent", "on the test rows")
    ledger.cross_check("r", 0.5, "another sum")
    assert ledger.verdict("r") == "inconsistent"


def test_the_kindest_reading_counts_and_only_what_it_needs_is_named(ledger):
    for scaling, centre in [("unscaled", 5), ("scaled", 1.5)]:
        for rows in ("on 28 rows", "on 26 rows"):
            ledger.rerun("rmse", centre + AROUND_ZERO, reading={"Scaling": scaling, "Rows": rows})
            ledger.rerun("r", 9 + AROUND_ZERO, reading={"Scaling": scaling, "Rows": rows})
    assert row(ledger, "rmse") == ("within spread", "scaled")
    assert row(ledger, "r") == ("differs", "")
    assert "none of the 4 readings" in repr(ledger.table("r"))


def test_a_band_that_excludes_nothing_gives_no_verdict(ledger):
    ledger.rerun("r", 0.9 + AROUND_ZERO, possible=(0.4, 1.4))
    ledger.rerun("best", ["HTT", "FC"] * 100, possible=["HTT", "FC"])
    assert [ledger.verdict("r"), ledger.verdict("best")] == ["not judged"] * 2


@pytest.fixture
def study(tmp_path):
    files = {
        "claims": "id,where,what,printed,role,run,finding\nmae,T1,MAE,1.5,,fit,svr\n"
        "rmse,T1,RMSE,1.2,,fit,svr\nmse,T1,MSE,1.44,,,\nn,Text,Rows,80,count,,\n",
        "findings": "id,title,where,paper\nsvr,SVR scores,Table 1,The SVR fits well.\n",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    return Ledger(tmp_path / "claims.csv", paper_rows=True, data="The paper's rows")


def test_printed_scores_are_checked_against_each_other(study):
    layout = pd.DataFrame([{"model": "SVR", "MAE": "mae", "RMSE": "rmse", "MSE": "mse", "n": "n"}])
    assert study.check_scores(layout)["score"].tolist() == ["MAE"]
    study.computed("n", 80)
    verdicts = [study.verdict(key) for key in ("mae", "rmse", "mse", "n")]
    assert verdicts == ["inconsistent", "consistent", "", "consistent"]
    assert study.findings_frame().verdict.item() == "inconsistent"


def test_scores_of_one_model_need_one_reading_for_their_finding(study):
    for key, suits in [("mae", "unscaled"), ("rmse", "scaled")]:
        for reading in ("unscaled", "scaled"):
            centre = study.printed(key) + 5 * (reading != suits)
            study.rerun(key, centre + AROUND_ZERO, reading=reading)
    assert {study.verdict("mae"), study.verdict("rmse")} == {"within spread"}
    assert study.findings_frame().verdict.item() == "differs"
    study.rerun("mae", 1.5 + AROUND_ZERO, reading="scaled")
    assert study.findings_frame().loc["svr", ["verdict", "condition"]].tolist() == [
        "within spread",
        "scaled",
    ]


def test_a_reading_that_excludes_nothing_is_not_named_as_support(study):
    for key in ("mae", "rmse"):
        study.rerun(key, study.printed(key) + AROUND_ZERO, reading="narrow")
        study.rerun(key, study.printed(key) + 5 + AROUND_ZERO, reading="far")
        study.rerun(key, np.linspace(0, 10, 200), possible=(0, 10), reading="wide")
    assert study.findings_frame().loc["svr", "condition"] == "narrow"


@pytest.mark.parametrize(
    ("true", "data", "outcome"),
    [
        (196, "Measured: other runs", "holds"),
        (190, "Measured: other runs", "unclear"),
        (4, "Measured: other runs", "does not hold"),
        (200, "Simulated runs", "not tested"),
        (200, "", "not tested"),
    ],
)
def test_independent_rows_fill_a_column_of_their_own(study, true, data, outcome):
    study.needs_data("mae", "no rows")
    study.needs_data("rmse", "no rows")
    study.test("svr", np.arange(200) < true, data=data)
    found = study.findings_frame().loc["svr"]
    assert (found.verdict, found.outcome) == ("needs data", outcome)

import krippendorff
import numpy as np
import pytest
from pytest import approx

from tests.core.jury.panels import report
from tests.core.jury.report.panels import judge, records, warned


def graded(gold=None, criteria=None, **grades):
    """NaN is a failed seat."""
    rows = [
        {
            "scale": [0, 10],
            "criterion": "style" if criteria is None else criteria[at],
            "gold": None if gold is None else float(gold[at]),
            "votes": {voter: None if np.isnan(own[at]) else float(own[at]) for voter, own in grades.items()},
        }
        for at in range(len(next(iter(grades.values()))))
    ]
    return report(records(rows))


def test_a_small_panel_by_hand():
    found = graded(gold=[2, 4, 6], a=[3, 5, 7], b=[1, 5, np.nan])
    grades, a = found["grades"], judge(found["grades"], "a")
    assert (grades["elections"], grades["labelled"], grades["criteria"]) == (3, 3, ["style"])
    assert grades["rmse"] == approx((2 / 3) ** 0.5)
    assert [a[name] for name in ("ballots", "mean", "leniency", "bias", "rmse", "correlation")] == approx(
        [3, 5, 1, 1, 1, 1]
    )
    assert (found["plurality_accuracy"], found["label_shares"]) == (None, None)
    assert not warned(found, "do not read as one choice")


def test_a_second_scale_is_named_and_does_not_pass_for_agreement():
    def on(*widths):
        opposed = ((0, 1), (1, 0)) * 5
        return report(records({"scale": [0, w], "votes": {"a": a * w, "b": b * w}} for w in widths for a, b in opposed))

    mixed, single = on(1, 100), on(1, 1)
    assert mixed["grades"]["alpha"] == approx(single["grades"]["alpha"])
    assert warned(mixed, "several scales")
    assert not warned(single, "several scales")


@pytest.mark.parametrize(("name", "level"), [("alpha", "interval"), ("ordinal_alpha", "ordinal")])
def test_both_alphas_are_those_of_the_krippendorff_package(name, level):
    random = np.random.default_rng(0)
    table = random.choice([0, 1, 5, 7], 40) + random.integers(0, 4, (3, 40)).astype(float)
    table[random.random(table.shape) < 0.3] = np.nan
    found = graded(a=table[0], b=table[1], c=table[2])["grades"]
    assert found[name] == approx(krippendorff.alpha(table, level_of_measurement=level))


def test_a_bias_that_all_share_on_one_criterion_is_no_correlation():
    errors = np.random.default_rng(0).uniform(-1, 1, (2, 200))
    errors -= errors.reshape(2, 2, 100).mean(axis=2).repeat(100, axis=1)
    a, b = errors + np.repeat([3, 7], 100)
    found = graded(gold=[5] * 200, criteria=["x"] * 100 + ["y"] * 100, a=a, b=b)["grades"]
    assert found["error_correlation"] == approx(np.corrcoef(errors)[0, 1])
    assert found["effective_size"] == approx(2 / (1 + found["error_correlation"]))


@pytest.mark.parametrize("has_outcomes", [True, False])
def test_harsh_lenient_and_uninformative_judges_are_named(has_outcomes):
    random = np.random.default_rng(0)
    gold, noise = random.uniform(2, 8, 150), random.uniform(2, 8, 150)
    judges = {"fine": gold, "good": gold, "stern": gold - 2, "soft": gold + 2, "dice": noise, "flat": [5] * 150}
    warnings = graded(gold=gold if has_outcomes else None, **judges)["warnings"]
    named = {warning.partition(":")[0] for warning in warnings if warning.split()[0] in judges}
    assert named == {"stern is harsh", "soft is lenient", "dice is uninformative", "flat is uninformative"}

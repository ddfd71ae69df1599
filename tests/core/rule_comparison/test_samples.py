from itertools import combinations
from statistics import fmean, multimode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.record.cases import read_cases
from jurybox.core.rule_comparison.rows import gather
from jurybox.core.rule_comparison.samples import MOST_SAMPLES, Urn, expected_credits, samples_curve
from tests.features.panels.histories import lines
from tests.support.scoring import choices, score


def curve_of(rows):
    return samples_curve(gather(read_cases(lines(rows).encode())).record)


@given(st.integers(0, 3), st.lists(st.integers(1, 3), max_size=3), st.integers(0, 1))
def test_a_point_is_the_mean_over_every_draw(right, wrong, blank):
    samples = ["right"] * right + [answer for answer, count in enumerate(wrong) for _ in range(count)] + [None] * blank

    def credit(drawn):
        winners = multimode(answer for answer in drawn if answer is not None)
        return 1 / len(winners) if "right" in winners else 0

    expected = [fmean(map(credit, combinations(samples, size))) for size in range(len(samples) + 1)]
    assert list(expected_credits(Urn(right, tuple(wrong), blank))) == pytest.approx(expected)


def test_the_knee_is_the_fewest_samples_that_earn_most_of_the_gain():
    report = score([{"gold": "1", "samples": ["1", "1", "1", "1", "2"]}] * 30)
    assert [point["accuracy"] for point in report["samples"]["points"]] == [0.8, 0.8, 1, 1, 1]
    assert report["summary"].endswith(
        "One sample scores 80.00%, and 5 score 100.00%. "
        "Most of the gain comes by 3 samples (the knee), which score 100.00%."
    )


def test_with_no_gain_there_is_no_knee_and_a_short_row_uses_all_that_it_has():
    curve = curve_of([{"gold": "1", "samples": ["1"]}, {"gold": "1", "samples": ["2", "2", None]}] * 20)
    assert ([point["accuracy"] for point in curve["points"]], curve["knee"]) == ([0.5] * 3, None)


def test_a_long_row_is_cut_and_stays_finite():
    points = curve_of([{"gold": "1", "samples": ["1", "1", "2"] * MOST_SAMPLES}])["points"]
    assert (len(points), points[-1]["accuracy"]) == (MOST_SAMPLES, 1)


def test_named_judges_have_no_curve():
    assert score([choices("AAB")])["samples"] is None


def test_aime_gives_its_published_ends(shared_data):
    points = samples_curve(gather(read_cases((shared_data / "samples/aime.jsonl").read_bytes())).record)["points"]
    assert [points[0]["accuracy"], points[-1]["accuracy"]] == pytest.approx([0.694, 0.816], abs=5e-4)

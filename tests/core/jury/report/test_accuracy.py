import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from jurybox.core.jury.report import assembly, pairs
from jurybox.core.jury.simulation import JURORS, Juror, simulate
from jurybox.core.jury.summary import summarise
from jurybox.core.record.observation import ObservedSeat
from tests.core.jury.panels import effective_size, fit, plurality_accuracy, report, share_of
from tests.core.jury.report.panels import judge, records, table, warned
from tests.core.observations import Election

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def history():
    return records(simulate(300))


def test_accuracy_is_over_the_labelled_ballots_that_a_judge_cast():
    entry = judge(table(gold="yyyy-y", a="yn!-yy", b="yyyyyy"), "a")
    assert (entry["ballots"], entry["failed"], entry["labelled"], entry["accuracy"]) == (4, 1, 3, approx(2 / 3))


def test_three_right_of_three_earns_a_wide_interval_and_a_finite_weight():
    found = table(gold="yny", a="yny", b="nny")
    assert judge(found, "a")["accuracy_interval"] == approx((0.4385, 1), abs=1e-4)
    assert warned(found, "too few outcomes")
    rows = [{"candidates": ["n", "y"], "gold": gold, "votes": {"a": gold, "b": "n"}} for gold in "yny"]
    assert 0 < summarise(fit(records(rows)))["weights"]["a"] < 10


def test_error_correlation_is_the_mean_over_pairs_of_the_elections_in_which_both_voted(history):
    wrong = [
        {vote.voter: 1 - share_of(vote, record.truth) for vote in record.votes if vote.shares} for record in history
    ]
    expected = {
        (a, b): np.corrcoef([[errors[a], errors[b]] for errors in wrong if {a, b} <= errors.keys()], rowvar=False)[0, 1]
        for a, b in combinations(sorted({voter for errors in wrong for voter in errors}), 2)
    }
    found, mean = report(history), np.mean(list(expected.values()))
    assert {(pair["a"], pair["b"]): pair["error_correlation"] for pair in found["pairs"]} == approx(expected)
    assert (found["error_correlation"], found["effective_size"]) == approx((mean, 7 / (1 + 6 * mean)))


def test_clones_are_worth_one_voter_and_are_named():
    found = table(gold="ynyn" * 10, a="ynnn" * 10, b="ynnn" * 10)
    assert (found["effective_size"], *found["effective_size_interval"]) == approx((1, 1, 1))
    assert warned(found, "a and b are near-duplicates")


def test_good_judges_whose_mistakes_differ_are_no_duplicates():
    assert not warned(table(gold="yn" * 50, a="nn" + "yn" * 49, b="yy" + "yn" * 49), "near-duplicates")


def test_errors_that_never_vary_or_always_cancel_give_no_effective_size():
    assert table(gold="yyyy", a="yyyy", b="ynyn")["error_correlation"] is None
    opposed = table(gold="yyyy", a="nyny", b="ynyn")
    assert (opposed["error_correlation"], opposed["effective_size"]) == (-1, None)


def test_the_interval_of_the_effective_size_covers_the_true_one():
    """Each of five judges copies a shared error 60% of the time, so any two correlate at 0.36."""
    chance, votes = random.Random(1), [[ObservedSeat(voter, shares=((at, 1.0),)) for at in (0, 1)] for voter in "abcde"]

    def election():
        shared = chance.random() < 0.3
        return Election(
            ("y", "n"), tuple(v[shared if chance.random() < 0.6 else chance.random() < 0.3] for v in votes), 0
        )

    intervals = [effective_size([election() for _ in range(300)])["effective_size_interval"] for _ in range(40)]
    assert sum(low <= 5 / (1 + 4 * 0.36) <= high for low, high in intervals) >= 35
    assert max(high - low for low, high in intervals) < 0.8


def test_contribution_is_what_plurality_loses_without_the_judge(history):
    found = report(history)
    for entry in found["judges"]:
        rest = [replace(r, votes=tuple(vote for vote in r.votes if vote.voter != entry["voter"])) for r in history]
        assert entry["contribution"] == approx(found["plurality_accuracy"] - plurality_accuracy(rest))
    assert found["plurality_accuracy"] == approx(plurality_accuracy(history))


def test_one_ballot_is_not_unanimity():
    found = table(gold="yyyyy-", a="ynnnyy", b="yn-yyy", c="y!-yyy")
    assert (found["unanimous"], found["wrong_when_unanimous"]) == (3, approx(1 / 3))


def test_warnings_name_the_guesser_and_a_panel_that_trails_its_best_member():
    found = report(records(simulate(300, [*JURORS[:-1], Juror("sim-guesser", 0.25)])))
    assert [warning.split()[0] for warning in found["warnings"] if "chance" in warning] == ["sim-guesser"]
    assert warned(found, "best judge matches or beats a plain vote", "sim-expert")


def test_a_sound_panel_earns_no_warning():
    assert table(gold="yn" * 60, a="nnynyn" * 20, b="yyynyn" * 20, c="ynnnyn" * 20)["warnings"] == []


def test_outcomes_for_the_hard_cases_alone_are_called_unfair():
    found = table(gold="y-" * 20, a="yy" * 20, b="ny" * 20)
    assert warned(found, "20 outcomes that count as chosen at random do not look random")


def test_a_crowd_is_cut_to_its_busiest_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr(assembly, "MOST_LISTED_JUDGES", 4)
    monkeypatch.setattr(pairs, "MOST_PAIRED", 3)
    monkeypatch.setattr(pairs, "MOST_LISTED_PAIRS", 1)
    rows = [{"gold": 1, "votes": {"x": n % 2, "y": n % 3, f"passer-{n}": 1}} for n in range(30)]
    found = report(records(rows))
    assert [entry["voter"] for entry in found["judges"]][2:] == ["x", "y"]
    assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == [("x", "y")]
    assert warned(found, "28 judges", "not listed")
    assert warned(found, "29 are left out")
    assert warned(found, "2 pairs", "not listed")
    assert warned(found, "typical election hears 3")

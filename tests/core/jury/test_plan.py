from dataclasses import replace
from statistics import fmean

import pytest

from jurybox.core.jury.simulation import Juror
from jurybox.core.record.observation import ObservedSeat
from jurybox.core.voting import InvalidInput
from tests.core.jury.panels import election, plan, plurality_accuracy, simulated, whole_plan
from tests.core.jury.populations import verdicts

STAR_AND_GUESSERS = [Juror("guesser-1", 0.25), Juror("guesser-2", 0.25), Juror("star", 0.9)]


def with_copy(history, of, name):
    return [replace(record, votes=(*record.votes, record.votes[of]._replace(voter=name))) for record in history]


def test_judges_that_add_nothing_are_dropped():
    history = simulated(800, STAR_AND_GUESSERS, correlation=0)
    result = plan(history)
    assert [subset["cost"] for subset in result["subsets"]] == [1, 2, 3]
    assert result["recommended"]["voters"] == ["star"]
    low, high = result["recommended"]["accuracy_interval"]
    assert low < plurality_accuracy([replace(each, votes=each.votes[2:]) for each in history]) < high


def test_the_cheaper_of_two_identical_judges_is_recommended():
    history = with_copy(simulated(800, STAR_AND_GUESSERS, correlation=0), of=2, name="thrifty")
    recommended = plan(history, {"star": 10, "thrifty": 2, "guesser-1": 1, "guesser-2": 1})["recommended"]
    assert (recommended["voters"], recommended["cost"]) == (["thrifty"], 2)


@pytest.mark.parametrize("guessers", [0, 12], ids=["exhaustive", "greedy"])
def test_a_second_opinion_is_preferred_to_a_copy_of_the_best(guessers):
    jurors = [Juror("best", 0.8), Juror("other", 0.7), *(Juror(f"guesser-{n}", 0.25) for n in range(guessers))]
    history = with_copy(simulated(300, jurors, correlation=0), of=0, name="copy")
    assert "other" in plan(history)["subsets"][1]["voters"]


def test_a_panel_that_needs_every_member_is_kept_whole():
    result = plan(simulated(1000, [Juror(name, 0.75) for name in "abc"], candidates="AB", correlation=0))
    assert result["recommended"]["voters"] == ["a", "b", "c"]


def test_subsets_are_judged_on_elections_that_did_not_choose_them():
    history = simulated(200, [Juror(f"guesser-{n}", 0.5) for n in range(20)], candidates="AB", correlation=0)
    assert max(subset["accuracy"] for subset in plan(history)["subsets"]) < 0.63


@pytest.mark.parametrize("outcomes", [0, 1, 2, 40])
def test_a_short_history_says_how_many_outcomes_are_missing(outcomes):
    result = plan(simulated(outcomes, STAR_AND_GUESSERS))
    assert result["recommended"] is None
    assert result["outcomes_needed"] >= 500


def test_a_lone_judge_is_its_own_plan():
    assert plan([election({"a": "A"}, "A")] * 4)["recommended"]["voters"] == ["a"]


@pytest.mark.parametrize(
    ("costs", "complaint"),
    [
        ({"alpha": 1}, "'beta' has no price"),
        ({"alpha": 1, "beta": 1, "betta": 1}, "Did you mean 'beta'"),
        ({"alpha": 1, "beta": -1}, "must be from 0"),
        ({"alpha": 1, "beta": float("nan")}, "must be from 0"),
    ],
)
def test_bad_prices_are_refused(costs, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        plan([election({"alpha": "A", "beta": "A"}, "A")], costs)


def test_a_judge_with_no_outcomes_yet_may_have_a_price():
    history = [election({"a": "A"}, "A")] * 4
    history.append(replace(history[0], votes=(ObservedSeat("new", "failed"),)))
    assert plan(history, {"a": 0.5, "new": 1})["recommended"]["cost"] == 0.5


@pytest.mark.parametrize(("skill", "is_warned"), [(0, True), (8, False)])
def test_a_saving_on_judges_that_add_no_accuracy_comes_with_a_caveat(skill, is_warned):
    found = plan(verdicts(1200, skill=skill))
    assert found["recommended"]["size"] < 4
    assert ("always giving 'fail'" in found["note"]) == is_warned


def test_one_cheap_judge_that_does_better_than_the_panel_is_recommended_as_unproved():
    jurors = [Juror("star", 0.92), *(Juror(f"other-{n}", 0.7) for n in range(6))]
    found = plan(simulated(100, jurors), dict.fromkeys((juror.name for juror in jurors), 0.88))
    assert (found["recommended"]["voters"], found["recommended"]["cost"]) == (["star"], 0.88)
    assert "was 0.88, against 6.16 for the whole panel. This subset may have been lucky" in found["note"]
    assert 0 < found["outcomes_needed"] < 3_000


@pytest.mark.slow
def test_the_frontier_runs_from_the_cheapest_judge_to_the_whole_jurys_accuracy():
    jurors = [Juror("dear", 0.85), Juror("middling", 0.75), Juror("cheap", 0.7), Juror("also-cheap", 0.7)]
    prices = {"dear": 10, "middling": 3, "cheap": 0.5, "also-cheap": 1}
    found = whole_plan(simulated(1000, jurors), prices)
    (first, *_, last), whole = found["frontier"], found["whole_jury"]
    assert (first["order"][0], first["cost"]) == ("cheap", pytest.approx(0.5, abs=0.05))
    assert first["accuracy_interval"][0] < 0.7 < first["accuracy_interval"][1] < last["accuracy_interval"][0]
    assert (last["accuracy"], whole["cost"]) == (pytest.approx(whole["accuracy"], abs=0.01), 14.5)
    assert last["cost"] < 0.8 * whole["cost"]
    assert [(judge["voter"], judge["cost"]) for judge in found["judges"][:2]] == [("dear", 10), ("middling", 3)]


@pytest.mark.slow
def test_the_frontier_is_measured_on_outcomes_that_did_not_choose_it():
    """Guessers look good on the outcomes that chose their weights. One history may be lucky, so eight are used."""
    guessers = [Juror(f"guesser-{n}", 0.5) for n in range(12)]
    histories = (simulated(100, guessers, candidates="AB", correlation=0, seed=seed) for seed in range(8))
    accuracies = [whole_plan(history)["frontier"][-1]["accuracy"] for history in histories]
    assert fmean(accuracies) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("prices", [{"a": 0, "b": 0}, {"a": 0, "b": 1e12}, {"a": 1e-300, "b": 1}])
def test_free_judges_and_extreme_prices_have_a_frontier(prices):
    points = whole_plan(simulated(60, [Juror("a", 0.7), Juror("b", 0.8)]), prices)["frontier"]
    assert points
    assert all(point["cost_interval"][0] <= point["cost"] <= point["cost_interval"][1] for point in points)


def test_a_short_history_has_no_frontier():
    found = whole_plan(simulated(20, STAR_AND_GUESSERS))
    assert (found["frontier"], found["whole_jury"], len(found["judges"])) == ([], None, 3)


def test_a_plan_names_the_budgets_that_do_no_better_than_a_free_answer():
    found = whole_plan(verdicts(300, {"a": 1.8, "b": 0, "c": 0}, passing=0.2, skill=3), {"a": 0.1, "b": 5, "c": 5})
    assert "Always giving 'fail' costs nothing" in found["note"]
    assert "a budget of 0.1" in found["note"]
    assert "costs nothing" not in whole_plan(simulated(100, [Juror("a", 0.7), Juror("b", 0.8)]))["note"]


def test_the_order_of_the_rows_changes_no_plan():
    history = simulated(150, STAR_AND_GUESSERS)
    assert whole_plan(history[::-1]) == whole_plan(history)

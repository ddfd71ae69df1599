from dataclasses import replace
from functools import cache
from statistics import fmean

import pytest

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.grade_regression import GradeTable
from jurybox.core.jury.summary import against_plain_vote, summarise
from jurybox.core.voting import count, read_contest
from tests.core.jury.panels import compare_refit, decide, fit, plan, simulated
from tests.core.jury.populations import GRADERS, grades
from tests.core.observations import record_of

AVERAGE = {voter: 5 + lean for voter, lean in GRADERS.items()}


@cache
def calibration():
    return fit(grades(400))


def grade(fitted, given, criterion="facts", scale=(0, 10), **options):
    ballots = [{"voter": voter, "estimate": value} for voter, value in given.items()]
    request = {"rule": "jury", "profile": {"ballots": ballots}, "criterion": criterion, "scale": list(scale)}
    return count(read_contest(request | {"options": options}), calibration=fitted)


def test_each_criterion_has_a_line_of_its_own():
    facts, style = (grade(calibration(), AVERAGE, criterion) for criterion in ("facts", "style"))
    assert (facts["value"], style["value"]) == pytest.approx((5, 6), abs=0.1)
    assert facts["winner"] == str(facts["value"])


@pytest.mark.parametrize("voter", ["harsh", "soft"])
def test_one_judge_alone_gives_the_same_value_and_a_wider_interval(voter):
    whole, alone = grade(calibration(), AVERAGE), grade(calibration(), {voter: AVERAGE[voter]})
    assert alone["value"] == pytest.approx(whole["value"], abs=0.1)
    assert alone["interval"][0] < whole["interval"][0] < whole["interval"][1] < alone["interval"][1]


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_intervals_hold_their_share_of_outcomes(coverage):
    def holds(each):
        given = {vote.voter: vote.grade for vote in each.votes}
        low, high = grade(calibration(), given, each.criterion, coverage=coverage)["interval"]
        return low <= each.true_grade <= high

    assert fmean(map(holds, grades(400, seed=1))) == pytest.approx(coverage, abs=0.06)


def test_ninety_percent_takes_nine_independent_outcomes():
    assert grade(fit(grades(9)), AVERAGE)["interval"] is not None
    for history in grades(8), [replace(each, group=str(at % 8)) for at, each in enumerate(grades(40))]:
        result = grade(fit(history), AVERAGE)
        assert result["interval"] is None
        assert "needs 9 fair outcomes" in result["note"]


def test_value_and_interval_stay_on_the_scale():
    result = grade(calibration(), dict.fromkeys(GRADERS, 10), "style")
    assert result["interval"][0] < result["value"] == result["interval"][1] == 10


@pytest.mark.parametrize(("given", "scale"), [({"harsh": 2, "soft": 4}, (1, 5)), ({"x": 2, "y": 4}, (0, 10))])
def test_another_scale_or_other_judges_get_the_plain_mean(given, scale):
    result = grade(calibration(), given, scale=scale)
    assert (result["value"], result["interval"]) == (3, None)
    assert "the judges' mean" in result["note"]


def test_a_stranger_is_named_and_has_no_weight():
    result = grade(calibration(), AVERAGE | {"new": 0})
    assert result["value"] == grade(calibration(), AVERAGE)["value"]
    assert "'new'" in result["conventions"][0]


def test_one_panel_holds_both_choices_and_grades():
    both = Calibration.from_data(fit(simulated(30) + grades(400)).to_data())
    assert grade(both, AVERAGE)["value"] == grade(calibration(), AVERAGE)["value"]
    assert decide(both, {"sim-expert": "A"})["confidence"] > 0.25
    assert summarise(both)["outcomes"] == 430


def test_it_says_when_the_grades_add_nothing():
    assert "not clearly more accurate" in summarise(fit(grades(100, skill=0)))["notes"][0]
    assert summarise(calibration())["notes"] == []


def test_a_refit_is_no_worse_once_the_judges_have_changed():
    found = compare_refit(calibration(), [], grades(60, dict.fromkeys(GRADERS, 2.0)))
    assert found["no_worse"]
    assert found["refit_rmse"] < found["active_rmse"]


def test_a_plan_drops_a_grader_that_repeats_another():
    history = [replace(each, votes=(*each.votes[:2], each.votes[0]._replace(voter="twin"))) for each in grades(400)]
    recommended = plan(history, {"harsh": 1, "fair": 1, "twin": 5})["grades"]["recommended"]
    assert recommended["voters"] == ["fair", "harsh"]


@pytest.mark.parametrize(
    ("accuracy", "rmse", "expected"),
    [(0.8, 0.9, "better"), (0.7, 0.9, "level"), (0.6, 0.9, "worse"), (None, 1.1, "worse"), (None, None, None)],
)
def test_a_jury_beats_the_plain_vote_only_if_it_does_on_all_that_was_measured(accuracy, rmse, expected):
    summary = {"accuracy": accuracy, "plurality_accuracy": 0.7, "grades": {"rmse": rmse, "mean_rmse": 1.0}}
    assert against_plain_vote(summary) == expected


def test_a_table_gets_the_values_that_the_model_gives_one_by_one():
    model, unseen = calibration().grades.model, grades(6, {"harsh": -1, "kind": 0.5, "new": 0}, seed=1)
    one_by_one = [model.value([(v.voter, v.grade / 10) for v in each.votes[:2]], each.criterion) for each in unseen]
    (stranger,) = grades(1, {"new": 0})
    values = GradeTable.of(record_of([*unseen, stranger])).values(model)
    assert values == pytest.approx([*one_by_one, stranger.votes[0].grade / 10])

import numpy as np
import pytest
from pytest import approx

from jurybox.core.drift import describe, find_drift
from jurybox.core.record.building import build_record
from jurybox.core.record.observation import ObservedSeat
from tests.core.observations import Election

HALF, TIE = 600, 2
LATER = np.arange(2 * HALF) >= HALF


def timed(observations):
    """An election's time is its position."""
    return build_record(each.row(at, float(at)) for at, each in enumerate(observations))


def opinions(pass_rate=0.6, accuracy=0.85, judges=4):
    """The truth and each judge's vote, 0 being a pass."""
    random = np.random.default_rng(0)
    truth = (random.random(2 * HALF) > pass_rate).astype(int)
    return truth, np.where(random.random((judges, 2 * HALF)) < accuracy, truth, 1 - truth)


def verdicts(votes, **columns):
    def vote(judge, choice):
        shares = ((0, 0.5), (1, 0.5)) if choice == TIE else ((choice, 1.0),)
        return ObservedSeat("abcd"[judge], "failed") if choice < 0 else ObservedSeat("abcd"[judge], shares=shares)

    return timed(
        Election(
            ("pass", "fail"),
            tuple(vote(*seat) for seat in enumerate(seats)),
            **{name: column[at] for name, column in columns.items()},
        )
        for at, seats in enumerate(votes.T.tolist())
    )


def named(found):
    return {(drift["voter"], drift["signal"]) for drift in found}


@pytest.mark.parametrize("judges", [2, 4])
@pytest.mark.parametrize("calibrated_at", [None, 400.0])
def test_a_judge_that_turns_lenient_is_named_and_its_peers_are_not(judges, calibrated_at):
    _, votes = opinions(judges=judges)
    votes[1, LATER] = 0
    found = find_drift(verdicts(votes), calibrated_at)
    assert {voter for voter, _ in named(found)} == {"b"}
    (drift,) = [each for each in found if each["signal"] == "label_rate"]
    assert (drift["label"], drift["before"], drift["after"]) == ("pass", approx(0.57, abs=0.05), approx(1, abs=0.03))
    assert "1970-01-01T00:09" < drift["since"] < "1970-01-01T00:11"
    assert "b has changed since 1970-01-01" in describe(drift)


def test_a_change_that_the_calibration_has_seen_is_no_news():
    _, votes = opinions()
    votes[1, LATER] = 0
    assert find_drift(verdicts(votes), 2.0 * HALF) == []


def test_a_judge_that_starts_guessing_is_named():
    truth, votes = opinions(pass_rate=0.5)
    votes[2, LATER] = np.random.default_rng(1).integers(2, size=HALF)
    assert named(find_drift(verdicts(votes))) == {("c", "agreement")}
    assert named(find_drift(verdicts(votes, truth=truth))) == {("c", "agreement"), ("c", "accuracy")}


@pytest.mark.parametrize("has_labels", [True, False])
def test_another_model_that_agrees_as_often_but_with_other_judges_is_named(has_labels):
    random = np.random.default_rng(0)
    votes = np.where(random.random((5, 2 * HALF)) < 0.6, 0, random.integers(1, 4, (5, 2 * HALF)))
    votes[0] = np.where(random.random(2 * HALF) < 0.4, np.where(LATER, votes[1], votes[2]), votes[0])
    record = timed(
        Election(
            tuple(f"{letter}{'' if has_labels else at}" for letter in "ABCD"),
            tuple(ObservedSeat(judge, shares=((choice, 1.0),)) for judge, choice in zip("abcde", seats, strict=True)),
        )
        for at, seats in enumerate(votes.T.tolist())
    )
    (drift,) = find_drift(record, HALF - 1.0)
    assert (drift["voter"], drift["signal"], drift["after"]) == ("a", "agreement", approx(drift["before"], abs=0.04))
    assert "about as often" in describe(drift)
    assert find_drift(record.take(~LATER), HALF / 2) == []


def test_a_judge_that_starts_calling_ties_is_named():
    _, votes = opinions()
    votes[3, HALF::3] = TIE
    assert {voter for voter, _ in named(find_drift(verdicts(votes)))} == {"d"}


def test_a_judge_that_joins_or_leaves_changes_nobody():
    _, votes = opinions()
    record = verdicts(votes)
    is_away = (record.seats.voter == 1) & LATER[record.seat_election]
    is_new = (record.seats.voter == 2) & ~LATER[record.seat_election]
    assert find_drift(record.with_seats(~is_away & ~is_new), HALF - 1.0) == []


def test_failures_are_named_but_not_a_short_outage():
    _, votes = opinions()
    votes[0, -10:] = -1
    assert find_drift(verdicts(votes)) == []
    votes[0, -200::3] = -1
    assert named(find_drift(verdicts(votes))) == {("a", "failures")}


@pytest.mark.parametrize("items", [{"pass_rate": np.where(LATER, 0.2, 0.8)}, {"accuracy": np.where(LATER, 0.7, 0.9)}])
def test_worse_or_harder_items_are_no_judges_doing(items):
    assert find_drift(verdicts(opinions(**items)[1])) == []


def test_more_of_a_topic_on_which_a_judge_always_differed_is_no_change():
    _, votes = opinions()
    is_law = np.random.default_rng(1).random(2 * HALF) < np.where(LATER, 0.8, 0.2)
    votes[0, is_law] = 0
    assert ("a", "label_rate") in named(find_drift(verdicts(votes)))
    assert find_drift(verdicts(votes, topic=np.where(is_law, "law", "art"))) == []


def test_a_grader_that_turns_lenient_is_named_but_one_that_leaves_changes_nobody():
    random = np.random.default_rng(0)
    grades = random.uniform(3, 7, 2 * HALF) + random.normal([[0], [0], [-2]], 0.5, (3, 2 * HALF))

    def found(grades):
        seats = (
            [ObservedSeat("abc"[at], grade=each) for at, each in enumerate(row) if each == each] for row in grades.T
        )
        return find_drift(timed(Election((), tuple(votes), scale=(-2, 12)) for votes in seats))

    assert found(np.where(LATER & [[False], [False], [True]], np.nan, grades)) == []
    grades[0, LATER] += 1
    assert {voter for voter, _ in named(found(grades))} == {"a"}
    assert [(each["before"], each["after"]) for each in found(grades) if each["signal"] == "leniency"] == [
        approx((1, 2), abs=0.1)
    ]


def test_a_new_served_model_is_named_at_once_but_not_two_that_take_turns():
    def found(models, calibrated_at=None):
        served = [((0, model),) for model in models]
        return find_drift(verdicts(np.zeros((1, len(models)), int), served_models=served), calibrated_at)

    assert [(each["signal"], each["before"], each["after"]) for each in found("xxxy")] == [("served_model", "x", "y")]
    assert found("xyxyxy") == found("xxxyy", calibrated_at=3.0) == []

import pytest

import jurybox
from jurybox.core.voting import read_contest, resolve_truth
from tests.core.observations import election_of


def graded(*ballots, rule="estimate_mean", **terms):
    cast = [ballot if isinstance(ballot, dict) else {"estimate": ballot} for ballot in ballots]
    return {"rule": rule, "scale": [1, 5], "profile": {"ballots": cast}} | terms


def test_an_uncalibrated_jury_gives_the_mean_and_no_interval():
    result = jurybox.tally(graded(1, 4, {"failed": True}, rule="jury"))
    assert (result["rule"], result["value"], result["winner"], result["interval"]) == ("jury", 2.5, "2.5", None)
    assert "no calibration" in result["note"]


@pytest.mark.parametrize(
    ("request_", "place"),
    [
        (graded(3, 5.01), ("profile", "ballots", 1, "estimate")),
        (graded({"choice": "3"}, rule="plurality"), ("profile", "ballots", 0)),
        (graded({"failed": True}, rule="plurality"), ("rule",)),
        (graded(3, scale=[5, 1]), ("scale",)),
        (graded(3, rule="jury", options={"max_error": 0.1}), ("options", "max_error")),
    ],
)
def test_what_does_not_fit_a_scale_is_refused(request_, place):
    with pytest.raises(jurybox.InvalidInput) as refusal:
        jurybox.tally(request_)
    assert refusal.value.faults[0].loc == place


def test_an_outcome_is_a_grade_on_the_scale():
    contest = read_contest(graded({"abstain": True}, 2.5, criterion="style", system="v2", group="prompt-1"))
    seen = election_of(contest, resolve_truth(contest, "4.0"))
    assert ([vote.grade for vote in seen.votes], seen.true_grade, seen.truth) == ([None, 2.5], 4, None)
    assert (seen.scale, seen.criterion, seen.system, seen.group) == ((1, 5), "style", "v2", "prompt-1")
    with pytest.raises(jurybox.InvalidInput, match="off the scale"):
        resolve_truth(contest, 0)

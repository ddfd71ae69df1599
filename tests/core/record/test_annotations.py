import pytest

from jurybox.core.record.annotations import derive_outcome


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        ([], None),
        (["pass"], "pass"),
        (["pass", "fail", "fail"], "fail"),
        (["a", "b", "a", "c", "a"], "a"),
        (["Pass", "fail", "PASS"], "Pass"),
        (["yes", "true"], "yes"),
    ],
)
def test_a_majority_gives_the_outcome(answers, outcome):
    assert derive_outcome(answers) == (outcome, ())


@pytest.mark.parametrize(
    ("answers", "shares"),
    [
        (["pass", "fail"], {"pass": 0.5, "fail": 0.5}),
        (["a", "b", "a", "c"], {"a": 0.5, "b": 0.25, "c": 0.25}),
        (["a", "b", "a", "c", "d"], {"a": 0.4, "b": 0.2, "c": 0.2, "d": 0.2}),
    ],
)
def test_anything_short_of_a_majority_is_a_conflict(answers, shares):
    outcome = derive_outcome(answers)
    assert (outcome.answer, outcome.is_conflict, dict(outcome.shares)) == (None, True, shares)


def test_candidates_that_were_declared_apart_stay_apart():
    assert derive_outcome(["3.1", "3.10"], candidates=["3.1", "3.10"]).is_conflict
    assert derive_outcome(["3.1", "3.10"]).answer == "3.1"


def test_grades_give_their_mean_and_never_conflict():
    assert derive_outcome(["1", "4"], is_graded=True) == ("2.5", ())
    assert derive_outcome(["0.1", "0.2"], is_graded=True).answer == "0.15"
    assert derive_outcome(["2", "4"], is_graded=True).answer == "3"


def test_the_last_word_overrides_a_majority_and_settles_a_conflict():
    assert derive_outcome(["pass", "pass"], "fail") == derive_outcome(["pass", "fail"], "fail") == ("fail", ())

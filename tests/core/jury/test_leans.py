"""Skewed verdicts: base rates, and judges that lean."""

from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.labels import fixed_labels, true_labels, with_labels_declared
from jurybox.core.jury.stopping import is_settled
from jurybox.core.jury.summary import summarise
from jurybox.core.record.observation import ELSEWHERE
from tests.core.jury.panels import accuracy, decide, election, fit, plurality_accuracy, simulated
from tests.core.jury.populations import LABELS, LENIENT, verdicts
from tests.core.observations import record_of

ALL_PASS = dict.fromkeys(LENIENT, "pass")


@cache
def lenient():
    return fit(verdicts(600))


@cache
def useless():
    return fit(verdicts(200, skill=0))


def undeclared(observation):
    """As a CSV file without candidates gives it."""
    names, truth = observation.candidates, observation.candidates[observation.truth]
    votes = {vote.voter: names[vote.shares[0][0]] for vote in observation.votes}
    said = tuple(dict.fromkeys(votes.values()))
    bare = replace(election(votes, truth if truth in said else None, candidates=said), open_ended=True)
    return bare if truth in said else replace(bare, truth=ELSEWHERE, truth_elsewhere=truth)


def test_one_fail_outweighs_three_lenient_passes():
    result = decide(lenient(), ALL_PASS | {"c": "fail"}, candidates=LABELS)
    assert result["winner"] == "fail"
    assert "allows for how common each label is" in result["conventions"][0]
    unseen = verdicts(500, seed=1)
    assert accuracy(lenient(), unseen) > plurality_accuracy(unseen) + 0.2


def test_labels_go_by_name_whatever_their_order_and_case():
    votes = ALL_PASS | {"c": "fail"}
    shouted = decide(lenient(), {voter: vote.upper() for voter, vote in votes.items()}, candidates=["FAIL", "PASS"])
    assert shouted["confidence"] == pytest.approx(decide(lenient(), votes, candidates=LABELS)["confidence"])


def relabelled(calibration, labels):
    data = calibration.to_data()
    leans = data["model"]["weights"]["leans"]
    leans["labels"] = [labels[LABELS.index(label)] for label in leans["labels"]]
    return data


def one_fail(data, labels, *, candidates=None):
    """The place among `labels` of the winner, and the confidence, where one judge gives the second label."""
    votes = dict.fromkeys(LENIENT, labels[0]) | {"c": labels[1]}
    result = decide(Calibration.from_data(data), votes, candidates=labels if candidates is None else candidates)
    return labels.index(result["winner"]), result["confidence"]


@pytest.mark.parametrize("candidates", [None, ()], ids=["declared", "undeclared"])
@pytest.mark.parametrize(
    ("learned", "live"),
    [
        (["true", "false"], ["Yes", "n"]),
        (["1", "0"], ["true", "false"]),
        (["1", "2"], ["1.0", "2.0"]),
        (["r\u00e9ussi", "rat\u00e9"], ["re\u0301ussi", "RATE\u0301"]),
    ],
)
def test_labels_are_found_in_any_spelling(learned, live, candidates):
    data = relabelled(lenient(), learned)
    assert one_fail(data, live, candidates=candidates) == pytest.approx(one_fail(lenient().to_data(), list(LABELS)))


def test_other_words_are_other_labels():
    assert one_fail(lenient().to_data(), ["yes", "no"])[0] == 0
    assert one_fail(relabelled(lenient(), ["true", "false"]), ["1", "0"], candidates=["0", "1", "2"])[0] == 0


def test_labels_that_were_declared_apart_stay_apart():
    data = relabelled(lenient(), ["3.1", "3.10"])
    assert one_fail(data, ["3.1", "3.10"]) == pytest.approx(one_fail(lenient().to_data(), list(LABELS)))


def test_a_calibration_of_format_2_ignores_only_case():
    data = relabelled(lenient(), ["true", "false"]) | {"format": 2}
    del data["model"]["weights"]["leans"]["any_spelling"]
    assert [one_fail(data, labels)[0] for labels in (["TRUE", "False"], ["yes", "no"])] == [1, 0]


def test_labels_that_it_never_saw_get_no_terms():
    result = decide(lenient(), {"a": "A", "b": "A", "c": "B", "d": "A"})
    assert (result["winner"], result["conventions"]) == ("A", [])


def test_judges_that_add_nothing_leave_the_commonest_label_and_it_says_so():
    result, summary = decide(useless(), ALL_PASS, candidates=LABELS), summarise(useless())
    assert result["winner"] == summary["commonest_label"] == "fail"
    assert result["confidence"] == pytest.approx(summary["commonest_label_accuracy"], abs=0.07)
    assert "not clearly more accurate than always giving" in summary["notes"][0]
    assert not any("commonest" in note for note in summarise(lenient())["notes"])


def test_a_label_that_no_ballot_named_can_win_where_none_are_declared():
    bare = fit([undeclared(each) for each in verdicts(200, skill=0)])
    result = decide(bare, ALL_PASS, candidates=None)
    assert result["winner"] == "fail"
    assert result["scores"] == pytest.approx(decide(useless(), ALL_PASS, candidates=LABELS)["scores"])


def test_an_outcome_that_nobody_chose_keeps_its_label():
    rows = [election({"a": said}, truth, candidates="xyz") for said, truth in product("xyz", repeat=2)] * 2
    record = with_labels_declared(record_of(map(undeclared, rows)))
    assert true_labels(record, "xyz").tolist() == [each.truth for each in rows]


def test_a_symmetric_panel_and_an_ensembles_letters_get_no_terms():
    assert summarise(fit(simulated(100)))["labels"] is None
    assert fixed_labels(record_of(replace(each, lettered=True) for each in verdicts(50))) == []


def test_a_failed_judge_leaves_the_chance_between_its_two_answers():
    def chance(vote):
        return decide(lenient(), ALL_PASS | {"d": vote}, candidates=LABELS)["scores"]["pass"]

    assert chance("fail") < chance({"failed": True}) < chance("pass")


def test_a_settled_poll_ends_the_same_whatever_the_rest_say():
    weights, settled = lenient().model.weights, 0
    for heard in product([*LABELS, "?"], repeat=4):
        if "?" in heard and is_settled(
            lenient(), election(dict(zip("abcd", heard, strict=True)), candidates=LABELS).observation
        ):
            endings = product(*([*LABELS, None] if vote == "?" else [vote] for vote in heard))
            wholes = (election(dict(zip("abcd", votes, strict=True)), candidates=LABELS) for votes in endings)
            assert len({lenient().model.call(weights.standing(whole.observation)).winner for whole in wholes}) == 1
            settled += 1
    assert settled > 5


def test_it_survives_storage():
    assert Calibration.from_data(lenient().to_data()) == lenient()


def test_a_voter_with_no_record_is_named_until_it_is_given_its_old_one():
    votes = {"new": "fail", "b": "pass", "c": "pass", "d": "pass"}
    assert "'new'" in decide(lenient(), votes, candidates=LABELS, max_error=0.001)["note"]
    joined = decide(lenient().amended({"new": ["older", "a"]}, ()), votes, candidates=LABELS)
    assert joined["scores"] == decide(lenient(), ALL_PASS | {"a": "fail"}, candidates=LABELS)["scores"]


def test_seating_a_restarted_judge_is_not_certified():
    votes, restarted = dict.fromkeys(LENIENT, "fail"), lenient().amended({}, ["d"])
    assert decide(lenient(), votes, candidates=LABELS, max_error=0.2)["status"] == "decided"
    result = decide(restarted, votes, candidates=LABELS, max_error=0.2)
    assert result["reason"] == "not_certified"
    assert result["note"].startswith("'d' was restarted or retired")

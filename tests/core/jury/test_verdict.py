import math
from random import Random

import pytest

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.core.record.observation import ELSEWHERE, ObservedSeat
from jurybox.core.voting import read_contest, resolve_truth
from tests.core.jury.panels import by_hand, decide, fit, simulated, simulated_calibration
from tests.core.observations import election_of

PANEL = by_hand({"expert": 3.0, "second": 1.0, "third": 1.0})


def sittings(*winners):
    orders = [("A", "B"), ("B", "A")]
    return {"comparisons": [{"first": a, "second": b, "winner": w} for (a, b), w in zip(orders, winners, strict=True)]}


def test_a_weighty_judge_overrules_two_light_ones():
    result = decide(PANEL, {"expert": "A", "second": "B", "third": "B"}, candidates="AB")
    assert result["winner"] == "A"
    assert result["confidence"] == result["scores"]["A"] == pytest.approx(1 / (1 + math.exp(-1)))
    assert result["details"] == {"weights": {"expert": 3, "second": 1, "third": 1}, "calibration": 1}


def test_a_sure_distribution_outweighs_a_doubtful_one():
    votes = {"second": {"distribution": {"A": 0.55, "B": 0.45}}, "third": {"distribution": {"A": 0.05, "B": 0.95}}}
    assert decide(PANEL, votes)["winner"] == "B"


def test_a_stated_zero_is_no_veto():
    assert decide(PANEL, {"expert": "A", "second": {"distribution": {"B": 1}}})["winner"] == "A"


def test_a_verdict_that_flips_with_the_order_counts_for_neither():
    assert decide(PANEL, {"expert": sittings("A", "B"), "second": sittings("B", "B")}, candidates="AB")["winner"] == "B"
    assert decide(PANEL, {"expert": sittings("A", "B")}, candidates="AB")["status"] == "tie"


def test_two_wins_outweigh_a_win_and_a_draw():
    assert decide(PANEL, {"second": sittings("A", None), "third": sittings("B", "B")}, candidates="AB")["winner"] == "B"


def test_only_a_record_sets_a_weight():
    result = decide(PANEL, {"second": "A", "stranger": "B", "other": {"choice": "B", "weight": 1000}})
    assert result["winner"] == "A"
    assert result["details"]["weights"]["stranger"] == 0
    said = " ".join(result["conventions"])
    assert "weights were ignored" in said
    assert "2 ballots from voters with no record" in said


def test_strangers_alone_are_pooled_equally_with_no_confidence():
    result = decide(PANEL, {"expert": None, "x": "A", "y": "B", "z": "B"})
    assert (result["winner"], result["confidence"]) == ("B", None)


def test_free_text_leaves_room_for_an_answer_that_nobody_gave():
    result = decide(PANEL, {"second": {"answer": "7"}, "third": {"answer": "seven"}}, candidates=None)
    assert result["confidence"] == pytest.approx(1 / (1 + math.exp(-2)))


def test_an_unweighted_answer_does_not_change_the_confidence():
    alone = decide(PANEL, {"second": "yes"}, candidates=None)
    joined = decide(PANEL, {"second": "yes", "stranger": "no"}, candidates=None)
    assert joined["confidence"] == alone["confidence"]
    assert 0 < joined["scores"]["no"] < 1 - joined["confidence"]


def test_renaming_and_reordering_never_change_the_winners():
    random = Random(0)
    for row in simulate(200, seed=2):
        names = dict(zip("ABCD", random.sample("WXYZ", 4), strict=True))
        shuffled = {voter: names.get(vote) for voter, vote in random.sample([*row["votes"].items()], 7)}
        plain = decide(simulated_calibration(), row["votes"], topic=row["topic"])
        renamed = decide(simulated_calibration(), shuffled, candidates="WXYZ", topic=row["topic"])
        assert renamed["winners"] == sorted(names[winner] for winner in plain["winners"])
        assert renamed["confidence"] == pytest.approx(plain["confidence"])


def test_rounding_does_not_break_a_tie():
    assert decide(by_hand({"a": 0.1, "b": 0.2, "c": 0.3}), {"a": "A", "b": "A", "c": "B"})["winners"] == ["A", "B"]


@pytest.mark.parametrize(
    ("votes", "max_error", "status", "reason"),
    [
        ("AAA", 0.1, "decided", None),
        ("ABB", 0.1, "escalate", "low_confidence"),
        ("AAA", 0.08, "escalate", "not_certified"),
    ],
)
def test_max_error_decides_only_above_a_certified_threshold(votes, max_error, status, reason):
    result = decide(PANEL, dict(zip(["expert", "second", "third"], votes, strict=True)), max_error=max_error)
    assert (result["status"], result["reason"], result["winners"]) == (status, reason, ["A"])
    assert result["winner"] == ("A" if status == "decided" else None)


def test_an_outage_worse_than_any_in_the_history_is_decided_only_on_its_own_confidence():
    jurors = [Juror("good", 0.97), Juror("fine", 0.9), Juror("fair", 0.9), Juror("poor", 0.6)]
    calibration = fit(simulated(300, jurors))
    assert calibration.certificate.step_for(0.15).threshold == 0

    def alone(voter):
        return decide(calibration, dict.fromkeys(["good", "fine", "fair", "poor"]) | {voter: "A"}, max_error=0.15)

    assert (alone("poor")["status"], alone("poor")["reason"]) == ("escalate", "not_certified")
    assert alone("good")["status"] == "decided"


def test_max_error_never_decides_a_tie():
    result = decide(by_hand({"a": 1.0, "b": 1.0}, threshold=0), {"a": "A", "b": "B"}, max_error=0.5)
    assert (result["status"], result["winners"]) == ("escalate", ["A", "B"])


def test_a_record_keeps_the_seats_the_truth_and_what_is_known_of_the_candidates():
    ballots = [
        {"voter": "a", "distribution": {"B": 0.75, "A": 0.25}},
        {"voter": "b", "abstain": True},
        {"failed": True},
    ]
    contest = read_contest(
        {
            "rule": "plurality",
            "profile": {"candidates": ["A", "B", "C"], "ballots": ballots},
            "topic": "law",
            "candidate_info": {"b": {"author": "a", "length": 12}},
        }
    )
    record = election_of(contest, resolve_truth(contest, " b"))
    assert record.votes == (
        ObservedSeat("a", "counted", ((1, 1.0),), (0.25, 0.75, 0)),
        ObservedSeat("b", "abstained"),
        ObservedSeat("", "failed"),
    )
    assert (record.truth, record.topic, record.open_ended) == (1, "law", False)
    assert (record.authors, record.lengths) == ((None, "a", None), (None, 12, None))


def test_a_free_text_truth_is_matched_by_meaning_or_lies_elsewhere():
    contest = read_contest({"rule": "plurality", "profile": {"ballots": [{"answer": "1/2"}]}})
    assert [election_of(contest, truth and resolve_truth(contest, truth)).truth for truth in ("0.5", "3", None)] == [
        0,
        ELSEWHERE,
        None,
    ]


@pytest.mark.parametrize(
    ("votes", "could_change"),
    [
        ({"expert": "A", "second": None, "third": None}, False),
        ({"expert": None, "second": "A", "third": "A"}, True),
        ({"second": "A", "third": "B", "stranger": None}, False),
    ],
)
def test_the_turnout_says_whether_failed_seats_could_change_the_winners(votes, could_change):
    assert decide(PANEL, votes)["turnout"]["missing_could_change"] is could_change


def test_a_good_judge_that_only_corrects_another_is_not_reversed_without_it():
    panel = by_hand({"large": 3.0, "small": -0.5}, correctors=["small"])
    assert decide(panel, {"large": "A", "small": "B"})["tiers"] == [["A"], ["C", "D"], ["B"]]
    alone = decide(panel, {"large": None, "small": "B"})
    assert alone["winner"] == "B"
    assert alone["details"]["weights"]["small"] > 0


def test_a_calibration_stored_in_the_first_format_still_gives_the_same_verdict():
    weights = {
        "judges": {"a": [2.0, 2.5], "b": [1.0, 1.5], "c": [1.0, 1.0]},
        "usual_total": 4.0,
        "topics": {"law": {"judges": {"a": [0.5, 1.0]}, "usual_total": 3.0}},
        "newcomer": [0.0, 0.0],
    }
    curves = [[2.0, 1.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0]]
    model = {"method": "joint", "weights": weights, "scale": {"curves": curves}, "safe_lead": 0.5}
    certificate = {"tested": 50, "steps": [{"threshold": 0.6, "decided": 40, "wrong": 0, "bound": 0.08}]}
    stored = {"format": 1, "version": 2, "outcomes": 100, "held_out": None, "certificate": certificate}
    calibration = Calibration.from_data(stored | {"model": model, "guarded": model})
    result = decide(calibration, {"a": "A", "b": "B", "c": None}, candidates="AB", topic="law", max_error=0.1)
    # Half of the topic's weight is heard, so the curve is midway; the strongest record is 1.5 for 1.5 heard.
    log_odds = (1.5 + 0.5 * 1) * (1 - 0.5) + 0.5 * (math.tanh(1) - math.tanh(0.5))
    assert (result["winner"], result["confidence"]) == ("B", pytest.approx(1 / (1 + math.exp(-log_odds))))

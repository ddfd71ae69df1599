import hashlib
import json
import random

import pytest

import jurybox
from jurybox.core.formats.recorded import read_recorded
from jurybox.core.record.cases import Case, read_cases
from jurybox.core.rule_comparison import score_cases, score_file
from jurybox.core.rule_comparison.rows import gather
from jurybox.core.voting import InvalidInput, read_contest
from tests.features.panels.histories import lines, simulated
from tests.support.scoring import ORIGIN, by_rule, choices, score

BY_HAND = [choices(votes) for votes in ("AAA", "AAB", "ABC", "BBA", [None] * 3)]


def test_a_tie_scores_its_share_and_no_winner_nothing():
    results = by_rule(score(BY_HAND))
    figures = {rule: (row["accuracy"], row["tie_rate"], row["no_winner_rate"]) for rule, row in results.items()}
    assert figures["plurality"] == pytest.approx(((1 + 1 + 1 / 3) / 5, 0.2, 0.2))
    assert figures["majority"] == (0.4, 0, 0.4)
    assert figures["unanimity"] == (0.2, 0, 0.8)
    assert results["majority"]["delta"] == pytest.approx(-1 / 15)


def test_counting_one_row_of_each_shape_gives_what_counting_them_all_would():
    rows = simulated(40)
    rows += [choices([{"A": 0.4, "B": 0.35, "C": 0.25}, "B", {"A": 0.5, "C": 0.5}], gold) for gold in "ABC"]
    recorded = list(read_recorded(lines(rows).encode()))
    fixed = [result for result in score(rows)["results"] if not result["learned"]]
    assert len(fixed) == 16
    for result in fixed:
        elected = [(row.gold, jurybox.tally(row.request() | {"rule": result["rule"]})["winners"]) for row in recorded]
        credit = sum(1 / len(winners) for gold, winners in elected if gold in winners)
        assert result["accuracy"] == pytest.approx(credit / len(rows)), result["rule"]


def test_the_jury_learns_to_follow_the_one_judge_that_is_right():
    rows = [choices(votes, gold) for votes, gold in [("ABB", "A"), ("BCC", "B"), ("CCC", "C")] * 15]
    report = score(rows)
    results = by_rule(report)
    assert (results["jury"]["accuracy"], results["jury"]["standing"]) == (1, "ahead")
    assert (results["best_judge"]["accuracy"], report["best_judges"]) == (1, ["x"])
    assert "and plurality 33.33%: a gain of 66.67 points" in report["summary"]
    assert "Rule jury is not clearly different from the best single judge" in report["summary"]


def test_whatever_learns_is_scored_on_rows_that_it_never_saw():
    """Each judge votes once, so only a fit that had seen a row could tell which of its two judges is right."""
    rows = [choices("AB", "AB"[number % 2], voters=(f"a{number}", f"b{number}")) for number in range(40)]
    results = by_rule(score(rows))
    assert [results[rule]["accuracy"] for rule in ("jury", "log_odds", "best_judge")] == [0.5, 0.5, 0]


def test_a_crowds_busiest_voter_is_not_held_up_as_a_rival():
    report = score([choices("AA", voters=(f"w{number % 10}", f"v{number % 7}")) for number in range(40)])
    assert report["jury_over_best_judge"] is None
    assert "best single judge" not in report["summary"]
    assert "says little" in report["notes"][0]


def test_it_says_when_nothing_separates():
    assert score([choices("AAA")] * 30)["summary"].startswith("No rule is clearly ahead")
    few = score([choices("ABB")] * 29)
    assert few["summary"].endswith("tell the rules apart: that takes at least 30 rows, and there are only 29.")
    assert by_rule(few)["best_judge"]["delta_interval"][0] > 0.8
    assert by_rule(few)["best_judge"]["standing"] == "unclear"


def test_figures_follow_the_seed_and_not_the_order_of_the_rows():
    rows = simulated(40)
    results = score(rows)["results"]
    assert score(random.Random(0).sample(rows, len(rows)))["results"] == results
    assert score(rows, seed=1)["results"] != results


def test_a_report_records_its_making_and_what_it_left_out():
    rows = [choices("AAB") | {"id": 1}, choices("BBB") | {"id": 1}, choices("BBB", gold=None)]
    shares = []
    report = score(rows, seed=7, progress=shares.append)
    assert (report["rows"], by_rule(report)["plurality"]["accuracy"]) == (1, 1)
    assert report["notes"] == [
        "Left out: 1 row with the id of an earlier row.",
        "Left out: 1 row with no gold answer.",
    ]
    assert report["data_sha256"] == hashlib.sha256(lines(rows).encode()).hexdigest()
    assert (report["voters"], report["seed"]) == (["x", "y", "z"], 7)
    assert (report["source"], report["created_at"], report["version"]) == ORIGIN
    assert {"jury", "score_mean", "threshold"} <= {entry["rule"] for entry in report["not_applicable"]}
    assert (shares == sorted(shares), shares[-1]) == (True, 1)


@pytest.mark.parametrize(
    ("marks", "nature"),
    [([{}], "recorded"), ([{"simulated": True}, {}], "simulated"), ([{"mock": True}, {"simulated": True}], "mock")],
)
def test_one_row_that_is_not_real_labels_them_all(marks, nature):
    assert gather(read_cases(lines(choices("AAA") | mark for mark in marks).encode())).nature == nature


def test_free_text_is_matched_by_meaning_and_may_be_all_wrong():
    rows = [{"gold": "7", "votes": {"x": "The answer is 7.", "y": "7.0", "z": "8"}}, {"gold": "1", "votes": {"x": "2"}}]
    assert by_rule(score(rows))["plurality"]["accuracy"] == 0.5


def test_ballots_that_plurality_cannot_read_have_no_baseline():
    contest = read_contest({"rule": "approval", "profile": {"ballots": [{"approved": ["A", "B"]}]}})
    report = score_cases([Case(contest, "A")] * 30, ORIGIN)
    assert (by_rule(report)["approval"]["accuracy"], by_rule(report)["approval"]["delta"]) == (0.5, None)
    assert "there is no baseline" in report["summary"]


@pytest.mark.parametrize(
    ("rows", "place", "cause"),
    [
        ([choices("AAA", gold=None)], (), "no row has a 'gold' answer"),
        ([choices("AAA"), choices("AAA", gold="D")], ("line", 2, "gold"), "'D' is not a candidate"),
        ([choices("AAD")], ("line", 1, "votes", "z"), "'D'"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(rows, place, cause):
    with pytest.raises(InvalidInput, match=cause) as refusal:
        score(rows)
    assert refusal.value.faults[0].loc == place


def test_stated_probabilities_give_their_published_accuracies(shared_data):
    results = by_rule(score_file((shared_data / "votes/lsat_stated_11.jsonl").read_bytes(), ORIGIN))
    found = [results[rule]["accuracy"] for rule in ("plurality", "opinion_pool", "borda")]
    assert found == pytest.approx([0.7486, 0.8326, 0.7370], abs=5e-5)


def test_the_headline(shared_data):
    report = score_file((shared_data / "votes/mmlu_pro_9.jsonl").read_bytes(), ORIGIN)
    assert by_rule(report)["plurality"]["accuracy"] == pytest.approx(0.6916, abs=5e-5)
    assert by_rule(report)["jury"]["delta_interval"][0] > 0.03
    assert report["jury_over_best_judge"]["standing"] == "ahead"
    assert json.loads(json.dumps(report, allow_nan=False)) == report


def test_it_says_when_the_judges_add_nothing_to_the_commonest_label():
    report = score([choices("BBB", gold) for gold in "AAAB" * 10])
    assert (report["commonest_label"]["label"], report["commonest_label"]["accuracy"]) == ("A", 0.75)
    assert "The judges add no clear accuracy" in report["summary"]


def test_grades_are_scored_by_their_error_apart_from_choices():
    graded = [{"scale": [0, 9], "gold": gold, "votes": {"x": gold + 1, "y": gold + 3}} for gold in [1, 2, 5] * 12]
    report = score([*graded, *BY_HAND])
    errors = {row["rule"]: row["rmse"] for row in report["grades"]["results"]}
    assert errors["estimate_mean"] == errors["estimate_median"] == 2
    assert errors["jury"] < 0.2
    assert (report["rows"], by_rule(report)["majority"]["accuracy"]) == (41, 0.4)


def test_selected_outcomes_are_not_scored_and_fair_ones_are_weighed():
    right, wrong = read_cases(lines([choices("AAA"), choices("BBB")]).encode())
    report = score_cases([wrong._replace(fair=False), right._replace(weight=3), wrong], ORIGIN)
    assert (report["rows"], by_rule(report)["plurality"]["accuracy"]) == (2, 0.75)
    with pytest.raises(InvalidInput, match="selected"):
        score_cases([wrong._replace(fair=False)], ORIGIN)

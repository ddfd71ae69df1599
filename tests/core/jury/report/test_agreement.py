import json
import random
from itertools import combinations, product

import krippendorff
import numpy as np
import pytest
from pytest import approx

from jurybox.core.voting import read_contest
from tests.core.jury.panels import report
from tests.core.jury.report.panels import judge, records, records_in, table, warned
from tests.core.observations import election_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_judges_who_always_say_the_same_agree_fully_and_have_no_kappa():
    found = table(a="yyyy", b="yyyy")
    assert (found["pairs"][0]["agreement"], found["pairs"][0]["kappa"], found["alpha"]) == (1, None, None)
    json.dumps(found, allow_nan=False)


def test_a_missing_rating_is_not_a_category():
    assert table(a="nyny", b="ny-y", c="!yny")["alpha"] == 1


def test_skewed_labels_show_raw_agreement_beside_an_alpha_of_zero():
    found = table(a="y" * 10, b="y" * 10, c="y" * 9 + "n")
    assert (found["alpha"], found["agreement"]) == approx((0, 28 / 30))
    assert [entry["agreement"] for entry in found["judges"]] == approx([0.95, 0.95, 0.9])


def test_agreement_is_never_called_accuracy():
    found = table(a="ynyn", b="ynyn", c="ynyy")
    assert {(entry["accuracy"], entry["contribution"]) for entry in found["judges"]} == {(None, None)}
    assert (found["effective_size"], found["wrong_when_unanimous"], found["plurality_accuracy"]) == (None, None, None)
    assert judge(found, "a")["estimated_accuracy"] > judge(found, "c")["estimated_accuracy"]
    assert warned(found, "no outcomes")


def test_kappa_is_over_the_elections_in_which_both_voted():
    (pair,) = table(a="y" * 25 + "n" * 25 + "yy", b="y" * 20 + "n" * 5 + "y" * 10 + "n" * 15 + "-!")["pairs"]
    assert (pair["elections"], pair["agreement"], pair["kappa"]) == approx((50, 0.7, 0.4))


def test_judges_who_never_met_are_no_pair():
    assert table(a="yn--", b="--yn")["pairs"] == []


@pytest.mark.parametrize("seed", range(5))
def test_alpha_is_that_of_the_krippendorff_package(seed):
    chance = random.Random(seed)
    usual = chance.choices("abcd", k=40)
    votes = {f"j{n}": "".join(chance.choice([vote, vote, "-", "-", *"ab"]) for vote in usual) for n in range(2 + seed)}
    ratings = [[np.nan if vote == "-" else ord(vote) for vote in said] for said in votes.values()]
    expected = krippendorff.alpha(ratings, level_of_measurement="nominal")
    assert table(candidates="abcd", **votes)["alpha"] == approx(expected)


def test_dawid_skene_does_not_take_the_systems_in_battles_for_labels():
    chance, rows = random.Random(0), []
    for _ in range(2000):
        better, worse = chance.sample(SYSTEMS[:8], 2)
        votes = {voter: better if chance.random() < 0.7 else worse for voter in "abc"}
        rows.append({"candidates": sorted([better, worse]), "votes": votes})
    assert [each["estimated_accuracy"] for each in report(records(rows))["judges"]] == approx([0.7] * 3, abs=0.04)


def test_candidates_are_matched_by_name_whatever_their_order():
    rows = [{"candidates": list(order), "votes": {"a": "y", "b": "y"}} for order in ("ny", "yn")]
    assert report(records(rows))["pairs"][0]["kappa"] is None


SYSTEMS = [f"system-{n}" for n in range(40)]
OFFERS = {
    "battles among few systems": lambda chance, at: {"candidates": chance.sample(SYSTEMS[:4], 2)},
    "battles among many systems": lambda chance, at: {"candidates": chance.sample(SYSTEMS, 2)},
    "candidates of each item's own": lambda chance, at: {"candidates": [f"{at}{end}" for end in "abc"]},
    "each question asked for many systems": lambda chance, at: {"candidates": [f"{at // 20}{end}" for end in "ab"]},
    "two or ten letters": lambda chance, at: {"candidates": list(chance.choice(["AB", "ABCDEFGHIJ"]))},
    "labels of each criterion's own": lambda chance, at: {"candidates": [["pass", "fail"], ["good", "bad"]][at % 2]},
}


@pytest.mark.parametrize("offer", OFFERS)
@pytest.mark.parametrize("copying", [0, 0.6, 1])
def test_chance_is_that_of_what_each_item_offered(offer, copying):
    chance, rows = random.Random(0), []
    for at in range(2000):
        row = OFFERS[offer](chance, at)
        vote, other = chance.choices(row["candidates"], k=2)
        rows.append(row | {"votes": {"a": vote, "b": vote if chance.random() < copying else other}})
    found = report(records(rows))
    assert (found["alpha"], found["pairs"][0]["kappa"]) == approx((copying, copying), abs=0.05)


def test_battles_in_which_judges_agree_half_of_the_time_are_at_chance():
    lines = [
        f"{first}-{second}-{at},{voter},{first},{second},{winner}"
        for first, second in combinations(SYSTEMS[:5], 2)
        for at, winners in enumerate(product((first, second), repeat=2))
        for voter, winner in zip("ab", winners, strict=True)
    ]
    found = report(records_in("\n".join(["item,voter,first,second,winner", *lines]).encode()))
    assert (found["agreement"], found["alpha"], found["pairs"][0]["kappa"]) == approx((0.5, 1 / 80, 0))


@pytest.mark.parametrize("declares", [True, False])
def test_each_criterion_has_the_chance_of_its_own_labels(declares):
    rows = [
        {"criterion": labels[0], "votes": {"a": a, "b": b}} | ({"candidates": list(labels)} if declares else {})
        for labels in [("pass", "fail"), ("good", "bad")]
        for a, b in product([labels[0]] * 3 + [labels[1]], repeat=2)
    ]
    found = report(records(rows))
    assert (found["agreement"], found["alpha"], found["pairs"][0]["kappa"]) == approx((10 / 16, 1 / 32, 0))


@pytest.mark.parametrize("wrong_answers", [2, 1000], ids=["shared candidates", "free text"])
def test_dawid_skene_recovers_the_accuracies_of_independent_judges(wrong_answers):
    chance, skill = random.Random(0), {"a": 0.9, "b": 0.75, "c": 0.7, "d": 0.6, "e": 0.45}
    rows = []
    for gold in chance.choices(range(wrong_answers + 1), k=600):
        wrong = [(gold + step) % (wrong_answers + 1) for step in (1, 2)]
        votes = {voter: gold if chance.random() < right else chance.choice(wrong) for voter, right in skill.items()}
        rows.append({"gold": gold, "votes": votes})
    found = report(records(rows))
    for entry in found["judges"]:
        assert entry["estimated_accuracy"] == approx(entry["accuracy"], abs=0.05)
    assert found["dawid_skene_accuracy"] > found["plurality_accuracy"]
    unlabelled = report(records({"votes": row["votes"]} for row in rows))
    assert judge(unlabelled, "a")["estimated_accuracy"] == judge(found, "a")["estimated_accuracy"]


@pytest.mark.parametrize(
    ("rule", "ballots", "truth"),
    [
        ("plurality", [], "A"),
        ("plurality", [{"voter": "a", "failed": True}, {"voter": "b", "abstain": True}], "A"),
        ("plurality", [{"choice": "A"}, {"choice": "B"}], "C"),
        ("plurality", [{"voter": "a", "choice": "A"}], "A"),
        ("approval", [{"voter": "a", "approved": ["A"]}, {"voter": "b", "approved": []}], "A"),
        ("estimate_mean", [{"voter": "a", "estimate": 1}, {"voter": "b", "estimate": 2}], "2"),
        ("borda", [{"voter": "a", "ranking": [["A", "B"], "C"]}, {"voter": "b", "ranking": ["C"]}], "A"),
    ],
)
@pytest.mark.parametrize("others", [0, 3, 30])
def test_any_election_can_be_reported_on(rule, ballots, truth, others):
    odd = election_of(read_contest({"rule": rule, "profile": {"ballots": ballots}}), truth)
    usual = records({"votes": {"a": n, "b": n // 2}, "gold": n} for n in range(others)) if others else []
    found = report([odd, *usual, odd])
    assert found["elections"] == found["labelled"] == others + 2
    json.dumps(found, allow_nan=False)


def test_an_empty_history_has_no_figures():
    assert {name for name, value in report([]).items() if value} == {"warnings", "annotators"}
    assert {name for name, value in report([])["annotators"].items() if value} == {"verdict", "note"}

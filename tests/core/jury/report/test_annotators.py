"""Whether the panel is as good as a person."""

import json

import krippendorff
import numpy as np
import pytest
from pytest import approx

from bench.benchmarks.annotators import TEAMS, held_and_width, population
from jurybox import Panel

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WORDS = {"p": "pass", "f": "fail", "u": "unclear"}


def row(votes, people, **more):
    """A row from one letter or digit for each judge and each person."""
    return {
        "votes": {f"j{at}": WORDS.get(vote, vote) for at, vote in enumerate(votes)},
        "annotations": {f"person{at}": WORDS.get(said, said) for at, said in enumerate(people) if said != "-"},
        **more,
    }


def figures(rows, **reading):
    return Panel(rows, **reading or {"candidates": "pass,fail,unclear"}).report()["annotators"]


def oracle(rows, level="nominal"):
    people = sorted({person for each in rows for person in each["annotations"]})
    code = {"pass": 0, "fail": 1, "unclear": 2}
    said = [[each["annotations"].get(person, "nan") for each in rows] for person in people]
    table = [[float(code.get(answer, answer)) for answer in own] for own in said]
    return krippendorff.alpha(table, level_of_measurement=level)


def test_labels_by_hand():
    rows = [row("ppf", "pp"), row("ffp", "pp"), row("ppp", "pf"), row("pf", "ff"), row("ppp", "fpp"), row("ppp", "f")]
    found = figures(rows)
    assert (found["people"], found["items"], found["conflicts"]) == (3, 5, 1)
    assert found["agreement"] == approx(3 / 5)
    assert found["panel_agreement"] == approx((1 + 0 + 0.5 + 0.5 + 0.5) / 5)
    assert found["panel_minus_person"] == approx(-0.1)
    assert found["alpha"] == approx(oracle(rows))


def test_grades_by_hand():
    rows = [row("34", "35"), row("22", "22"), row("55", "1-3"), row("1", "4")]
    found = figures(rows, scale="1,5")
    assert (found["items"], found["graded"], found["conflicts"]) == (3, 3, 0)
    assert found["agreement"] == approx(1 - (2 + 0 + 2) / 3 / 4)
    assert found["panel_agreement"] == approx(1 - (1 + 0 + 3) / 3 / 4)
    assert found["alpha"] == approx(oracle(rows, "interval"))


def test_an_answer_that_no_judge_gave_still_counts_for_the_people():
    found = figures([row("pp", "ff"), row("pp", "fu"), row("pf", "pp")], voters=None)
    assert (found["agreement"], found["panel_agreement"], found["conflicts"]) == approx((2 / 3, 1 / 6, 1))


@pytest.mark.parametrize("rows", [[row("p", "", gold="pass")], [row("p", "p"), row("p", "-f")]])
def test_with_no_item_that_two_have_answered_it_is_too_early(rows):
    found = figures(rows)
    nulls = [found[key] for key in ("agreement", "alpha", "panel_minus_person", "panel_minus_person_interval")]
    assert (nulls, found["verdict"]) == ([None] * 4, "too_early")
    assert "have two people answer" in found["note"]


def test_no_outcome_and_no_third_person_moves_the_comparison():
    pairs = [row("p", "pp")] * 30 + [row("p", "pf")] * 10 + [row("f", "pf")] * 10
    settled = [row("p", "pp", gold="fail")] * 30 + [row("p", "pfp")] * 10 + [row("f", "pff")] * 10
    listed_first = [row("p", "-pp")] * 30 + [row("p", "ppf")] * 10 + [row("f", "fpf")] * 10
    for rows in pairs, settled, listed_first:
        assert (figures(rows)["agreement"], figures(rows)["panel_minus_person"]) == approx((0.6, 0.2))


def test_the_order_of_the_people_does_not_matter_where_a_third_settled_a_few_disputes():
    rows = [row("p", "pp")] * 6 + [row("p", "pf"), row("p", "pff")]
    turned = [each | {"annotations": dict(reversed(each["annotations"].items()))} for each in rows]
    assert figures(turned) == figures(rows)


def test_copies_in_a_group_do_not_narrow_the_interval():
    kinds = [("p", "pp")] * 20 + [("f", "pp")] * 5 + [("p", "pf")] * 5
    once, copied = (figures([row(*each, group=str(at)) for at, each in enumerate(kinds)] * times) for times in (1, 6))
    assert copied["panel_minus_person_interval"] == approx(once["panel_minus_person_interval"])


@pytest.mark.parametrize(
    ("both_right", "panel_wrong", "disputed", "verdict", "words"),
    [
        (60, 0, 20, "better", "more often than two people agree"),
        (300, 8, 16, "as_good", "as good as a person, to within 5 percentage points"),
        (60, 20, 4, "worse", "not as good as a person"),
        (30, 2, 4, "too_early", "too early to tell"),
        (0, 18, 0, "too_early", "too early to tell"),
    ],
)
def test_the_verdict_is_a_sentence(both_right, panel_wrong, disputed, verdict, words):
    rows = [row("p", "pp"), row("f", "ff")] * (both_right // 2) + [row("f", "pp")] * panel_wrong
    found = figures(rows + [row("p", "pf")] * disputed)
    assert (found["verdict"], words in found["note"]) == (verdict, True)


def test_the_note_doubts_a_low_bar_and_items_that_were_picked():
    assert "low bar" in figures([row("p", "pf"), row("p", "pp")] * 30)["note"]
    assert "unlike their votes" in figures([row("ppf", "pp")] * 40 + [row("ppp", "")] * 100)["note"]


def test_each_criterion_has_its_own_verdict():
    task = {"criteria": {"correct": {"labels": ["pass", "fail"]}, "clarity": {"scale": [1, 5]}}}
    labels = [row(*each, criterion="correct") for each in [("p", "pp"), ("f", "ff"), ("p", "pf")] * 15]
    grades = [row(*each, criterion="clarity") for each in [("1", "55"), ("5", "12")] * 15]
    found = figures(labels + grades, task=task)
    assert {each["criterion"]: each["verdict"] for each in found["criteria"]} == {
        "correct": "better",
        "clarity": "worse",
    }
    assert found["alpha"] == approx((45 * oracle(labels) + 30 * oracle(grades, "interval")) / 75)


@pytest.mark.parametrize("name", ["A third on disputes, a weak panel", "Groups of 5 copies"])
def test_the_interval_holds_where_a_third_is_asked_only_on_disputes(name):
    record, truth = population(TEAMS[name], 5_000, np.random.default_rng(0))
    for items, widest in (30, 2), (300, 0.22):
        held, width = held_and_width(TEAMS[name], record, truth, items, trials=80)
        assert held >= 0.9
        assert width < widest


def test_alpha_of_real_annotators_is_the_packages(shared_data):
    path = shared_data / "texts" / "nq301.jsonl"
    found = Panel.read(path).report()["annotators"]
    assert found["alpha"] == approx(oracle(list(map(json.loads, path.read_bytes().splitlines()))), abs=1e-12)
    assert (found["people"], found["items"], round(found["agreement"], 3)) == (3, 3524, 0.884)


def test_the_note_begins_with_a_criterion_on_which_the_panel_is_worse():
    weak = [row("f", "pp", criterion="tone")] * 15 + [row("p", "pp", criterion="tone")] * 15
    strong = [row("p", "pf", criterion="correct")] * 30
    found = figures(weak + strong)
    assert (found["verdict"], [each["verdict"] for each in found["criteria"]]) == ("too_early", ["better", "worse"])
    assert found["note"].startswith(
        "The panel is not as good as a person on the criterion 'tone'. Over all criteria together, it is too early"
    )

from dataclasses import replace

import numpy as np
from pytest import approx

from jurybox.core.jury.report import report
from jurybox.core.record.building import build_record
from jurybox.core.record.fairness import Draw
from tests.core.jury.report.panels import judge, records, table, warned
from tests.core.observations import record_of


def rows(gold, **votes):
    return records(
        {"candidates": ["n", "y"], "gold": truth, "votes": {voter: said[at] for voter, said in votes.items()}}
        for at, truth in enumerate(gold)
    )


def test_labels_shares_and_each_judges_use_of_them():
    found = table(gold="yyyn-", a="yynnn", b="yyyyy")
    assert found["label_shares"] == {"n": {"votes": 0.3, "outcomes": 0.25}, "y": {"votes": 0.7, "outcomes": 0.75}}
    assert found["commonest_label_accuracy"] == 0.75
    assert judge(found, "a")["labels"]["y"] == {"rate": 0.4, "recall": approx(2 / 3), "precision": 1}
    assert judge(found, "b")["labels"]["n"] == {"rate": 0, "recall": 0, "precision": None}


def test_only_a_judge_that_tells_the_labels_apart_is_said_to_be_correctable():
    found = table(gold="yyyn" * 15, harsh="ynnn" * 15, deaf="nnnn" * 15)
    advice = {each.split()[0]: each.split(". ")[-1] for each in found["warnings"] if "chance:" in each}
    assert advice == {
        "harsh": "It gives one label too often, which rule jury corrects.",
        "deaf": "Check its prompt, or drop it.",
    }


def test_free_answers_have_no_labels():
    found = report(record_of(records({"votes": {"a": f"answer {at}"}} for at in range(13))))
    assert (found["label_shares"], found["commonest_label_accuracy"], judge(found, "a")["labels"]) == (None, None, None)


def test_one_dissent_comes_with_how_rare_its_label_is():
    found = table(a="y" * 10, b="y" * 10, c="n" + "y" * 9)
    assert found["alpha"] == approx(0)
    assert warned(found, "97% of the votes are for 'y'", "rare")


def test_harsh_judges_are_held_against_the_commonest_label():
    found = table(gold="yyyn" * 15, a="ynnn" * 15)
    assert warned(found, "adds nothing to the commonest label", "50.0%", "75.0%")
    assert warned(found, "a gives 'n' too often")


def test_an_active_calibration_is_not_asked_for():
    record = record_of(rows("yn" * 60, a="yn" * 60, b="ny" * 60))
    assert report(record)["next_steps"][-1].startswith("Fit a jury")
    assert "Fit a jury" not in str(report(record, calibrated_at=0.0)["next_steps"])


def test_many_fair_outcomes_are_fitted_before_more_are_asked_for():
    record = record_of(rows([*"yn" * 60, *[None] * 200], a="yn" * 160, b="yn" * 160))
    assert report(record)["next_steps"] == ["Fit a jury, to learn how far to trust each judge."]


def test_selected_outcomes_move_no_figure():
    fair, hard = rows("yn" * 10, a="yn" * 10, b="yy" * 10), rows("n" * 30, a="y" * 30, b="n" * 30)
    before = report(record_of(fair + [replace(each, truth=None) for each in hard]))
    after = report(build_record(each.row(at, selected=at >= 20) for at, each in enumerate(fair + hard)))
    assert (after["labelled"], after["fair"]) == (50, 20)
    assert {name for name in after if after[name] != before[name]} == {"labelled", "warnings", "next_steps"}
    assert warned(after, "leave out 30 of the outcomes")


def test_outcomes_weigh_by_the_inverse_of_their_chance():
    early, late = rows("y" * 20, a="y" * 20), rows("n" * 10, a="y" * 10) + rows([None] * 70, a="y" * 70)
    first, second = np.arange(20), np.arange(20, 30)
    draws = [Draw(first, first, 20, 19), Draw(second, second, 100, 99)]
    found = report(record_of(early + late).with_draws(draws))
    assert judge(found, "a")["accuracy"] == found["plurality_accuracy"] == approx(20 / 120)
    assert not warned(found, "random sample")


def test_copies_within_a_group_narrow_no_interval():
    once = [replace(each, group=str(at)) for at, each in enumerate(rows("yyn" * 20, a="ynn" * 20, b="yyy" * 20))]
    alone, copied = report(record_of(once)), report(record_of(once * 10))
    assert copied["effective_size_interval"] == approx(alone["effective_size_interval"])
    for name in ("accuracy_interval", "contribution_interval"):
        assert judge(copied, "a")[name] == approx(judge(alone, "a")[name], abs=0.005)

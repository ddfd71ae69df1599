"""Figures that are known for real panels. The two large files are checked by `python -m bench known-values`."""

import pytest
from pytest import approx

from tests.core.jury.panels import report
from tests.core.jury.report.panels import judge, records_in


@pytest.fixture
def report_on(shared_data):
    return lambda name: report(records_in((shared_data / "votes" / f"{name}.jsonl").read_bytes()))


def test_dawid_skene_on_crowd_workers(report_on):
    assert report_on("crowd_rte")["dawid_skene_accuracy"] == approx(0.9275)


def test_plurality_of_stated_probabilities(report_on):
    assert report_on("lsat_stated_11")["plurality_accuracy"] == approx(0.7486, abs=5e-5)


def test_position_bias_of_judges_asked_in_both_orders(report_on):
    found = report_on("llmbar_6")
    assert [judge(found, name)["first_slot_rate"] for name in ("Falcon", "GPT-4")] == approx([0.776, 0.512], abs=5e-4)


def test_biases_of_judges_who_are_also_the_authors(report_on):
    found = report_on("vicuna80_5")
    assert [judge(found, name)["first_slot_rate"] for name in ("bard", "claude")] == approx([0.812, 0.362], abs=5e-4)
    own, excess = judge(found, "gpt-4")["own_win_rate"], judge(found, "gpt-4")["self_preference"]
    assert (own, own - excess) == approx((0.856, 0.723), abs=5e-4)

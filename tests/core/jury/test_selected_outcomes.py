"""Selected outcomes teach, and only fair ones test."""

from dataclasses import replace

import numpy as np
import pytest

from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.fitting.refit import compare_refit
from jurybox.core.jury.fitting.splitting import split
from jurybox.core.jury.plan import plan
from jurybox.core.jury.summary import summarise
from jurybox.core.jury.teaching import most_instructive
from jurybox.core.stats.folds import units
from tests.core.jury.panels import decide, election
from tests.core.jury.populations import grades, showing, verdicts
from tests.core.observations import record_of

EASY = election({"a": "A", "b": "A", "c": "A"}, "A")
HARD = election({"a": "B", "b": "C", "c": "C"}, "B")


def test_with_no_fair_outcomes_it_learns_and_promises_nothing():
    record = showing(record_of([HARD] * 20), range(20))
    calibration = fit(record)
    summary, result = summarise(calibration), decide(calibration, {"a": "B", "b": "C", "c": "C"}, max_error=0.5)
    assert (summary["outcomes"], summary["fair"], summary["accuracy"], summary["certified"]) == (20, 0, None, [])
    assert (result["winners"], result["confidence"], result["reason"]) == (["B"], None, "not_certified")
    assert plan(record)["subsets"] == []


def test_accuracies_and_certificates_leave_selected_outcomes_out():
    calibration = fit(showing(record_of([HARD] * 20 + [EASY] * 40), range(20), range(20, 60)))
    assert (calibration.held_out.plurality, calibration.certificate.tested) == (1, 40)


def test_a_skipped_item_counts_as_an_error():
    last = fit(showing(record_of([EASY] * 80), [], range(80), skipped=range(20))).certificate.steps[-1]
    assert (last.decided, last.wrong) == (80, 20)


def test_a_selected_outcome_never_trains_the_model_that_its_group_tests():
    record = showing(record_of(verdicts(80, size=4)), range(0, 80, 2), range(1, 40, 2))
    hands, spare = split(record, 3)
    groups = [set(units(record)[part]) for part in (*hands, spare)]
    assert (sum(map(len, groups)), len(groups[-1])) == (20, 10)


@pytest.mark.parametrize("size", [1, 4])
def test_selected_outcomes_do_not_change_which_elections_test_together(size):
    record, fair = record_of(verdicts(80, size=size)), range(1, 60, 2)

    def tested(selected):
        known = showing(record, selected, fair).labelled()
        return [known.elections.key[hand][known.elections.fair[hand]].tolist() for hand in split(known, 3).hands]

    assert tested([0, 10, 64, 70]) == tested([])


def test_a_refit_on_selected_outcomes_alone_is_never_better():
    record = showing(record_of([EASY] * 10 + [HARD] * 10), range(10, 20), range(10))
    active = fit(record.take(np.arange(10)))
    found = compare_refit(active, active, record, np.arange(10, 20))
    assert (found["elections"], found["no_worse"]) == (0, False)


def test_copies_within_a_group_certify_no_more_than_one_of_them():
    certificate = fit(record_of(replace(EASY, group=str(at // 10)) for at in range(200))).certificate
    assert certificate.steps[-1].bound == pytest.approx(1 - 0.05 ** (1 / 20))


def test_teaching_begins_with_disputes_and_keeps_to_those_on_offer():
    record = showing(record_of([EASY] * 10 + [HARD] * 5), [])
    assert set(most_instructive(record, 2, seed=0)) <= set(range(10, 15))
    assert set(most_instructive(showing(record_of([EASY] * 4), [0]), 9, 0, np.arange(4) < 3)) == {1, 2}


def test_teaching_checks_a_few_unanimous_votes_and_fills_a_large_sample():
    record = showing(record_of([EASY] * 300 + [HARD] * 20), [])
    assert 1 <= np.sum(most_instructive(record, 10, seed=0) < 300) <= 3
    assert sorted(most_instructive(record, 400, seed=0)) == list(range(320))


def test_teaching_shares_a_sample_between_choices_and_grades():
    record = showing(record_of([HARD] * 10 + grades(30)), [])
    picks = most_instructive(record, 8, seed=1)
    assert (len(set(picks)), np.sum(picks < 10)) == (8, 2)
    assert picks.tolist() == most_instructive(record, 8, seed=1).tolist()

"""Advice names a number of outcomes that is likely to be enough, and goes on advising."""

import re

import pytest

from jurybox.core.jury.advice import next_step
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.report import report
from jurybox.core.jury.simulation import Juror
from tests.core.jury.panels import election, simulated
from tests.core.jury.populations import showing
from tests.core.observations import record_of

EASY = election({"a": "A", "b": "A", "c": "A"}, "A")


def one_judge(accuracy, items, seed=0):
    return record_of(simulated(items, [Juror("a", accuracy)], candidates="AB", correlation=0, seed=seed))


def labelling(record, outcomes):
    return showing(record, [], range(outcomes))


def test_the_next_step_counts_down_to_a_certificate():
    record = record_of([EASY] * 400)
    few, some, enough = (labelling(record, outcomes) for outcomes in (18, 50, 120))
    assert next_step(few).startswith("Label about 186 more items at random if you want to certify that at most 10%")
    assert next_step(few, fit(few)).startswith(
        "Label about 69 more items at random if you want to certify that at most 10%"
    )
    assert fit(few).certificate.outcomes_missing(0.1, 18) == 69
    assert next_step(enough, fit(few)).startswith("Fit again")
    assert next_step(some, fit(some)).endswith("at most 5% of the jury's future decisions are wrong.")
    assert next_step(labelling(record_of([EASY] * 150), 5)).endswith(
        "at most 15% of the jury's future decisions are wrong."
    )


@pytest.mark.slow
def test_the_advised_number_usually_certifies_a_jury_that_errs_at_half_the_rate():
    records = [one_judge(0.95, 300, seed) for seed in range(20)]
    advised = int(re.search(r"\d+", next_step(labelling(records[0], 0)))[0])
    assert sum(bool(fit(labelling(each, advised)).certificate.step_for(0.1)) for each in records) >= 14


@pytest.mark.parametrize("accuracy", [0.6, 0.95])
@pytest.mark.parametrize(("items", "outcomes"), [(40, 29), (40, 40), (400, 29), (400, 150), (400, 400)])
def test_there_is_a_next_step_until_something_is_certified(accuracy, items, outcomes):
    record = labelling(one_judge(accuracy, items), outcomes)
    calibration = fit(record)
    assert report(record)["next_steps"]
    assert calibration.certificate.step_for(0.1) or report(record, calibration=calibration)["next_steps"]


def test_a_weak_jury_is_told_to_add_a_judge():
    record = labelling(one_judge(0.6, 400), 300)
    assert "add a stronger judge" in report(record, calibration=fit(record))["next_steps"][0]

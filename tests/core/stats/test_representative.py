from dataclasses import replace

import numpy as np
import pytest

from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.report import report
from jurybox.core.record.fairness import Basis
from jurybox.core.stats.representative import is_unlike_the_rest
from tests.core.jury.populations import verdicts
from tests.core.observations import record_of


def labelling(rows, is_wanted):
    return record_of(
        [row if is_wanted(at, row) else replace(row, truth=None) for at, row in enumerate(rows)], Basis.UNKNOWN
    )


def test_labelled_disputes_give_no_accuracy_and_typical_items_one_of_their_own():
    rows = verdicts(300)
    disputes = labelling(rows, lambda _, row: len({vote.shares for vote in row.votes}) > 1)
    typical = labelling(rows, lambda at, _: at < 80)

    assert (report(disputes)["plurality_accuracy"], fit(disputes).held_out) == (None, None)
    assert "The judges are measured on 80 labelled items" in " ".join(report(typical)["warnings"])
    assert report(typical)["next_steps"][0].startswith("Say how the labelled items were chosen")
    calibration = fit(typical)
    assert (calibration.held_out is not None, calibration.certificate.steps) == (True, ())


def test_labelling_one_system_more_than_another_is_no_alarm():
    rows = [replace(row, system=str(passing)) for passing in (0.1, 0.9) for row in verdicts(300, passing=passing)]
    assert not is_unlike_the_rest(record_of(rows), np.arange(600) < 200)


@pytest.mark.slow
@pytest.mark.parametrize("together", [1, 10])
def test_random_items_and_random_groups_seldom_raise_the_alarm(together):
    record, random = record_of(verdicts(1000, size=10)), np.random.default_rng(0)
    draws = (np.repeat(random.permutation(1000 // together) < 100 // together, together) for _ in range(500))
    assert sum(is_unlike_the_rest(record, chosen) for chosen in draws) <= 5

from dataclasses import replace

import numpy as np
import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.certify_sample import certify_sample, stratified_chances
from tests.core.jury.populations import grades, verdicts
from tests.core.observations import record_of

ITEMS = verdicts(1000)


def with_outcomes(count):
    return record_of([each if at < count else replace(each, truth=None) for at, each in enumerate(ITEMS)])


def test_with_too_few_outcomes_to_aim_by_the_sample_is_uniform():
    sample = certify_sample(with_outcomes(29), 0.1, 100, seed=1)
    assert (len(set(sample.positions)), len(sample.surest)) == (100, 0)
    assert sample.chances == pytest.approx(0.1)


def test_every_first_part_gives_seventy_percent_to_the_surest_items_and_spreads_the_rest():
    record = with_outcomes(200)
    sample = certify_sample(record, 0.05, 200, seed=1)
    is_surest = np.isin(record.elections.first_key, sample.surest)
    assert 0.3 <= is_surest.mean() < 0.9
    for reached in 20, 75, 200:
        assert is_surest[sample.positions[:reached]].sum() == pytest.approx(
            reached * (0.7 + 0.3 * is_surest.mean()), abs=1
        )
        chances = stratified_chances(is_surest, sample.positions[:reached])
        assert (1 / chances[sample.positions[:reached]]).sum() == pytest.approx(1000)
    assert sample.chances.sum() == pytest.approx(200)


def test_a_looser_rate_favours_more_items_until_it_favours_none():
    record = with_outcomes(200)
    tight, middling, loose = (len(certify_sample(record, rate, 50, seed=1).surest) for rate in (0.001, 0.07, 0.5))
    assert loose == 0 < 300 <= tight < middling


def test_only_eligible_items_have_a_chance():
    eligible = np.arange(1000) >= 900
    sample = certify_sample(with_outcomes(200), 0.1, 500, seed=1, eligible=eligible)
    assert sorted(sample.positions) == list(range(900, 1000))
    assert (sample.chances == eligible).all()


def test_grades_and_impossible_rates_are_refused():
    with pytest.raises(InvalidInput, match="Only choices"):
        certify_sample(record_of(grades(50)), 0.1, 10, seed=1)
    with pytest.raises(InvalidInput, match="between 0 and 1"):
        certify_sample(with_outcomes(0), 1.0, 10, seed=1)

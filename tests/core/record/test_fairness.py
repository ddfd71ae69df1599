import numpy as np
import pytest

from jurybox.core.record.fairness import Draw, assess

KEYS = np.arange(1, 9)


def flags(*keys):
    return np.isin(KEYS, keys)


def answered(keys, population):
    return Draw(np.array(keys), np.array(keys), population, through=population)


def test_an_item_weighs_the_inverse_of_its_chance_in_any_sample():
    early, late = answered([1, 2], population=4), answered([2, 7], population=8)

    found = assess(KEYS, KEYS, flags(1, 2, 7), flags(), [early, late])

    assert found.weight.tolist() == pytest.approx([1.6, 1.6, 0, 0, 0, 0, 4, 0])


def test_an_outcome_from_no_sample_is_assumed_fair_unless_selected():
    found = assess(KEYS, KEYS, flags(1, 5, 6), flags(1, 6), [answered([1], population=4)])

    assert found.weight.tolist() == [4, 0, 0, 0, 4, 0, 0, 0]
    assert found.covered.all()


def test_a_narrowed_sample_leaves_earlier_outcomes_fair():
    narrowed = Draw(reached=np.array([1, 2]), prompted=np.array([2]), population=4, through=8, system="a")

    assert assess(KEYS, KEYS, flags(1, 2, 3), flags(), [narrowed]).fair.tolist() == flags(1, 3).tolist()

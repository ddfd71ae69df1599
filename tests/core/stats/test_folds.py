import numpy as np

from jurybox.core.stats.folds import deal, units
from tests.core.observations import random_observations, record_of


def test_hands_share_out_the_units_evenly_and_split_no_group():
    record = record_of(random_observations(200))
    hands = deal(record, 5)
    held = [set(units(record)[hand]) for hand in hands]

    assert sorted(np.concatenate(hands)) == list(range(200))
    assert sum(map(len, held)) == len(set(units(record))) < 200
    assert max(map(len, held)) - min(map(len, held)) <= 1

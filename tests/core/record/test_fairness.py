import numpy as np
import pytest

from jurybox.core.record.completeness import LabelledCounts, stratum_of
from jurybox.core.record.fairness import Basis, Draw, Labelling, assess

KEYS = np.arange(1, 9)


def flags(keys):
    return np.isin(KEYS, keys)


def items(labelled, *, random=(), selected=(), complete=(), escalated=()):
    chosen_by = np.where(flags(random), Basis.RANDOM, Basis.UNKNOWN)
    return Labelling(KEYS, KEYS, flags(labelled), flags(selected), chosen_by, flags(complete), flags(escalated))


def answered(keys, population):
    return Draw(np.array(keys), np.array(keys), population, through=population)


def test_an_item_weighs_the_inverse_of_its_chance_in_any_sample():
    early, late = answered([1, 2], population=4), answered([2, 7], population=8)

    found = assess(items([1, 2, 7]), [early, late])

    assert found.weight.tolist() == pytest.approx([1.6, 1.6, 0, 0, 0, 0, 4, 0])


def test_an_outcome_from_no_sample_is_fair_only_if_it_is_said_to_be_random():
    found = assess(items([1, 2, 3], random=[2, 3], selected=[3]), [])

    assert found.basis[:4].tolist() == [Basis.UNKNOWN, Basis.RANDOM, Basis.SELECTED, Basis.UNLABELLED]
    assert found.weight.tolist() == [0, 1, 0, 0, 0, 0, 0, 0]
    assert found.covered.all()


def test_a_complete_import_stands_for_its_own_items_alone():
    assert assess(items([1, 2], complete=[1, 2]), []).covered.tolist() == flags([1, 2]).tolist()
    beside_random = assess(items([1, 2, 3, 4], complete=[1, 2], random=[3, 4]), [])
    assert beside_random.weight.tolist() == pytest.approx([1, 1, 3, 3, 0, 0, 0, 0])


def test_random_outcomes_do_not_stand_for_escalations_that_were_left_out_of_them():
    assert assess(items([1, 7], random=[1], escalated=[7, 8]), []).covered.tolist() == (KEYS < 7).tolist()
    assert assess(items([1, 7, 8], random=[1, 8], escalated=[7, 8]), []).covered.all()


def test_a_narrowed_sample_leaves_earlier_outcomes_fair():
    narrowed = Draw(reached=np.array([1, 2]), prompted=np.array([2]), population=4, through=8, systems=("a",))

    assert assess(items([1, 2, 3], random=[1, 2, 3]), [narrowed]).fair.tolist() == flags([1, 3]).tolist()


def test_nine_tenths_of_a_system_or_of_one_of_its_criteria_is_complete():
    counts = LabelledCounts()
    for system, criterion, labelled in ("a", "x", 10), ("A", "y", 8), ("b", "x", 9), ("b", "y", 8), ("c", "x", 0):
        counts.add(stratum_of(system, criterion), True, labelled)
        counts.add(stratum_of(system, criterion), False, 10 - labelled)

    assert counts.complete_strata() == {stratum_of("a", "x"), stratum_of("a", "y"), stratum_of("b", "x")}
    assert counts.partial_strata() == {stratum_of("b", "y")}


def test_a_complete_part_has_blanks_unless_all_its_outcomes_were_chosen_at_random():
    def last_basis(draws=(), **how):
        return assess(items(KEYS[:-1], complete=KEYS, **how), draws).basis[-1]

    assert last_basis() == last_basis(random=[1, 2]) == last_basis([answered([1, 2], 8)]) == Basis.BLANK
    assert last_basis(random=KEYS) == last_basis([answered(KEYS[:-1], 8)]) == Basis.UNLABELLED

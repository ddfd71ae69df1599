"""The blanks of a nearly labelled file may be anything, unless the labelled items were chosen at random."""

from random import Random

import pytest

import jurybox

FAILS = 96
TRUE_SHARE = (500 - FAILS) / 500


def rows(blank=range(50), seed=0, **fields):
    """Return 500 rows, of which the first 96 truly fail."""
    random, found = Random(seed), []
    for at in range(500):
        gold, other = ("fail", "pass") if at < FAILS else ("pass", "fail")
        votes = {judge: gold if random.random() < 0.9 else other for judge in "abc"}
        found.append({"id": f"q{at}", "votes": votes, "gold": None if at in blank else gold} | fields)
    return found


@pytest.mark.parametrize("population", ["similar", "items"])
@pytest.mark.parametrize("blank", [range(50), range(450, 500)])
@pytest.mark.parametrize("seed", range(3))
def test_the_interval_holds_whatever_the_blanks_are(blank, population, seed):
    found = jurybox.Panel(rows(blank, seed)).estimate(label="pass", population=population)
    low, high = found["overall"]["interval"]
    assert low <= TRUE_SHARE <= high
    assert found["overall"]["skipped"] == 50
    (note,) = found["notes"]
    assert "50 unlabelled items" in note
    assert "chosen_by=random" in note


def test_for_these_items_the_interval_is_just_what_the_blanks_could_make_it():
    found = jurybox.Panel(rows()).estimate(label="pass", population="items")
    assert found["overall"]["interval"] == pytest.approx([0.808, 0.908])


def test_blanks_are_not_spanned_where_the_labelled_items_were_chosen_at_random():
    panel = jurybox.Panel(rows(range(0, 500, 10)), chosen_by="random")
    found = panel.estimate(label="pass", population="items")
    low, high = found["overall"]["interval"]
    assert (found["overall"]["skipped"], found["notes"]) == (0, [])
    assert low < TRUE_SHARE < high < low + 0.03


def test_a_certificate_does_not_count_blanks_as_errors():
    unexplained, at_random = (jurybox.Panel(rows(), chosen_by=how).fit().summary() for how in (None, "random"))
    assert unexplained["certified"] == at_random["certified"] != []


def test_labelling_the_blanks_is_advised_where_only_they_hide_a_difference():
    worse = rows(system="a")
    better = [row | {"gold": "pass"} if at < 40 else row for at, row in enumerate(rows((), system="b"))]
    found = jurybox.Panel(worse + better).estimate(label="pass", versus="a", population="items")
    low, high = found["systems"][1]["difference_interval"]
    assert low < 0 < high
    assert found["systems"][1]["outcomes_needed"] == 50

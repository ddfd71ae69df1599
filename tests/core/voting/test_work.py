import pytest

from jurybox.core.voting import InvalidInput, Limits, RequestBudget, count, read_contest, tally
from jurybox.core.voting.analysis import analyse
from tests.core.voting.elections import election, ranked

CYCLE = "ABCDEFGHIJKL EFGHIJKLABCD IJKLABCDEFGH"


def test_a_batch_whose_cost_can_be_foreseen_is_refused_before_any_count():
    budget = RequestBudget(50_000)
    read_contest(election("kemeny", CYCLE), budget=budget)
    with pytest.raises(InvalidInput, match=r"50,000 \(JURYBOX_MAX_WORK\)"):
        [read_contest(election("kemeny", CYCLE), budget=budget) for _ in range(3)]


@pytest.mark.parametrize("rule", ["schulze", "ranked_pairs", "stv"])
def test_a_budget_refuses_a_count_or_leaves_it_whole(rule):
    request, results = election(rule, [*ranked(CYCLE), {"failed": True}]), []
    for steps in (round(1.3**power) for power in range(25, 60)):
        try:
            results.append(count(read_contest(request, budget=RequestBudget(steps))))
        except InvalidInput as refusal:
            results.append("JURYBOX_MAX_WORK" in str(refusal) and "refused")
    whole = tally(request)
    assert (results[0], results[-1]) == ("refused", whole)
    assert all(result in ("refused", whole) for result in results)


def test_the_parts_of_an_analysis_share_one_budget():
    with pytest.raises(InvalidInput, match="JURYBOX_MAX_WORK"):
        analyse({"profile": {"ballots": ranked(CYCLE)}}, Limits(work=20_000))


def searches_made(lengths, steps=1_000_000):
    """How many of a batch's searches are made, and whether that is all of them."""
    budget, made = RequestBudget(steps), []
    try:
        for position in budget.paced([0] * len(lengths)):
            budget.spend(lengths[position])
            made.append(position)
    except InvalidInput as refusal:
        return len(made), "JURYBOX_MAX_WORK" not in str(refusal)
    return len(made), sorted(made) == list(range(len(lengths)))


@pytest.mark.parametrize("lengths", [[3_000] * 1000, [0] * 500 + [6_000] * 500])
def test_a_batch_of_searches_that_is_far_past_the_budget_is_refused_early(lengths):
    made, is_whole = searches_made(lengths)
    assert (made < 30, is_whole) == (True, False)


@pytest.mark.parametrize("lengths", [[1_000] * 1000, [500_000] + [100] * 999, [8_000] * 100 + [0] * 900])
def test_a_batch_of_searches_that_fits_is_counted_whole(lengths):
    assert searches_made(lengths) == (1000, True)

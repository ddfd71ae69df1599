from functools import partial

import pytest

from jurybox.features.ensembles.call_plan import together
from jurybox.features.ensembles.dry_run import at_chance
from jurybox.features.ensembles.schemas import AskRequest
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.spending import CostBudget, OverBudget

PRICED = {"input_price": 0, "output_price": 1_000_000, "max_tokens": 30}  # 20 a reply, and 30 at the most


@pytest.fixture
def prepare(open_panel):
    async def prepared(*members, **fields):
        ensembles = (await open_panel(*members)).api.runtime.service(Ensembles)
        request = AskRequest(question="Is it safe?", choices=["safe", "unsafe"], **fields)
        return ensembles, await ensembles.prepare(ensembles.get("panel"), request)

    return prepared


async def test_an_estimate_bounds_the_cost_and_names_what_it_leaves_out(models, prepare):
    _, plan = await prepare(models.member("judge", **PRICED), models.member("local"), samples=2)
    estimate = plan.estimate()
    assert (estimate.calls, estimate.most, estimate.unpriced) == (4, 60, ("local",))


async def test_concurrent_calls_stop_short_of_the_budget_and_a_second_run_resumes(models, prepare):
    ensembles, plan = await prepare(models.member("judge", "A", **PRICED), samples=10)
    budget = CostBudget(100)
    with pytest.raises(OverBudget, match="max_cost of 100"):
        await ensembles.hear(plan, partial(ensembles.models, budget=budget))
    assert (budget.spent, len(models.requests)) == (80, 4)
    usage = (await ensembles.hear(plan, partial(ensembles.models, budget=CostBudget(130)))).usage
    assert (usage.cached, usage.calls, usage.cost) == (4, 6, 120)


async def test_one_askers_budget_does_not_fail_another_that_shares_its_call(models, prepare):
    ensembles, plan = await prepare(models.member("judge", "A", **PRICED))

    async def penniless():
        with pytest.raises(OverBudget):
            await ensembles.hear(plan, partial(ensembles.models, budget=CostBudget(0)))

    _, run = await together([penniless(), ensembles.hear(plan, ensembles.models)])
    assert run.usage.cost == 20


async def test_a_dry_run_votes_without_a_call_or_a_cache_entry(models, prepare):
    ensembles, plan = await prepare(models.member("judge", "A"), samples=8)
    dry = await ensembles.hear(plan, at_chance)
    assert {ballot["choice"] for ballot in dry.election["profile"]["ballots"]} <= {"A", "B"}
    assert not models.requests
    assert (await ensembles.hear(plan, ensembles.models)).usage.calls == 8

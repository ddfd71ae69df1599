from functools import partial

import pytest

from bench.harness.model_server import Response, completion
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
        await ensembles.hear(plan, partial(ensembles.models, budgets=[budget]))
    assert (budget.spent, len(models.requests)) == (80, 4)
    usage = (await ensembles.hear(plan, partial(ensembles.models, budgets=[CostBudget(130)]))).usage
    assert (usage.cached, usage.calls, usage.cost) == (4, 6, 120)


BILLED = {"usage": {"prompt_tokens": 100, "completion_tokens": 20}}
NO_TEMPERATURE = {"error": {"code": 400, "message": "temperature is not supported"}}


@pytest.mark.parametrize(
    "failure",
    [Response(NO_TEMPERATURE | BILLED), Response(NO_TEMPERATURE | BILLED, 400), Response(BILLED, 503)],
    ids=["a gateway's 400", "a 400", "a 503"],
)
async def test_a_request_that_is_sent_again_needs_room_of_its_own(models, prepare, failure):
    ensembles, plan = await prepare(models.member("judge", failure, "A", **PRICED))
    budget = CostBudget(45)
    with pytest.raises(OverBudget, match="the next call could cost 30") as refusal:
        await ensembles.hear(plan, partial(ensembles.models, budgets=[budget]))
    assert (budget.spent, budget.reserved, len(models.requests)) == (20, 0, 1)
    assert (refusal.value.usage.calls, refusal.value.usage.cost) == (1, 20)


@pytest.mark.parametrize(
    ("step", "spent"),
    [
        (Response(status=503), 0),
        (Response(status=None), 30),
        (Response(b"<html>"), 30),
        (completion("A", prompt_tokens=None), 30),
        (completion("A", delay=1), 30),
    ],
    ids=["an error", "a lost connection", "no completion", "no usage", "a timeout"],
)
async def test_a_request_that_may_be_billed_takes_its_whole_reservation(models, prepare, step, spent):
    patience = 0.05 if step.delay else 60
    ensembles, plan = await prepare(models.member("judge", step, retries=0, timeout_seconds=patience, **PRICED))
    budget = CostBudget(100)
    run = await ensembles.hear(plan, partial(ensembles.models, budgets=[budget]))
    assert (budget.spent, run.usage.cost) == (spent, None if spent else 0)


async def test_one_askers_budget_does_not_fail_another_that_shares_its_call(models, prepare):
    ensembles, plan = await prepare(models.member("judge", "A", **PRICED))

    async def penniless():
        with pytest.raises(OverBudget):
            await ensembles.hear(plan, partial(ensembles.models, budgets=[CostBudget(0)]))

    _, run = await together([penniless(), ensembles.hear(plan, ensembles.models)])
    assert run.usage.cost == 20


async def test_a_dry_run_votes_without_a_call_or_a_cache_entry(models, prepare):
    ensembles, plan = await prepare(models.member("judge", "A"), samples=8)
    dry = await ensembles.hear(plan, at_chance)
    assert {ballot["choice"] for ballot in dry.election["profile"]["ballots"]} <= {"A", "B"}
    assert not models.requests
    assert (await ensembles.hear(plan, ensembles.models)).usage.calls == 8

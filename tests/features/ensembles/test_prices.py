"""Ensembles that ask by price, within a budget and a deadline."""

import asyncio
import json
import threading

import pytest
from prometheus_client import REGISTRY

from bench.harness.model_server import Response, completion, picks, write_ensembles
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.features.ensembles.config import load_ensembles
from jurybox.infra.errors import Misconfigured
from tests.support.audit import findings_of

EARLY = {"close": "when_settled", "audit_share": 0}
PRICES = {"dear": 20, "cheap": 1, "plain": 2, "weak": 3, "poor": 4}
CHAT = {"model": "panel", "messages": [{"role": "user", "content": "Six times seven?"}]}


def priced(models, step, **steps):
    """Return members whose usual call, of 100 tokens in, costs what `PRICES` says."""
    return [
        models.member(name, steps.get(name, step), input_price=price * 10_000, output_price=0)
        for name, price in PRICES.items()
    ]


def asked(election):
    return [reply["voter"] for reply in election["replies"]]


@pytest.fixture
def hangs():
    """A step that gives no reply until the test ends, or until its `door` is set."""

    def step(_):
        step.door.wait(60)
        return Response(status=503)

    step.door = threading.Event()
    yield step
    step.door.set()


async def test_the_cheapest_majority_is_asked_at_once_and_the_rest_is_saved(models, open_panel):
    all_three = threading.Barrier(3, timeout=30)
    panel = await open_panel(*priced(models, lambda request: (all_three.wait(), picks("safe")(request))[1]))
    counter = "jurybox_model_saved_total", {"member": "dear", "model": "dear"}
    await panel.post(question="")  # The service starts its counters when it is first used.
    before = REGISTRY.get_sample_value(*counter) or 0
    election, repeat = await panel.ask(**EARLY), await panel.ask(**EARLY)
    assert (election["winner"], asked(election)) == ("A", ["cheap", "plain", "weak"])
    assert (election["usage"]["cost"], election["usage"]["saved"], repeat["usage"]["saved"]) == (6, 24, 0)
    assert REGISTRY.get_sample_value(*counter) - before == pytest.approx(20)


async def test_a_failed_seat_is_replaced_by_the_next_cheapest(models, open_panel):
    panel = await open_panel(*priced(models, picks("safe"), cheap=Response(status=401)))
    election = await panel.ask(**EARLY)
    assert (election["winner"], asked(election)) == ("A", ["cheap", "plain", "weak", "poor"])


async def test_a_member_that_uses_many_tokens_loses_its_place(models, open_panel):
    panel = await open_panel(*priced(models, "7", cheap=completion("7", prompt_tokens=5_000)))
    await panel.ask(choices=None)
    assert asked(await panel.ask(choices=None, question="Another?", **EARLY)) == ["plain", "weak", "poor"]


async def test_the_saving_is_null_without_prices_and_a_budget_is_refused(models, open_panel):
    panel = await open_panel(*(models.member(name, picks("safe")) for name in "xyz"))
    for rule, words in (("jury", "input_price"), ("majority", "rule 'jury'")):
        (fault,) = (await panel.post(rule=rule, budget=1)).json()["errors"]
        assert fault["loc"] == ["budget"]
        assert words in fault["msg"]
    assert models.requests == []
    assert (await panel.ask(**EARLY))["usage"]["saved"] is None


async def test_a_chat_asks_by_price(models, open_panel):
    panel = await open_panel(*priced(models, "42"), chat=EARLY)
    usage = (await panel.api.post("/v1/chat/completions", json=CHAT)).json()["usage"]
    assert (usage["cost"], usage["saved"]) == (6, 24)


async def test_judging_asks_a_veto_first_and_then_by_price(models, open_panel):
    panel = await open_panel(*priced(models, "approve"))
    await panel.api.put("/v1/panels/panel/task", json={"labels": ["approve", "reject"]})
    body = {"metadata": {"text": "A change."}, "veto": {"voters": ["poor"], "against": "approve"}} | EARLY
    reply = (await panel.api.post("/v1/ensembles/panel/judge", json=body)).json()
    assert (asked(reply["items"][0]), reply["usage"]["saved"]) == (["poor", "cheap", "plain"], 23)


def test_a_chats_budget_is_checked_when_the_file_is_read(models, tmp_path):
    for chat, members, words in (
        ({"budget": 1}, priced(models, "7"), "rule 'jury'"),
        ({"budget": 1, "rule": "jury"}, [models.member("free")], "input_price"),
    ):
        with pytest.raises(Misconfigured, match=words):
            load_ensembles(write_ensembles(tmp_path, chat, panel=members))


@pytest.mark.slow
@pytest.mark.parametrize("fields", [("votes", "gold"), ("votes", "gold", "candidates", "topic")])
async def test_a_calibrated_jury_keeps_its_budget(models, open_panel, fields):
    jurors = Juror("dear", 0.9), Juror("cheap", 0.85), Juror("plain", 0.8), Juror("weak", 0.7), Juror("poor", 0.65)
    rows = list(simulate(330, jurors, candidates=("approve", "reject")))
    members = priced(models, lambda request: rows[int(request.user)]["votes"][request.model])
    panel = await open_panel(*members, chat={"rule": "jury", "budget": 4, "audit_share": 0, "undecided": "leader"})
    assert (await panel.post(rule="jury", budget=4)).status_code == 422
    history = "".join(f"{json.dumps({field: row[field] for field in fields})}\n" for row in rows[:300])
    await panel.api.post("/v1/panels/panel/history", content=history, headers={"Content-Type": "application/x-ndjson"})
    await panel.api.post("/v1/panels/panel/calibrations", json={})
    costs = []
    for number in range(300, 330):
        chat = CHAT | {"messages": [{"role": "user", "content": str(number)}]}
        usage = (await panel.api.post("/v1/chat/completions", json=chat)).json()["usage"]
        assert usage["cost"] + usage["saved"] == pytest.approx(30)
        costs.append(usage["cost"])
    assert sum(costs) <= 4 * len(costs)
    models.script("cheap", "approve")
    assert asked(await panel.ask(choices=None, rule="jury", budget=0.001, audit_share=0)) == ["cheap"]
    assert await findings_of(panel.api) == []


@pytest.mark.slow
@pytest.mark.parametrize("terms", [{}, {"cache": False}, EARLY])
async def test_a_seat_that_is_silent_at_the_deadline_has_failed_and_is_not_retried(models, open_panel, hangs, terms):
    panel = await open_panel(*priced(models, picks("safe"), cheap=hangs))
    election = await panel.ask(deadline_seconds=3, **terms)
    assert (election["winner"], election["closed_by"], election["turnout"]["counted"]) == ("A", "deadline", 4)
    assert (await panel.ballots(election))["cheap"] == {"failed": "deadline"}
    assert (election["usage"]["calls"], election["usage"]["cost"]) == (5, None)
    hangs.door.set()
    await asyncio.sleep(0.3)
    assert len(models.requests_to("cheap")) == 1


@pytest.mark.parametrize("cache", [True, False])
async def test_a_call_in_the_queue_fails_at_max_wait_seconds(models, open_panel, hangs, cache):
    panel = await open_panel(models.member("hung", hangs, max_in_flight=1, max_wait_seconds=0.05, timeout_seconds=0.3))
    election = await panel.ask(samples=4, cache=cache)
    assert sorted(reply["failed"] for reply in election["replies"]) == [*["rate limited"] * 3, "timeout"]

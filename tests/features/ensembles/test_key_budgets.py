"""A key's monthly budget and its usage. A reply costs 20, and could cost 30."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta

import pytest

from bench.harness.model_server import Response, completion
from jurybox.features.ensembles.budgets import store
from jurybox.features.ensembles.budgets.ledger import Claim, Figures, Payee, decide_claims
from jurybox.features.ensembles.budgets.settings import load_budgets
from jurybox.infra import clock
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import DatabaseUnavailable
from tests.features.ensembles.test_spending import BILLED, PRICED
from tests.support.jobs import Scrape, eventually, quick_jobs  # noqa: F401
from tests.support.reviews import answer, request, review, unproven

KEYS = "team:team-secret:read+vote+label+spend,other:other-secret:read+spend"
OTHER = {"Authorization": "Bearer other-secret"}
MESSAGES = [{"role": "user", "content": "Is it safe?"}]
QUESTIONS = [{"id": f"q{at}", "question": f"{at}?", "options": ["no", "yes"], "answer": "A"} for at in range(3)]
BENCHMARK = {"ensemble": "panel", "questions": QUESTIONS, "max_cost": 1000}
CHATS = {
    "/v1/chat/completions": {"model": "panel", "messages": MESSAGES},
    "/v1/responses": {"model": "panel", "input": MESSAGES},
    "/v1/messages": {"model": "panel", "messages": MESSAGES, "max_tokens": 100},
}
WAYS_TO_SPEND = {
    "/v1/ensembles/panel/ask": {"question": "Is it safe?"},
    "/v1/ensembles/panel/compare": {"question": "Why?", "responses": {"x": "So.", "y": "Thus."}},
    "/v1/ensembles/panel/grade": {"question": "Why?", "response": "So.", "criteria": {"c": "Clear?"}, "scale": [1, 5]},
    "/v1/ensembles/panel/judge": {"metadata": {"text": "So."}},
    "/v1/reviews": request(unproven(), ensemble="panel"),
    **CHATS,
}


@pytest.fixture
def team_with(open_panel, monkeypatch):
    """Starts the app with a budget for the key `team`, which its client sends."""

    async def start(budget, *members, **settings):
        monkeypatch.setenv("JURYBOX_KEY_BUDGETS", f"team:{budget}")
        panel = await open_panel(*members, api_keys=KEYS, **settings)
        panel.api.headers["Authorization"] = "Bearer team-secret"
        return panel

    return start


async def usage(panel, headers=None, **query):
    return (await panel.api.get("/v1/usage", headers=headers, params=query)).raise_for_status().json()


def held_until(event, step="A"):
    """Return a step that answers only once the event is set."""
    return lambda _: event.wait(60) and step


@pytest.mark.slow
async def test_every_way_to_call_a_model_is_charged_and_then_refused(models, team_with, monkeypatch):
    monkeypatch.setenv("JURYBOX_CACHE_TTL_SECONDS", "0")
    member = models.member("a", "A", **PRICED)
    rich, poor = await team_with(10_000, member), await team_with(10, member)
    await rich.api.put("/v1/panels/panel/task", json={"labels": ["pass", "fail"]})
    for path, body in WAYS_TO_SPEND.items():
        sent = len(models.requests)
        assert (await poor.api.post(path, json=body)).status_code == 402, path
        assert len(models.requests) == sent, path
        assert (await rich.api.post(path, json=body)).is_success, path
        assert sent * 20 < (await usage(rich))["spent"] == len(models.requests) * 20, path
    assert (await poor.api.post("/v1/benchmarks", json=BENCHMARK)).status_code == 402


async def test_each_chat_protocol_is_refused_in_its_own_shape_streamed_or_not(models, team_with):
    panel = await team_with(0, models.member("a", "A", **PRICED))
    kinds = ["insufficient_quota", "insufficient_quota", "billing_error"]
    for (path, body), kind in zip(CHATS.items(), kinds, strict=True):
        for stream in False, True:
            reply = await panel.api.post(path, json=body | {"stream": stream})
            assert (reply.status_code, reply.json()["error"]["type"]) == (402, kind)
            assert "has spent 0 of its budget of 0" in reply.json()["error"]["message"]
            assert "max_tokens" not in reply.text  # With nothing left, no limit is low enough.


async def test_a_refused_chat_is_told_that_a_lower_limit_may_fit(models, team_with):
    member = models.member("a", "A", input_price=0, output_price=1_000_000)
    panel, chat = await team_with(30, member), CHATS["/v1/chat/completions"]
    refused = await panel.api.post("/v1/chat/completions", json=chat | {"max_tokens": 4000})
    assert (refused.status_code, "a lower `max_tokens`" in refused.text) == (402, True)
    assert (await panel.api.post("/v1/chat/completions", json=chat | {"max_tokens": 10})).status_code == 200


async def test_a_vote_that_cannot_pay_for_every_seat_pays_for_none(models, team_with, database_url):
    panel = await team_with(149, *(models.member(name, "A", **PRICED) for name in "abc"), database_url=database_url)
    first = await panel.ask()
    refused = await panel.post(question="And now?")
    assert (refused.status_code, len(models.requests)) == (402, 3)
    assert "'team' has spent 60 of its budget of 149" in refused.text
    assert "this request could cost 90" in refused.text
    assert [each["id"] for each in (await panel.api.get("/v1/elections")).json()["items"]] == [first["id"]]
    assert (await panel.ask())["usage"]["cached"] == 3
    assert (await panel.post(headers=OTHER)).status_code == 201

    member = {"calls": 1, "cached": 1, "input_tokens": 100, "output_tokens": 20, "cost": 20}
    members = [{"member": name, **member, "calls_of_unknown_cost": 0, "assumed_cost": 0} for name in "abc"]
    assert await usage(panel) == {
        "key": "team",
        "month": f"{clock.now():%Y-%m}",
        "budget": 149,
        "spent": 60,
        "remaining": 89,
        "reserved": 0,
        "ensembles": [{"ensemble": "panel", "spent": 60, "members": members}],
    }
    other = await usage(panel, OTHER)
    assert (other["key"], other["spent"], other["budget"], other["remaining"]) == ("other", 60, None, None)


async def test_a_retry_that_finds_no_room_refuses_the_vote(models, team_with):
    panel = await team_with(60, models.member("a", "A", **PRICED), models.member("b", Response(BILLED, 503), **PRICED))
    assert (await panel.post()).status_code == 402
    assert ((await usage(panel))["spent"], len(models.requests)) == (40, 2)
    assert (await panel.api.get("/v1/elections")).json()["items"] == []


async def test_requests_wait_for_the_calls_under_way_on_any_replica(models, team_with, database_url):
    member = models.member("a", completion("A", completion_tokens=1), **PRICED)
    replicas = [await team_with(35, member, database_url=database_url) for _ in range(2)]
    replies = await asyncio.gather(*(replicas[at % 2].post(question=f"{at}?") for at in range(8)))
    assert sorted(reply.status_code for reply in replies) == [201] * 6 + [402] * 2
    assert (models.most_in_flight, (await usage(replicas[0]))["spent"]) == (1, 6)


async def test_a_request_that_cannot_wait_for_room_is_told_to_try_again(models, team_with):
    panel = await team_with(50, models.member("a", held_until(go := threading.Event()), max_wait_seconds=0, **PRICED))
    first = asyncio.create_task(panel.ask())
    await eventually(lambda: asyncio.sleep(0, models.requests))
    assert (await usage(panel))["reserved"] == 30
    hurried = await panel.post(question="And now?")
    go.set()
    await first
    assert (hurried.status_code, hurried.headers["retry-after"]) == (429, "1")
    await panel.ask(question="And now?")


async def leave_rows_of_another_process(panel, **figures):
    account = store.AccountName("team", f"{clock.now():%Y-%m}", "another process")
    await panel.api.runtime.database.write(
        store.save_and_decide, account, {Payee("panel", "a"): Figures(**figures)}, [], 0
    )


@pytest.mark.slow
async def test_a_seat_that_waits_for_room_until_the_deadline_does_not_leave_the_vote_to_the_rest(models, team_with):
    free = PRICED | {"output_price": 0}
    panel = await team_with(50, *(models.member(name, "A", **free) for name in "bc"), models.member("a", **PRICED))
    await leave_rows_of_another_process(panel, reserved=30)
    assert (await panel.post(deadline_seconds=2)).status_code == 429
    assert (await panel.api.get("/v1/elections")).json()["items"] == []


async def test_a_dead_process_has_spent_what_it_reserved_and_holds_nothing(models, team_with, monkeypatch):
    panel = await team_with(60, models.member("a", "A", max_wait_seconds=0, **PRICED))
    await leave_rows_of_another_process(panel, reserved=30, held=60)
    assert (await panel.post()).status_code == 429
    later = clock.now() + timedelta(seconds=16)
    monkeypatch.setattr(clock, "now", lambda: later)
    await panel.ask()
    (member,) = (await usage(panel))["ensembles"][0]["members"]
    assert (member["cost"], member["assumed_cost"]) == (20, 30)


async def test_nothing_is_sent_unless_its_reservation_is_stored(models, team_with, monkeypatch):
    panel, save = await team_with(30, models.member("a", "A", **PRICED)), store.save_and_decide

    def commit_and_then_fail(connection, account, own, claims, budget):
        decision = save(connection, account, own, claims, budget)
        if any(claim.kind == "reserved" for claim in claims):
            connection.commit()
            raise DatabaseUnavailable("The commit is in doubt.")
        return decision

    with monkeypatch.context() as patch:
        patch.setattr(store, "save_and_decide", commit_and_then_fail)
        assert ((await panel.post()).status_code, models.requests) == (503, [])
    await panel.ask()
    assert (await usage(panel))["spent"] == 20


async def test_a_key_with_no_budget_never_waits_for_its_spending_to_be_stored(models, team_with, monkeypatch):
    def fail(*_):
        raise DatabaseUnavailable("It is down.")

    panel = await team_with(30, models.member("a", "A", **PRICED), models.member("local", "A"))
    with monkeypatch.context() as patch:
        patch.setattr(store, "save_and_decide", fail)
        assert (await panel.post(headers=OTHER)).status_code == 201
    priced, unpriced = (await usage(panel, OTHER))["ensembles"][0]["members"]
    assert (priced["cost"], unpriced["cost"], unpriced["calls_of_unknown_cost"]) == (20, None, 1)


async def test_the_budget_starts_again_each_month(models, team_with, monkeypatch):
    panel = await team_with(30, models.member("a", "A", **PRICED))
    monkeypatch.setattr(clock, "now", lambda: datetime(2090, 12, 31, 23, 59, 59, tzinfo=UTC))
    await panel.ask(cache=False)
    assert (await panel.post(cache=False)).status_code == 402
    monkeypatch.setattr(clock, "now", lambda: datetime(2091, 1, 1, tzinfo=UTC))
    await panel.ask(cache=False)
    december, january = await usage(panel, month="2090-12"), await usage(panel)
    assert (december["spent"], december["remaining"], january["spent"], january["remaining"]) == (20, None, 20, 10)


async def test_an_unknown_cost_counts_at_its_most_and_the_metrics_agree(models, team_with):
    panel = await team_with(100, models.member("a", completion("A", prompt_tokens=None), **PRICED))
    before = (await Scrape.of(panel.api)).value("key_cost_total", key="team", ensemble="panel") or 0
    await panel.ask()
    (member,) = (await usage(panel))["ensembles"][0]["members"]
    assert (member["cost"], member["assumed_cost"], member["calls_of_unknown_cost"]) == (None, 30, 1)
    scrape = await Scrape.of(panel.api)
    assert scrape.value("key_cost_total", key="team", ensemble="panel") == before + 30
    assert (scrape.value("key_spent", key="team"), scrape.value("key_budget", key="team")) == (30, 100)


async def test_a_key_with_a_budget_cannot_call_a_member_with_no_prices(models, team_with):
    panel = await team_with(100, models.member("a", "A", **PRICED), models.member("local", "A"))
    reply = await panel.post()
    assert (reply.status_code, models.requests) == (403, [])
    assert "for 'local' in 'panel'" in reply.json()["detail"]


async def test_a_chat_within_a_budget_always_has_a_limit_and_is_held_to_it(models, team_with):
    panel = await team_with(5000, models.member("a", "A", input_price=10**5 / 2, output_price=10**6))
    path, body = "/v1/chat/completions", CHATS["/v1/chat/completions"]
    for headers in None, OTHER:
        assert (await panel.api.post(path, json=body, headers=headers)).status_code == 200
    assert [sent.body.get("max_tokens") for sent in models.requests] == [4096, None]
    image = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}]}]
    for dearer in {"max_tokens": 5000}, {"max_tokens": 10**18}, {"messages": image}:
        assert (await panel.api.post(path, json=body | dearer)).status_code == 402


async def test_a_benchmark_is_charged_to_its_key_and_stops_at_the_budget(models, team_with):
    panel = await team_with(50, models.member("a", "A", **PRICED))
    path = (await panel.api.post("/v1/benchmarks", json=BENCHMARK)).headers["location"]

    async def error():
        return (await panel.api.get(path)).json()["error"]

    message = await eventually(error)
    assert "has spent 40 of its budget of 50" in message
    assert "max_cost" not in message
    assert (await usage(panel))["spent"] == 20 * len(models.requests) == 40


async def test_an_answer_to_a_review_is_taken_though_its_judges_cannot_be_paid(models, team_with):
    panel = await team_with(30, models.member("a", {"reason": "So.", "choice": "ESCALATE"}, **PRICED))
    answered = await answer(panel.api, await review(panel.api, unproven(), ensemble="panel"), "confirmed")
    assert "earlier ballots stand. The key 'team' has spent 20" in str(answered)
    assert len(models.requests) == 1


def test_a_large_claim_is_not_overtaken_and_each_kind_has_its_own_room():
    kinds_and_amounts = [("held", 0.1), ("held", 0.3), ("held", 0.01), ("held", 0.31), ("reserved", 0.3)]
    claims = [Claim(kind, {Payee("panel", "a"): amount}, 0) for kind, amount in kinds_and_amounts]
    verdicts = decide_claims(claims, Figures(cost=0.1, assumed_cost=0.2, held=0.1), 0.6)
    assert verdicts == ["granted", "deferred", "deferred", "refused", "granted"]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("taem:5", "entry 1 names no key of JURYBOX_API_KEYS. Did you mean 'team'"),
        ("team:5,hunter2:5", "entry 2 names no key of JURYBOX_API_KEYS. The keys' names are: other, team."),
        ("team:5,team:6", "entry 2 gives team a second budget"),
        ("team:1,500", "entry 2 must be a key's name and an amount"),
        *((f"team{amount}", "entry 1 must be") for amount in ("", ":", ":-1", ":nan", ":inf", ":$5", "=5")),
    ],
)
def test_a_faulty_budget_is_refused(monkeypatch, written, message):
    monkeypatch.setenv("JURYBOX_KEY_BUDGETS", written)
    with pytest.raises(Misconfigured, match=message):
        load_budgets(Settings(api_keys=KEYS))


def test_budgets_are_read_as_people_type_them(monkeypatch):
    monkeypatch.setenv("JURYBOX_KEY_BUDGETS", " team: 2.50, other:0 ,")
    assert load_budgets(Settings(api_keys=KEYS)) == {"team": 2.5, "other": 0}
    monkeypatch.setenv("JURYBOX_KEY_BUDGETS", "anonymous:5")
    assert load_budgets(Settings()) == {"anonymous": 5}

import json
import random

import pytest

from bench.harness.model_server import Response, calls_tools, completion
from tests.features.chat.conftest import QUESTION
from tests.support.audit import findings_of

JSON_MODE = {"response_format": {"type": "json_object"}}


def text_of(reply):
    return reply["choices"][0]["message"]["content"]


@pytest.mark.slow
async def test_the_reply_is_a_winners_own_and_an_election_that_can_be_labelled(chat_of):
    winner = completion("Six sevens.\nThe answer is \\boxed{42}.")
    chat = await chat_of("41", winner, "42")
    response = await chat.post(jurybox={"item": "q1", "system": "v2"})
    reply, stored = response.json(), await chat.stored(response.json())
    vote = {"election": stored["id"], "status": "decided", "votes": 2, "seats": 3, "confidence": None, "drift": []}
    vote |= {"failed": [], "differs": []}
    usage = {"prompt_tokens": 300, "completion_tokens": 60, "total_tokens": 360, "cost": None, "saved": 0}
    assert reply == winner.body | {"model": "b", "usage": usage, "jurybox": vote}
    assert (response.headers["X-Jurybox-Election"], response.headers["X-Jurybox-Status"]) == (stored["id"], "decided")
    assert (stored["asked"], stored["item"], stored["request"]["system"]) == ({"messages": QUESTION}, "q1", "v2")
    await chat.api.put(f"/v1/elections/{stored['id']}/outcome", json={"truth": "42"})
    judges = (await chat.api.get("/v1/panels/panel")).json()["judges"]
    assert {judge["voter"]: judge["accuracy"] for judge in judges} == {"a": 0, "b": 1, "c": 1}
    assert await findings_of(chat.api) == []
    assert "What is 6 × 7?" in (await chat.api.get(f"/ui/elections/{stored['id']}")).text


async def test_a_member_gets_the_callers_request_within_its_own_limit(models, chat_of):
    chat = await chat_of(("42", {"prompt": "Be harsh.", "temperature": 1}), ("42", {"max_tokens": 50}))
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 300_000}}
    request = {"messages": [{"role": "user", "content": [image]}], "temperature": 0.25, "top_k": 3}
    await chat.post(**request, stream=True, stream_options={"include_usage": True}, jurybox={"topic": "art"})
    await chat.complete(max_completion_tokens=4000)
    (a_first, a_second), (b_first, b_second) = ([each.body for each in models.requests_to(name)] for name in "ab")
    assert (a_first, b_first) == (request | {"model": "a"}, request | {"model": "b", "max_tokens": 50})
    assert a_second["max_tokens"] == 4000
    assert b_second == {"model": "b", "messages": QUESTION, "max_tokens": 50}


@pytest.mark.slow
async def test_a_callers_temperature_is_never_dropped(chat_of):
    def fixed_temperature(request):
        return (
            Response({"error": {"message": "Unsupported: temperature"}}, 400) if "temperature" in request.body else "A"
        )

    chat = await chat_of(fixed_temperature)
    asked = await chat.api.post("/v1/ensembles/panel/ask", json={"question": "Which?", "choices": ["x", "y"]})
    assert asked.json()["status"] == "decided"
    assert "Unsupported: temperature" in (await chat.post(temperature=0)).json()["error"]["message"]


@pytest.mark.slow
async def test_a_callers_limit_that_is_too_high_is_not_sent_again_under_another_name(models, chat_of):
    chat = await chat_of(Response({"error": {"message": "max_tokens must be in [1, 8192]"}}, 400))
    assert ((await chat.post(max_tokens=9000)).status_code, len(models.requests)) == (400, 1)


@pytest.mark.parametrize("request_fields", [{}, JSON_MODE])
@pytest.mark.slow
async def test_json_that_differs_beside_its_verdict_is_not_one_answer(chat_of, request_fields):
    chat = await chat_of(
        {"verdict": "pass", "score": 3}, {"verdict": "pass", "score": 5}, '{"score":5.0,"verdict":"pass"}'
    )
    reply = await chat.complete(**request_fields)
    assert (json.loads(text_of(reply))["score"], reply["jurybox"]["votes"]) == (5, 2)


async def test_json_is_grouped_by_value_and_what_would_not_parse_fails(chat_of):
    fenced = '```json\n{"a": 1, "b": "x"}\n```'
    chat = await chat_of(fenced, fenced, '{"a": 1, "b": "X"}', '{"b":"x",\n "a":1}', '{"a": 1, "b": "x"}', '{"a": 1,')
    reply = await chat.complete(**JSON_MODE)
    assert (text_of(reply), reply["jurybox"]["votes"]) == ('{"b":"x",\n "a":1}', 4)
    assert (await chat.stored(reply))["turnout"]["failed"] == 1


async def test_tool_calls_are_grouped_by_name_and_arguments_in_any_order(chat_of):
    paris, rome = ("weather", {"city": "Paris", "days": 1}), ("weather", {"city": "Rome", "days": 1})
    winner = calls_tools(paris, rome, content="Let me look.")
    chat = await chat_of(
        calls_tools(paris),
        calls_tools(paris, ("forecast", rome[1])),
        calls_tools(paris, paris, rome),
        calls_tools(("weather", '{"city": "Par')),
        winner,
        calls_tools(("weather", '{"days":1,"city":"Rome"}'), paris),
    )
    reply = await chat.complete(tools=[{"type": "function", "function": {"name": n}} for n in ("weather", "forecast")])
    assert (reply["choices"], reply["jurybox"]["votes"]) == (winner.body["choices"], 2)
    assert (await chat.stored(reply))["turnout"]["failed"] == 1


@pytest.mark.slow
async def test_the_winner_is_returned_in_its_commonest_spelling(chat_of):
    assert text_of(await (await chat_of("3.1", "3.10", "3.10")).complete()) == "3.10"


@pytest.mark.slow
async def test_a_quorum_keeps_the_last_member_standing_from_deciding(chat_of):
    down = Response(status=401)
    assert (await (await chat_of(down, down, "Sure", chat={"quorum": 2})).post()).json()["jurybox"][
        "status"
    ] == "no_winner"


@pytest.mark.slow
async def test_an_answer_longer_than_a_ballot_is_still_voted_on(chat_of):
    essay = "word " * 6000
    reply = await (await chat_of(essay + "other", essay, essay)).complete()
    assert (text_of(reply), reply["jurybox"]["votes"]) == (essay, 2)


@pytest.mark.parametrize(("rule", "status"), [("plurality", "tie"), ("majority", "no_winner")])
@pytest.mark.slow
async def test_undecided_it_is_the_leading_reply_of_the_most_trusted_member(chat_of, rule, status):
    chat = await chat_of(
        "1", "1", ("2", {"weight": 2}), ("3", {"weight": 1.5}), chat={"rule": rule, "undecided": "leader"}
    )
    reply = await chat.complete()
    assert (text_of(reply), reply["jurybox"]["status"]) == ("2", status)


@pytest.mark.parametrize(
    ("settings", "status"),
    [({"undecided": "error"}, "tie"), ({"rule": "jury", "options": {"max_error": 0.1}}, "escalate")],
)
@pytest.mark.slow
async def test_undecided_may_be_an_error_that_is_not_retried(chat_of, settings, status):
    response = await (await chat_of("1", "2", chat=settings)).post(stream=True)
    assert (response.status_code, response.json()["error"]["code"]) == (422, "undecided")
    assert (response.headers["X-Should-Retry"], response.headers["X-Jurybox-Status"]) == ("false", status)


@pytest.mark.slow
async def test_a_calibrated_jury_follows_its_expert(chat_of):
    chat = await chat_of("1", "1", "2", chat={"rule": "jury"})
    chance = random.Random(0)
    votes = ([str(n) if chance.random() < accuracy else "wrong" for accuracy in (0.5, 0.5, 0.97)] for n in range(200))
    history = "\n".join(["item,a,b,c,gold", *(f"q{n},{','.join(row)},{n}" for n, row in enumerate(votes))])
    await chat.api.post("/v1/panels/panel/history", content=history, headers={"Content-Type": "text/csv"})
    assert (await chat.api.post("/v1/panels/panel/calibrations", json={})).status_code == 201
    reply = await chat.complete()
    assert (text_of(reply), reply["jurybox"]["votes"]) == ("2", 1)
    assert reply["jurybox"]["confidence"] > 0.5


@pytest.mark.slow
async def test_a_jurys_label_that_no_member_gave_is_not_passed_off_as_decided(chat_of):
    chat = await chat_of("pass", "pass", chat={"rule": "jury", "undecided": "leader"})
    rows = (
        f"q{n},{'pass' if n % 7 else 'fail'},{'pass' if n % 5 else 'fail'},{'fail' if n % 9 else 'pass'}"
        for n in range(300)
    )
    history = "\n".join(["item,a,b,gold", *rows])
    await chat.api.post("/v1/panels/panel/history", content=history, headers={"Content-Type": "text/csv"})
    await chat.api.post("/v1/panels/panel/calibrations", json={})
    reply = await chat.complete()
    assert (await chat.stored(reply))["winner"] == "fail"
    assert (text_of(reply), reply["jurybox"]["status"], reply["jurybox"]["confidence"]) == ("pass", "no_winner", None)


@pytest.mark.slow
async def test_a_repeat_makes_no_call_unless_it_asks_afresh(models, chat_of, redis_url):
    chat = await chat_of(lambda _: calls_tools(("now", "")), redis_url=redis_url)
    tools = [{"type": "function", "function": {"name": "now"}}]
    first, repeat = await chat.complete(tools=tools), await chat.complete(tools=tools)
    assert (repeat["choices"], repeat["usage"]["total_tokens"], len(models.requests)) == (first["choices"], 0, 1)
    afresh = {"Cache-Control": "no-cache", "Idempotency-Key": "once"}
    assert await chat.complete(headers=afresh, tools=tools) == await chat.complete(headers=afresh, tools=tools)
    assert len(models.requests) == 2


@pytest.mark.slow
async def test_samples_are_seats_and_an_early_close_leaves_some_unasked(models, chat_of):
    chat = await chat_of("42", chat={"samples": 5, "close": "when_settled", "audit_share": 0})
    vote = (await chat.complete())["jurybox"]
    assert (vote["votes"], vote["seats"], len(models.requests)) == (3, 5, 3)


async def test_a_stream_replays_the_winner(chat_of):
    response = await (await chat_of("42")).post(stream=True, stream_options={"include_usage": True})
    *events, done = response.text.removesuffix("\n\n").split("\n\n")
    role, content, finish, usage = (json.loads(event.removeprefix("data: ")) for event in events)
    assert (done, response.headers["Content-Type"]) == ("data: [DONE]", "text/event-stream; charset=utf-8")
    assert [chunk["choices"][0]["delta"] for chunk in (role, content)] == [{"role": "assistant"}, {"content": "42"}]
    assert (finish["choices"][0]["finish_reason"], finish["jurybox"]["votes"]) == ("stop", 1)
    assert (usage["choices"], usage["usage"]["total_tokens"]) == ([], 120)

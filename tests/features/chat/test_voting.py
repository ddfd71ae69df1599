import json

import pytest

from bench.harness.model_server import Response, calls_tools
from tests.core.decisions.test_decisions import FLAG, LEVEL, PROSE, TEXT, reasoned, record
from tests.support.audit import findings_of

DOWN = Response(status=401)


def asking_for(schema):
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}


LEVELS, TWO_CHOICES = asking_for(record(why=TEXT, it=LEVEL)), asking_for(record(ok=FLAG, level=LEVEL))


def content_of(reply):
    return json.loads(reply["choices"][0]["message"]["content"])


@pytest.mark.slow
@pytest.mark.parametrize("truth", ["high", {"it": "high"}, '{"why": "It is plain.", "it": "high"}'])
async def test_the_stored_election_is_about_the_decision_and_its_page_shows_each_reply(chat_of, truth):
    chat = await chat_of(*reasoned(["low", "high", "high"]))
    stored = await chat.stored(await chat.complete(**LEVELS))
    assert (stored["scores"], stored["voted_on"]) == ({"low": 1, "high": 2}, ["it"])
    await chat.api.put(f"/v1/elections/{stored['id']}/outcome", json={"truth": truth})
    judges = (await chat.api.get("/v1/panels/panel")).json()["judges"]
    assert {judge["voter"]: judge["accuracy"] for judge in judges} == {"a": 0, "b": 1, "c": 1}
    assert await findings_of(chat.api) == []
    page = (await chat.api.get(f"/ui/elections/{stored['id']}")).text
    assert all(why in page for why in PROSE[:3])


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["plurality", "majority", "jury"])
async def test_the_stored_winner_is_the_reply_where_each_field_wins_on_its_own(chat_of, rule):
    votes = [(False, "low"), (False, "low"), (True, "low"), (True, "high"), (True, "severe")]
    chat = await chat_of(*({"ok": ok, "level": level} for ok, level in votes), chat={"rule": rule})
    reply = await chat.complete(**TWO_CHOICES)
    stored = await chat.stored(reply)
    assert content_of(reply) == json.loads(stored["winner"]) == {"ok": True, "level": "low"}
    assert await findings_of(chat.api) == []
    assert (await chat.api.get(f"/ui/elections/{stored['id']}")).status_code == 200


async def test_a_members_weight_counts_in_each_choice(chat_of):
    heavy, *others = reasoned(["low", "high", "high"])
    assert content_of(await (await chat_of((heavy, {"weight": 3}), *others)).complete(**LEVELS)) == heavy


@pytest.mark.slow
async def test_a_jury_fitted_on_labels_weighs_the_decisions(chat_of):
    chat = await chat_of(*reasoned(["low", "low", "high"]), chat={"rule": "jury"})
    labels = ["low", "high"]
    rows = (f"q{n},{labels[n // 2 % 2]},{labels[n // 4 % 2]},{labels[n % 2]},{labels[n % 2]}" for n in range(200))
    history = "\n".join(["item,a,b,c,gold", *rows])
    await chat.api.post("/v1/panels/panel/history", content=history, headers={"Content-Type": "text/csv"})
    await chat.api.post("/v1/panels/panel/calibrations", json={})
    assert content_of(await chat.complete(**LEVELS))["it"] == "high"


@pytest.mark.slow
async def test_a_fitted_jury_weighs_each_of_several_choices(chat_of):
    votes = [{"ok": True, "level": "low"}, {"ok": True, "level": "high"}, {"ok": False, "level": "high"}]
    chat = await chat_of(*votes, chat={"rule": "jury"})
    rows = (f"q{n},{n * (n % 2)},{n * (n // 2 % 2)},{n},{n}" for n in range(200))
    history = "\n".join(["item,a,b,c,gold", *rows])
    await chat.api.post("/v1/panels/panel/history", content=history, headers={"Content-Type": "text/csv"})
    await chat.api.post("/v1/panels/panel/calibrations", json={})
    reply = await chat.complete(**TWO_CHOICES)
    assert (content_of(reply), reply["jurybox"]["confidence"] > 0.5) == (votes[2], True)
    assert await findings_of(chat.api) == []


@pytest.mark.slow
@pytest.mark.parametrize("close", ["when_settled", "when_likely"])
async def test_an_early_close_waits_for_the_decision_and_not_the_wording(chat_of, close):
    chat = await chat_of(*reasoned(["high"] * 5), chat={"close": close, "audit_share": 0})
    assert (await chat.complete(**LEVELS))["jurybox"]["votes"] == 3
    chat = await chat_of(*PROSE[:5], chat={"close": close, "audit_share": 0})
    assert (await chat.stored(await chat.complete()))["turnout"]["counted"] == 5


@pytest.mark.parametrize(
    ("replies", "request_fields", "words"),
    [
        (reasoned(["low", "high"]), LEVELS, ["'it'", "undecided: leader"]),
        ([{"ok": True, "level": level} for level in ("low", "high")], TWO_CHOICES, ["'level'", "vote_on"]),
        (["Yes", DOWN, DOWN], {}, ["b, c", "quorum: 1"]),
    ],
)
async def test_an_undecided_chat_names_the_field_or_seats_and_a_setting(chat_of, replies, request_fields, words):
    response = await (await chat_of(*replies)).post(**request_fields)
    assert (response.status_code, response.json()["error"]["code"]) == (422, "undecided")
    assert all(word in response.json()["error"]["message"] for word in words), response.text


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"vote_on": ["ok"]}, {"undecided": "leader"}])
async def test_the_named_settings_settle_it(chat_of, settings):
    chat = await chat_of(*({"ok": True, "level": level} for level in ("low", "high")), chat=settings)
    assert content_of(await chat.complete(**TWO_CHOICES))["ok"] is True


async def test_prose_is_chosen_by_consensus_even_between_two(chat_of):
    assert (await (await chat_of(*PROSE[:2])).complete())["jurybox"]["status"] == "consensus"


async def test_text_is_a_failed_seat_where_a_call_is_required(chat_of):
    chat = await chat_of("I would call f.", calls_tools(("f", {})))
    tools = [{"type": "function", "function": {"name": "f"}}]
    assert (await chat.stored(await chat.complete(tools=tools, tool_choice="required")))["turnout"]["failed"] == 1


@pytest.mark.parametrize(("quorum", "winner", "reason"), [(None, None, "no_quorum"), (1, "7", None)])
async def test_one_seat_of_three_decides_an_ask_only_with_a_quorum_that_allows_it(chat_of, quorum, winner, reason):
    api = (await chat_of(DOWN, DOWN, "7")).api
    response = await api.post("/v1/ensembles/panel/ask", json={"question": "3 + 4?", "quorum": quorum})
    assert (response.status_code, response.json()["winner"], response.json()["reason"]) == (201, winner, reason)


async def test_a_failed_seat_is_replaced_by_one_that_was_not_asked(chat_of):
    chat = await chat_of("7", "7", DOWN, DOWN, "7", chat={"close": "when_settled", "audit_share": 0})
    assert (await chat.complete())["jurybox"]["votes"] == 3


async def test_ask_offers_consensus(chat_of):
    api = (await chat_of(*PROSE[:3])).api
    election = (await api.post("/v1/ensembles/panel/ask", json={"question": "Why?", "rule": "consensus"})).json()
    assert (election["status"], election["winner"] in PROSE) == ("consensus", True)


def offering(**schemas):
    return {"tools": [{"type": "function", "function": {"name": n, "parameters": s}} for n, s in schemas.items()]}


@pytest.mark.parametrize(
    ("unusable", "usable", "request_fields", "cause"),
    [
        (calls_tools(("wipe", {})), calls_tools(("f", {})), offering(f={}), "'wipe'"),
        ({"why": "So."}, {"it": "low"}, asking_for(record(it=LEVEL) | {"required": ["it"]}), "lacks"),
    ],
)
async def test_replies_that_the_caller_could_not_use_are_failed_seats(chat_of, unusable, usable, request_fields, cause):
    response = await (await chat_of(unusable, unusable, usable)).post(**request_fields)
    assert response.status_code == 422
    assert [cause in seat["cause"] for seat in response.json()["jurybox"]["failed"]] == [True, True]


async def test_a_miscased_value_counts_and_a_reply_that_spells_it_validly_is_given(chat_of):
    replies = reasoned(["low", "low", "High", "high", "HIGH"])
    reply = await (await chat_of(*replies)).complete(**LEVELS)
    assert (content_of(reply), reply["jurybox"]["votes"]) == (replies[3], 3)


async def test_a_winner_that_no_backer_spells_validly_is_respelt(chat_of):
    assert content_of(await (await chat_of({"it": "High"})).complete(**LEVELS)) == {"it": "high"}
    reply = await (await chat_of(calls_tools(("f", {"it": "High"})))).complete(**offering(f=record(it=LEVEL)))
    assert reply["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] == '{"it":"high"}'


async def test_json_in_a_fence_counts_and_is_given_without_the_fence(chat_of):
    high = {"why": "It has ``` in it.", "it": "high"}
    chat = await chat_of(f"```json\n{json.dumps(high)}\n```\n", f"```\n{json.dumps(high)}```", {"it": "low"})
    reply = await chat.complete(**LEVELS)
    assert (content_of(reply), reply["jurybox"]["votes"]) == (high, 2)


@pytest.mark.parametrize(("choice", "settings"), [({}, {}), ({}, {"quorum": 5}), ({"ok": True}, {})])
async def test_the_wording_is_chosen_among_the_replies_that_share_a_fraction(chat_of, choice, settings):
    typical = {"why": " ".join(PROSE[1:5]), "p": 0.02}
    replies = [each | choice for each in [typical, *({"why": why, "p": 0.95} for why in PROSE[1:5])]]
    chat = await chat_of(*replies, chat=settings)
    reply = await chat.complete(response_format={"type": "json_object"})
    assert (content_of(reply)["p"], reply["jurybox"]["failed"]) == (0.95, [])
    assert "0.02" not in (await chat.stored(reply))["winner"]
    assert await findings_of(chat.api) == []


@pytest.mark.parametrize(
    ("arguments", "settings", "votes", "differs"),
    [
        ([{"cmd": f"rm -rf {path}"} for path in "abcde"], {}, 1, ["f.cmd"]),
        ([{"it": "low", "amount": amount} for amount in (900, 900, 90, 90, 9)], {}, 2, ["f.amount"]),
        ([{"it": "low", "amount": amount} for amount in (900, 90, 9)], {"vote_on": ["it"]}, 3, ["f.amount"]),
        (reasoned(["low"] * 3), {}, 3, ["f.why"]),
    ],
)
async def test_votes_counts_only_the_seats_that_made_the_same_call(chat_of, arguments, settings, votes, differs):
    chat = await chat_of(*(calls_tools(("f", each)) for each in arguments), chat=settings)
    vote = (await chat.complete(**offering(f=record(it=LEVEL))))["jurybox"]
    assert (vote["votes"], vote["differs"]) == (votes, differs)


async def test_a_fraction_that_one_reply_lacks_costs_no_quorum_beside_failed_seats(chat_of):
    chat = await chat_of(*reasoned([0.02, 0.95, 0.95]), DOWN, DOWN)
    assert content_of(await chat.complete(**asking_for(record(why=TEXT))))["it"] == 0.95

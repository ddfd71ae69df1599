"""Which chats are answered from the cache."""

import pytest

from tests.features.ensembles.conftest import Panel


@pytest.mark.parametrize(
    ("body", "cache_control", "calls"),
    [
        ({}, "", 1),
        ({"temperature": 0}, "", 1),
        ({"temperature": 0.7, "seed": 0}, "", 1),
        ({"temperature": 0.7}, "", 2),
        ({}, "No-Cache", 2),
        ({}, "private, no-store", 2),
        ({}, "max-age=0", 2),
        ({}, "max-age=999999999", 1),
    ],
)
async def test_a_repeat_is_asked_afresh_only_where_its_caller_wants_that(models, chat_of, body, cache_control, calls):
    chat = await chat_of("42")
    await chat.complete(**body)
    await chat.complete(**body, headers={"Cache-Control": cache_control})
    assert len(models.requests) == calls


async def test_no_store_leaves_nothing_in_the_cache(models, chat_of):
    chat = await chat_of("42")
    await chat.complete(headers={"Cache-Control": "no-store"})
    await chat.complete()
    assert len(models.requests) == 2


async def test_a_schema_with_its_properties_in_another_order_is_asked_afresh(models, chat_of):
    chat = await chat_of({"why": "No reason.", "what": "yes"})
    for names in (["why", "what"], ["what", "why"], ["why", "what"]):
        schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
        await chat.complete(response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}})
    assert len(models.requests) == 2


@pytest.mark.parametrize("undecided", ["error", "leader"])
async def test_an_undecided_chat_is_asked_afresh_until_it_is_decided(models, chat_of, undecided):
    chat = await chat_of("1", "2", chat={"undecided": undecided})
    models.script("b", "2", "1")
    statuses = [(await chat.post()).headers["X-Jurybox-Status"] for _ in range(3)]
    assert (statuses, len(models.requests)) == (["tie", "decided", "decided"], 4)


async def test_keys_share_cached_replies_only_if_they_share_a_name(models, chat_of):
    keys = [("red", "a" * 32), ("blue", "b" * 32), ("red", "c" * 32)]
    chat = await chat_of("A", api_keys=",".join(f"{name}:{secret}:spend" for name, secret in keys))
    calls = []
    for _, secret in keys:
        headers = {"Authorization": f"Bearer {secret}"}
        await chat.complete(headers=headers)
        await Panel(chat.api).ask(headers=headers)
        calls.append(len(models.requests))
    assert calls == [2, 4, 4]

"""Waiting for an election's outcome."""

import asyncio

import pytest

ELECTION = {
    "rule": "plurality",
    "panel": "gate",
    "item": "pull/17",
    "profile": {"candidates": ["approve", "reject"], "ballots": [{"voter": "x", "choice": "approve"}]},
}


async def held(api, **fields):
    """Store an election, and return the path of its outcome."""
    return f"/v1/elections/{(await api.post('/v1/elections', json=ELECTION | fields)).json()['id']}/outcome"


@pytest.mark.parametrize("is_inherited", [False, True])
async def test_a_wait_ends_with_the_outcome_of_its_own_item(api, is_inherited):
    awaited, again, other = await held(api), await held(api), await held(api, item="pull/18")
    waiting = asyncio.create_task(api.get(awaited, params={"wait": 60}))
    await api.put(other, json={"truth": "approve"})
    await asyncio.sleep(0.3)
    assert not waiting.done()
    await api.put(again if is_inherited else awaited, json={"truth": "reject"})
    outcome = (await waiting).json()
    assert (outcome["truth"], outcome["inherited_from"] is not None) == ("reject", is_inherited)


async def test_no_outcome_is_null_and_no_election_is_not_found(api):
    path = await held(api)
    await api.put(path, json={"truth": "reject"})
    assert (await api.get(path)).json()["truth"] == "reject"
    await api.delete(path)
    reply = await api.get(path, params={"wait": 0.1})
    assert (reply.status_code, reply.json()) == (200, None)
    assert (await api.get("/v1/elections/none/outcome?wait=60")).status_code == 404
    assert (await api.get(path, params={"wait": 61})).status_code == 422

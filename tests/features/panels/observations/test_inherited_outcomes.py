"""A key that may only vote must not be able to choose a panel's weights."""

import pytest

from tests.features.panels.histories import imported, label, report, vote

LABELLED = [{"id": "q", "candidates": ["A", "B"], "gold": "A", "votes": {"j": "A"}}]


@pytest.fixture
async def api(open_api):
    api = await open_api(api_keys="owner:owner-secret-0123456:read+vote+label,voter:voter-secret-0123456:vote")
    sign_in(api, "owner")
    await imported(api, LABELLED)
    return api


def sign_in(api, name):
    api.headers["Authorization"] = f"Bearer {name}-secret-0123456"


async def by_post(api, candidates="AB"):
    return await vote(api, {"j": "B"}, item="q", candidates=candidates)


async def by_other_candidates(api):
    return await by_post(api, "BC")


async def by_batch(api):
    request = {"rule": "plurality", "panel": "p", "item": "q", "profile": {"ballots": [{"voter": "j", "choice": "B"}]}}
    return (await api.post("/v1/elections/batch", json={"elections": [request]})).json()["items"][0]


async def by_poll(api):
    poll = (await api.post("/v1/polls", json={"rule": "plurality", "panel": "p", "item": "q", "seats": 1})).json()
    return (await api.put(f"/v1/polls/{poll['id']}/ballots/j", json={"choice": "B"})).json()["election"]


async def standing(api):
    sign_in(api, "owner")
    found = await report(api)
    return found["elections"], found["labelled"], found["plurality_accuracy"]


@pytest.mark.parametrize("ask_again", [by_post, by_other_candidates, by_batch, by_poll])
async def test_a_voters_election_replaces_a_labelled_one_only_with_its_own_outcome(api, ask_again):
    sign_in(api, "voter")
    again = await ask_again(api)
    assert await standing(api) == (1, 1, 1)

    await label(api, again, "B")
    assert await standing(api) == (1, 1, 1)
    await label(api, again, "C" if ask_again is by_other_candidates else "A")
    assert await standing(api) == (1, 1, 0)


@pytest.mark.parametrize("ask_again", [by_post, by_batch, by_poll])
async def test_whoever_may_label_can_ask_a_labelled_set_again(api, ask_again):
    await ask_again(api)
    assert await standing(api) == (1, 1, 0)


async def test_a_voters_election_that_was_waiting_does_not_take_a_later_outcome(api):
    sign_in(api, "voter")
    honest, _ = await vote(api, {"j": "A"}, item="r"), await vote(api, {"j": "B"}, item="r")
    sign_in(api, "owner")
    await label(api, honest, "A")
    assert await standing(api) == (2, 2, 1)

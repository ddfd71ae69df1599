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


async def test_a_voter_who_casts_in_a_labellers_poll_does_not_choose_the_record(api):
    poll = (await api.post("/v1/polls", json={"rule": "plurality", "panel": "p", "item": "q", "seats": 1})).json()
    sign_in(api, "voter")
    election = (await api.put(f"/v1/polls/{poll['id']}/ballots/j", json={"choice": "B"})).json()["election"]
    assert (election["inherited"], await standing(api)) == (False, (1, 1, 1))


async def outcomes_shown(api, election):
    """The outcome on the election itself and in the list, and whether the filter finds it."""
    own = (await api.get(f"/v1/elections/{election['id']}")).json()["outcome"]
    (listed,) = [each for each in (await api.get("/v1/elections")).json()["items"] if each["id"] == election["id"]]
    assert listed["outcome"] == own
    for params in ({"panel": "p"}, {}):
        found = (await api.get("/v1/elections", params=params | {"has_outcome": bool(own)})).json()["items"]
        assert listed in found
    return own


@pytest.mark.parametrize("ask_again", [by_post, by_batch, by_poll])
async def test_an_inherited_outcome_is_shown_and_can_be_withdrawn(api, ask_again):
    (first,) = (await api.get("/v1/elections")).json()["items"]
    again = await ask_again(api)
    assert (again["inherited"], again["inherited_from"]) == (True, first["id"])
    outcome = await outcomes_shown(api, again)
    assert (outcome["truth"], outcome["election"], outcome["inherited_from"]) == ("A", again["id"], first["id"])

    assert (await api.delete(f"/v1/elections/{again['id']}/outcome")).json()["withdrawn"]
    assert (await outcomes_shown(api, again), await outcomes_shown(api, first)) == (None, None)
    assert await standing(api) == (1, 0, None)


async def test_other_text_is_a_new_version_and_the_old_one_still_teaches(api):
    old = await vote(api, {"j": "A"}, "A", item="r", system="main", metadata={"response": "Lima"})
    new = await vote(api, {"j": "B"}, item="r", system="MAIN", metadata={"response": "Cusco"})
    assert ("inherited" in old, new["inherited"], "inherited nothing" in new["conventions"][-1]) == (False, False, True)
    assert (await outcomes_shown(api, new), await standing(api)) == (None, (3, 2, 1))
    (system,) = (await api.get("/v1/panels/p/estimate", params={"label": "B"})).json()["systems"]
    assert (system["items"], system["judged"], system["fair"]) == (1, 1, 0)


async def test_a_sample_follows_an_unanswered_item_to_its_latest_version(api):
    old = await vote(api, {"j": "A"}, item="r", system="main", metadata={"response": "Lima"})
    sample = (await api.post("/v1/panels/p/samples", json={"system": "main"})).json()
    new = await vote(api, {"j": "B"}, item="r", system="main", metadata={"response": "Cusco"})
    assert "Cusco" in (await api.get(f"/v1/samples/{sample['id']}/sheet.csv")).text
    sheet = f"election,gold\n{old['id']},A\n"  # It was downloaded before the item changed.
    assert (await api.post("/v1/panels/p/outcomes", content=sheet, headers={"Content-Type": "text/csv"})).is_success
    assert (await outcomes_shown(api, new), await standing(api)) == (None, (3, 2, 1))

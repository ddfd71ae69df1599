"""Helpers for tests in which several people answer."""

from jurybox.features.panels.observations import loading
from tests.features.panels.histories import vote


async def judged(api, item="q", text="Is it so?", **fields):
    """Hold an election on an item with this text, and return its id."""
    return (await vote(api, {"j": "A", "k": "B"}, item=item, metadata={"question": text}, **fields))["id"]


async def annotate(api, election, by, truth, headers=None, **fields):
    body = {"truth": truth, "by": by, **fields}
    reply = await api.put(f"/v1/elections/{election}/annotations", json=body, headers=headers)
    assert reply.status_code == 200, reply.text
    return reply.json()


async def said_of(api, election):
    """Return each person's answer to an election's item, and its outcome or the word `conflict`."""
    found = (await api.get(f"/v1/elections/{election}/annotations")).json()
    result = "conflict" if found["conflict"] else found["outcome"] and found["outcome"]["truth"]
    return [(each["by"], each["truth"]) for each in found["items"]], result


async def feed_of(api):
    """Return the feed's outcomes, with a minus sign before each withdrawal."""
    feed = (await api.get("/v1/outcomes", params={"limit": 200})).json()["items"]
    return ["-" * each["withdrawn"] + each["truth"] for each in feed]


async def record_of(api):
    return (await loading.load_record(api.runtime.database, "p"))[0]

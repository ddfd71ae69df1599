"""Following the log reads only a few of an item's elections, and must still come to what reading all of them does."""

import random

import pytest
from sqlalchemy import select

from jurybox.core.formats.strict_json import dumps
from jurybox.features.elections.entries import Provenance
from jurybox.features.elections.service import Elections
from jurybox.features.panels.observations import store, versions
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.observations.store import COUNTED, NO_OUTCOME_COLUMNS, observations
from jurybox.infra.storage.idempotency import Caller
from tests.features.labelling.people import annotate
from tests.features.panels.histories import label

pytestmark = pytest.mark.slow


def request(text, **fields):
    profile = {"candidates": ["A", "B"], "ballots": [{"voter": "j", "choice": "A"}]}
    metadata = {"question": text} if text else {}
    return {"rule": "plurality", "panel": "p", "item": "q", "profile": profile, "metadata": metadata, **fields}


def on_record(connection):
    """Return the counted rows, the version of every row, and the panel's totals."""
    row, cursor = observations.c, store.cursor_of(connection, "p")
    counted = select(row.sequence, row.is_latest, *(row[name] for name in NO_OUTCOME_COLUMNS))
    return (
        connection.execute(counted.where(row.state == COUNTED).order_by(row.sequence)).all(),
        connection.execute(select(row.sequence, row.first_sequence).order_by(row.sequence)).all(),
        (cursor.elections, cursor.labelled),
    )


async def take_a_random_step(api, chance, elections):
    step, election = chance.random(), chance.choice(elections or [None])
    if step < 0.6 or not elections:
        backdated = {"occurred_at": f"2020-01-{chance.randint(10, 28)}T00:00:00Z"} if chance.random() < 0.3 else {}
        body = dumps(request(chance.choice([None, "a", "b", "c", "d"]), **backdated))
        provenance = Provenance(inherits_outcome=chance.random() < 0.6, replaces=chance.random() < 0.06)
        elections.append((await api.runtime.service(Elections).create(body, Caller("key"), provenance)).subject)
    elif step < 0.7:
        await label(api, {"id": election}, chance.choice("AB"))
    elif step < 0.8:
        await api.delete(f"/v1/elections/{election}/outcome")
    elif step < 0.92:
        await annotate(api, election, chance.choice("XY"), chance.choice("AB"))
    else:
        await api.delete(f"/v1/elections/{election}/annotations", params={"by": chance.choice("XY")})


@pytest.mark.parametrize("seed", range(8))
async def test_following_step_by_step_gives_what_a_rebuild_does(sqlite_api, seed):
    api, chance, elections = sqlite_api, random.Random(seed), []
    service = api.runtime.service(Observations)
    for _ in range(4):
        for _ in range(20):
            await take_a_random_step(api, chance, elections)
            followed = await service.read("p", on_record)
        await api.runtime.database.write(store.discard, "p")
        assert await service.read("p", on_record) == followed


@pytest.mark.parametrize("text_of", [lambda _: "the same", str], ids=["one text", "a new text each time"])
async def test_an_item_that_was_asked_often_costs_no_more_to_ask_or_answer(api, monkeypatch, text_of):
    batch = [request(text_of(number)) for number in range(200)]
    held = (await api.post("/v1/elections/batch", json={"elections": batch})).json()["items"]
    await label(api, held[0], "A")
    await api.runtime.service(Observations).read("p", on_record)
    rows_read, convert = [], versions._by_place
    monkeypatch.setattr(versions, "_by_place", lambda found: rows_read.append(len(found)) or convert(found))

    for number in (0, 7, 200):
        again = (await api.post("/v1/elections", json=request(text_of(number)))).json()
        assert again["inherited"] == (text_of(number) == text_of(0))
        await annotate(api, again["id"], "Ann", "B")
    await api.runtime.service(Observations).read("p", on_record)

    assert 0 < max(rows_read) <= 8

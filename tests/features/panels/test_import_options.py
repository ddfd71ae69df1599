import io
import zipfile

import pytest
from sqlalchemy import func, text, update

from jurybox.core.formats.options import ReadOptions
from jurybox.core.voting import InvalidInput, Limits
from jurybox.features.panels import examples
from jurybox.features.panels.imports import batches, store
from jurybox.features.panels.imports.schemas import Upload
from jurybox.features.panels.imports.tables import imported_rows
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import open_database
from tests.features.panels.histories import lines, report
from tests.support.audit import findings_of
from tests.support.elections import listed


def row(item, vote="A", **more):
    return {"id": item, "candidates": ["A", "B"], "votes": {"j": vote}, **more}


async def send(api, body, media_type="text/csv", **params):
    content = lines(body) if isinstance(body, list) else body
    return await api.post("/v1/panels/p/history", content=content, headers={"Content-Type": media_type}, params=params)


async def counts(api, body, **params):
    reply = await send(api, body, **params)
    assert reply.status_code == (200 if params.get("dry_run") else 201), reply.text
    return tuple(reply.json()[name] for name in ("imported", "skipped", "outcomes"))


async def test_a_doubt_shows_the_parameter_that_settles_it(sqlite_api):
    table = "id,model,prediction,answer\n1,m1,A,B\n1,m2,B,B\n"
    refusal = await send(sqlite_api, table)
    assert (refusal.status_code, "columns=vote:prediction,gold:answer" in refusal.text) == (422, True)
    assert (await send(sqlite_api, table, columns="vote:prediction,gold:answer")).json() == {
        "imported": 1,
        "skipped": 0,
        "outcomes": 1,
        "voters": ["m1", "m2"],
        "read_as": {"id": "item", "model": "voter", "prediction": "vote", "answer": "gold"},
        "warnings": [],
    }


@pytest.mark.parametrize("replace", [False, True])
async def test_a_dry_run_answers_as_the_import_will_and_stores_nothing(api, monkeypatch, replace):
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    await counts(api, [row("bare"), row("labelled", gold="A")])
    rows = [row("new"), row("bare", gold="B"), row("labelled", gold="B"), row("bare", gold="A"), row("new", gold="A")]
    rehearsed = await counts(api, rows, dry_run=True, replace=replace)
    assert len(await listed(api)) == 2
    assert rehearsed == await counts(api, rows, replace=replace) == ((5, 0, 4) if replace else (1, 4, 2))
    assert ((await report(api))["labelled"], await findings_of(api)) == (3, [])


async def test_a_replaced_row_leaves_the_record_and_its_item_keeps_its_outcome(api):
    await counts(api, [row("q", "B", gold="A")])
    assert await counts(api, [row("q", "B"), row("q", "A", occurred_at="2020-01-01T00:00:00Z")], replace=True) == (
        2,
        0,
        0,
    )
    found = await report(api)
    assert (found["elections"], found["judges"][0]["accuracy"]) == (1, 1)
    assert await counts(api, [row("q", gold="B")]) == (0, 1, 0)


async def test_gold_that_does_not_suit_the_known_election_is_reported(sqlite_api):
    await counts(sqlite_api, [row("q")])
    reply = (await send(sqlite_api, [row("q", candidates=["A", "C"], gold="C")])).json()
    assert (reply["outcomes"], "1 skipped row" in reply["warnings"][0]) == (0, True)


async def test_an_item_is_known_once_for_each_criterion(sqlite_api):
    rows = [row("q"), row("q", criterion="style"), row("q", criterion="tone")]
    assert await counts(sqlite_api, rows[:2]) == (2, 0, 0)
    assert await counts(sqlite_api, rows) == (1, 2, 0)
    assert (await sqlite_api.get("/v1/panels/p", params={"criterion": "tone"})).json()["elections"] == 1


async def test_an_id_that_the_first_release_imported_is_known_under_every_criterion(sqlite_api):
    await counts(sqlite_api, [row("q", criterion="style")], ignore="criterion")
    as_then = update(imported_rows).values(item_digest=func.rtrim(imported_rows.c.item_digest, ":"))
    await sqlite_api.runtime.database.write(lambda connection: connection.execute(as_then).close())
    rows = [row("q", criterion="tone", gold="B"), row("q", criterion="style", gold="A")]
    assert await counts(sqlite_api, rows) == (0, 2, 1)
    assert (await report(sqlite_api))["judges"][0]["accuracy"] == 1


async def test_selected_outcomes_are_not_fair(sqlite_api):
    await counts(sqlite_api, [row("known"), row("fair", gold="A")])
    await counts(sqlite_api, [row("known", gold="A"), row("new", gold="A")], selected=True)
    found = await report(sqlite_api)
    assert (found["labelled"], found["fair"]) == (3, 1)


async def test_a_row_counts_from_when_it_occurred(sqlite_api):
    await counts(sqlite_api, [row("old", occurred_at="2020-01-01T00:00:00Z"), row("new")])
    assert (await sqlite_api.get("/v1/panels/p", params={"since": "2025-01-01T00:00:00Z"})).json()["elections"] == 1


def test_candidates_given_once_are_charged_for_every_row_before_any_is_counted(monkeypatch):
    monkeypatch.delattr(batches, "_count")
    options = ReadOptions.of(voters=["j"], candidates=["A", "B" * 200])
    with pytest.raises(InvalidInput, match=r"candidates pass the limit of 10,000 bytes \(JURYBOX_MAX_HISTORY_BYTES"):
        batches.read_batches(Upload("p", b"j\n" + b"A\n" * 100, options), Limits(), batches.FileLimits(1000, 10_000))


async def test_an_archive_is_bounded_by_its_unpacked_size(open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_HISTORY_BYTES", "2000")
    api = await open_api()

    def zipped(padding):
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("log.json", examples.INSPECT_LOG + " " * padding)
        return data.getvalue()

    refusal = await send(api, zipped(2000), "application/zip")
    assert (refusal.status_code, "JURYBOX_MAX_HISTORY_BYTES" in refusal.text) == (422, True)
    assert await counts(api, zipped(0), media_type="application/zip") == (2, 0, 0)


async def test_known_items_are_found_without_reading_a_new_panel_through(open_api, postgres_url):
    """PostgreSQL has no statistics yet, and would choose plans that make a large import quadratic."""
    api = await open_api(postgres_url)
    rows = [row(f"q{number}", gold="A") for number in range(6_000)]
    await counts(api, rows)
    again = batches.read_batches(Upload("p", lines(rows[:50]).encode()), Limits(), batches.FileLimits(50, 10**6))

    def rows_read(connection):
        read = text("SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid >= 16384")
        before = connection.scalar(read)
        assert store.rehearse(connection, "p", [batch for _, batch in again.batches]).skipped == 50
        return connection.scalar(read) - before

    database = open_database(Settings(database_url=postgres_url))
    try:
        assert 50 <= await database.write(rows_read) < 1_000
    finally:
        await database.close()

import io
import zipfile

import pytest
from sqlalchemy import text, update

from bench.containers import CONTAINERS
from jurybox.client.encoding import encode_history
from jurybox.core.formats.options import ReadOptions
from jurybox.core.voting import InvalidInput, Limits
from jurybox.features.elections.store import item_digest
from jurybox.features.panels import examples
from jurybox.features.panels.imports import batches, store
from jurybox.features.panels.imports.schemas import Upload
from jurybox.features.panels.imports.tables import imported_rows
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import open_database
from tests.features.panels.histories import lines, report
from tests.support.audit import findings_of
from tests.support.elections import listed
from tests.support.logs import inspect_log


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
        "reading": "Judges: 'm1', 'm2'. Outcomes: 1 of 1 items, from 'answer'. Labels: 'A', 'B'. Systems: none.",
        "imported": 1,
        "skipped": 0,
        "outcomes": 1,
        "corrected": 0,
        "annotations": 0,
        "conflicts": 0,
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
    assert rehearsed == await counts(api, rows, replace=replace) == ((5, 0, 4) if replace else (1, 4, 4))
    assert ((await report(api))["labelled"], await findings_of(api)) == (3, [])


@pytest.mark.parametrize(
    ("before", "after", "accuracy"),
    [
        ({"response": "Lima"}, {"response": "Lima"}, 1),
        ({"response": "Lima"}, {"response": "Cusco"}, None),
        ({"response": "Lima"}, {}, None),
        ({}, {}, None),
    ],
)
async def test_a_replaced_row_leaves_the_record_and_passes_its_outcome_only_to_the_same_text(
    api, before, after, accuracy
):
    await counts(api, [row("q", "B", gold="A", **before)])
    again = [row("q", "B", **after), row("q", "A", occurred_at="2020-01-01T00:00:00Z", **after)]
    assert await counts(api, again, replace=True) == (2, 0, 0)
    found = await report(api)
    assert (found["elections"], found["judges"][0]["accuracy"]) == (1, accuracy)
    assert await counts(api, [row("q", **after)]) == (0, 1, 0)


async def test_gold_that_does_not_suit_the_known_election_is_reported(sqlite_api):
    await counts(sqlite_api, [row("q")])
    reply = (await send(sqlite_api, [row("q", candidates=["A", "C"], gold="C")])).json()
    assert (reply["outcomes"], "Ignored `gold` in 1 row" in reply["warnings"][1]) == (0, True)


async def test_an_item_is_known_once_for_each_criterion(sqlite_api):
    rows = [row("q"), row("q", criterion="style"), row("q", criterion="tone")]
    assert await counts(sqlite_api, rows[:2]) == (2, 0, 0)
    assert await counts(sqlite_api, rows) == (1, 2, 0)
    assert (await sqlite_api.get("/v1/panels/p", params={"criterion": "tone"})).json()["elections"] == 1


@pytest.mark.parametrize("release", ["0.1", "0.2"])
async def test_a_row_that_an_earlier_release_imported_is_known_by_its_own_system_and_criterion(api, release):
    first = row("q", criterion="style", system="main")
    await counts(api, [first], **({"ignore": "criterion,system"} if release == "0.1" else {}))
    key = item_digest("q") if release == "0.1" else f"{item_digest('q')}:{item_digest('style')}"
    as_then = update(imported_rows).values(item_digest=key, content=None)
    await api.runtime.database.write(lambda connection: connection.execute(as_then).close())
    assert await counts(api, [first | {"criterion": "tone"}, first | {"system": "new"}, first | {"gold": "A"}]) == (
        2,
        1,
        1,
    )
    assert (await report(api))["judges"][0]["accuracy"] == 1


async def test_corrected_golds_are_recorded_and_counted_and_an_old_file_does_not_undo_a_persons_answer(api):
    rows = [row(f"q{at}", gold="A") for at in range(10)]
    await counts(api, rows)
    corrected = [each | {"gold": "B"} for each in rows[:4]] + rows[4:]
    reply = (await send(api, corrected)).json()
    assert (reply["imported"], reply["outcomes"], reply["corrected"]) == (0, 4, 4)
    assert (await report(api))["judges"][0]["accuracy"] == pytest.approx(0.6)

    await api.post("/v1/panels/p/outcomes", content="item,gold\nq0,A\nq9,B\n", headers={"Content-Type": "text/csv"})
    (withdrawn,) = (await api.get("/v1/elections", params={"item": "q5"})).json()["items"]
    await api.delete(f"/v1/elections/{withdrawn['id']}/outcome")
    assert await counts(api, corrected) == (0, 10, 0)
    assert await counts(api, [rows[1]]) == (0, 1, 1)


async def test_the_gold_of_other_votes_with_no_text_corrects_nothing(sqlite_api):
    await counts(sqlite_api, [row("q", "A", gold="A")])
    reply = (await send(sqlite_api, [row("q", "B", gold="B")])).json()
    assert (reply["outcomes"], "use `replace`" in reply["warnings"][1]) == (0, True)


async def test_a_file_with_no_ids_counts_once_however_often_it_is_sent(api, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 8)
    table = "gold,a,b\n" + "pass,pass,pass\n" * 20 + "fail,fail,pass\n" * 10
    assert await counts(api, table) == (30, 0, 30)
    repeat = (await send(api, table.replace("\n", "\r\n"))).json()
    assert (repeat["imported"], repeat["skipped"], "Skipped 30 rows" in repeat["warnings"][-1]) == (0, 30, True)
    assert await counts(api, table.replace("fail,fail", "pass,fail", 3)) == (0, 30, 3)
    assert await counts(api, table + "pass,fail,fail\n") == (31, 0, 31)


async def test_selected_outcomes_are_not_fair(sqlite_api):
    await counts(sqlite_api, [row("known"), row("fair", gold="A")], chosen_by="random")
    await counts(sqlite_api, [row("known", gold="A"), row("new", gold="A")], selected=True)
    found = await report(sqlite_api)
    assert (found["labelled"], found["fair"]) == (3, 1)


async def test_a_row_counts_from_when_it_occurred(sqlite_api):
    await counts(sqlite_api, [row("old", occurred_at="2020-01-01T00:00:00Z"), row("new")])
    assert (await sqlite_api.get("/v1/panels/p", params={"since": "2025-01-01T00:00:00Z"})).json()["elections"] == 1


def test_candidates_given_once_are_charged_for_every_row_before_any_is_counted(monkeypatch):
    monkeypatch.delattr(batches, "_count")
    options = ReadOptions.of(voters=["j"], candidates=["A", "B" * 200])
    with pytest.raises(
        InvalidInput, match=r"for every row, exceed the limit of 10,000 bytes \(JURYBOX_MAX_HISTORY_BYTES"
    ):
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
    assert await counts(api, zipped(0), media_type="application/zip") == (4, 0, 0)


async def test_runs_with_other_arguments_are_two_systems_when_imported_apart(sqlite_api):
    first, second = (inspect_log({"a": "C"}, spec={"task_args": {"hint": hint}}).data for hint in (True, False))
    results = [await counts(sqlite_api, log, media_type="application/json") for log in (first, second, second)]
    assert results == [(1, 0, 0), (1, 0, 0), (0, 1, 0)]


async def test_known_items_are_found_without_reading_a_new_panel_through(open_api, postgres_url):
    """PostgreSQL has no statistics yet, and would choose plans that make a large import quadratic."""
    api = await open_api(postgres_url)
    rows = [row(f"q{number}", gold="A") for number in range(6_000)]
    await counts(api, rows)
    again = batches.read_batches(Upload("p", lines(rows[:50]).encode()), Limits(), batches.FileLimits(50, 10**6))

    def rows_read(connection):
        read = text("SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid >= 16384")
        before = connection.scalar(read)
        assert store.rehearse(connection, "p", [batch for _, batch in again.batches], "", "key").skipped == 50
        return connection.scalar(read) - before

    database = open_database(Settings(database_url=postgres_url))
    try:
        assert 50 <= await database.write(rows_read) < 1_000
    finally:
        await database.close()


@pytest.mark.parametrize("container", CONTAINERS)
async def test_votes_and_outcomes_are_taken_in_every_container_under_its_media_type(sqlite_api, container):
    async def upload(route, rows, **params):
        content, media = encode_history(CONTAINERS[container](rows))
        return await sqlite_api.post(
            f"/v1/panels/p/{route}", content=content, params=params, headers={"content-type": media}
        )

    reply = await upload("history", [{"id": "q", "tone": 4, "facts": 2}], criteria="tone,facts", scale="1,5")
    assert reply.json()["reading"].endswith("Labels: grades from 1 to 5. Systems: none. Criteria: 'tone', 'facts'.")
    assert (await upload("outcomes", [{"item": "q", "criterion": "tone", "gold": "4/5"}])).json()["recorded"] == 1

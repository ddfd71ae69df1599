"""Both exports are read back to the server's own figures."""

import csv
import io
import random

import pytest

import jurybox
from jurybox.features.items import reading
from tests.features.panels.histories import imported, lines, report, vote

NDJSON = {"Content-Type": "application/x-ndjson"}


def verdicts(count, rng):
    for at in range(count):
        for system in ("old", "new"):
            truth = rng.choice(["pass", "pass", "fail"])
            votes = {judge: rng.choice([truth] * 6 + ["pass", "fail", None]) for judge in ("a", "b.2", "=c")}
            yield (
                {
                    "id": f"q{at}",
                    "system": system,
                    "question": f"={at}+1",
                    "candidates": ["pass", "fail"],
                    "votes": votes,
                },
                truth,
            )


def leaves(value, path=()):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for key, member in members for at, leaf in leaves(member, (*path, key)).items()}
    return {path: value}


async def read_back(api, tmp_path, **filters):
    panels = []
    for name in ("items.csv", "items.jsonl"):
        reply = await api.get(f"/v1/panels/p/{name}", params=filters)
        assert reply.status_code == 200, reply.text
        (tmp_path / name).write_bytes(reply.content)
        panels.append(jurybox.Panel.read(tmp_path / name))
    return panels


async def assert_round_trip(api, tmp_path, **estimate):
    due = await report(api)
    for panel in await read_back(api, tmp_path):
        found = panel.report()
        assert leaves(found) == pytest.approx(leaves({key: due[key] for key in found}))
        assert leaves(panel.leaderboard()) == pytest.approx(leaves((await api.get("/v1/panels/p/leaderboard")).json()))
        if estimate:
            served = (await api.get("/v1/panels/p/estimate", params=estimate)).json()
            assert leaves(panel.estimate(**estimate)) == pytest.approx(leaves(served))
    return due


async def answer(api, truths, most, **order):
    sample = (await api.post("/v1/panels/p/samples", json=order | {"seed": 1})).json()
    sheet = (await api.get(f"/v1/samples/{sample['id']}/sheet.csv")).text
    items = (await api.get("/v1/panels/p/items?limit=1000")).json()["items"]
    truth_of = {each["election"]: truths[each["item"], each["system"]] for each in items}
    drawn = [each["jurybox_id"] for each in csv.DictReader(io.StringIO(sheet))][:most]
    del drawn[3]  # It is skipped.
    answers = [{"election": each, "sample": sample["id"], "gold": truth_of[each]} for each in drawn]
    reply = await api.post("/v1/panels/p/outcomes", content=lines(answers), headers=NDJSON)
    assert reply.status_code == 201, reply.text


@pytest.mark.slow
async def test_sampled_skipped_taught_and_selected_outcomes_keep_their_standing(api, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_PAGE", 70)
    rows = list(verdicts(100, random.Random(0)))
    truths = {(row["id"], row["system"]): truth for row, truth in rows}
    await imported(api, [row for row, _ in rows[:170]])
    await answer(api, truths, 55, size=80)
    await answer(api, truths, 25, size=30, system="new")
    await answer(api, truths, 10, size=10, purpose="teach")
    await imported(api, [row for row, _ in rows[170:190]])
    chosen = lines(row | {"gold": truth} for row, truth in rows[190:])
    assert (await api.post("/v1/panels/p/history?selected=true", content=chosen, headers=NDJSON)).status_code == 201
    await imported(api, [rows[-1][0] | {"question": "Another version?", "votes": {"late": "pass"}}])

    due = await assert_round_trip(api, tmp_path, label="pass", versus="old")
    assert 0 < due["fair"] < due["labelled"] < due["elections"] == 201
    for mistakes in await read_back(api, tmp_path, wrong="a"):
        assert mistakes.report()["labelled"] > mistakes.report()["fair"] == 0


@pytest.mark.parametrize("chosen_by", ["random", "outcome"])
async def test_a_declared_choice_of_items_is_kept(sqlite_api, tmp_path, chosen_by):
    rows = [
        row | ({"gold": truth} if at < 50 else {}) for at, (row, truth) in enumerate(verdicts(40, random.Random(1)))
    ]
    await sqlite_api.post(f"/v1/panels/p/history?chosen_by={chosen_by}", content=lines(rows), headers=NDJSON)
    due = await assert_round_trip(sqlite_api, tmp_path, label="pass")
    assert due["fair"] == (50 if chosen_by == "random" else 0)


async def test_every_kind_of_vote_is_kept(sqlite_api, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_MOST_COLUMNS", 5)
    pair = {"candidates": ["A", "B"], "authors": {"A": "x", "B": "y"}, "lengths": {"A": 5, "B": 9}}
    rows = [
        {"id": "-1", "criterion": "tone", "scale": [-2, 2], "votes": {"a": -1.5, "b": 2, "c": None}, "gold": -2},
        {"id": "pair", **pair, "votes": {"a": "A", "b": "tie"}, "swapped": {"a": "B", "b": "B"}, "gold": "B"},
        {"id": "odds", **pair, "votes": {"a": {"A": 0.7, "B": 0.3}, "b": "B"}, "gold": "A", "simulated": True},
        {"id": "free", "criterion": "sum", "votes": {"a": "12", "b": "12.0", "c": "-13"}, "gold": "14"},
        {"id": "na", "criterion": "na", "candidates": ["NA", "null"], "votes": {"a": "NA", "b": "null"}, "gold": "NA"},
    ]
    await imported(sqlite_api, rows)
    ballots = [{"choice": "A"}, {"voter": "a", "abstain": True}, {"voter": "b", "ranking": [["A", "B"], "C"]}]
    request = {"rule": "plurality", "panel": "p", "profile": {"candidates": ["A", "B", "C"], "ballots": ballots}}
    assert (await sqlite_api.post("/v1/elections", json=request)).status_code == 201
    await vote(sqlite_api, {"a": "A"}, "B")
    await assert_round_trip(sqlite_api, tmp_path, criterion="tone")


async def test_no_cell_is_a_formula_and_the_text_comes_back(sqlite_api, tmp_path):
    row = {
        "id": "@id",
        "=key": "+1",
        "response": "=A1 é",
        "votes": {"=j": "-2"},
        "reasons": {"=j": "-x"},
        "long": "x" * 40_000,
    }
    await imported(sqlite_api, [row])
    from_csv, from_json = await read_back(sqlite_api, tmp_path)
    cells = [cell for each in csv.reader(io.StringIO((tmp_path / "items.csv").read_text("utf-8-sig"))) for cell in each]
    assert not any(cell.startswith(tuple("=+-@")) or len(cell) > 32_767 for cell in cells)
    for (item,) in from_csv.items(), from_json.items():
        assert [item[name] for name in ("item", "=key", "response", "reasons.=j")] == ["@id", "+1", "=A1 é", "-x"]
    assert from_json.items()[0]["long"] == row["long"]


async def test_exported_mistakes_stay_selected_in_another_panel(sqlite_api):
    await imported(sqlite_api, [row | {"gold": truth} for row, truth in verdicts(20, random.Random(2))])
    mistakes = (await sqlite_api.get("/v1/panels/p/items.jsonl?wrong=a")).content
    assert (await sqlite_api.post("/v1/panels/q/history", content=mistakes, headers=NDJSON)).status_code == 201
    found = await report(sqlite_api, "q")
    assert found["labelled"] > found["fair"] == 0


@pytest.mark.slow
async def test_peoples_answers_conflicts_and_comments_are_read_back(api, tmp_path):
    rng, people = random.Random(0), [(), ("Ann",), ("Bo", "=Cy"), ("Ann", "=Cy", "Bo")]
    rows = [
        row | {"annotations": {name: rng.choice([truth, truth, "fail"]) for name in people[at % 4]}}
        for at, (row, truth) in enumerate(verdicts(80, rng))
    ]
    rows[2] |= {"gold": "fail", "comments": {"Bo": "It is, I think."}}
    await api.post("/v1/panels/p/history?chosen_by=random", content=lines(rows), headers=NDJSON)

    await assert_round_trip(api, tmp_path, label="pass")

    assert len((await api.get("/v1/panels/p/conflicts")).json()["items"]) > 5
    assert "It is, I think." in (tmp_path / "items.csv").read_text()


async def test_peoples_answers_give_the_same_figures_in_the_library_on_a_server_and_in_its_exports(api, tmp_path):
    rng, rows = random.Random(0), []
    for row, truth in verdicts(25, rng):
        said = {person: rng.choice([truth] * 3 + ["pass", "fail"]) for person in rng.sample(["Zoë", "=Bob", "Al"], 2)}
        if len(set(said.values())) > 1 and rng.random() < 0.5:
            said["Chief"] = truth
        rows.append(row | {"annotations": said, "comments": dict.fromkeys(said, "A\nreason")})
    rows[0]["gold"] = "fail"
    await imported(api, rows)
    served = await assert_round_trip(api, tmp_path, label="pass", versus="old")
    panel = jurybox.Panel(rows)
    assert served["annotators"]["conflicts"] > 0
    assert leaves(served["annotators"]) == pytest.approx(leaves(panel.report()["annotators"]))
    assert served["plurality_accuracy"] == pytest.approx(panel.report()["plurality_accuracy"])
    for exported in await read_back(api, tmp_path):
        for column in "annotations", "comments", "conflict", "gold":
            assert [each[column] for each in exported.items()] == [each[column] for each in panel.items()]

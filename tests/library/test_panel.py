import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import jurybox
from tests.features.panels.histories import calibrate, imported, lines, report, simulated, vote

ROWS = [*simulated(300), *simulated(2), {"id": "open", "votes": {"sim-expert": "7", "sim-flaky": None}}]
WIDE = [
    {"item": f"q{n}", "gold": n % 2 if n % 5 else None, "x": n % 2, "y": None if n % 7 == 0 else n % 3 % 2}
    for n in range(30)
]
WIDE_AS_ROWS = [
    {"id": row["item"], "gold": row["gold"], "votes": {voter: row[voter] for voter in "xy" if row[voter] is not None}}
    for row in WIDE
]
LONG = [
    {"item": row["id"], "gold": row["gold"], "voter": voter, "vote": said}
    for row in WIDE_AS_ROWS
    for voter, said in row["votes"].items()
]


def without(reply, *names):
    return {name: value for name, value in reply.items() if name not in names}


async def test_the_same_rows_give_the_servers_report_jury_and_decision(api, tmp_path):
    await imported(api, ROWS)
    panel, before = jurybox.Panel(ROWS), await report(api)
    assert panel.report() == without(before, "panel", "active_calibration")

    jury, fitted = panel.fit(), await calibrate(api)
    assert panel.report(jury=jury)["next_steps"] != before["next_steps"]
    for filters in {}, {"topic": "law"}, {"since": "2999-01-01T00:00:00Z"}:
        served = without(await report(api, **filters), "panel", "active_calibration")
        assert panel.report(**filters, jury=jury) == served
    assert jury.summary().items() <= fitted.items()

    jury.save(tmp_path / "ours.json")
    served = await api.get("/v1/panels/p/calibrations/1/jury.json")
    assert served.content == (tmp_path / "ours.json").read_bytes()
    assert jurybox.Jury.load(tmp_path / "ours.json") == jury
    assert (await api.get("/v1/panels/p/calibrations/2/jury.json")).status_code == 404

    held = await vote(api, dict.fromkeys(ROWS[0]["votes"], "A"), rule="jury", options={"max_error": 0.3})
    here = jurybox.tally((await api.get(f"/v1/elections/{held['id']}")).json()["request"], jury=jury)
    assert here["status"] == "decided"
    assert without(here, "details").items() <= held.items()


def test_several_files_are_one_history(tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    first.write_text(lines(ROWS[:20]))
    second.write_text(lines(ROWS[10:30]))
    expected = jurybox.Panel(ROWS[:30]).report()
    assert jurybox.Panel.read(first, str(second)).report() == jurybox.Panel.read([first, second]).report() == expected


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        pd.DataFrame,
        pl.DataFrame,
        lambda rows: pd.DataFrame(rows).set_index("item", drop=False),
        lambda rows: pd.DataFrame(rows).convert_dtypes().set_index("item"),
    ],
)
def test_a_table_is_read_from_dicts_and_frames_whatever_its_gaps_did_to_its_types(table, form):
    assert jurybox.Panel(form(table)).report() == jurybox.Panel(WIDE_AS_ROWS).report()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_may_hold_recorded_rows(frame):
    rows = [row for row in ROWS[:30] if all(row["votes"].values())]
    assert jurybox.Panel(frame(rows)).report() == jurybox.Panel(rows).report()


def test_a_fault_names_its_file_and_line(tmp_path):
    (tmp_path / "bad.jsonl").write_text(lines([ROWS[0], ROWS[1] | {"gold": "Z"}]))
    with pytest.raises(jurybox.InvalidInput, match="'Z' is not a candidate") as refusal:
        jurybox.Panel.read(tmp_path / "bad.jsonl")
    assert refusal.value.faults[0].loc == (str(tmp_path / "bad.jsonl"), "line", 2, "gold")


@pytest.mark.parametrize(
    ("rows", "error", "cause"),
    [
        ("votes.csv", TypeError, "Panel.read"),
        (pl.DataFrame([{"votes": {"x": "A", "y": "A"}}, {"votes": {"x": "A"}}]), jurybox.InvalidInput, "not asked"),
        (pl.LazyFrame(WIDE), TypeError, "collect"),
        ([], jurybox.InvalidInput, "no rows"),
        ([["A", "B"]], jurybox.InvalidInput, "not a list"),
        ([{"votes": {"x": {"A"}}}], jurybox.InvalidInput, "set"),
        ([ROWS[0] | {"mock": True}], jurybox.InvalidInput, "mock run"),
    ],
)
def test_what_is_no_history_is_refused(rows, error, cause):
    with pytest.raises(error, match=cause):
        jurybox.Panel(rows)


def test_it_loads_no_frame_library_and_no_server():
    script = "import jurybox, sys; jurybox.Panel([{'gold': 1, 'votes': {'x': 1}}]).fit(); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "polars", "fastapi", "sqlalchemy"} & set(imported.split())


@pytest.mark.parametrize(("replace", "text", "accuracy"), [(False, {}, 1), (True, {"text": "t"}, 0), (True, {}, None)])
def test_the_row_that_counts_for_an_id_takes_the_gold_of_another(replace, text, accuracy):
    first, second = ({"id": "q", "candidates": ["y", "n"], "votes": {"a": vote}, **text} for vote in "yn")
    panel = jurybox.Panel([first, second | {"gold": "y"}, second], replace=replace)
    assert (panel.report()["elections"], panel.report()["plurality_accuracy"]) == (1, accuracy)
    assert " 2 rows " in panel.warnings[0]


def test_keywords_say_how_to_read():
    panel = jurybox.Panel(
        [{"q": "one", "a": 4, "b": 2, "human": 5}], columns={"item": "q", "gold": "human"}, scale=(1, 5)
    )
    assert panel.report()["grades"]["rmse"] == 2


def test_a_sample_is_seeded_and_teaching_leaves_out_what_is_labelled():
    rows = [
        {"id": f"q{at}", "candidates": ["y", "n"], "gold": None if at % 2 else "y", "votes": {"a": "y", "b": "n"}}
        for at in range(20)
    ]
    panel = jurybox.Panel(rows)
    drawn = panel.sample(5)
    assert drawn == panel.sample(5, seed=drawn["seed"])
    assert [item["item"] for item in drawn["items"]] == [rows[item["row"]]["id"] for item in drawn["items"]]
    assert sorted(item["row"] for item in panel.sample(purpose="teach")["items"]) == list(range(1, 20, 2))
    for wrong in {"size": 0}, {"purpose": "test"}, {"system": "x"}:
        with pytest.raises(jurybox.InvalidInput, match=next(iter(wrong))):
            panel.sample(**wrong)


def test_rows_with_the_same_votes_keep_their_own_items_and_faults():
    rows = [{"id": f"q{at}", "system": system, "gold": "y", "votes": {"a": "y"}} for at, system in enumerate("sts")]
    systems = jurybox.Panel(rows).estimate(label="y")["systems"]
    assert [(each["system"], each["items"]) for each in systems] == [("s", 2), ("t", 1)]
    with pytest.raises(jurybox.InvalidInput, match=r"line 4: id: .*limit"):
        jurybox.Panel([*rows, rows[0] | {"id": "q" * 1000}])

"""A table means the same whatever holds it, and dotted paths reach the keys of other tools' exports."""

import json
import random
from datetime import datetime

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jurybox
from bench.containers import CONTAINERS, as_parquet, as_workbook
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.outcomes import read_outcomes
from jurybox.core.formats.profiles import read_election
from jurybox.core.formats.recorded import File, ReadOptions, UnpackingAllowance, read_files, read_recorded

ANSWERS = [["pass", "fail"], [True, False], [0, 1, 2], ["Zoë", "a, b", 'say "no"']]


def table(seed, answers, is_long):
    """Return a table with gaps, whose ids are numbers."""
    rng, rows = random.Random(seed), []
    for item in range(20):
        truth = answers[item % len(answers)]
        votes = {judge: rng.choice([*[truth] * 8, *answers, None]) for judge in ("m1", "m2", "m3")}
        known = {"item": item + 1, "gold": truth if item % 5 else None, "system": f"s{item % 3}"}
        rows += (
            [known | {"judge": judge, "verdict": vote} for judge, vote in votes.items()] if is_long else [known | votes]
        )
    return rows


@pytest.mark.slow
@settings(max_examples=12, deadline=None)
@given(seed=st.integers(0, 10**6), answers=st.sampled_from(ANSWERS), is_long=st.booleans())
def test_the_same_rows_give_the_same_report_in_every_container(tmp_path_factory, seed, answers, is_long):
    rows, file = table(seed, answers, is_long), tmp_path_factory.mktemp("table") / "votes"
    panels = [jurybox.Panel(form(rows)) for form in (list, pd.DataFrame, pl.DataFrame)]
    for write in CONTAINERS.values():
        file.write_bytes(write(rows))
        panels.append(jurybox.Panel.read(file))
    # Python's CSV writer spells a boolean `True`, where every typed container gives `true`.
    assert len({(panel.reading.lower(), json.dumps(panel.report(), sort_keys=True).lower()) for panel in panels}) == 1


@pytest.mark.parametrize("container", CONTAINERS)
def test_votes_reasons_and_sheets_are_read_from_every_container(container):
    write = CONTAINERS[container]
    (row,) = read_recorded(write([{"caseId": 7, "groundTruth": "A", "m": "A", "m_reason": "It fits.", "n": None}]))
    assert (row.item.item, row.gold) == ("7", "A")
    assert row.request()["profile"]["ballots"] == [{"voter": "m", "answer": "A", "reason": "It fits."}]
    sheet = write([{"item": 7, "gold": "A"}, {"item": 8, "gold": None}])
    assert [(outcome.item, outcome.gold) for outcome in read_outcomes(sheet)] == [("7", "A")]


def test_a_workbook_may_have_a_title_and_times():
    data = as_workbook([{"item": "q", "occurred_at": datetime.fromisoformat("2020-01-02"), "m": 1.0}], [["Spring"], []])
    (row,) = read_recorded(data)
    assert (row.line, row.occurred_at, row.votes) == (4, "2020-01-02T00:00:00Z", {"m": "1"})


@pytest.mark.parametrize("write", [as_workbook, as_parquet])
def test_a_packed_table_is_bounded_by_what_it_unpacks_to_and_damage_is_refused(write):
    data = write([{"item": at, "notes": "x" * 1000, "m": "A"} for at in range(300)])
    assert len(data) < 100_000
    with pytest.raises(InvalidInput, match="limit of 100,000 bytes"):
        list(read_files([File("", data)], allowance=UnpackingAllowance(100_000)))
    with pytest.raises(InvalidInput, match="damaged"):
        list(read_recorded(data[:-10]))


def test_a_structs_gap_is_not_taken_for_a_failed_seat():
    with pytest.raises(InvalidInput, match="not asked"):
        list(read_recorded(as_parquet([{"votes": {"x": "A", "y": "A"}}, {"votes": {"x": "A"}}])))


def test_a_sheet_of_endless_blank_golds_is_refused_before_it_is_read():
    with pytest.raises(InvalidInput, match="1,000,000 lines"):
        next(read_outcomes(b"item,gold\n" + b"q,\n" * 1_000_000))


def exported(document, columns):
    rows = read_recorded(json.dumps(document).encode(), ReadOptions.of(columns=columns))
    return [(row.item.item, row.item.criterion, row.votes, row.reasons) for row in rows]


def test_a_deepeval_test_run():
    metrics = [{"name": "Bias", "success": True, "score": 0.0, "reason": "Fair."}, {"name": "Tone", "success": False}]
    run = {"testCases": [{"name": "t0", "input": "Hi", "context": ["a"], "metricsData": metrics}], "testPassed": 0}
    columns = (
        "item:testCases.name,criterion:testCases.metricsData.name,"
        "vote:testCases.metricsData.success,reason:testCases.metricsData.reason"
    )
    assert exported(run, columns) == [
        ("t0", "Bias", {"judge": "true"}, {"judge": "Fair."}),
        ("t0", "Tone", {"judge": "false"}, {}),
    ]


def test_a_langfuse_export_of_scores():
    shared = {"traceId": "t", "source": "EVAL", "dataType": "BOOLEAN", "userId": "u", "traceTags": [], "metadata": {}}
    scores = [
        {"id": "1", "name": "a", "value": 1, "stringValue": "True", "comment": "Good."} | shared,
        {"id": "2", "name": "b", "value": 0, "stringValue": "False", "comment": None} | shared,
    ]
    columns = "item:traceId,voter:name,vote:value,reason:comment"
    assert exported(scores, columns) == [("t", None, {"a": "1", "b": "0"}, {"a": "Good."})]
    with pytest.raises(InvalidInput, match="'userId' may not name the voters"):
        exported(scores, None)


def test_a_label_studio_export():
    def annotation(person, *choices):
        result = [{"from_name": "ok", "value": {"choices": [choice]}} for choice in choices]
        return {"id": 100 + person, "completed_by": person, "ground_truth": False, "result": result}

    tasks = [
        {"id": 1, "data": {"text": "Hi"}, "annotations": [annotation(1, "Yes"), annotation(2, "No"), annotation(3)]},
        {"id": 2, "data": {"text": "Bye"}, "annotations": [], "predictions": []},
    ]
    columns = "voter:annotations.completed_by,vote:annotations.result.value.choices.0"
    assert exported(tasks, columns) == [("1", None, {"1": "Yes", "2": "No"}, {})]
    with pytest.raises(InvalidInput, match="dotted path"):
        exported(tasks, None)


def test_a_path_reaches_into_a_row_with_nested_votes_and_may_not_cross_two_lists():
    assert exported({"meta": {"n": 5}, "votes": {"a": "A"}}, "item:meta.n") == [("5", None, {"a": "A"}, {})]
    with pytest.raises(InvalidInput, match="two lists"):
        exported({"id": 1, "a": [{"x": 1}], "b": [{"y": 1}]}, "voter:a.x,vote:b.y")


@pytest.mark.parametrize("write", [as_workbook, as_parquet])
def test_one_election_may_be_a_workbook_or_parquet(write):
    election = read_election(write([{"voter": "ann", "Pizza": 2, "Sushi": 1}]))
    assert election.request["profile"]["ballots"] == [{"voter": "ann", "ranking": ["Sushi", "Pizza"]}]

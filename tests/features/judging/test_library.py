import csv
import json

import pytest
from tenacity import wait_none

import jurybox
from bench.harness.model_server import Response, completion, write_ensembles
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.tasks import read_task
from jurybox.features.ensembles import upstream
from jurybox.features.judging.rows import ResponseReader
from jurybox.features.judging.sources import LARGEST_READ_WHOLE, open_bytes, open_file
from jurybox.library.rows import as_file

TASK = {"rubric": "Is it right?", "labels": ["pass", "fail"]}
ROWS = [{"id": f"q{at}", "question": f"Is {at} even?", "response": "Wrong" if at % 2 else "Right"} for at in range(6)]
PRICES = {"input_price": 100, "output_price": 100, "max_tokens": 20}


def fair(request):
    return {"reason": "So.", "label": "pass" if "Right" in request.user else "fail"}


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setenv("JURYBOX_DATA_DIR", str(tmp_path))
    return lambda *members: monkeypatch.setenv(
        "JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, default=list(members)))
    )


def recorded(row, task=TASK, **options):
    """Return the row of votes that is written for a row of responses."""
    options, notes = ReadOptions.of(task=task, **options), Notes()
    (read,) = ResponseReader(open_bytes(as_file([row]), options, notes), read_task(task), options, notes)
    return read.recorded(next(iter(read.criteria)), [{"voter": "a", "choice": "pass", "reason": "So."}])


async def test_rows_become_a_panel_even_under_a_running_loop(models, configure):
    configure(models.member("judge", fair))
    panel = jurybox.judge(ROWS, task=TASK)
    assert panel.estimate(label="pass")["overall"]["judged"] == 0.5


def test_a_second_member_with_a_new_prompt_pays_only_for_itself(models, configure):
    configure(first := models.member("judge", fair))
    jurybox.judge(ROWS, task=TASK)
    configure(first, first | {"name": "strict", "prompt": "Be strict."})
    (pair,) = jurybox.judge([row | {"gold": "pass"} for row in ROWS], task=TASK).report()["pairs"]
    assert [request.system.startswith("Be strict.") for request in models.requests] == [False] * 6 + [True] * 6
    assert (pair["labelled"], pair["accuracy_difference"]) == (6, 0)


@pytest.mark.slow
def test_the_ceiling_is_never_passed_and_nothing_paid_for_is_asked_again(models, configure):
    slow = completion({"label": "pass"}, delay=0.05)
    configure(models.member("judge", slow, **PRICES), models.member("mumbler", "Hmm.", **PRICES))
    with pytest.raises(jurybox.InvalidInput, match="Stopped"):
        jurybox.judge(ROWS, task=TASK, max_cost=0.13)
    assert models.requests_to("mumbler")
    assert len(models.requests) * 0.012 <= 0.13
    jurybox.judge(ROWS, task=TASK, max_cost=1)
    assert len(models.requests) == 12
    jurybox.judge(ROWS, task=TASK)
    assert [len(models.requests_to(name)) for name in ("judge", "mumbler")] == [6, 12]


@pytest.mark.parametrize(
    ("max_cost", "requests", "message"),
    [(50, 2, "Stopped: the next call could cost"), (500, 4, "1 call to judge failed")],
)
def test_billed_retries_do_not_pass_the_ceiling(models, configure, monkeypatch, max_cost, requests, message):
    monkeypatch.setattr(upstream, "BACKOFF", wait_none())
    billed = Response({"error": {"code": 502}, "usage": {"prompt_tokens": 100, "completion_tokens": 20}})
    configure(models.member("judge", billed, input_price=0, output_price=1_000_000, max_tokens=20, retries=3))
    with pytest.raises(jurybox.InvalidInput, match=message):
        jurybox.judge(ROWS[:1], task=TASK, max_cost=max_cost)
    assert len(models.requests) == requests


def test_a_ceiling_needs_prices(models, configure):
    configure(models.member("judge", fair))
    with pytest.raises(jurybox.InvalidInput, match="needs prices"):
        jurybox.judge(ROWS, task=TASK, max_cost=5)


def test_a_run_that_gets_no_vote_stops_early(models, configure):
    configure(models.member("judge", Response(status=401, delay=0.01), max_in_flight=2))
    with pytest.raises(jurybox.InvalidInput, match="20 calls to judge failed: HTTP 401"):
        jurybox.judge([{"response": str(at)} for at in range(300)], task=TASK)
    assert len(models.requests) < 100


@pytest.mark.parametrize(
    ("last", "task", "message"),
    [
        ({"id": "q9", "answer": "Yes"}, TASK, "line 7.*neither 'response' nor 'text'"),
        ({"response": "Yes", "gold": "perhaps"}, TASK, "line 7.*perhaps"),
        ({"response": "Yes", "gold": "pass"}, {"criteria": {"a": TASK, "b": TASK}}, "line 7.*several criteria"),
        ({"response": "Yes", "annotations": {"Ann": "pass"}}, {"criteria": {"a": TASK, "b": TASK}}, "which one people"),
        ({"response": "Yes"}, TASK | {"show": ["response", "refrence"]}, "No row has 'refrence'"),
        ({"response": "Yes"}, {"rubric": "Is it?"}, "needs `labels` or a `scale`"),
    ],
)
def test_a_fault_anywhere_is_found_before_any_call(models, configure, last, task, message):
    configure(models.member("judge", fair))
    with pytest.raises(jurybox.InvalidInput, match=message):
        jurybox.judge([*ROWS, last], task=task)
    assert models.requests == []


def test_every_column_is_written_and_none_is_taken_for_what_it_is_not():
    row = {"Question ID": 7, "System": "main", "Response": "", "task": "maths", "ground_truth": "Paris", "votes": 12}
    assert recorded(row) == {
        "id": 7,
        "system": "main",
        "Question ID": 7,
        "Response": "",
        "task": "maths",
        "input_ground_truth": "Paris",
        "input_votes": 12,
        "candidates": ["pass", "fail"],
        "votes": {"a": "pass"},
        "reasons": {"a": "So."},
    }
    assert recorded({"text": "Hi", "human": "fail"}, columns="gold:human")["gold"] == "fail"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_a_workbook_and_parquet_are_read_too(tmp_path, kind):
    from openpyxl import Workbook
    from pyarrow import Table, parquet

    path = tmp_path / f"responses.{kind}"
    if kind == "parquet":
        parquet.write_table(Table.from_pylist(ROWS), path)
    else:
        book = Workbook()
        for cells in (ROWS[0], *(row.values() for row in ROWS)):
            book.active.append(list(cells))
        book.save(path)
    assert [record for _, record in open_file(path, NO_OPTIONS, Notes()).records()] == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json"])
def test_a_long_file_is_read_as_a_short_one_is(tmp_path, suffix, encoding):
    rows = [{"id": str(at), "response": f'Ça va, "{at}"\r\n' + "é" * 1000} for at in range(300)]
    with (path := tmp_path / f"responses.{suffix}").open("w", encoding=encoding, newline="") as file:
        if suffix == "csv":
            csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.writelines(
                json.dumps(each, ensure_ascii=False) + "\n" for each in (rows if suffix == "jsonl" else [rows])
            )
    assert path.stat().st_size > LARGEST_READ_WHOLE
    assert [record for _, record in open_file(path, NO_OPTIONS, Notes()).records()] == rows

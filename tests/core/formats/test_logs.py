import contextlib
import io
import json
import shutil
import subprocess
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.harness.services import environment
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import File, Notes, ReadOptions, UnpackingAllowance, read_files
from jurybox.core.record.cases import read_case
from tests.support.needs import need_program


def read(*files, notes=None, allowance=None, **options):
    named = [file if isinstance(file, File) else File(str(file), file.read_bytes()) for file in files]
    rows = list(read_files(named, ReadOptions.of(**options), notes, allowance))
    for row in rows:
        read_case(row)
    return rows


def inspect_log(*scores, model="m", run="r", **sample):
    samples = [
        {
            "id": at,
            "input": "Why?",
            "target": "7",
            "scores": {name: {"value": value, "answer": "7"} for name, value in each.items()},
        }
        | sample
        for at, each in enumerate(scores)
    ]
    log = {"version": 2, "status": "success", "eval": {"task": "t", "model": model, "task_id": run}, "samples": samples}
    return File(f"{model}.json", json.dumps(log, indent=1).encode())


def zipped(*files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files:
            archive.writestr(name, contents)
    return File("logs.zip", data.getvalue())


def test_several_scorers_are_the_voters_and_one_that_failed_is_a_failed_seat():
    (row,) = read(inspect_log({"a": "C", "b": 0, "c": float("nan"), "d": True}))
    assert (row.item.system, row.item.group, row.gold, row.metadata) == ("m", "t/0", None, {"question": "Why?"})
    assert row.votes == {"a": "pass", "b": "fail", "c": None, "d": "pass"}


def test_numbers_are_grades_and_an_object_has_a_criterion_for_each_key():
    log = inspect_log({"a": {"tone": 4, "safe": "C"}, "b": {"tone": 2, "safe": "I"}})
    with pytest.raises(InvalidInput, match="scale=1,5"):
        read(log)
    tone, safe = read(log, scale="1,5")
    assert (tone.item.criterion, tone.scale, tone.votes) == ("tone", (1, 5), {"a": 4, "b": 2})
    assert (safe.item.criterion, safe.scale, safe.votes) == ("safe", None, {"a": "pass", "b": "fail"})
    assert read(inspect_log({"a": 0.25, "b": "C"}))[0].votes == {"a": 0.25, "b": 1}


@pytest.mark.parametrize("pack", [lambda *files: files, lambda *files: [zipped(*files)]], ids=["files", "archive"])
def test_logs_of_several_models_join_by_sample(pack):
    rows = read(*pack(inspect_log({"a": "C"}), inspect_log({"a": "C"}, {"a": "C"}, model="n")))
    assert [(row.item.item, row.gold, row.votes) for row in rows] == [
        ("t/0", "7", {"m": "7", "n": "7"}),
        ("t/1", "7", {"n": "7"}),
    ]


def test_a_log_that_was_scored_again_adds_scorers_and_a_second_run_adds_epochs():
    assert read(inspect_log({"a": "C"}), inspect_log({"b": "I"}))[0].votes == {"a": "pass", "b": "fail"}
    assert read(inspect_log({"a": "C"}), inspect_log({"a": "I"}, run="s"))[0].voters == ["m (epoch 1)", "m (epoch 2)"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([inspect_log()], "no samples"),
        ([inspect_log({})], "unscored"),
        ([inspect_log({"a": "C", "b": "C"}, model=model) for model in "mn"], "judges=scorers"),
        ([inspect_log({"a": "C"}), inspect_log({"a": "C"}, model="n", target="8")], "different targets"),
        ([inspect_log({"a": "C"}, epoch="first")], "as Inspect AI writes them"),
        ([File("cut.json", inspect_log({"a": "C"}).data[:-20])], "incomplete"),
        ([zipped(("xl/workbook.xml", b""))], "workbook"),
    ],
)
def test_a_log_that_gives_no_votes_says_why(files, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(*files)


def test_archives_within_an_archive_share_its_bound():
    inner = zipped(("header.json", inspect_log().data), ("samples/1_epoch_1.json", b'{"id": 1}' + b" " * 6000)).data
    with pytest.raises(InvalidInput, match="limit of 10,000 bytes"):
        read(zipped(("a.eval", inner), ("b.eval", inner)), allowance=UnpackingAllowance(10_000))


def harness_samples(model, likelihoods, accuracy, task="sums"):
    arguments = {f"gen_args_{at}": {"arg_1": f" {option}", "arg_0": "2 + 0 ="} for at, option in enumerate("210")}
    responses = [[str(likelihood), "False"] for likelihood in likelihoods]
    sample = {"doc_id": 0, "target": "2", "arguments": arguments, "filtered_resps": responses, "metrics": ["acc"]}
    sample |= {"doc_hash": "c0ffee00", "acc": accuracy}
    return File(f"{model}/samples_{task}_2026-01-01T00-00-00.0.jsonl", json.dumps(sample).encode())


def test_the_harness_chooses_the_likeliest_option_and_its_accuracy_tells_a_text_from_a_position():
    (row,) = read(harness_samples("m", [-1, -2, -3], 1.0), harness_samples("n", [-3, -2, -1], 0.0))
    assert (row.item.topic, row.candidates, row.gold, row.votes) == ("sums", ("A", "B", "C"), "A", {"m": "A", "n": "C"})
    assert row.metadata == {"question": "2 + 0 ="}


def test_two_of_the_harnesss_tasks_on_one_data_set_stay_apart():
    rows = read(harness_samples("m", [-1, -2, -3], 1.0), harness_samples("m", [-3, -2, -1], 0.0, task="sums_cot"))
    assert [(row.item.group, row.votes) for row in rows] == [
        ("sums/0", {"acc": "pass"}),
        ("sums_cot/0", {"acc": "fail"}),
    ]


@given(st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_gives_rows_or_invalid_input(at, damage):
    data = zipped(inspect_log({"a": "C"})).data
    with contextlib.suppress(InvalidInput):
        assert read(File("", data[:at] + damage + data[at + len(damage) :]))[0].votes == {"a": "pass"}


def test_published_logs_of_inspect_ai(shared_data):
    folder = shared_data / "exports" / "inspect"
    packed, plain = (read(folder / f"four_scorers.{kind}", judges="scorers") for kind in ("eval", "json"))
    assert [(row.item.item, row.votes, row.metadata) for row in packed] == [
        (row.item.item, row.votes, row.metadata) for row in plain
    ]
    assert Counter(vote for row in packed for vote in row.votes.values())[None] == 3
    arc = read(*sorted(folder.glob("data_arc_*.json")))
    assert ([len(row.votes) for row in arc], arc[0].candidates) == ([2, 2, 2, 1, 1], ("A", "B", "C", "D"))
    assert len(read(folder / "security_guide.eval")) == 16
    assert read(folder / "log_streaming.eval")[0].gold == "Yes"


def test_a_published_log_of_the_harness_takes_its_model_from_its_results(shared_data):
    results, samples = sorted((shared_data / "exports" / "lm_eval").iterdir())
    rows = read(samples, results)
    assert (len(rows), rows[0].system) == (10, json.loads(results.read_text())["model_name"])
    read(samples, notes=(notes := Notes()))
    assert "results_*.json" in notes.warnings[0]


INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import Score, accuracy, includes, match, scorer
from inspect_ai.solver import solver

@solver
def scripted():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("scripted", "2 or 3" if state.epoch == 1 else "2")
        return state
    return solve

@scorer(metrics=[accuracy()])
def unreadable():
    async def score(state, target):
        return Score.unscored()
    return score

@task
def sums():
    samples = [Sample("1 + 1?", target="2", id="one"), Sample("2 + 2?", target="4", id="two")]
    return Task(samples, solver=scripted(), scorer=[match(), includes(), unreadable()], epochs=2)
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["eval", "json"])
def test_what_inspect_ai_writes(tmp_path, kind):
    (tmp_path / "task.py").write_text(INSPECT_TASK)
    flags = ["--model", "mockllm/model", "--log-format", kind, "--display", "none"]
    homes = {"XDG_DATA_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run(
        [need_program("inspect"), "eval", "task.py", *flags], cwd=tmp_path, env=environment() | homes, check=True
    )
    (log,) = (tmp_path / "logs").glob(f"*.{kind}")
    first = read(log, judges="scorers")[0]
    assert first.votes == {"match": "fail", "includes": "pass", "unreadable": None}
    assert first.metadata == {"question": "1 + 1?", "response": "2 or 3"}
    assert [(row.gold, row.votes["mockllm/model (epoch 2)"]) for row in read(log, judges="models")] == [
        ("2", "2"),
        ("4", "2"),
    ]


RESULTS = "results.json", "results.jsonl"
PROMPTFOO_CONFIG = {
    "prompts": ["{{word}}"],
    "providers": [{"id": "echo", "label": "one"}, {"id": "echo", "label": "two"}],
    "defaultTest": {
        "assert": [
            {"type": "equals", "value": "{{expected}}"},
            {"type": "assert-set", "assert": [{"type": "contains", "value": "a", "metric": "has a"}]},
        ]
    },
    "tests": [{"vars": {"word": "cat", "expected": "cat"}}, {"vars": {"word": "bat", "expected": "dog"}}],
}


@pytest.mark.slow
@pytest.mark.skipif(not any(map(shutil.which, ["promptfoo", "micromamba"])), reason="CI installs it with micromamba.")
def test_what_promptfoo_writes(tmp_path):
    (tmp_path / "promptfooconfig.json").write_text(json.dumps(PROMPTFOO_CONFIG))
    quiet = {f"PROMPTFOO_DISABLE_{name}": "1" for name in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")}
    settings = quiet | {"PROMPTFOO_CONFIG_DIR": str(tmp_path), "PROMPTFOO_FAILED_TEST_EXIT_CODE": "0"}
    command = [need_program("promptfoo"), "eval", "--no-cache", "-o", *RESULTS]
    subprocess.run(command, cwd=tmp_path, env=environment() | settings, check=True)
    graded = {
        (row.item.system, row.metadata["response"]): row.votes
        for row in read(tmp_path / "results.json", judges="scorers")
    }
    assert (len(graded), graded["two", "bat"]) == (4, {"equals": "fail", "has a": "pass"})
    answers = {row.gold: row.votes for row in read(tmp_path / "results.json", judges="models")}
    assert answers == {"cat": {"one": "cat", "two": "cat"}, "dog": {"one": "bat", "two": "bat"}}
    whole, lines = (read(tmp_path / name, judges="scorers", notes=(notes := Notes())) for name in RESULTS)
    assert [(row.item.item, row.votes) for row in lines] == [(row.item.item, row.votes) for row in whole]
    assert "promptfoo's own pass rate" in notes.warnings[0]

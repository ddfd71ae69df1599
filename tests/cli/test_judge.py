import csv
import json
import re
import threading
from pathlib import Path

import pytest

import jurybox
from bench.harness import processes
from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import environment, run_jurybox

pytestmark = pytest.mark.slow

TASK = "rubric: It passes if it gives the same fact as the reference.\nlabels: [pass, fail]\n"


@pytest.fixture
def models():
    with ModelServer() as server:
        yield server


def write_csv(path, rows, columns=("id", "question", "reference", "response")):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def sums(tmp_path, rows):
    """Write a task and so many responses, and return the command that judges them into votes.jsonl."""
    (tmp_path / "task.yaml").write_text(TASK)
    responses = write_csv(tmp_path / "sums.csv", ({"id": at, "response": f"{at} + 1"} for at in range(rows)))
    return "judge", responses, "--task", tmp_path / "task.yaml", "--out", tmp_path / "votes.jsonl"


def votes_in(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def shown_in(request):
    return tuple(re.findall(r"<data-\w+>\n(.*?)\n</data", request.user, re.DOTALL))


def test_dpr_is_worse_than_emdr2_in_two_commands(models, shared_data, tmp_path):
    rows = [row for row in votes_in(shared_data / "texts/nq301.jsonl") if row["system"] in ("DPR", "EMDR2")]
    votes = {tuple(row[key].strip() for key in ("question", "reference", "response")): row["votes"] for row in rows}
    models.script("*", lambda request: {"label": votes[shown_in(request)][request.model]})
    ensembles = write_ensembles(tmp_path, local=list(map(models.member, rows[0]["votes"])))
    (tmp_path / "task.yaml").write_text(TASK)
    responses = write_csv(tmp_path / "nq.csv", rows, ("id", "system", "question", "reference", "response"))
    flags = "--task", tmp_path / "task.yaml", "--ensemble=local", "--out", (out := tmp_path / "votes.jsonl"), "--yes"
    run_jurybox("judge", responses, *flags, ensembles=ensembles, data_dir=tmp_path).check_returncode()
    assert [row["votes"] for row in votes_in(out)] == [row["votes"] for row in rows]
    assert run_jurybox("compare", out, "--base=EMDR2", "--new=DPR").returncode == 1
    assert run_jurybox("compare", out, "--base=DPR", "--new=EMDR2").returncode == 0
    assert run_jurybox("compare", out, "--base=DPR", "--new=FiD").returncode == 2


def test_without_yes_it_only_estimates(models, tmp_path):
    ensembles = write_ensembles(tmp_path, default=[models.member("a", "pass", input_price=1, output_price=2)])
    result = run_jurybox(*sums(tmp_path, 5), ensembles=ensembles, data_dir=tmp_path)
    assert (result.returncode, models.requests, list(tmp_path.glob("votes*"))) == (1, [], [])
    assert "5 rows: at most 5 calls. The estimated cost is 0.00" in result.stderr


def test_killed_half_way_it_repeats_only_the_calls_in_flight(models, tmp_path):
    """Each member hangs after 30 replies, so the calls in flight are known. One of them only ever mumbles."""
    stalled, hung, killed = [], threading.Event(), threading.Event()

    def step(request):
        if not killed.is_set() and models.requests_to(request.model).index(request) >= 30:
            stalled.append(request)
            if len(stalled) == 8:
                hung.set()
            killed.wait(60)
        return "Hmm." if request.model == "mumbler" else {"label": "pass", "reason": "So."}

    members = [models.member(name, step, max_in_flight=4) for name in ("judge", "mumbler")]
    settings, command = (
        {"ensembles": write_ensembles(tmp_path, default=members), "data_dir": tmp_path},
        sums(tmp_path, 60),
    )
    process = processes.start(
        [*map(str, command), "--yes"], environment(**settings), tmp_path / "log", tmp_path / "log"
    )
    try:
        assert hung.wait(60)
    finally:
        process.kill()
        process.wait(10)
        killed.set()
    assert not (tmp_path / "votes.jsonl").exists()
    result = run_jurybox(*command, "--yes", **settings)
    assert (result.returncode, len(models.requests)) == (0, 120 + 8)
    assert "60 calls to mumbler failed" in result.stderr
    written = votes_in(tmp_path / "votes.jsonl")
    assert [row["id"] for row in written] == list(map(str, range(60)))
    assert all(
        (row["votes"], row["reasons"]) == ({"judge": "pass", "mumbler": None}, {"judge": "So."}) for row in written
    )


def test_with_a_panel_the_server_judges_and_stores_the_rows(models, start_server, tmp_path):
    ensembles = write_ensembles(tmp_path, default=[models.member("a", {"label": "fail", "reason": "So."})])
    url = start_server(ensembles=ensembles).url
    command = *sums(tmp_path, 5), "--panel=sums", "--system=main", "--yes"
    run_jurybox(*command, url=url, data_dir=tmp_path).check_returncode()
    with jurybox.Client(url) as client:
        assert client.get_task("sums")["labels"] == ["pass", "fail"]
        assert len(client.list_elections(panel="sums")["items"]) == 5
        client.set_task("sums", labels=["good", "bad"])
    expected = {"id": "0", "system": "main", "votes": {"a": "fail"}, "reasons": {"a": "So."}}
    assert votes_in(tmp_path / "votes.jsonl")[0].items() >= expected.items()
    assert "has another task" in run_jurybox(*command, url=url, data_dir=tmp_path).stderr

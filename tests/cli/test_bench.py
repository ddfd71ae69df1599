import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bench.harness.model_server import ModelServer, Response, picks, write_ensembles
from jurybox.cli.bench import app
from jurybox.core.voting import InvalidInput
from jurybox.infra.errors import Problem
from tests.features.panels.histories import NDJSON, lines
from tests.support.scoring import by_rule, choices

pytestmark = pytest.mark.slow

QUESTIONS = [{"id": at, "question": f"Is {at} a number?", "options": ["no", "yes"], "answer": "B"} for at in range(4)]


@pytest.fixture
def models(tmp_path, monkeypatch, sqlite_url):
    """Two members that are right and one that is wrong. A call costs 0.00012."""
    with ModelServer() as server:
        priced = {"input_price": 1, "output_price": 1, "max_tokens": 20, "retries": 0}
        views = {"one": "yes", "two": "yes", "contrary": "no"}
        members = [server.member(name, picks(view), **priced) for name, view in views.items()]
        path = write_ensembles(tmp_path, default=members, unpriced=[server.member("one")])
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(path))
        monkeypatch.setenv("JURYBOX_DATABASE_URL", sqlite_url)
        yield server


def run(rows, *flags):
    text = rows if isinstance(rows, str) else lines(rows)
    return CliRunner().invoke(app, ["run", "-", *map(str, flags)], input=text, catch_exceptions=False)


def report(rows, *flags):
    return json.loads(run(rows, "--json", *flags).stdout)


def test_the_table_is_printed_and_the_three_files_are_written(tmp_path):
    out = tmp_path / "new" / "folder"
    printed = run([choices("AAB"), choices("ABB")], "--out", out, "--seed", 3).stdout
    assert printed.startswith("# Benchmark of standard input\n")
    assert sorted(file.name for file in out.iterdir()) == ["plot.png", "report.json", "report.md"]
    assert (out / "report.md").read_text(encoding="utf-8") == printed
    assert (out / "plot.png").read_bytes().startswith(b"\x89PNG")
    written = json.loads((out / "report.json").read_text())
    assert (by_rule(written)["plurality"]["accuracy"], written["seed"]) == (0.5, 3)


def test_a_spreadsheet_is_scored():
    assert by_rule(report("item;gold;m1;m2\r\n1;yes;yes;no\r\n2;no;no;no\r\n"))["plurality"]["accuracy"] == 0.75


def test_without_yes_it_gives_the_estimate_and_calls_nobody(models):
    result = run(QUESTIONS, "--limit", 3)
    assert (result.exit_code, result.stdout, models.requests) == (1, "", [])
    assert result.stderr.startswith("3 of 4 questions: 9 calls. The estimated cost is 0.00")
    assert run([QUESTIONS[0] | {"id": at} for at in range(201)]).stderr.startswith("200 of 201 questions")


async def test_no_panel_takes_a_mock_runs_votes(sqlite_api):
    reply = await sqlite_api.post(
        "/v1/panels/p/history", content=lines([choices("AAA") | {"mock": True}]), headers=NDJSON
    )
    assert (reply.status_code, "mock run" in reply.text) == (422, True)


def test_a_mock_run_is_labelled_and_touches_no_model_or_database(models, sqlite_url):
    found = report(QUESTIONS, "--mock", "--yes")
    assert (found["nature"], found["rows"], found["summary"][:9]) == ("mock", 4, "Mock run:")
    assert models.requests == []
    assert not Path(sqlite_url.removeprefix("sqlite:///")).exists()


def test_a_live_run_pays_once_and_its_votes_score_again_with_no_model(models, tmp_path):
    assert (
        "Sent 6 calls, and took 0 from the cache. The cost was 0.0007." in run(QUESTIONS, "--yes", "--limit", 2).stderr
    )
    assert "Sent 6 calls, and took 6 from the cache." in run(QUESTIONS, "--yes", "--out", tmp_path).stderr
    live, again = json.loads((tmp_path / "report.json").read_text()), report((tmp_path / "votes.jsonl").read_text())
    assert (by_rule(live)["plurality"]["accuracy"], by_rule(live)["unanimity"]["no_winner_rate"]) == (1, 1)
    assert (again["results"], again["data_sha256"]) == (live["results"], live["data_sha256"])
    assert len(models.requests) == 12


def test_a_run_stopped_by_its_ceiling_resumes(models):
    with pytest.raises(Problem, match="another run resumes here"):
        run(QUESTIONS, "--yes", "--max-cost", 0.001)
    assert 0 < 0.00012 * len(models.requests) <= 0.001
    assert report(QUESTIONS, "--yes")["rows"] == 4
    assert len(models.requests) == 12


def test_failed_seats_are_named_in_the_report_and_asked_again(models):
    models.script("contrary", Response(status=401))
    (note,) = report(QUESTIONS, "--yes")["notes"]
    assert note.startswith("4 calls to contrary failed: ")
    assert "401" in note
    models.script("contrary", picks("no"))
    assert "Sent 4 calls, and took 8 from the cache." in run(QUESTIONS, "--yes").stderr


def test_free_text_questions_are_marked_by_meaning(models):
    for name, answer in {"one": "seven", "two": "7.0", "contrary": "8"}.items():
        models.script(name, {"answer": answer})
    assert by_rule(report([{"id": 1, "question": "3 + 4?", "answer": 7}], "--yes"))["plurality"]["accuracy"] == 1


def test_options_may_repeat_as_they_do_in_public_sets(models):
    assert by_rule(report([QUESTIONS[0] | {"options": ["no", "yes", "no"]}], "--yes"))["plurality"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        ([QUESTIONS[0], QUESTIONS[0]], [], "line 2: id: An earlier question has the id '0'"),
        ([QUESTIONS[0], QUESTIONS[1] | {"answer": "C"}], [], "line 2: answer: 'C' is not a candidate"),
        ([{"id": 1, "question": "?", "choices": ["x", "y"], "answer": "A"}], [], "line 1: choices: Unknown field"),
        ([{"id": 1, "qestion": "?", "answer": "A"}], [], "line 1: question: "),
        ('{"id": 1,}', ["--limit", 1], "line 1: Not valid JSON"),
        ([QUESTIONS[0] | {"question": ""}], [], "line 1: question: "),
        ([QUESTIONS[0] | {"options": ["no", ""]}], [], "line 1: options"),
        (QUESTIONS, ["--ensemble", "unpriced", "--max-cost", 1], "--max-cost: A cost limit needs prices"),
        (QUESTIONS, ["--ensemble", "defalt"], "Did you mean 'default'"),
        (QUESTIONS, ["--max-cost", "inf"], "finite"),
        ([choices("AAA")], ["--mock"], "for a file of questions"),
    ],
)
def test_what_is_wrong_is_said_before_anything_is_spent(models, rows, flags, cause):
    with pytest.raises((InvalidInput, Problem), match=cause):
        run(rows, "--yes", *flags)
    assert models.requests == []

import io
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenacity import wait_none
from typer.testing import CliRunner

from bench.harness.services import free_port
from jurybox.cli.bench import app
from jurybox.core.formats.questions import read_questions
from jurybox.features.benchmarks.fetch import arc, mmlu_pro, source
from jurybox.infra.errors import Problem


class Publisher(BaseHTTPRequestHandler):
    """Its server's `answer` takes a path and a query, and gives a body or a status."""

    def do_GET(self):
        address = urlsplit(self.path)
        answer = self.server.answer(address.path, dict(parse_qsl(address.query)))
        if isinstance(answer, int):
            self.send_error(answer)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Runs the command against a server on loopback, and returns the rows that it wrote, by id."""
    monkeypatch.setattr(source, "BACKOFF", wait_none())
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:

        def run(name, answer, port=server.server_port):
            server.answer = answer
            flags = ["--out", str(tmp_path), "--base-url", f"http://127.0.0.1:{port}"]
            CliRunner().invoke(app, ["fetch", name, *flags], catch_exceptions=False)
            return rows_of(tmp_path / f"{name}.jsonl")

        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield run
        server.shutdown()


def rows_of(file):
    return {row["id"]: row for row in map(json.loads, file.read_bytes().splitlines())}


def entry(number, pred="B", reply="The answer is (B).", **fields):
    asked = {"question": "Which?", "options": ["no", "yes", "N/A"], "answer": "B", "category": "law"}
    return {"question_id": number, **asked, "pred": pred, "model_outputs": reply} | fields


def archive(*entries):
    packed = io.BytesIO()
    with ZipFile(packed, "w") as files:
        files.writestr("outputs.json", json.dumps(entries))
        files.writestr("__MACOSX/._outputs.json", b"\0\5")
    return packed.getvalue()


def arc_page(offset, total=3):
    asked = {"question": "Which?", "choices": {"text": ["no", "yes"], "label": ["1", "2"]}, "answerKey": "2"}
    rows = [{"row_idx": at, "row": {"id": f"q{at}", **asked}} for at in range(offset, min(offset + 2, 3))]
    return json.dumps({"rows": rows, "num_rows_total": total}).encode()


def test_real_archives_give_the_published_votes(fetch, shared_data, monkeypatch):
    models = ("DeepSeek-Coder-V2", "Meta-Llama-3-70B", "gemini-1.5-pro-002")
    monkeypatch.setattr(mmlu_pro, "MODELS", models)
    published = rows_of(shared_data / "votes/mmlu_pro_9.jsonl")

    def answer(path, _):
        return (shared_data / "archives" / path.removeprefix("/eval_results/")).read_bytes()

    rows = fetch("mmlu_pro_9", answer)
    assert len(rows) == 30
    for name, row in rows.items():
        assert row == published[name] | {"votes": {model: published[name]["votes"][model] for model in models}}
    assert {name: row["answer"] for name, row in fetch("mmlu_pro", answer).items()} == {
        name: row["gold"] for name, row in rows.items()
    }


def test_a_guess_is_a_failed_seat_and_a_question_that_differs_is_dropped(fetch):
    usual = archive(entry(1), entry(2), entry(3), entry(4))
    mended = entry(3, "A", "So it is A", question="Which one?", options=["no", " yes"])
    odd = archive("stray", entry(1, "A", "I cannot tell"), entry(2, answer="A"), mended)
    rows = fetch("mmlu_pro_9", lambda path, _: odd if "jamba" in path else usual)
    assert {name: row["votes"]["jamba-1.5-large"] for name, row in rows.items()} == {
        "mmlu-pro-1": None,
        "mmlu-pro-3": "A",
        "mmlu-pro-4": None,
    }
    assert (rows["mmlu-pro-1"]["candidates"], [*rows["mmlu-pro-1"]["votes"].values()].count("B")) == (["A", "B"], 8)


def test_arc_is_paged_through_a_passing_fault_and_its_answers_become_letters(fetch, tmp_path):
    faults = [429, 503]
    rows = fetch("arc_challenge", lambda _, query: faults.pop() if faults else arc_page(int(query["offset"])))
    assert rows == {
        name: {"id": name, "question": "Which?", "options": ["no", "yes"], "answer": "B"} for name in ("q0", "q1", "q2")
    }
    assert len(list(read_questions((tmp_path / "arc_challenge.jsonl").read_bytes()))) == 3
    with pytest.raises(Problem, match="exists already"):
        fetch("arc_challenge", None)


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("mmlu_pro", lambda *_: 404, "5shots.zip: the server answered 404"),
        ("mmlu_pro", lambda *_: b"<html>Sign in</html>", "not a zip file"),
        ("mmlu_pro", lambda *_: archive(), "holds no questions"),
        ("mmlu_pro", lambda *_: archive({"question_id": 1}), "missing required field"),
        ("arc_challenge", lambda *_: 503, "the server answered 503"),
        ("arc_challenge", lambda *_: b"<html>", "not in the format"),
        ("arc_challenge", lambda _, query: arc_page(int(query["offset"]), total=9), "ends after 3 of 9 rows"),
        ("mmlu_pr", None, "Did you mean 'mmlu_pro'"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(fetch, tmp_path, name, answer, cause):
    with pytest.raises(Problem, match=cause):
        fetch(name, answer)
    assert not list(tmp_path.iterdir())


def test_a_host_that_is_not_there_is_named(fetch):
    with pytest.raises(Problem, match=r"Cannot fetch http://127\.0\.0\.1"):
        fetch("mmlu_pro", None, port=free_port())


@given(data=st.data())
@settings(max_examples=300)
@pytest.mark.parametrize(
    ("read", "sound"),
    [(mmlu_pro.questions, archive(entry(1))), (arc.questions, arc_page(0, total=1))],
    ids=["zip", "json"],
)
def test_a_damaged_download_is_read_or_refused_but_never_crashes(read, sound, data):
    damaged = bytearray(sound)
    for place, byte in data.draw(
        st.dictionaries(st.integers(0, len(sound) - 1), st.integers(0, 255), max_size=3)
    ).items():
        damaged[place] = byte
    bodies = iter([bytes(damaged)])
    download = SimpleNamespace(get=lambda *_: next(bodies, b""), unexpected=lambda _, cause: Problem(str(cause)))
    with suppress(Problem):
        assert all(row["answer"] and row["options"] for row in read(download, lambda _: None))

"""The last release's routes and fields are still served, and its manual's examples still run."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bench.harness.model_server import ModelServer, picks
from bench.harness.services import environment
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from tests.compatibility.announced import assert_announced
from tests.compatibility.manual import promised_output
from tests.compatibility.narrowing import losses
from tests.compatibility.specimens import verdict_on
from tests.compatibility.stored import all_releases, read_json

INTERFACE = all_releases()[-1] / "interface"
MANUAL = read_json(INTERFACE, "manual")

CANNOT_RUN = re.compile(r"make run|pip install|docker compose|bench fetch|pg_dump|jurybox worker|API_KEYS=|…")
"""Matches the shell examples that install, download, run until stopped, or stand for an id or a hash with `…`."""

SHELL_REPLACEMENTS = {
    ".venv/bin/jurybox": "jurybox",
    # One page calls three different files votes.csv.
    "report votes.csv --columns": "report long.csv --columns",
    "tally votes.csv": "tally ballots.csv",
}

# Here `curl` fails on an error status. As a reader would, it also notes the id of whatever it creates.
SHELL_FUNCTIONS = f"""
set -euo pipefail
jurybox() {{ {shlex.quote(sys.executable)} -m jurybox "$@"; }}
curl() {{
  reply=$(command curl --silent --show-error --fail-with-body --noproxy '*' "$@") || {{ echo "$reply" >&2; return 1; }}
  if [[ $reply =~ ^\\{{\\"id\\":\\"([^\\"]+) ]]; then id=${{BASH_REMATCH[1]}} ID=${{BASH_REMATCH[1]}}; fi
}}
"""


def is_runnable(example):
    """Return whether the example is Python, or shell commands that can run here."""
    return example["language"] == "python" or (example["language"] == "sh" and not CANNOT_RUN.search(example["code"]))


def test_every_route_and_field_is_still_served():
    assert_announced(losses(read_json(INTERFACE, "openapi"), create_app(Settings()).openapi()))


@pytest.fixture
def server(start_server, tmp_path, monkeypatch):
    """Start a server whose ensemble is the manual's, with stand-ins for its models. Work in a folder of examples."""
    (ensembles,) = (each for each in MANUAL["docs/guides/jury-behind-your-sdk.md"] if each["language"] == "yaml")
    shutil.copytree(INTERFACE / "examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    with ModelServer() as models:
        models.script("*", lambda request: picks("Canberra")(request) if request.options else "391")
        Path("ensembles.yaml").write_text(ensembles["code"].replace("http://localhost:11434/v1", models.base_url))
        started = start_server(ensembles=tmp_path / "ensembles.yaml")
        monkeypatch.setenv("JURYBOX_URL", started.url)
        yield started


def write_csv(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def supply_what_the_page_assumes(page, http):
    """Write the reader's own files, and store the panel or review, that a page mentions. Return any shell variables."""
    gate = list(simulate(300, [Juror("security", 0.9), Juror("style", 0.8)], candidates=("approve", "reject")))
    with Path("docs/examples/sums.csv").open(encoding="utf-8") as file:
        sums = [row | {"gold": verdict_on(row)} for row in csv.DictReader(file)]
    if page in ("docs/estimates.md", "docs/labelling.md"):
        write_csv("votes.csv", sums)
        upload = {"content": Path("votes.csv").read_bytes(), "headers": {"Content-Type": "text/csv"}}
        http.post("/v1/panels/gate/history", **upload).raise_for_status()
        battle = {"candidates": ["A", "B"], "authors": {"A": "main", "B": "branch"}, "votes": {"judge": "A"}}
        upload = {"content": json.dumps(battle), "headers": {"Content-Type": "application/x-ndjson"}}
        http.post("/v1/panels/arena/history", **upload).raise_for_status()
    else:
        write_csv("votes.csv", [{"id": row["id"], **row["votes"], "gold": row["gold"]} for row in gate])
    if page == "docs/files.md":
        long = [
            {"id": row["id"], "model": judge, "prediction": vote, "answer": row["gold"]}
            for row in gate
            for judge, vote in row["votes"].items()
        ]
        write_csv("long.csv", long)
        write_csv("lunch.csv", [{"voter": "ann", "first": "soup", "second": "rice", "third": "pie"}])
        write_csv("ballots.csv", [{"voter": voter, "choice": "yes"} for voter in ("ann", "bo")])
    if page == "docs/reviews.md":
        report = json.loads(Path("docs/examples/ferry-report.json").read_bytes())
        return {"ID": http.post("/v1/reviews", json=report).raise_for_status().json()["id"]}
    return {}


def failures_of_python(code, names, capsys):
    """Run a Python example. Yield a line if it raises, and one for each line that it promises and does not print."""
    try:
        exec(code, names)
    except Exception as error:
        yield f"raised {error!r}"
    printed = capsys.readouterr().out.splitlines()
    yield from (f"printed {printed}, not {line!r}" for line in promised_output(code) if line not in printed)


def failures_of_shell(code, variables):
    """Run a shell example, and yield a line if any command in it fails."""
    for written, meant in SHELL_REPLACEMENTS.items():
        code = code.replace(written, meant)
    script = SHELL_FUNCTIONS + code
    done = subprocess.run(["bash", "-c", script], env=environment() | variables, capture_output=True, text=True)
    if done.returncode:
        yield f"exited with {done.returncode}: {' '.join(done.stderr.split())}"


@pytest.mark.parametrize("page", [page for page, examples in MANUAL.items() if any(map(is_runnable, examples))])
def test_the_examples_of_its_manual_still_run(page, server, capsys):
    with server.client() as http:
        variables, names, found = supply_what_the_page_assumes(page, http), {}, []
    for number, example in enumerate(MANUAL[page], start=1):
        if is_runnable(example):
            code = re.sub(r"(http://)?(localhost|127\.0\.0\.1):8000", server.url, example["code"])
            is_python = example["language"] == "python"
            failures = failures_of_python(code, names, capsys) if is_python else failures_of_shell(code, variables)
            found += (f"{page}, example {number} {failure}" for failure in failures)
    assert_announced(found)

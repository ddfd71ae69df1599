"""Supplies what 0.2.0's pages leave to the reader, and the options that their fences lack."""

import csv
import json
import re
from pathlib import Path

from jurybox.core.jury.simulation import Juror, simulate
from tests.compatibility.specimens import verdict_on

CANNOT_RUN = re.compile(r"make run|pip install|docker compose|bench fetch|pg_dump|jurybox worker|API_KEYS=|…")
"""Matches the shell examples that install, download, run until stopped, or stand for an id or a hash with `…`."""

SHELL_REPLACEMENTS = {
    ".venv/bin/jurybox": "jurybox",
    # One page calls three different files votes.csv.
    "report votes.csv --columns": "report long.csv --columns",
    "tally votes.csv": "tally ballots.csv",
}

# As a reader would, this `curl` notes the id of whatever it creates.
NOTE_IDS = r"""
curl() {
  reply=$(command curl --silent --fail-with-body "$@") || { echo "$reply"; return 22; }
  if [[ $reply =~ ^\{\"id\":\"([^\"]+) ]]; then id=${BASH_REMATCH[1]} ID=${BASH_REMATCH[1]}; fi
}
"""
IMPORT_PANELS = """
curl localhost:8000/v1/panels/gate/history -H 'Content-Type: text/csv' --data-binary @votes.csv
curl localhost:8000/v1/panels/arena/history -H 'Content-Type: application/x-ndjson' --data-binary @battle.jsonl
"""
SETUP_BY_PAGE = {
    "docs/estimates.md": IMPORT_PANELS,
    "docs/labelling.md": IMPORT_PANELS,
    "docs/reviews.md": "curl localhost:8000/v1/reviews --json @docs/examples/ferry-report.json",
}


def with_options(example):
    """Return an example as today's manual would fence it."""
    code, is_shell = example["code"], example["language"] == "sh"
    for written, meant in SHELL_REPLACEMENTS.items():
        code = code.replace(written, meant)
    options = {"not-run": ""} if is_shell and CANNOT_RUN.search(code) else {"says": "391"}
    return example | {"code": code, "options": options}


def prepare(reader, page, manual):
    """Write the reader's own files, and store the panel or review, that a page mentions."""
    reader.save("ensembles.yaml", manual["docs/guides/jury-behind-your-sdk.md"][0]["code"])
    gate = list(simulate(300, [Juror("security", 0.9), Juror("style", 0.8)], candidates=("approve", "reject")))
    if page in ("docs/estimates.md", "docs/labelling.md"):
        with Path("docs/examples/sums.csv").open(encoding="utf-8") as file:
            write_csv("votes.csv", [row | {"gold": verdict_on(row)} for row in csv.DictReader(file)])
        battle = {"candidates": ["A", "B"], "authors": {"A": "main", "B": "branch"}, "votes": {"judge": "A"}}
        reader.save("battle.jsonl", json.dumps(battle))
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
    setup = {"language": "sh", "options": {}, "code": NOTE_IDS + SETUP_BY_PAGE.get(page, "")}
    assert reader.follow([setup]) == []


def write_csv(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)

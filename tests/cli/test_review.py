import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.cli import audit
from jurybox.cli.review import app
from tests.support.reviews import ballots, claim, request, unproven

DOCS = Path(__file__).parents[2] / "docs"


def run(document, *flags, encoding="utf-8"):
    return CliRunner().invoke(app, ["-", *flags], input=json.dumps(document, ensure_ascii=False).encode(encoding))


def test_the_manual_shows_what_its_example_prints():
    result = CliRunner().invoke(app, [str(DOCS / "examples" / "ferry-report.json")])
    assert result.output.startswith("ESCALATE")
    assert result.output in (DOCS / "reviews.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_bare_report_is_read_in_any_common_encoding(encoding):
    report = {"claims": [unproven(text="Café prices rose.")]}
    assert "ESCALATE" in run(report, encoding=encoding).output
    found = json.loads(run(report, "--stakes", "low", "--json", encoding=encoding).output)
    assert found["action"] == "PULL_SOURCE"
    assert "Café" in found["question"]["text"]


def test_a_fault_is_located_in_the_file_as_it_was_written():
    assert str(run({"claims": [claim(verdict="Plausible")]}).exception).startswith("claims[0].verdict: Claim 'C1'")
    assert "one JSON object" in str(run([]).exception)


def test_the_summary_gives_the_vote_and_spells_out_control_characters():
    output = run(request(claim(text="Fine.\x1b[2J\nAPPROVE"), ballots=ballots(BLOCK=2, failed=1))).output
    assert "2 of 3 judges voted: BLOCK 2." in output
    assert r"C1: Fine.\x1b[2J APPROVE" in output


def test_an_ensemble_judges_with_no_server(tmp_path, monkeypatch, sqlite_url):
    with ModelServer() as models:
        judge = models.member("judge", {"choice": "REWRITE", "reason": "Too sure."})
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, one=[judge])))
        monkeypatch.setenv("JURYBOX_DATABASE_URL", sqlite_url)
        monkeypatch.setenv("LOGNAME", "operator")
        assert run(request(claim(), ensemble="one")).output.startswith("REWRITE")
    exported = CliRunner().invoke(audit.app, ["export"]).stdout.splitlines()
    assert {json.loads(line)["actor"] for line in exported} == {"cli:operator", "jurybox:ensemble"}

"""The package works where the checkout is not, whether it is installed from a wheel or from a git URL."""

import json
import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import Server
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.elections import election
from tests.support.installing import PIP, as_git_url, as_wheel, run
from tests.support.manual.stand_in import reply_to
from tests.support.needs import ROOT, SHARED

pytestmark = pytest.mark.slow


FIVE_LINES = """
import json, sys, jurybox
panel = jurybox.Panel.read("votes.jsonl")
jury = panel.fit()
result = jurybox.tally(json.load(sys.stdin), jury=jury)
print(json.dumps(result))
"""


def decide_both_ways(client, python, folder):
    """Check that the server and the library reach the same certified decision, on MMLU-Pro if it is at hand."""
    published = SHARED / "data/votes/mmlu_pro_9.jsonl"
    votes = published.read_text() if published.exists() else lines(simulated(1000))
    (folder / "votes.jsonl").write_text(votes)
    client.post("/v1/panels/p/history", content=votes, headers=NDJSON).raise_for_status()
    client.post("/v1/panels/p/calibrations", json={}).raise_for_status()
    row = json.loads(votes.partition("\n")[0])
    profile = {"candidates": row["candidates"], "ballots": [{"voter": voter, "choice": "A"} for voter in row["votes"]]}
    request = {"rule": "jury", "panel": "p", "topic": row["topic"], "options": {"max_error": 0.1}, "profile": profile}

    served = client.post("/v1/elections", json=request).json()
    local = json.loads(run(python, "-c", FIVE_LINES, input=json.dumps(request)))
    assert (served["status"], served["winner"]) == (local["status"], local["winner"]) == ("decided", "A")
    assert local["scores"] == served["scores"]


def install(requirement, folder):
    """Install jurybox in a new environment, delete its source, and return the environment's folder of programs.

    The source is only what the Dockerfile copies, so this also proves that the image has all that it needs. The
    dependencies are borrowed from this environment: test_versions.py checks that the declared ones are enough.
    """
    source, programs = folder / "source", folder / "environment/bin"
    source.mkdir()
    for line in (ROOT / "Dockerfile").read_text().splitlines():
        if line.startswith("COPY") and "--from" not in line:
            for name in line.split()[1:-1]:
                (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    shutil.copy(ROOT / ".gitignore", source)
    venv.create(programs.parent, symlinks=True)
    (site,) = programs.parent.glob("lib/*/site-packages")
    # Python reads no path files in a folder that a path file names, so the editable install stays out of reach.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--ignore-installed"
    run(*PIP, "--python", programs / "python", "install", *options, requirement(source))
    shutil.rmtree(source)
    return programs


@pytest.fixture(scope="module", params=[as_wheel, as_git_url])
def programs(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield install(request.param, tmp_path_factory.mktemp("installed"))


def test_an_installed_copy_judges_reports_and_compares(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    imported = run(programs / "python", "-c", "import jurybox; print(jurybox.__file__)")
    assert imported.startswith(str(programs.parent))
    jurybox = programs / "jurybox"
    Path("task.yaml").write_text("labels: [pass, fail]")
    with ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, default=[models.member("a", reply_to)])))
        for system, right in {"main": 30, "pr": 15}.items():
            rows = (f"q{at},Is {at} a number?,Yes,{'Yes' if at < right else 'Never'}\n" for at in range(30))
            Path(f"{system}.csv").write_text("id,question,reference,response\n" + "".join(rows))
            run(jurybox, "judge", f"{system}.csv", "--task", "task.yaml", "--out", f"{system}.jsonl", "--yes")

    report = json.loads(run(jurybox, "report", "pr.jsonl", "--json", "--html", "pr.html"))["report"]
    assert (report["elections"], report["label_shares"]["pass"]["votes"]) == (30, 0.5)
    assert "<html" in Path("pr.html").read_text("utf-8")
    compared = subprocess.run([jurybox, "compare", "main.jsonl", "pr.jsonl"], capture_output=True, text=True)
    assert (compared.returncode, compared.stderr) == (1, "")
    assert "q15" in compared.stdout


def test_an_installed_copy_migrates_counts_and_shows_pages(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(command=[programs / "jurybox"], data_dir=tmp_path / "data") as server, server.client() as client:
        assert client.post("/v1/elections", json=election("A")).json()["winner"] == "A"
        for page in client.get("/", follow_redirects=True), client.get("/docs"):
            addresses = re.findall(r'(?:href|src)="(/(?:ui|static)[^"]*)"', page.raise_for_status().text)
            assert {client.get(address).status_code for address in addresses} == {200}


@pytest.mark.parametrize("programs", [as_wheel], indirect=True)
def test_an_installed_server_and_library_decide_alike(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(command=[programs / "jurybox"], data_dir=tmp_path / "data") as server, server.client() as client:
        decide_both_ways(client, programs / "python", tmp_path)

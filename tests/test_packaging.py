"""The package works where the checkout is not: its migrations and templates travel with it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from bench.harness.services import Server
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.elections import election
from tests.support.needs import ROOT, SHARED

pytestmark = pytest.mark.slow


FIVE_LINES = """
import json, sys, jurybox
panel = jurybox.Panel.read("votes.jsonl")
jury = panel.fit()
result = jurybox.tally(json.load(sys.stdin), jury=jury)
print(json.dumps(result))
"""


def decide_both_ways(client, folder):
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
    script = [sys.executable, "-S", "-c", FIVE_LINES]
    local = json.loads(
        subprocess.run(script, input=json.dumps(request).encode(), capture_output=True, check=True).stdout
    )
    assert (served["status"], served["winner"]) == (local["status"], local["winner"]) == ("decided", "A")
    assert local["scores"] == served["scores"]


def test_an_installed_copy_migrates_counts_and_shows_pages(tmp_path, monkeypatch):
    # Only what the Dockerfile copies, so this also proves that the image has all that it needs.
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    for line in (ROOT / "Dockerfile").read_text().splitlines():
        if line.startswith("COPY") and "--from" not in line:
            for name in line.split()[1:-1]:
                (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, source]
    subprocess.run([sys.executable, "-m", *install], check=True)
    shutil.rmtree(source)

    # -S skips the editable install's path file, which leads back to the checkout.
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), sysconfig.get_path("purelib")]))
    monkeypatch.chdir(tmp_path)
    command = (sys.executable, "-S", "-m", "jurybox")
    with Server(command=command, data_dir=tmp_path / "data") as server, server.client() as client:
        assert client.post("/v1/elections", json=election("A")).json()["winner"] == "A"
        decide_both_ways(client, tmp_path)
        for page in client.get("/", follow_redirects=True), client.get("/docs"):
            addresses = re.findall(r'(?:href|src)="(/(?:ui|static)[^"]*)"', page.raise_for_status().text)
            assert {client.get(address).status_code for address in addresses} == {200}

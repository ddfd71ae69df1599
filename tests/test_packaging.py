"""The package works where the checkout is not: its migrations and templates travel with it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.elections import election
from tests.support.needs import ROOT
from tests.support.services import Server

pytestmark = pytest.mark.slow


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
        for page in client.get("/", follow_redirects=True), client.get("/docs"):
            addresses = re.findall(r'(?:href|src)="(/(?:ui|static)[^"]*)"', page.raise_for_status().text)
            assert {client.get(address).status_code for address in addresses} == {200}

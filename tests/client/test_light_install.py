"""The client alone, in an empty environment."""

import shutil
import sys

import pytest

from tests.support.installing import PIP, as_git_url, as_wheel, run
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

PROGRAM = """
import sys, jurybox
from jurybox import *
print(jurybox.Client(sys.argv[1]).create_election(rule="plurality", profile={"ballots": [{"choice": "A"}]})["winner"])
try:
    jurybox.tally
except ImportError as error:
    print(error)
"""


@pytest.mark.parametrize("requirement", [as_wheel, as_git_url])
def test_it_is_small_and_holds_an_election(requirement, start_server, tmp_path, monkeypatch):
    server, source, environment = start_server(), tmp_path / "source", tmp_path / "environment"
    for name in ("app", "client"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    python = environment / "bin/python"
    run(*PIP, "--python", python, "install", requirement(source, "client"))

    size = sum(file.stat().st_size for file in (environment / "lib").rglob("*") if file.is_file())
    print(f"{size / 1e6:.1f} MB")
    assert size < 15e6
    winner, refusal = run(python, "-c", PROGRAM, server.url, cwd=tmp_path).splitlines()
    assert (winner, "full package" in refusal) == ("A", True)

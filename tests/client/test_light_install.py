"""The client alone, in an empty environment."""

import shutil
import subprocess
import sys

import pytest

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


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def as_wheel(source):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", source / "dist", source / "client")
    (wheel,) = (source / "dist").iterdir()
    return wheel


def as_git_url(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in ["init", "--quiet"], ["add", "."], [*author, "commit", "--quiet", "--message", "The source"]:
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}#subdirectory=client"


@pytest.mark.parametrize("requirement", [as_wheel, as_git_url])
def test_it_is_small_and_holds_an_election(requirement, start_server, tmp_path, monkeypatch):
    server, source, environment = start_server(), tmp_path / "source", tmp_path / "environment"
    for name in ("app", "client"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    python = environment / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", requirement(source))

    size = sum(file.stat().st_size for file in (environment / "lib").rglob("*") if file.is_file())
    print(f"{size / 1e6:.1f} MB")
    assert size < 15e6
    winner, refusal = run(python, "-c", PROGRAM, server.url, cwd=tmp_path).splitlines()
    assert (winner, "full package" in refusal) == ("A", True)

"""jurybox states one version everywhere, and works with the oldest dependencies and with the newest Python."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from platformdirs import user_cache_path

from bench.harness.services import Server, Worker, environment, run_jurybox, wait_until
from jurybox import __version__
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.elections import election
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow

CACHE = user_cache_path("jurybox-tests")


def test_every_place_states_the_same_version():
    release, is_unreleased, _ = __version__.partition(".dev")
    assert tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"] == __version__
    client = tomllib.loads((ROOT / "client/pyproject.toml").read_text("utf-8"))
    assert (ROOT / "client" / client["tool"]["hatch"]["version"]["path"]).samefile(ROOT / "app/jurybox/__init__.py")
    assert run_jurybox("--version").stdout == f"jurybox {__version__}\n"
    newest = re.search(r"^## (.*)$", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert newest == (f"{release} (unreleased)" if is_unreleased else release)


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", "--system-certs", *arguments], check=True)


def installed(name, python, resolution):
    """Install the dependencies in a cached environment, resolved again in each run, and return its Python."""
    folder = CACHE / name
    uv("venv", "--allow-existing", "--python", python, folder)
    wanted = "--requirements", ROOT / "pyproject.toml", "--resolution", resolution, "--upgrade", "--exact"
    uv("pip", "install", "--python", folder, "--only-binary", ":all:", *wanted)
    return folder / "bin/python"


def oldest_dependencies():
    """Return a Python that has the oldest allowed version of each direct dependency."""
    return installed("oldest", sys.executable, "lowest-direct")


def newest_python():
    """Return the newest Python on conda-forge, with the newest dependencies."""
    folder = CACHE / "python"
    if not (folder / "bin/python").exists():
        if not shutil.which("micromamba"):  # Debian does not have it, so this is a skip even in CI.
            pytest.skip("The newest Python comes from micromamba, which is not installed.")
        create = "create", "--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge", "python"
        subprocess.run(["micromamba", *create], check=True)
    return installed("newest", folder / "bin/python", "highest")


@pytest.mark.parametrize("install", [oldest_dependencies, newest_python])
def test_the_main_job(install, pgbouncer_url, redis_url, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "app"))
    command, settings = (install(), "-m", "jurybox"), {"database_url": pgbouncer_url, "redis_url": redis_url}
    votes = tmp_path / "votes.jsonl"
    votes.write_text(lines(simulated(300)))
    (tmp_path / "election.json").write_text(json.dumps(election("A")))

    def run(*arguments):
        done = subprocess.run([*command, *arguments], env=environment(**settings), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with (
        Server(command=command, rate_limit_per_minute=10**6, **settings) as server,
        Worker(command=command, **settings) as worker,
        server.client() as client,
    ):
        held = client.post("/v1/elections", json=election("A")).json()
        assert held["winner"] == "A"
        client.post("/v1/panels/p/history", content=votes.read_bytes(), headers=NDJSON).raise_for_status()
        client.post("/v1/panels/p/calibrations", json={}).raise_for_status()
        assert client.get("/v1/panels/p").json()["elections"] == 300
        benchmark = client.post("/v1/benchmarks", json={"panel": "p"}).headers["location"]
        for path in ("/openapi.json", "/docs", "/metrics", "/ui/panels/p"):
            client.get(path).raise_for_status()
        assert client.get("/readyz").json()["redis"] == "ok"
        wait_until(lambda: client.get(benchmark).json()["status"] == "done", "the worker", 180)
        assert '"level":"error"' not in server.log() + worker.log()

    assert "Usage" in run("audit", "redact", "--help")
    assert "A" in run("tally", tmp_path / "election.json")
    assert run("report", votes)
    assert run("audit", "redact", "--id", held["id"]) == "Records erased: 1.\n"
    assert "The chain is intact" in run("audit", "verify", "--strict")

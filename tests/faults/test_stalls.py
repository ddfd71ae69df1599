"""Time going wrong: a clock that jumps, and a process that stands still."""

import os
import signal
import subprocess
import time
from datetime import timedelta

import pytest

from bench.harness.processes import JURYBOX
from bench.harness.services import wait_until
from jurybox.infra import clock
from jurybox.infra.jobs import store
from jurybox.infra.jobs.service import Jobs
from tests.support.jobs import eventually, quick_jobs  # noqa: F401

pytestmark = pytest.mark.slow


async def test_jobs_run_again_after_the_clock_has_jumped_ahead_and_back(sqlite_api, monkeypatch):
    database, jobs, true_time = sqlite_api.runtime.database, sqlite_api.runtime.service(Jobs), clock.now

    async def work(_):
        pass

    async def is_done():
        return (await database.read(store.find, "late")).status == "done"

    with monkeypatch.context() as ahead:
        ahead.setattr(clock, "now", lambda: true_time() + timedelta(minutes=30))
        await jobs._follow_the_clock()
        await database.write(store.beat)
        await database.write(store.add, "late", "test", "p")
    jobs.declare("test", "requested", work)
    await eventually(is_done)


def test_a_server_process_outlives_a_stall_and_its_death_is_logged(start_server):
    server = start_server("--workers", "2", command=JURYBOX)
    child = int(subprocess.check_output(["pgrep", "-n", "-P", str(server.process.pid), "-f", "spawn_main"]))
    os.kill(child, signal.SIGSTOP)
    time.sleep(6.5)  # Uvicorn's own patience is five seconds.
    os.kill(child, signal.SIGCONT)
    assert "died" not in server.log()
    os.kill(child, signal.SIGKILL)
    wait_until(lambda: f"[{child}] died" in server.log(), "the log line")

"""Load from wrk, and the floor to compare a server with: a FastAPI route that only parses the JSON."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx
from fastapi import FastAPI, Request

from bench.harness.services import free_port, wait_until
from bench.serving import KEY

_WRK_SCRIPT = """
local body = io.open("%(body)s"):read("*a")
local headers = {["Content-Type"] = "application/json", ["Authorization"] = "Bearer %(key)s"}
wrk.method, wrk.body, wrk.headers = "POST", body, headers
if %(keyed)s then
  local sent = 0
  request = function()
    sent = sent + 1
    headers["Idempotency-Key"] = "%(body)s" .. sent
    return wrk.format()
  end
end
done = function(summary, latency)
  local errors = summary.errors
  io.write(string.format("\\n[%%f, %%f, %%f, %%d]", summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
"""

floor = FastAPI()


@floor.post("/v1/elections", status_code=201)
async def parse_only(request: Request) -> dict[str, int]:
    return {"fields": len(await request.json())}


def ranked_election(voters: int = 9, candidates: int = 4, rule: str = "borda") -> dict[str, Any]:
    """Return the request for an election on seeded random rankings."""
    chance, names = random.Random(0), [f"draft-{number}" for number in range(candidates)]
    ballots = [{"voter": f"judge-{number}", "ranking": chance.sample(names, candidates)} for number in range(voters)]
    return {"rule": rule, "profile": {"candidates": names, "ballots": ballots}, "panel": "benchmark"}


class Load(NamedTuple):
    """The requests that wrk completed each second, and two percentiles of their latency."""

    per_second: float
    p50_ms: float
    p99_ms: float


def wrk(url: str, body: object, seconds: int, *, connections: int = 32, keyed: bool = False) -> Load:
    """Post one body over and over, with a new idempotency key each time if `keyed`. Raise if any request fails."""
    with tempfile.TemporaryDirectory() as folder:
        body_file, script = Path(folder, "body.json"), Path(folder, "post.lua")
        body_file.write_text(json.dumps(body))
        script.write_text(_WRK_SCRIPT % {"body": body_file, "key": KEY, "keyed": json.dumps(keyed)})
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s", "-s", str(script), url]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    *figures, errors = json.loads(output.splitlines()[-1])
    # wrk abandons its last requests, whose work must not fall into the next measurement.
    time.sleep(2 * figures[-1] / 1e3)
    if errors:
        raise RuntimeError(f"{errors} requests to {url} failed.")
    return Load(*figures)


@contextmanager
def serving_floor() -> Iterator[str]:
    """Serve the floor on the same uvicorn as jurybox, with no access log, and yield its URL."""
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "bench.load:floor", "--port", str(port), "--log-level", "warning"]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1]) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            wait_until(lambda: httpx.get(url, trust_env=False), "the floor", ignoring=httpx.TransportError)
            yield url
        finally:
            process.terminate()

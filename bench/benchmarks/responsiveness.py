"""The latency of 50 small elections a second, while heavy work runs. Needs PostgreSQL."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import numpy as np

from bench import simulated
from bench.load import ranked_election
from bench.rows import json_lines
from bench.run import Run
from bench.serving import AUTHORIZATION, serving
from jurybox.core.voting.rules.kemeny import MOST_IN_A_CYCLE

PACE_SECONDS = 0.02


def latencies_during(http: httpx.Client, work: Callable[[], object]) -> list[float]:
    """Return the milliseconds that small elections take while the work runs.

    Elections fall due at a steady pace and are timed from then, so a stall counts for all that it delays.
    """
    small = ranked_election()
    with ThreadPoolExecutor(64) as pool:

        def post(due: float) -> float:
            http.post("/v1/elections", json=small).raise_for_status()
            return (time.perf_counter() - due) * 1e3

        heavy, posts, due = pool.submit(work), [], time.perf_counter()
        while not (posts and heavy.done()):
            posts.append(pool.submit(post, due))
            due += PACE_SECONDS
            time.sleep(max(0, due - time.perf_counter()))
        heavy.result()
        return [posted.result() for posted in posts]


def hardest_kemeny(candidates: int) -> dict[str, object]:
    """Return an election on every rotation of one order. All candidates lie on one cycle, so it does not split."""
    names = [f"draft-{number}" for number in range(candidates)]
    rotations = [{"ranking": names[start:] + names[:start]} for start in range(len(names))]
    return {"rule": "kemeny", "profile": {"ballots": rotations}}


def measure(run: Run) -> None:
    size, cycle, idle_seconds = run.size((100_000, MOST_IN_A_CYCLE, 5), tiny=(200, 8, 0.2))
    with serving(on_postgres=True) as (server, client, _), server.client(headers=AUTHORIZATION) as http:

        def holding(election: object, times: int) -> Callable[[], object]:
            """Return a function that holds the election so many times. It is encoded first, outside the timing."""
            request = {"content": json.dumps(election).encode(), "headers": {"Content-Type": "application/json"}}
            return lambda: [http.post("/v1/elections", **request).raise_for_status() for _ in range(times)]

        heavy_work = {
            "Nothing": partial(time.sleep, idle_seconds),
            f"Counting {size:,} rankings of 20": holding(ranked_election(size, 20), times=3),
            f"Kemeny on a cycle of {cycle}": holding(hardest_kemeny(cycle), times=5),
            f"Importing {size:,} rows": partial(client.import_history, "large", json_lines(simulated.choices(size))),
            "Fitting a calibration on them": partial(client.create_calibration, "large"),
        }
        run.table("Meanwhile", "Elections", "p50, ms", "p99, ms")
        for name, work in heavy_work.items():
            latencies = latencies_during(http, work)
            run.row(name, f"{len(latencies):,}", f"{np.median(latencies):.1f}", f"{np.percentile(latencies, 99):.0f}")

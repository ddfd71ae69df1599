"""Small elections while heavy work runs: `python -m bench.responsiveness`. Needs PostgreSQL, or pass --sqlite."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import typer

from bench.harness.services import Postgres, Server
from bench.load import ranked_election
from jurybox.core.jury.simulation import simulate
from jurybox.core.voting.rules.kemeny import MOST_IN_A_CYCLE

PACE_SECONDS = 0.02


def latencies_during(server: Server, work: Callable[[], object]) -> list[float]:
    """Elections fall due at a steady pace and are timed from then, so a stall counts for all that it delays."""
    small = ranked_election()
    with server.client() as client, ThreadPoolExecutor(64) as pool:

        def post(due: float) -> float:
            client.post("/v1/elections", json=small).raise_for_status()
            return (time.perf_counter() - due) * 1e3

        heavy, posts, due = pool.submit(work), [], time.perf_counter()
        while not heavy.done():
            posts.append(pool.submit(post, due))
            due += PACE_SECONDS
            time.sleep(max(0, due - time.perf_counter()))
        heavy.result()
        return [posted.result() for posted in posts]


def hardest_kemeny() -> dict[str, object]:
    """Every rotation of one order: all candidates lie on one cycle, so the problem does not split."""
    names = [f"draft-{number}" for number in range(MOST_IN_A_CYCLE)]
    rotations = [{"ranking": names[start:] + names[:start]} for start in range(len(names))]
    return {"rule": "kemeny", "profile": {"ballots": rotations}}


def main(sqlite: bool = False, history: int = 100_000) -> None:
    with ExitStack() as stack:
        url = None if sqlite else stack.enter_context(Postgres(durable=True)).url
        server = stack.enter_context(Server(database_url=url, data_dir=stack.enter_context(TemporaryDirectory())))
        client = stack.enter_context(server.client())

        def post(path: str, body: str, times: int = 1, media_type: str = "application/json") -> Callable[[], object]:
            send = partial(client.post, path, content=body.encode(), headers={"Content-Type": media_type}, timeout=1800)
            return lambda: [send().raise_for_status() for _ in range(times)]

        rows = "\n".join(map(json.dumps, simulate(history)))
        heavy = {
            "100,000 ballots × 20": post("/v1/elections", json.dumps(ranked_election(100_000, 20)), times=3),
            f"Kemeny on {MOST_IN_A_CYCLE} candidates": post("/v1/elections", json.dumps(hardest_kemeny()), times=5),
            f"importing {history:,} rows": post("/v1/panels/large/history", rows, media_type="application/x-ndjson"),
            "fitting on them": post("/v1/panels/large/calibrations", "{}"),
        }
        idle = median(latencies_during(server, partial(time.sleep, 5)))
        print(f"Idle p50: {idle:.1f} ms.\n\n| Meanwhile | Elections | p50, ms | p99, ms |\n|---|---|---|---|")
        for name, work in heavy.items():
            latencies = latencies_during(server, work)
            p99 = quantiles(latencies, n=100, method="inclusive")[-1]
            print(f"| {name} | {len(latencies):,} | {median(latencies):.1f} | {p99:.0f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)

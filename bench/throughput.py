"""Elections stored a second, beside the floor: `python -m bench.throughput`. Needs wrk and PostgreSQL."""

from statistics import median

import typer

from bench.harness.services import Postgres, Server
from bench.load import KEY, Load, ranked_election, serving_floor, wrk

BATCH = 100


def main(rounds: int = 5, seconds: int = 10) -> None:
    election = ranked_election()
    with (
        serving_floor() as floor,
        Postgres(durable=True) as postgres,
        Server(database_url=postgres.url, api_keys=KEY) as server,
    ):
        url = f"{server.url}/v1/elections"
        trials = {
            "floor": (1, lambda: wrk(f"{floor}/v1/elections", election, seconds)),
            "one election a request": (1, lambda: wrk(url, election, seconds)),
            "with idempotency keys": (1, lambda: wrk(url, election, seconds, keyed=True)),
            f"batches of {BATCH}": (BATCH, lambda: wrk(f"{url}/batch", {"elections": [election] * BATCH}, seconds)),
        }
        wrk(url, election, 1)
        measured: list[dict[str, Load]] = [{name: run() for name, (_, run) in trials.items()} for _ in range(rounds)]

    print("| Requests | Elections a second | ÷ floor (range) | p50, ms | p99 ÷ p50 |\n|---|---|---|---|---|")
    for name, (size, _) in trials.items():
        loads = [round[name] for round in measured]
        ratios = [size * round[name].per_second / round["floor"].per_second for round in measured]
        print(
            f"| {name} | {size * median(load.per_second for load in loads):,.0f} "
            f"| {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) "
            f"| {median(load.p50_ms for load in loads):.1f} "
            f"| {median(load.p99_ms / load.p50_ms for load in loads):.1f} |"
        )


if __name__ == "__main__":
    typer.run(main)

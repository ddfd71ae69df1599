"""Elections stored a second, beside a FastAPI route that only parses the JSON. Needs wrk and PostgreSQL."""

from statistics import median

from bench.load import ranked_election, serving_floor, wrk
from bench.run import Run, median_and_range
from bench.serving import serving


def measure(run: Run) -> None:
    rounds, seconds, batch = run.size((5, 10, 100), tiny=(1, 1, 2))
    election = ranked_election()
    with serving_floor() as floor, serving(on_postgres=True) as (server, _, _):
        url = f"{server.url}/v1/elections"
        trials = {
            "The floor": (1, lambda: wrk(f"{floor}/v1/elections", election, seconds)),
            "One election each": (1, lambda: wrk(url, election, seconds)),
            "With idempotency keys": (1, lambda: wrk(url, election, seconds, keyed=True)),
            f"Batches of {batch}": (batch, lambda: wrk(f"{url}/batch", {"elections": [election] * batch}, seconds)),
        }
        wrk(url, election, 1)
        measured = [{name: load() for name, (_, load) in trials.items()} for _ in range(rounds)]

    run.table("Requests", "Elections a second", "÷ floor (range)", "p50, ms", "p99 ÷ p50")
    for name, (size, _) in trials.items():
        loads = [each[name] for each in measured]
        run.row(
            name,
            f"{size * median(load.per_second for load in loads):,.0f}",
            median_and_range([size * each[name].per_second / each["The floor"].per_second for each in measured]),
            f"{median(load.p50_ms for load in loads):.1f}",
            f"{median(load.p99_ms / load.p50_ms for load in loads):.1f}",
        )

"""Requests a second under rule `jury`, against `plurality`. Needs Linux, wrk and PostgreSQL.

The nine judges lean, so that the jury has the most work to do for each vote.
"""

from collections import defaultdict
from statistics import median

from bench import simulated
from bench.load import wrk
from bench.rows import request_for
from bench.run import Run, median_and_range
from bench.serving import NO_MONITORING, serving
from bench.usage import cpu_seconds_of

LENIENCIES = {f"judge-{number}": 0.2 * number for number in range(9)}
LEAST_RATIO = 0.7


def measure(run: Run) -> None:
    # Observations are written every few seconds, so in a shorter round one rule would pay for another's.
    rounds, seconds, outcomes = run.size((11, 5, 2_000), tiny=(1, 1, 400))
    history = simulated.verdicts(outcomes, LENIENCIES)
    requests = {
        "`plurality`": request_for(history[0], "plurality"),
        "`jury`": request_for(history[0], "jury"),
        "`jury` with `max_error`": request_for(history[0], "jury", max_error=0.2),
    }
    rates, cpu = defaultdict(list), defaultdict(list)
    with serving(on_postgres=True, **NO_MONITORING) as (server, client, _):
        client.import_history("benchmark", history)
        if not client.create_calibration("benchmark")["labels"]:
            raise RuntimeError("The calibration has learned no leans.")
        url, panel = f"{server.url}/v1/elections", {"panel": "benchmark"}
        wrk(url, requests["`jury`"] | panel, 1)
        for _ in range(rounds):
            for name, request in requests.items():
                used = cpu_seconds_of(server.process.pid)
                rates[name].append(wrk(url, request | panel, seconds).per_second)
                cpu[name].append((cpu_seconds_of(server.process.pid) - used) / seconds / rates[name][-1])
    run.table("Rule", "Requests a second", "÷ `plurality` (range)", "Server CPU a request")
    for name, measured in rates.items():
        ratios = [ours / theirs for ours, theirs in zip(measured, rates["`plurality`"], strict=True)]
        cells = f"{median(measured):,.0f}", median_and_range(ratios), f"{1e6 * median(cpu[name]):.0f} µs"
        run.row(name, *cells, is_met=median(ratios) >= LEAST_RATIO)

"""A panel's speed through a real server: the figures of docs/performance.md. Needs Linux, PostgreSQL and wrk.

python -m bench.panel_speed growth       importing, fitting and reporting, as a history grows tenfold
python -m bench.panel_speed throughput   requests a second under `jury`, against `plurality`
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import typer

from bench.harness.services import Postgres, Server
from bench.load import AUTHORIZATION, KEY, wrk
from bench.panel_api import Panel, json_lines
from bench.polls import NO_MONITORING
from bench.tables import table
from jurybox.core.formats.recorded import read_recorded
from jurybox.core.jury.simulation import Juror, simulate
from jurybox.core.record.observation import Observation
from tests.core.jury.populations import verdicts

app = typer.Typer(help=__doc__)

JURORS = [Juror(f"judge-{number}", 0.5 + 0.03 * number) for number in range(9)]
LENIENCIES = {juror.name: 0.2 * number for number, juror in enumerate(JURORS)}
LEAST_RATIO = 0.7


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} of CPU)"


def history(elections: int) -> bytes:
    return json_lines(simulate(elections, JURORS))


@contextmanager
def serving() -> Iterator[Server]:
    with Postgres(durable=True) as postgres, Server(database_url=postgres.url, api_keys=KEY, **NO_MONITORING) as server:
        yield server


def family(pid: int) -> list[Path]:
    """The /proc folders of a process and its children."""
    children = [
        child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]
    return [Path(f"/proc/{member}") for member in (pid, *children)]


def cpu_seconds(pid: int) -> float:
    stats = [(process / "stat").read_text().rpartition(")")[2].split() for process in family(pid)]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(pid: int) -> float:
    """Each process's own peak so far, added up."""
    lines = [line for process in family(pid) for line in (process / "status").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def costs(server: Server, elections: int) -> dict[str, Cost]:
    pid, measured = server.process.pid, {}
    with server.client(headers=AUTHORIZATION) as http:
        panel = Panel(http, f"of-{elections}")
        steps = {"Import": partial(panel.import_history, history(elections)), "Fit": panel.fit, "Report": panel.report}
        for name, step in steps.items():
            began, used = time.perf_counter(), cpu_seconds(pid)
            step()
            measured[name] = Cost(time.perf_counter() - began, cpu_seconds(pid) - used, peak_mebibytes(pid))
    return measured


@app.command()
def growth(small: int = 10_000, large: int = 100_000) -> None:
    with serving() as server:
        costs(server, 200)  # starts the process that does the work, and its imports
        usual, few, many = (costs(server, elections) for elections in (6_000, small, large))
    print(f"| | 6,000 | {small:,} | {large:,} | Ratio | Ratio of CPU time | Peak memory so far |\n{'|---' * 7}|")
    for name, cost in many.items():
        print(
            f"| {name} | {usual[name]} | {few[name]} | {cost} "
            f"| {cost.seconds / few[name].seconds:.1f} | {cost.cpu_seconds / few[name].cpu_seconds:.1f} "
            f"| {cost.peak_mebibytes:.0f} MiB |"
        )


@app.command()
def throughput(rounds: int = 11, seconds: int = 5) -> None:
    """The judges lean, so that the jury has label terms to add: its costliest kind.

    Observations are written every few seconds, so in a shorter round one rule would pay for another's.
    """
    with serving() as server, server.client(headers=AUTHORIZATION) as http:
        panel, lines = Panel(http, "benchmark"), json_lines(map(as_row, verdicts(2_000, LENIENCIES)))
        panel.import_history(lines)
        if not panel.fit()["labels"]:
            raise RuntimeError("The calibration has no label terms.")
        row, url, pid = next(read_recorded(lines)), f"{server.url}/v1/elections", server.process.pid
        requests = {
            "`plurality`": panel.request(row, "plurality"),
            "`jury`": panel.request(row, "jury"),
            "`jury` with `max_error`": panel.request(row, "jury", max_error=0.2),
        }
        wrk(url, requests["`jury`"], 1)
        rates: dict[str, list[float]] = {name: [] for name in requests}
        cpu: dict[str, list[float]] = {name: [] for name in requests}
        for _ in range(rounds):
            for name, request in requests.items():
                used = cpu_seconds(pid)
                rates[name].append(wrk(url, request, seconds).per_second)
                cpu[name].append((cpu_seconds(pid) - used) / seconds / rates[name][-1])
    with table("Rule", "Requests a second", "÷ `plurality` (range)", "Server CPU a request") as printed:
        for name, measured in rates.items():
            ratios = [ours / theirs for ours, theirs in zip(measured, rates["`plurality`"], strict=True)]
            printed.row(
                name,
                f"{median(measured):,.0f}",
                f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
                f"{1e6 * median(cpu[name]):.0f} µs",
                is_met=median(ratios) >= LEAST_RATIO,
            )


def as_row(election: Observation) -> dict[str, object]:
    labels = election.candidates
    votes = {vote.voter: labels[vote.shares[0][0]] for vote in election.votes}
    return {"candidates": labels, "votes": votes, "gold": labels[election.truth]}


if __name__ == "__main__":
    app()

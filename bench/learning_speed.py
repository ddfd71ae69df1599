"""The learning half against release 0.1.0, in one run. Needs Linux, git, PostgreSQL, wrk and the extra `bench`.

python -m bench.learning_speed release VOTES   import, report and fit, on a recorded-votes file four times over
python -m bench.learning_speed throughput      elections stored a second, while their observations are written
python -m bench.learning_speed million VOTES   a refresh of the gauges, and a report, as one panel grows to a million
"""

import asyncio
import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import typer

from bench.harness.services import Postgres, Server, empty_database
from bench.load import AUTHORIZATION, KEY, ranked_election, serving_floor, wrk
from bench.panel_api import Panel, json_lines
from bench.polls import NO_MONITORING
from bench.release import released_source
from jurybox.core.formats.recorded import read_recorded
from jurybox.features.panels.computations import Selection, report_panels
from jurybox.features.panels.monitoring.snapshots import snapshot_report, snapshot_rules
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import open_database
from tests.support.needs import ROOT

app = typer.Typer(help=__doc__)


@contextmanager
def both_servers(**settings: object) -> Iterator[dict[str, Server]]:
    """The release and this checkout, each on a database of its own in one PostgreSQL."""
    with released_source() as released, Postgres(durable=True) as postgres, ExitStack() as stack:

        def serve(source: Path) -> Server:
            command = ("env", f"PYTHONPATH={source / 'app'}", sys.executable, "-m", "jurybox")
            url = stack.enter_context(empty_database(postgres.url))
            return stack.enter_context(Server(command=command, database_url=url, api_keys=KEY, **settings))

        yield {"0.1.0": serve(released), "now": serve(ROOT)}


def repeated(votes: Path) -> Iterator[dict[str, Any]]:
    """The file's rows over and over, each time under new ids."""
    rows = [json.loads(line) for line in votes.read_bytes().splitlines()]
    return (row | {"id": f"{row['id']}/{turn}"} for turn in count() for row in rows)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def steps(server: Server, lines: bytes, name: str) -> dict[str, float]:
    row = next(read_recorded(lines))
    with server.client(headers=AUTHORIZATION) as http:
        panel = Panel(http, name)
        taken = {"Import, then the first report": seconds(lambda: (panel.import_history(lines), panel.report()))}
        panel.elect([row], "plurality")
        return taken | {"The report after one more election": seconds(panel.report), "A fit": seconds(panel.fit)}


def peers(rows: list[dict[str, Any]]) -> float:
    """Dawid-Skene and Krippendorff's alpha alone, on votes that are in memory already."""
    import krippendorff
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    cast = [(row["id"], voter, vote) for row in rows for voter, vote in row["votes"].items() if vote is not None]
    votes = pd.DataFrame(cast, columns=["task", "worker", "label"])
    matrix = votes.assign(label=pd.factorize(votes["label"])[0]).pivot(index="worker", columns="task", values="label")
    return seconds(
        lambda: (DawidSkene().fit(votes), krippendorff.alpha(matrix.to_numpy(float), level_of_measurement="nominal"))
    )


@app.command()
def release(votes: Path, rounds: int = 3) -> None:
    rows = list(islice(repeated(votes), 4 * len(votes.read_bytes().splitlines())))
    with both_servers(**NO_MONITORING) as servers:
        for server in servers.values():
            steps(server, json_lines(rows[:5_000]), "warm")  # starts each process, and its imports
        measured = [
            [steps(server, json_lines(rows), f"round-{n}") for server in servers.values()] for n in range(rounds)
        ]
    print(f"| On {len(rows):,} elections | 0.1.0, s | Now, s | Times faster (range) |\n|---|--:|--:|--:|")
    for name in measured[0][0]:
        then, now = (median(pair[side][name] for pair in measured) for side in (0, 1))
        ratios = [before[name] / after[name] for before, after in measured]
        print(f"| {name} | {then:.1f} | {now:.1f} | {median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f}) |")
    print(f"\ncrowd-kit's Dawid-Skene and krippendorff took {peers(rows):.1f} s.")


@app.command()
def throughput(rounds: int = 5, duration: int = 10) -> None:
    """Gauges are off, since the release's would still be reading when the other server's turn came."""
    election = ranked_election()
    with serving_floor() as floor, both_servers(max_metric_panels=0) as servers:
        urls = {"floor": floor} | {name: server.url for name, server in servers.items()}
        rates: dict[str, list[float]] = {name: [] for name in urls}
        for turn in range(rounds + 1):
            for name, url in urls.items():
                rates[name].append(wrk(f"{url}/v1/elections", election, duration if turn else 3).per_second)
                time.sleep(2 if name == "now" else 0)  # The last observations are written.
    for name in servers:
        ratios = [ours / least for ours, least in zip(rates[name][1:], rates["floor"][1:], strict=True)]
        print(f"{name}: {median(ratios):.2f} of the floor ({min(ratios):.2f} to {max(ratios):.2f})")


def measure(url: str, work: Callable[..., Any], *arguments: object) -> tuple[float, float, float]:
    """In a new process: seconds, seconds of CPU, and the process's peak in MiB."""

    async def run() -> None:
        database = open_database(Settings(database_url=url))
        await work(database, *arguments)
        await database.close()

    used, taken = time.process_time(), seconds(lambda: asyncio.run(run()))
    return taken, time.process_time() - used, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


@app.command()
def million(votes: Path, small: int = 20_000, large: int = 1_000_000) -> None:
    works = {
        "The report's gauges": (snapshot_report, "grown"),
        "The rules' gauges": (snapshot_rules, "grown"),
        "A report": (report_panels, [Selection("grown")], 1),
    }
    print("| Elections | Work | Seconds | Of CPU | Peak MiB |\n|--:|---|--:|--:|--:|")
    with Postgres() as postgres, Server(database_url=postgres.url, **NO_MONITORING) as server, server.client() as http:
        panel, rows, held = Panel(http, "grown"), repeated(votes), 0
        for size in small, large:
            while part := list(islice(rows, min(100_000, size - held))):
                held += panel.import_history(json_lines(part))["imported"]
            panel.report()
            for name, work in works.items():
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    taken, used, peak = process.submit(measure, postgres.url, *work).result()
                print(f"| {size:,} | {name} | {taken:.1f} | {used:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    app()

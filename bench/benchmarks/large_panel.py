"""The time and memory of a report and of a panel's gauges, as one panel grows to a million. Needs PostgreSQL.

No route computes the gauges on demand, so each piece of work is called directly, in a new process.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context

from bench import simulated
from bench.rows import json_lines, repeated
from bench.run import Run
from bench.serving import NO_MONITORING, serving
from bench.usage import own_peak_mebibytes, seconds
from jurybox.features.panels.computations import Selection, report_panels
from jurybox.features.panels.monitoring.snapshots import snapshot_report, snapshot_rules
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import open_database

PANEL = "grown"
WORK = {
    "The report's gauges": (snapshot_report, PANEL),
    "The rules' gauges": (snapshot_rules, PANEL),
    "A report": (report_panels, [Selection(PANEL)], 1),
}


def cost_of(url: str, work: Callable[..., Awaitable[object]], *arguments: object) -> tuple[float, float, float]:
    """Do the work on the database, and return its seconds, its seconds of CPU, and this process's peak in MiB."""

    async def on_the_database() -> None:
        database = open_database(Settings(database_url=url))
        await work(database, *arguments)
        await database.close()

    used, taken = time.process_time(), seconds(asyncio.run, on_the_database())
    return taken, time.process_time() - used, own_peak_mebibytes()


def measure(run: Run) -> None:
    (votes,) = run.data_sets("mmlu_pro_9", simulate=simulated.choices).values()
    run.table("Elections", "Work", "Seconds", "Of CPU", "Peak MiB")
    with serving(on_postgres=True, **NO_MONITORING) as (_, client, url):
        rows, held = repeated(votes), 0
        for size in run.size((20_000, 1_000_000), tiny=(100,)):
            while part := list(islice(rows, min(100_000, size - held))):
                held += client.import_history(PANEL, json_lines(part))["imported"]
            client.get_panel(PANEL)
            for name, work in WORK.items():
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    taken, used, peak = process.submit(cost_of, url, *work).result()
                run.row(f"{size:,}", name, f"{taken:.1f}", f"{used:.1f}", f"{peak:.0f}")

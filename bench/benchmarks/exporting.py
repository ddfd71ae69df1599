"""The memory and CPU time of exporting a panel's items, as the panel grows to a million items.

The pages of each export are read in one new process, as the server's pool reads them, so that its peak is its own.
"""

import asyncio
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context

from bench.rows import json_lines
from bench.run import Run
from bench.serving import NO_MONITORING, serving
from bench.usage import own_peak_mebibytes
from jurybox.core.items import ItemFilter
from jurybox.features.items import reading
from jurybox.infra.settings import Settings
from jurybox.infra.storage.database import open_database

PANEL = "grown"
MOST_GROWTH = 1.25
ROW = {"candidates": ["pass", "fail"], "votes": {"a": "pass", "b": "fail"}, "reasons": {"a": "It is right. " * 20}}


def cost_of_export(url: str) -> tuple[int, float, float]:
    """Export the panel as CSV, and return the bytes written, the seconds of CPU, and this process's peak in MiB."""

    async def export() -> int:
        database, wanted, written = open_database(Settings(database_url=url)), ItemFilter(), 0
        reader = await database.read_snapshot(reading.open_reader, PANEL, wanted)
        header = await database.read_snapshot(reading.csv_header, reader)
        after: int | None = 0
        while after is not None:
            content, after = await database.read_snapshot(reading.export_page, reader, wanted, header, after)
            written += len(content)
        await database.close()
        return written

    began = time.process_time()
    return asyncio.run(export()), time.process_time() - began, own_peak_mebibytes()


def measure(run: Run) -> None:
    run.table("Items", "MB written", "Seconds of CPU", "Peak MiB")
    rows = ({"id": f"q{at}", "response": f"Answer {at}. " * 10, **ROW} for at in range(10**9))
    held, peaks = 0, []
    with serving(**NO_MONITORING) as (_, client, url):
        for size in run.size((20_000, 1_000_000), tiny=(50, 100)):
            while part := list(islice(rows, min(20_000, size - held))):
                held += client.import_history(PANEL, json_lines(part))["imported"]
            client.list_items(PANEL, limit=1)  # The observations catch up with the log.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                written, used, peak = process.submit(cost_of_export, url).result()
            peaks.append(peak)
            is_flat = peak <= MOST_GROWTH * peaks[0]
            run.row(f"{size:,}", f"{written / 1e6:.0f}", f"{used:.1f}", f"{peak:.0f}", is_met=is_flat)

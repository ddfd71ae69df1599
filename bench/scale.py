"""A large log against a small one: `python -m bench.scale`. Needs PostgreSQL, 4 GB of disk and about 15 minutes."""

import asyncio
import random
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import httpx
import typer

from bench.harness.services import Postgres, Server, empty_database, environment
from bench.load import ranked_election
from jurybox.features.elections.entries import PendingElection
from jurybox.features.registry import build_runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry
from jurybox.infra.storage.schema import migrate

SMALL = 10_000
CHUNK = 1_000
RARE = 100
ELECTION = ranked_election()


async def fill(url: str, size: int) -> list[str]:
    """Store real elections, each with an item of its own; the oldest few in another panel and under another rule."""
    ids = []
    async with build_runtime(Settings(database_url=url)) as runtime:
        await migrate(runtime.database)
        for start in range(0, size, CHUNK):
            entries = [_entry(number, runtime.settings) for number in range(start, start + CHUNK)]
            await runtime.log.append(Write(Caller("benchmark"), entries))
            ids += [entry.subject for entry in entries]
        # Autovacuum would have done this by the time a real log had grown so large.
        await runtime.database.read(lambda connection: connection.exec_driver_sql("VACUUM ANALYZE"))
    return ids


def _entry(number: int, settings: Settings) -> Entry:
    rare = {"rule": "copeland", "panel": "rare"} if number < RARE else {}
    return PendingElection.read(ELECTION | rare | {"item": f"item-{number}"}, settings.limits).count({})


def requests(client: httpx.Client, ids: list[str]) -> dict[str, Callable[[], httpx.Response]]:
    def listing(**filters: object) -> httpx.Response:
        return client.get("/v1/elections", params={name: str(value) for name, value in filters.items()})

    def anywhere() -> int:
        return random.randrange(RARE, len(ids))

    midway = client.get(f"/v1/elections/{ids[len(ids) // 2]}").json()["created_at"]
    return {
        "create": lambda: client.post("/v1/elections", json=ELECTION),
        "get": lambda: client.get(f"/v1/elections/{ids[anywhere()]}"),
        "list": listing,
        "list from a cursor": lambda: listing(cursor=anywhere()),
        "list by item": lambda: listing(item=f"item-{anywhere()}"),
        "list a rare panel": lambda: listing(panel="rare"),
        "list a rare rule": lambda: listing(rule="copeland"),
        "list until midway": lambda: listing(until=midway),
        "list since midway, from a cursor": lambda: listing(since=midway, cursor=len(ids) * 3 // 4),
    }


def milliseconds(request: Callable[[], httpx.Response]) -> float:
    started = time.perf_counter()
    request().raise_for_status()
    return (time.perf_counter() - started) * 1e3


def peak_mebibytes(command: str, url: str) -> float:
    arguments = [sys.executable, "-m", "jurybox", "audit", command]
    with subprocess.Popen(arguments, env=environment(database_url=url), stdout=subprocess.DEVNULL) as process:
        peak = 0.0
        # Not ru_maxrss, which would start from the size of this process.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))])
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"jurybox audit {command} failed.")
    return peak


def main(large: int = 1_000_000, rounds: int = 300) -> None:
    with Postgres(durable=True) as postgres, ExitStack() as stack:
        urls = [stack.enter_context(empty_database(postgres.url)) for _ in range(2)]
        stored = [asyncio.run(fill(url, size)) for url, size in zip(urls, (SMALL, large), strict=True)]
        servers = [stack.enter_context(Server(database_url=url)) for url in urls]
        small, big = (requests(stack.enter_context(s.client()), ids) for s, ids in zip(servers, stored, strict=True))

        def report(name: str, few: float, many: float) -> None:
            print(f"| {name} | {few:.1f} | {many:.1f} | {many / few:.2f} |", flush=True)

        print(f"| | {SMALL:,} stored | {large:,} stored | Ratio |\n|---|---|---|---|")
        for name in small:
            pairs = [(milliseconds(small[name]), milliseconds(big[name])) for _ in range(rounds)]
            report(f"{name}, median ms", *map(median, zip(*pairs, strict=True)))
        for command in ("verify", "export"):
            report(f"`audit {command}`, peak MiB", *(peak_mebibytes(command, url) for url in urls))


if __name__ == "__main__":
    typer.run(main)

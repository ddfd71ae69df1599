"""Requests and audits on a log of a million elections, against one of 10,000.

Needs Linux, PostgreSQL, 4 GB of disk and about 15 minutes.
"""

import random
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import httpx

import jurybox
from bench.harness.processes import JURYBOX
from bench.harness.services import environment, execute_sql
from bench.load import ranked_election
from bench.run import Run
from bench.serving import AUTHORIZATION, NO_MONITORING, serving
from bench.usage import seconds

RARE = 100
ELECTION = ranked_election()


def fill(client: jurybox.Client, size: int) -> list[str]:
    """Store elections that each have their own item, and return their ids. The oldest have a rare panel and rule."""
    ids = []
    for start in range(0, size, 1_000):
        elections = [
            ELECTION | {"item": f"item-{number}"} | ({"rule": "copeland", "panel": "rare"} if number < RARE else {})
            for number in range(start, min(start + 1_000, size))
        ]
        ids += [election["id"] for election in client.create_elections(elections=elections)["items"]]
    return ids


def requests(http: httpx.Client, ids: list[str]) -> dict[str, Callable[[], httpx.Response]]:
    """Return, by name, a function that sends each kind of request about the stored elections."""

    def listing(**filters: object) -> httpx.Response:
        return http.get("/v1/elections", params={name: str(value) for name, value in filters.items()})

    def anywhere() -> int:
        return random.randrange(RARE, len(ids))

    midway = http.get(f"/v1/elections/{ids[len(ids) // 2]}").json()["created_at"]
    return {
        "create": lambda: http.post("/v1/elections", json=ELECTION),
        "get": lambda: http.get(f"/v1/elections/{ids[anywhere()]}"),
        "list": listing,
        "list from a cursor": lambda: listing(cursor=anywhere()),
        "list by item": lambda: listing(item=f"item-{anywhere()}"),
        "list a rare panel": lambda: listing(panel="rare"),
        "list a rare rule": lambda: listing(rule="copeland"),
        "list until midway": lambda: listing(until=midway),
        "list since midway, from a cursor": lambda: listing(since=midway, cursor=len(ids) * 3 // 4),
    }


def milliseconds(request: Callable[[], httpx.Response]) -> float:
    """Send the request, and return how long its successful reply took."""
    return 1e3 * seconds(lambda: request().raise_for_status())


def peak_mebibytes_of_audit(command: str, database_url: str) -> float:
    """Run `jurybox audit COMMAND` on the database, and return the most memory that it held."""
    settings, peak = environment(database_url=database_url), 0.0
    with subprocess.Popen([*JURYBOX, "audit", command], env=settings, stdout=subprocess.DEVNULL) as process:
        # Not ru_maxrss, which would start from the size of this process.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))])
            time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"jurybox audit {command} failed.")
    return peak


def measure(run: Run) -> None:
    sizes, rounds = run.size(((10_000, 1_000_000), 300), tiny=((150, 300), 2))

    def print_row(name: str, few: float, many: float) -> None:
        run.row(name, f"{few:.1f}", f"{many:.1f}", f"{many / few:.2f}")

    with ExitStack() as stack:
        urls, senders = [], []
        for size in sizes:
            server, client, url = stack.enter_context(serving(on_postgres=True, **NO_MONITORING))
            ids = fill(client, size)
            execute_sql(url, "VACUUM ANALYZE")  # Autovacuum would have done so by the time a real log was so large.
            urls.append(url)
            senders.append(requests(stack.enter_context(server.client(headers=AUTHORIZATION)), ids))
        run.table("", *(f"{size:,} stored" for size in sizes), "Ratio")
        for name in senders[0]:
            pairs = [[milliseconds(each[name]) for each in senders] for _ in range(rounds)]
            print_row(f"{name}, median ms", *map(median, zip(*pairs, strict=True)))
        for command in run.size(("verify", "export"), tiny=("verify",)):
            print_row(f"`audit {command}`, peak MiB", *(peak_mebibytes_of_audit(command, url) for url in urls))

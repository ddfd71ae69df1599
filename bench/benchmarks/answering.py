"""The time of one answer in a sample's queue, with the page that follows it, by the size of the sample.

Half of each sample has been answered already, and a tenth of it is an overlap. The samples take turns, so that a busy
machine slows them alike. Needs PostgreSQL.
"""

import re
import time
from statistics import median

import httpx

from bench.rows import json_lines
from bench.run import Run
from bench.serving import AUTHORIZATION, NO_MONITORING, serving

MOST_RATIO = 1.5
_ITEM = re.compile(r'name="item" value="([^"]+)"')


class Labeller:
    """One person at a half-answered sample, which is all of a panel of its own."""

    def __init__(self, http: httpx.Client, size: int) -> None:
        rows = [
            {"id": f"q{n}", "question": f"Is {n} even?", "candidates": ["pass", "fail"], "votes": {"judge": "pass"}}
            for n in range(size)
        ]
        self._http, panel = http, f"/v1/panels/of-{size}"
        self._post_lines(f"{panel}/history", rows)
        sample = http.post(f"{panel}/samples", json={"size": size, "overlap": size // 10}).raise_for_status().json()
        given = {"gold": "pass", "by": "Ann", "sample": sample["id"]}
        self._post_lines(f"{panel}/outcomes", [given | {"item": each["item"]} for each in sample["items"][: size // 2]])
        self._address = f"/ui/samples/{sample['id']}"
        self._page = http.post(self._address, data={"action": "start", "by": "Ann"}, follow_redirects=True).text

    def answer(self) -> float:
        """Answer the open item, load the next page, and return the milliseconds that both took."""
        item, start = _ITEM.findall(self._page)[-1], time.perf_counter()
        form = {"item": item, "person": "Ann", "choice": "fail", "comment": "It is odd."}
        self._page = self._http.post(self._address, data=form, follow_redirects=True).raise_for_status().text
        if _ITEM.findall(self._page)[-1] == item:
            raise RuntimeError("The answer was refused.")
        return (time.perf_counter() - start) * 1e3

    def _post_lines(self, path: str, rows: list[dict[str, object]]) -> None:
        """Send rows to a route as JSON Lines."""
        headers = {"Content-Type": "application/x-ndjson"}
        self._http.post(path, content=json_lines(rows), headers=headers, timeout=600).raise_for_status()


def measure(run: Run) -> None:
    sizes, answers = run.size(((100, 1_000, 10_000), 40), tiny=((10, 20), 2))
    run.table("Database", "Items in the sample", "Median ms", f"Times that of {sizes[0]} (at most {MOST_RATIO})")
    for database in "SQLite", "PostgreSQL":
        with (
            serving(on_postgres=database == "PostgreSQL", **NO_MONITORING) as (server, _, _),
            server.client(headers=AUTHORIZATION) as http,
        ):
            labellers = [Labeller(http, size) for size in sizes]
            rounds = [[labeller.answer() for labeller in labellers] for _ in range(answers)]
        medians = [median(times) for times in zip(*rounds, strict=True)]
        for size, taken in zip(sizes, medians, strict=True):
            ratio = taken / medians[0]
            run.row(database, f"{size:,}", f"{taken:.0f}", f"{ratio:.2f}", is_met=ratio <= MOST_RATIO)

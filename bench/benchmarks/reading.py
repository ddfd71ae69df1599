"""The time and memory that `Panel.read` takes in each container, and how both grow with ten times the rows."""

import random
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.containers import CONTAINERS
from bench.run import Row, Run
from bench.usage import seconds
from jurybox import Panel

MOST_GROWTH = 15


def verdicts(size: int) -> list[Row]:
    """Return a wide table of five judges, each of which is right nine times in ten."""
    rng = random.Random(0)
    golds = rng.choices(["pass", "fail"], k=size)
    return [
        {"item": f"q{at}", "gold": gold} | {f"j{n}": rng.choice([*[gold] * 8, "pass", "fail"]) for n in range(5)}
        for at, gold in enumerate(golds)
    ]


def cost_of(file: Path, *, of_memory: bool) -> float:
    """Read a file, and return the seconds of CPU that it took or else the most MiB that Python held."""
    if not of_memory:
        return seconds(Panel.read, file, clock=time.process_time)
    tracemalloc.start()
    Panel.read(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(run: Run) -> None:
    size = run.size(50_000, tiny=100)
    run.table("Container", f"CPU seconds for {size:,} rows", "Times a tenth's", "Peak MiB", "Times a tenth's")
    with TemporaryDirectory() as folder:
        files = Path(folder, "tenth"), Path(folder, "whole")
        for name, write in CONTAINERS.items():
            for file, rows in zip(files, (size // 10, size), strict=True):
                file.write_bytes(write(verdicts(rows)))
            Panel.read(files[0])  # Loading the container's library is not measured.
            costs = [[cost_of(file, of_memory=of_memory) for file in files] for of_memory in (False, True)]
            figures = [f"{figure:.1f}" for tenth, whole in costs for figure in (whole, whole / tenth)]
            run.row(name, *figures, is_met=all(whole <= MOST_GROWTH * tenth for tenth, whole in costs))

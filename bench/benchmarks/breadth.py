"""Every feature's CPU time on several shapes of data, and its growth for ten times the job. Needs Linux.

The time is that of this process, the server and the server's own processes together, on SQLite. The target is that
nothing which takes over a quarter of a second grows more than fifteenfold. `--only` takes the name of a shape, or a
part of a feature's name, such as `--only judges --only fit`.
"""

import gc
import math
import os
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import typer

from bench.breadth.case import Case, Work
from bench.breadth.features import FEATURES, Feature
from bench.breadth.shapes import SHAPES
from bench.run import Run
from bench.serving import AUTHORIZATION, serving
from bench.usage import cpu_seconds_of

MOST_SECONDS = 20
"""A measurement is stopped once it has used this much CPU time."""
MOST_GROWTH = 15
NOTICEABLE_SECONDS = 0.25

_SECONDS_TO_ABANDON = 2
"""How long the server takes to kill the process of a request that was given up."""


class Cost(NamedTuple):
    """What one call cost. The time is infinite if the call was stopped."""

    seconds: float
    output_bytes: int = 0


class Overran(BaseException):
    """The signal that stops a measurement. It is no `Exception`, so that the code under test does not handle it."""


@contextmanager
def stopped_at(deadline: float, clock: Callable[[], float]) -> Iterator[None]:
    """Look at the clock every second, and raise `Overran` inside the block once it is past the deadline."""

    def check(*_: object) -> None:
        if clock() > deadline:
            raise Overran

    handler = signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)


def cost_of(work: Work) -> Cost:
    """Do the work, and return the CPU time that it took in this process and all its descendants."""
    clock = partial(cpu_seconds_of, os.getpid())
    gc.freeze()  # Or else the work would pay for collections that scan the benchmark's own rows.
    began = clock()
    try:
        with stopped_at(began + MOST_SECONDS, clock):
            output = work()
    except Overran:
        time.sleep(_SECONDS_TO_ABANDON)
        return Cost(math.inf)
    finally:
        gc.unfreeze()
    return Cost(clock() - began, len(output) if isinstance(output, bytes) else 0)


def chosen(words: tuple[str, ...]) -> tuple[list[str], list[Feature]]:
    """Return the shapes and the features that the words of `--only` name. Where they name none, return all."""
    shapes = [shape for shape in SHAPES if shape in words] or list(SHAPES)
    parts = [word.lower() for word in words if word not in SHAPES] or [""]
    features = [each for each in FEATURES if any(part in each.name.lower() for part in parts)]
    features = [each for each in features if set(shapes) & set(each.shapes)]
    if not features:
        raise typer.BadParameter(
            f"No feature is measured there. The shapes are {', '.join(SHAPES)}.", param_hint="--only"
        )
    return [shape for shape in shapes if any(shape in each.shapes for each in features)], features


def cell(usual: Cost, large: Cost) -> str:
    """Format the seconds for the large job, and their multiple of those for the usual one."""
    if math.isinf(large.seconds):
        return f"over {MOST_SECONDS}"
    return f"{large.seconds:.2f} ×{large.seconds / usual.seconds:.0f}"


def keeps_pace(usual: Cost, large: Cost) -> bool:
    """Tell whether the large job's time is too short to notice, or has grown about as the job did."""
    return large.seconds < NOTICEABLE_SECONDS or large.seconds / usual.seconds <= MOST_GROWTH


def costs_of(
    features: list[Feature], sizes: dict[str, tuple[int, ...]], warm_ups: tuple[int, ...]
) -> dict[tuple[str, str], list[Cost]]:
    """Return the costs at each of a shape's sizes, by the names of the feature and the shape.

    Each feature first runs untimed on the numbers of items in `warm_ups`. That imports its modules, and starts the
    server's processes, of which large panels have their own.
    """
    costs = defaultdict(list)
    with (
        serving(panel_refresh_seconds=86_400) as service,  # No gauge or refit falls due while the benchmark runs.
        service.server.client(headers=AUTHORIZATION, follow_redirects=True) as http,
        TemporaryDirectory() as folder,
    ):
        make_case = partial(Case, service, http, Path(folder))
        for warm_up in (make_case("items", items) for items in warm_ups):
            for feature in features:
                feature.prepare(warm_up)()
        for shape, its_sizes in sizes.items():
            for case in (make_case(shape, size) for size in its_sizes):
                for feature in features:
                    if shape in feature.shapes:
                        costs[feature.name, shape].append(cost_of(feature.prepare(case)))
    return dict(costs)


def measure(run: Run) -> None:
    shapes, features = chosen(run.only)
    if run.is_tiny and not run.only:  # Each feature takes one of its shapes, and they take turns.
        features = [each._replace(shapes=[each.shapes[at % len(each.shapes)]]) for at, each in enumerate(features)]
    usual = {shape: SHAPES[shape].usual for shape in shapes}
    sizes = {shape: run.size((size, 10 * size), tiny=(size // 5 + 1,)) for shape, size in usual.items()}
    costs = costs_of(features, sizes, warm_ups=run.size((80, 2_100), tiny=()))
    run.table("Feature", *(f"{sizes[shape][-1]:,} {shape}" for shape in shapes), "Most kB")
    for feature in features:
        measured = {shape: costs[feature.name, shape] for shape in shapes if shape in feature.shapes}
        pairs = {shape: (each[0], each[-1]) for shape, each in measured.items()}
        cells = (cell(*pairs[shape]) if shape in pairs else "" for shape in shapes)
        kilobytes = math.ceil(max(large.output_bytes for _, large in pairs.values()) / 1000)
        is_met = all(keeps_pace(*pair) for pair in pairs.values())
        run.row(feature.name, *cells, f"{kilobytes:,}" if kilobytes else "", is_met=is_met)

"""Shows progress on standard error: as a bar in a terminal, and elsewhere as a line every few seconds."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

SECONDS_BETWEEN_LINES = 5.0


class ShowProgress(Protocol):
    """A function to call with the share done, from 0 to 1, and any words to show beside it."""

    def __call__(self, share: float, detail: str = "", /) -> None: ...


@contextmanager
def showing_progress(doing: str) -> Iterator[ShowProgress]:
    """Show progress under the label `doing`. Yield a function to call with the share done, from 0 to 1."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _progress_in_lines(doing)
        return
    columns = (
        TextColumn(doing),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[detail]}"),
    )
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(doing, total=1, detail="")
        yield lambda share, detail="": bar.update(task, completed=share, detail=detail)


def _progress_in_lines(doing: str) -> ShowProgress:
    """Return a function that prints the share done as a line, at most once every `SECONDS_BETWEEN_LINES`."""
    last = time.monotonic()

    def report(share: float, detail: str = "") -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{doing}: {share:.0%}{detail and f' ({detail})'}", file=sys.stderr)

    return report

"""Defines the function `jurybox.judge`, which has an ensemble judge rows in the caller's own process."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import Fields
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import Names, ReadOptions
from jurybox.core.tasks import Task
from jurybox.features.ensembles.spending import OverBudget
from jurybox.features.judging.local import LocalJudges
from jurybox.features.judging.rows import ResponseReader
from jurybox.features.judging.run import JudgingRun
from jurybox.features.judging.sources import open_bytes, open_file
from jurybox.infra.errors import Misconfigured, Problem
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings
from jurybox.library.panel import AnyPath, Panel
from jurybox.library.rows import Rows, as_file
from jurybox.library.tasks import TaskSource, load_task

_LOG = logging.getLogger(__name__)


def judge(
    rows: Rows | AnyPath | Any,
    *,
    task: TaskSource,
    ensemble: str = "default",
    max_cost: float | None = None,
    columns: Names | dict[str, str] | None = None,
    ignore: Names | None = None,
    encoding: str | None = None,
) -> Panel:
    """Have an ensemble judge each row on each of a task's criteria, and return the votes as a panel.

    It needs no server, and spends money at once. Replies are cached, so a call that was stopped resumes when repeated.

    Args:
        rows: Dicts, a pandas or Polars frame, or the path of a table.
        task: The path of a task's file, or the task as a dict.
        ensemble: An ensemble of the file at `JURYBOX_ENSEMBLES`.
        max_cost: The most that this call may spend, in the currency of the members' prices.
        columns: Which column plays which role, such as `{"item": "case"}`.
        ignore: Columns that play no role.
        encoding: The encoding of a text file.

    Raises:
        InvalidInput: A row, the task or the ensemble is at fault, no call gave a vote, or `max_cost` was reached.
    """
    checked = load_task(task) or Task()
    options, notes = ReadOptions.of(task=checked, columns=columns, ignore=ignore, encoding=encoding), Notes()
    if isinstance(rows, str | PathLike):
        source = open_file(Path(rows), options, notes)
    else:
        source = open_bytes(as_file(rows), options, notes)
    try:
        votes = _run_to_the_end(ResponseReader(source, checked, options, notes), ensemble, max_cost)
    except OverBudget as stop:
        raise InvalidInput.at(
            ["max_cost"], f"Stopped: {stop}. The replies so far are cached, so call `judge` again to resume."
        ) from None
    except (Misconfigured, Problem) as error:
        raise InvalidInput.at(["ensemble"], str(error)) from None
    for warning in notes.warnings:
        _LOG.warning("%s", warning)
    return Panel(votes, task=checked)


def _run_to_the_end(reader: ResponseReader, ensemble: str, max_cost: float | None) -> list[Fields]:
    """Judge the rows on an event loop in another thread, since a notebook's own thread already runs one.

    An interrupt stops the calls.
    """
    loop = asyncio.new_event_loop()
    judging = loop.create_task(_recorded_votes(reader, ensemble, max_cost))
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, judging).result()
            finally:
                loop.call_soon_threadsafe(judging.cancel)
    finally:
        loop.close()


async def _recorded_votes(reader: ResponseReader, ensemble: str, max_cost: float | None) -> list[Fields]:
    """Judge the rows, log any failed seats, and return the rows of recorded votes."""
    votes: list[Fields] = []
    async with Runtime(Settings.load()) as runtime:
        run = JudgingRun(reader, LocalJudges(runtime, ensemble, reader.task, max_cost))
        await run.judge(runtime.settings.data_dir, votes.append)
    for failure in run.progress.describe_failures():
        _LOG.warning("%s", failure)
    return votes

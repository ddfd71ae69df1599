"""Runs `jurybox judge`, stating the cost before, during and after."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import typer

from jurybox.cli.bench.asking import describe_cost
from jurybox.cli.bench.progress import showing_progress
from jurybox.cli.reading import as_flags
from jurybox.cli.terminal import printable
from jurybox.client import ApiError, AsyncClient
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import Fields
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.strict_json import dumps
from jurybox.core.tasks import Task
from jurybox.core.voting.names import counted
from jurybox.features.ensembles.spending import OverBudget
from jurybox.features.judging.local import LocalJudges
from jurybox.features.judging.remote import ServerJudges
from jurybox.features.judging.rows import ResponseReader
from jurybox.features.judging.run import Judges, JudgingRun
from jurybox.features.judging.sources import open_file
from jurybox.infra.errors import Problem
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings


class JudgeFlags(NamedTuple):
    """The flags of `judge` that say whom to ask, what may be spent, and where the votes go."""

    ensemble: str
    out: Path | None
    yes: bool
    max_cost: float | None
    system: str | None
    panel: str | None


async def judge_file(file: Path, keywords: dict[str, Any], flags: JudgeFlags) -> None:
    """Check the file and print the estimated cost. With `yes`, go on to judge it; without, exit with 1."""
    options, notes, settings = ReadOptions.of(**keywords), Notes(), Settings.load()
    try:
        async with AsyncExitStack() as stack:
            judges = await _open_judges(stack, settings, options.task, flags)
            source = open_file(file, replace(options, task=judges.task), notes)
            reader = ResponseReader(source, judges.task, options, notes, flags.system)
            run = JudgingRun(reader, judges)
            _say(reader.describe(), *notes.describe_warnings(as_flags))
            _say(f"{counted(run.progress.rows, 'row')}: {judges.describe_cost()}")
            if not flags.yes:
                _say("Nothing was spent. Add --yes to call the models.")
                raise typer.Exit(1)
            await _judge_with_progress(run, judges, settings.data_dir, flags)
    except OverBudget as stop:
        raise Problem(f"Stopped: {stop}. The replies so far are cached, so run the command again to resume.") from None
    except ApiError as error:
        raise Problem(str(error)) from None
    except OSError as error:
        raise Problem(f"{error.filename or flags.out or 'The votes'} cannot be written: {error.strerror}.") from None


async def _open_judges(stack: AsyncExitStack, settings: Settings, task: Task | None, flags: JudgeFlags) -> Judges:
    """Return the judges that the flags name: a server's, or else this process's own. The stack closes them."""
    if flags.panel is not None:
        return await ServerJudges.connect(
            await stack.enter_async_context(AsyncClient()), flags.ensemble, flags.panel, task
        )
    runtime = await stack.enter_async_context(Runtime(settings))
    try:
        return LocalJudges(runtime, flags.ensemble, task or Task(), flags.max_cost)
    except InvalidInput as error:
        raise error.relocated(lambda _: ("--max-cost",)) from None


async def _judge_with_progress(run: JudgingRun, judges: Judges, data_dir: Path, flags: JudgeFlags) -> None:
    """Judge the rows into the output. Show the rows done and the cost so far, and at the end any failed seats."""
    progress = run.progress
    with _votes_writer(flags) as write:
        try:
            with showing_progress("Judging") as show:

                def on_row() -> None:
                    cost = "" if judges.usage.cost is None else f", cost {judges.usage.cost:.4f}"
                    show(progress.done / progress.rows, f"{progress.done:,} of {progress.rows:,} rows{cost}")

                await run.judge(data_dir, write, on_row)
        finally:
            _say(describe_cost(judges.usage))
    _say(*progress.describe_failures(), *([f"Wrote {flags.out}."] if flags.out else []))


@contextmanager
def _votes_writer(flags: JudgeFlags) -> Iterator[Callable[[Fields], object]]:
    """Yield a function that writes a row of votes. With `panel` and no `out`, the server's copy is the only one.

    A file takes its name only once it is whole, so that half a run is never compared. Until then it is `NAME.partial`.
    """
    if flags.out is None:
        yield (lambda _: None) if flags.panel else lambda row: sys.stdout.buffer.write(dumps(row) + b"\n")
        return
    is_device = flags.out.exists() and not flags.out.is_file()
    partial = flags.out if is_device else flags.out.with_name(f"{flags.out.name}.partial")
    with partial.open("wb") as file:
        yield lambda row: file.write(dumps(row) + b"\n")
    if not is_device:
        partial.replace(flags.out)


def _say(*messages: str) -> None:
    """Print each message on standard error, which keeps standard output for the votes."""
    for message in messages:
        print(printable(message), file=sys.stderr)

"""Asks an ensemble a file of questions from the command line, stating the cost before and after."""

import asyncio
import math
import sys
from collections.abc import Sequence
from typing import NamedTuple

import typer

from jurybox.cli.bench.progress import showing_progress
from jurybox.core.formats.questions import read_questions
from jurybox.core.voting import Fault, InvalidInput
from jurybox.core.voting.names import counted
from jurybox.features.benchmarks.live import Heard, LiveRun
from jurybox.features.ensembles.spending import CostBudget, OverBudget, Usage
from jurybox.features.registry import build_runtime
from jurybox.infra.errors import Problem
from jurybox.infra.settings import Settings
from jurybox.infra.storage.schema import migrate


class AskingOptions(NamedTuple):
    """The flags of `bench run` that say which ensemble to ask, how many questions, and what may be spent."""

    ensemble: str
    limit: int
    yes: bool
    max_cost: float | None
    mock: bool


def ask(data: bytes, asking: AskingOptions) -> Heard:
    """Return the ensemble's votes on a file of questions. Without `yes` or `mock`, only estimate, and exit 1."""
    if asking.max_cost is not None and not math.isfinite(asking.max_cost):
        raise Problem("--max-cost must be a finite number.")
    heard = asyncio.run(_collect_votes(data, asking))
    if not asking.mock:
        _say(describe_cost(heard.usage))
    return heard


async def _collect_votes(data: bytes, asking: AskingOptions) -> Heard:
    """Print the estimated cost, and then, if the flags allow it, ask the ensemble within the budget."""
    lines, questions = zip(*read_questions(data), strict=True)
    async with build_runtime(Settings.load()) as runtime:
        try:
            run = await LiveRun.prepare(runtime, asking.ensemble, questions[: asking.limit])
            if asking.max_cost is not None:
                run.check_ceiling()
        except InvalidInput as error:
            raise InvalidInput(_with_line_or_flag(fault, lines) for fault in error.faults) from None
        _say(
            f"{min(asking.limit, len(questions)):,} of {counted(len(questions), 'question')}: {run.estimate} "
            "Cached replies are free."
        )
        if asking.mock:
            _say("This is a mock run: no model is called, and nothing is cached or stored.")
        elif asking.yes:
            await migrate(runtime.database)
        else:
            _say("Nothing was spent. Add --yes to call the models, or --mock for a free dry run.")
            raise typer.Exit(1)
        budget = None if asking.max_cost is None else CostBudget(asking.max_cost)
        try:
            with showing_progress("Asking") as progress:
                return await run.hear(budget=budget, mock=asking.mock, progress=progress)
        except OverBudget as stop:
            raise Problem(f"Stopped: {stop}. The replies so far are cached, so another run resumes here.") from None


def describe_cost(usage: Usage) -> str:
    """Return a sentence that says how many calls a run made, how many replies were cached, and what it cost."""
    cost = "not known" if usage.cost is None else f"{usage.cost:.4f}"
    return f"Sent {counted(usage.calls, 'call')}, and took {usage.cached:,} from the cache. The cost was {cost}."


def _with_line_or_flag(fault: Fault, lines: Sequence[int]) -> Fault:
    """Return the fault with its place given as the user knows it: a line of the file, or a flag."""
    match fault.loc:
        case ("questions", int(position), *rest):
            return Fault(("line", lines[position], *rest), fault.msg)
        case ("max_cost",):
            return Fault(("--max-cost",), fault.msg)
    return fault


def _say(message: str) -> None:
    """Print a message on standard error, which keeps standard output for the report."""
    print(message, file=sys.stderr)

"""A live run from the command line: the estimate, the consent, and the bill."""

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
from jurybox.features.ensembles.spending import CostBudget, OverBudget
from jurybox.features.registry import build_runtime
from jurybox.infra.errors import Problem
from jurybox.infra.settings import Settings
from jurybox.infra.storage.schema import migrate


class AskingTerms(NamedTuple):
    ensemble: str
    limit: int
    yes: bool
    max_cost: float | None
    mock: bool


def ask(data: bytes, terms: AskingTerms) -> Heard:
    """The ensemble's votes on a file of questions. With neither `yes` nor `mock`, it exits 1 after the estimate."""
    if terms.max_cost is not None and not math.isfinite(terms.max_cost):
        raise Problem("--max-cost must be a finite number.")
    heard = asyncio.run(_hear(data, terms))
    if not terms.mock:
        _say(_bill(heard))
    return heard


async def _hear(data: bytes, terms: AskingTerms) -> Heard:
    lines, questions = zip(*read_questions(data), strict=True)
    async with build_runtime(Settings.load()) as runtime:
        try:
            run = await LiveRun.prepare(runtime, terms.ensemble, questions[: terms.limit])
            if terms.max_cost is not None:
                run.check_ceiling()
        except InvalidInput as error:
            raise InvalidInput(_located(fault, lines) for fault in error.faults) from None
        _say(
            f"{min(terms.limit, len(questions)):,} of {counted(len(questions), 'question')}: {run.estimate} "
            "Cached replies are free."
        )
        if terms.mock:
            _say("This is a mock run: no model is called, and nothing is cached or stored.")
        elif terms.yes:
            await migrate(runtime.database)
        else:
            _say("Nothing was spent. Add --yes to call the models, or --mock for a free dry run.")
            raise typer.Exit(1)
        budget = None if terms.max_cost is None else CostBudget(terms.max_cost)
        try:
            with showing_progress("Asking") as progress:
                return await run.hear(budget=budget, mock=terms.mock, progress=progress)
        except OverBudget as stop:
            raise Problem(f"Stopped: {stop}. The replies so far are cached, so another run resumes here.") from None


def _bill(heard: Heard) -> str:
    usage = heard.usage
    cost = "not known" if usage.cost is None else f"{usage.cost:.4f}"
    return f"Sent {counted(usage.calls, 'call')}, and took {usage.cached:,} from the cache. The cost was {cost}."


def _located(fault: Fault, lines: Sequence[int]) -> Fault:
    match fault.loc:
        case ("questions", int(position), *rest):
            return Fault(("line", lines[position], *rest), fault.msg)
        case ("max_cost",):
            return Fault(("--max-cost",), fault.msg)
    return fault


def _say(message: str) -> None:
    print(message, file=sys.stderr)

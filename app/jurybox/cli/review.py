"""The command `jurybox review`, which audits a fact-checker's report with no server."""

import asyncio
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jurybox.cli.actor import command_actor
from jurybox.core.errors import InvalidInput
from jurybox.infra.errors import Problem

if TYPE_CHECKING:
    from jurybox.infra.settings import Settings

app = typer.Typer()


class Stakes(StrEnum):
    """The values of `--stakes`, which says how much rests on the text under review."""

    HIGH = "high"
    LOW = "low"


@app.command()
def review(
    file: Annotated[
        Path,
        typer.Argument(help="A JSON file that holds a review's request, or only its report. Use - for standard input."),
    ],
    stakes: Annotated[
        Stakes | None,
        typer.Option(help="Use these stakes instead of the file's. If the file has no `context`, the default is high."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the review as JSON.")] = False,
) -> None:
    """Audit a fact-checker's report, and say what should happen next.

    Nothing is stored, unless the file names an ensemble. In that case the models' replies and the review are stored in
    the database. The command exits with 0 whatever it decides.
    """
    from jurybox.core.formats.lines import read_lines
    from jurybox.core.formats.strict_json import dumps, loads, loads_stored
    from jurybox.features.reviews.summary import summarise
    from jurybox.infra.settings import Settings

    settings = Settings.load()
    data = loads("".join(read_lines(_read(file))), settings.max_json_depth)
    if not isinstance(data, dict):
        raise InvalidInput.at((), "The file must hold one JSON object: a review's request, or its report.")
    is_bare_report = "claims" in data and "report" not in data
    request = {"report": data} if is_bare_report else data
    context = request.setdefault("context", {"stakes": "high"})
    if stakes and isinstance(context, dict):
        context["stakes"] = stakes.value
    try:
        decide = _decide_here if request.get("ensemble") is None else _decide_with_ensemble
        reply = dumps(decide(dumps(request), settings))
    except InvalidInput as error:
        raise error.relocated(lambda loc: loc[1:] if is_bare_report else loc) from None
    typer.echo(reply if as_json else summarise(loads_stored(reply), request))


def _read(file: Path) -> bytes:
    """Return the bytes of a file, or of standard input if its name is `-`."""
    try:
        return sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    except OSError as failure:
        raise Problem(f"Cannot read {file}: {failure.strerror}.") from None


def _decide_here(body: bytes, settings: "Settings") -> dict[str, Any]:
    """Decide a review that names no ensemble, in this process and storing nothing, and return the reply."""
    from jurybox.core.formats.strict_json import loads_stored
    from jurybox.features.reviews.case import file_case
    from jurybox.features.reviews.settings import ReviewSettings
    from jurybox.infra import clock

    filing = file_case(clock.new_id(), body, clock.now().date(), settings, ReviewSettings.load().limits)
    case, vote = filing.case, filing.vote
    election = loads_stored(vote.election.payload)["result"] if vote else None
    return {**case.decide(vote.seats if vote else ()), "claims": case.audits, "election": election}


def _decide_with_ensemble(body: bytes, settings: "Settings") -> dict[str, Any]:
    """Decide a review by asking its ensemble's models, store it in the database, and return the reply."""
    from jurybox.features.registry import build_runtime
    from jurybox.features.reviews.replies import review_reply
    from jurybox.features.reviews.service import Reviews
    from jurybox.infra.storage.idempotency import Caller
    from jurybox.infra.storage.schema import migrate

    async def run() -> dict[str, Any]:
        async with build_runtime(settings) as runtime:
            await migrate(runtime.database)
            caller = Caller(command_actor())
            return review_reply(await runtime.service(Reviews).create(body, caller, may_spend=True))

    return asyncio.run(run())

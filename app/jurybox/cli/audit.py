"""The commands of `jurybox audit`, which verify, export and redact the audit log, and rebuild what is made from it."""

import asyncio
import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from jurybox.cli.actor import command_actor
from jurybox.cli.terminal import printable
from jurybox.infra.errors import Problem

if TYPE_CHECKING:
    from jurybox.infra.runtime import Runtime
    from jurybox.infra.storage.audit_log import AuditLog
    from jurybox.infra.storage.dropped_work import DroppedWork

T = TypeVar("T")

_NAMES_REMAIN = (
    "Calibrations and changes to judges from before that date are kept. They hold the names of judges, labels, topics "
    "and criteria. To erase those too, withdraw the panel (DELETE /v1/panels/NAME), then redact up to the present time."
)

app = typer.Typer(name="audit", help="Check the audit log, export it, or erase records from it.", no_args_is_help=True)


class ExportFormat(StrEnum):
    """The formats in which `audit export` can write the log."""

    JSONL = "jsonl"
    CSV = "csv"


@app.command()
def verify(
    receipts: Annotated[
        list[str] | None,
        typer.Option(
            "--receipt", metavar="SEQUENCE:HASH", help="A reply's receipt, which the log must hold. May be repeated."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit with 1 if an intact election recounts to a different result.")
    ] = False,
) -> None:
    """Check that no stored record has been changed or removed, and recount every election.

    The command exits with 1 if the log is damaged.
    """
    from jurybox.infra.storage.records import Receipt
    from jurybox.infra.storage.verification import Verification

    held = [Receipt(*_parse_receipt(text)) for text in receipts or ()]

    async def check(log: "AuditLog") -> bool:
        verification, damaged, differing = Verification(log, held), 0, 0
        async for finding in verification.findings():
            damaged += finding.is_damage
            differing += not finding.is_damage
            label = "DAMAGE" if finding.is_damage else "RECOUNT DIFFERS"
            print(f"{label}: record {finding.sequence}: {printable(finding.message)}")
        print(f"Checked {verification.records:,} records, {verification.redacted:,} of them redacted.")
        if verification.without_text:
            print(f"Records that have lost only their text: {verification.without_text:,}.")
        if differing:
            print(f"Intact records whose recount differs from the stored result: {differing:,}.")
        if damaged:
            print(f"The log is damaged. Faults found: {damaged:,}.")
        else:
            print(f"The chain is intact{', and holds every receipt given' if held else ''}.")
            print(f"Its latest receipt is {verification.last.sequence}:{verification.last.hash}")
        return not damaged and not (strict and differing)

    if not _with_log(check):
        raise typer.Exit(1)


@app.command()
def export(
    format: Annotated[
        ExportFormat | None, typer.Option(help="The default is csv if --out ends in .csv, and otherwise jsonl.")
    ] = None,
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="A file to write, in place of stdout.")] = None,
) -> None:
    """Write out every record of the audit log, oldest first."""
    from jurybox.infra.storage.export import csv_rows, json_lines

    is_csv = format is ExportFormat.CSV if format else out is not None and out.suffix.lower() == ".csv"

    async def write(log: "AuditLog") -> None:
        if out and out.exists() and log.database.file and out.samefile(log.database.file):
            raise Problem(f"{out} is the database itself. Give --out another file.")
        try:
            with out.open("wb") if out else nullcontext(sys.stdout.buffer) as file:
                async for chunk in csv_rows(log) if is_csv else json_lines(log):
                    file.write(chunk)
                file.flush()
        except BrokenPipeError:
            raise  # The reader has seen enough, as `head` does, and Typer exits quietly.
        except OSError as failure:
            raise Problem(f"Cannot write {out or 'the export'}: {failure.strerror}.") from None
        except (ValueError, TypeError):
            raise Problem("The export stops at a record that cannot be read. `audit verify` names it.") from None

    _with_log(write)


@app.command()
def redact(
    subjects: Annotated[
        list[str] | None,
        typer.Option("--id", metavar="ID", help="The id of an election, a poll or a review. May be repeated."),
    ] = None,
    before: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Erase all that was stored before this date or time (UTC by default)."),
    ] = None,
    text_only: Annotated[
        bool,
        typer.Option(
            "--text-only",
            help="Erase prompts, responses, reasons, comments and metadata. Keep labels, grades and outcomes.",
        ),
    ] = False,
) -> None:
    """Permanently erase the contents of records, with their outcomes and recounts.

    The audit log still verifies afterwards. The command exits with 0 only when the database holds no copy of what was
    erased, so run it again after any other exit. Calibrations and changes to judges hold no ballots, and are kept
    unless their panel was withdrawn before the --before date.

    Open reviews, escalations, conflicts and sample items that are erased stop waiting for a person. The command says
    how many of each it dropped.

    With --text-only, panels keep all that they have learned. Each free-text answer is replaced by a stand-in that
    still shows who agreed with whom, and who was right. Records that were stored by a release before 0.3 can only be
    erased whole. With --text-only, the command leaves those, says how many there are, and exits with 1.
    """
    from jurybox.features.panels.calibrations.store import CALIBRATION
    from jurybox.features.panels.indexes import JUDGE_CHANGES
    from jurybox.infra.storage.idempotency import Caller
    from jurybox.infra.storage.redaction import keeps_any, redact_before, redact_subject, unerased_source

    caller = Caller(command_actor())

    async def erase(log: "AuditLog", subjects: list[str], dropped: "DroppedWork") -> int:
        erased = await redact_subject(log, caller, *subjects, dropped=dropped)
        for subject in subjects:
            if source := await unerased_source(log, subject):
                print(f"The ballots of {subject} remain in {source.kind} {source.subject}, from which it was made.")
        return erased

    async def erase_before(log: "AuditLog", cutoff: datetime, dropped: "DroppedWork") -> int:
        erased = await redact_before(log, caller, cutoff, dropped)
        if await keeps_any(log, [CALIBRATION, JUDGE_CHANGES.kind], cutoff):
            print(_NAMES_REMAIN, file=sys.stderr)
        return erased

    if bool(subjects) == (before is not None):
        raise typer.BadParameter("Give either --id or --before.")
    ids, cutoff = subjects or [], None if before is None else _parse_time(before)
    if text_only:
        _erase_text(ids, cutoff)
    else:
        erased = _run_erasure(
            lambda log, dropped: erase_before(log, cutoff, dropped) if cutoff else erase(log, ids, dropped)
        )
        print(f"Records erased: {erased:,}.")


def _erase_text(subjects: list[str], cutoff: datetime | None) -> None:
    """Erase the text of these subjects, or else of all before the cutoff. Exit 1, saying why, if any had to be left."""
    from jurybox.infra.storage.idempotency import Caller
    from jurybox.infra.storage.redaction import unerased_source
    from jurybox.infra.storage.text_erasure import TextErasure, describe_old_format, erase_text_before, erase_text_of

    async def erase(log: "AuditLog", dropped: "DroppedWork") -> TextErasure:
        caller = Caller(command_actor())
        if cutoff:
            return await erase_text_before(log, caller, cutoff, dropped)
        done = await erase_text_of(log, caller, *subjects, dropped=dropped)
        for subject in subjects:
            if (source := await unerased_source(log, subject)) and source.textless:
                print(f"The text of {subject} remains in {source.kind} {source.subject}, from which it was made.")
        return done

    done = _run_erasure(erase)
    print(f"Records whose text was erased: {done.erased:,}.")
    if done.in_old_format:
        print(describe_old_format(done.in_old_format), file=sys.stderr)
    for subject in sorted(done.in_use):
        print(f"The poll or benchmark {subject} needs its text until it ends. Run this again then.", file=sys.stderr)
    if done.in_old_format or done.in_use:
        raise typer.Exit(1)


@app.command()
def rebuild(panel: Annotated[str | None, typer.Option(help="Rebuild only this panel.")] = None) -> None:
    """Recreate the table behind the panels' statistics from the audit log.

    The table is `observations`. It is safe to rebuild while a server is running.
    """
    from jurybox.features.panels.observations.service import Observations

    _with_runtime(lambda runtime: runtime.service(Observations).rebuild(panel))
    print("The observations have been rebuilt.")


def _run_erasure(erase: Callable[["AuditLog", "DroppedWork"], Awaitable[T]]) -> T:
    """Run an erasure, and return its result. Print what waiting work it dropped, even if it then failed."""
    from jurybox.infra.storage.dropped_work import DroppedWork

    async def run(log: "AuditLog") -> T:
        dropped = DroppedWork(log)
        try:
            return await erase(log, dropped)
        finally:
            for sentence in await dropped.describe():
                print(sentence, file=sys.stderr)

    return _with_log(run)


def _with_log(work: Callable[["AuditLog"], Awaitable[T]]) -> T:
    """Run `work` on the configured database's audit log, and return its result."""
    return _with_runtime(lambda runtime: work(runtime.log))


def _with_runtime(work: Callable[["Runtime"], Awaitable[T]]) -> T:
    """Run `work` on a runtime built from the settings. A database that is down or not migrated is refused."""
    from jurybox.features.registry import build_runtime
    from jurybox.infra import logs
    from jurybox.infra.settings import Settings
    from jurybox.infra.storage.database import DatabaseUnavailable
    from jurybox.infra.storage.schema import require_current

    async def run() -> T:
        async with build_runtime(Settings.load()) as runtime:
            await require_current(runtime.database)
            return await work(runtime)

    logs.silence()
    try:
        return asyncio.run(run())
    except DatabaseUnavailable as failure:
        raise Problem(f"The database failed: {failure.cause}") from None


def _parse_receipt(text: str) -> tuple[int, str]:
    """Return the sequence number and the hash in a receipt that is written as SEQUENCE:HASH."""
    if parts := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip().lower()):
        return int(parts[1]), parts[2]
    raise typer.BadParameter(
        "A receipt is its sequence, a colon and all 64 digits of its hash.", param_hint="--receipt"
    )


def _parse_time(text: str) -> datetime:
    """Return an ISO 8601 date or time as a time in UTC. One that names no time zone is taken to be in UTC."""
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise typer.BadParameter("Write it as 2026-01-31 or 2026-01-31T12:00:00Z.", param_hint="--before") from None

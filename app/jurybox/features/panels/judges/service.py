"""Logs changes to a panel's judges, and withdrawals of a panel."""

from sqlalchemy import Connection, update

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.record.roster import Roster
from jurybox.core.voting.reading.text import read_name
from jurybox.features.elections.replies import receipt_of
from jurybox.features.panels.calibrations.store import active_version
from jurybox.features.panels.imports import store as imports
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.imports.tables import imported_rows
from jurybox.features.panels.indexes import JUDGE_CHANGES, WITHDRAWALS
from jurybox.features.panels.judges import store
from jurybox.features.panels.judges.schemas import ChangedJudge, JudgeChange, Withdrawal
from jurybox.features.panels.locks import lock_panel
from jurybox.features.panels.observations.loading import has_seated
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.observations.store import discard
from jurybox.features.panels.store import require_panel
from jurybox.infra import clock
from jurybox.infra.errors import NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord


class Judges:
    """The service that renames, restarts and retires judges, and withdraws panels."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._longest_name = runtime.settings.limits.name_length
        self._imports = runtime.service(Imports)
        self._observations = runtime.service(Observations)
        runtime.log.declare(*(index.record_kind(runtime.database) for index in (JUDGE_CHANGES, WITHDRAWALS)))

    async def change(self, panel: str, voter: str, change: JudgeChange, caller: Caller) -> ChangedJudge:
        """Replace the judge's status, and return the new one. Nothing is logged if the status is the same already."""
        read_name(voter, self._longest_name, "A voter", ("voter",))
        if change.same_as is not None:
            read_name(change.same_as, self._longest_name, "A voter", ("same_as",))
        await self._database.read(require_panel, panel)
        if change != JudgeChange():
            await self._require_seated(panel, voter, change.same_as)
        return _judge_reply(await self._database.write(_log_change, panel, voter, change, caller))

    async def changes(self, panel: str) -> dict[str, ChangedJudge]:
        """Return the status of each judge that is now renamed, restarted or retired, by the judge's name."""
        records = store.latest_by_voter(await self._database.read(store.changes_of, panel))
        latest = {voter: _judge_reply(record) for voter, record in records.items()}
        return {
            voter: judge for voter, judge in latest.items() if judge["same_as"] or judge["since"] or judge["retired"]
        }

    async def withdraw(self, panel: str, caller: Caller) -> Withdrawal:
        """Withdraw the panel, once any import has ended, so that its record begins again with the next election.

        Its elections and calibrations stay in the audit log.
        """
        while not (record := await self._database.write(_log_withdrawal, panel, caller)):
            await self._imports.settle(panel)
        return Withdrawal(panel=panel, created_at=record.created_at, actor=record.actor, receipt=receipt_of(record))

    async def _require_seated(self, panel: str, voter: str, earlier_name: str | None) -> None:
        """Refuse a name that has no seat in the panel's record, since a misspelt one would silently change nothing.

        For a renaming only the earlier name is checked, so a new name may be given before its first vote.
        """
        roster = await self._database.read(store.roster_of, panel)
        names = roster.names_of(earlier_name or voter)
        if await self._observations.read_aside(panel, has_seated, panel, set(names)):
            return
        if earlier_name:
            raise InvalidInput.at(["same_as"], f"The panel's record has no voter {quote(earlier_name)}.")
        raise NotFound(f"The record of the panel {panel!r} has no voter {quote(voter)}.")


def _log_change(connection: Connection, panel: str, voter: str, change: JudgeChange, caller: Caller) -> LogRecord:
    """Log a judge's new status and return its record, or return the earlier record if that says the same."""
    lock_panel(connection, panel)
    require_panel(connection, panel)
    if change.same_as is not None:
        _check_renaming(store.roster_of(connection, panel), voter, change.same_as)
    since = change.since and clock.rfc3339(change.since)
    contents = {"voter": voter, "same_as": change.same_as, "since": since, "retired": change.retired}
    earlier = store.latest_by_voter(store.changes_of(connection, panel)).get(voter)
    if earlier and contents.items() <= earlier.contents().items():
        return earlier
    entry = JUDGE_CHANGES.entry(clock.new_id(), panel, dict(contents))
    return chain.extend(connection, Write(caller, [entry]))[0]


def _check_renaming(roster: Roster, voter: str, earlier_name: str) -> None:
    """Refuse an earlier name that would make a circle of names, or that another judge continues already."""
    names = roster.names_of(voter)
    if earlier_name in names[: names.index(voter) + 1]:
        raise InvalidInput.at(["same_as"], f"{quote(earlier_name)} is this judge's own name, or a later one.")
    if (heir := roster.renamed_to.get(earlier_name, voter)) != voter:
        raise InvalidInput.at(["same_as"], f"{quote(earlier_name)} was renamed {quote(heir)}. Give that name instead.")


def _log_withdrawal(connection: Connection, panel: str, caller: Caller) -> LogRecord | None:
    """Log the panel's withdrawal, discard its observations, and let its ids be imported again.

    Return the withdrawal's record, or None while an import is under way, whose rows would fall on both sides of it.
    """
    lock_panel(connection, panel)
    if panel in imports.unfinished(connection).values():
        return None
    if not (active_version(connection, panel) or store.latest_change(connection, panel)):  # Both outlive a redaction.
        require_panel(connection, panel)
    discard(connection, panel)
    known = imported_rows.c.panel == panel, imported_rows.c.item_digest.is_not(None)
    connection.execute(update(imported_rows).where(*known).values(item_digest=None))
    return chain.extend(connection, Write(caller, [WITHDRAWALS.entry(clock.new_id(), panel, {})]))[0]


def _judge_reply(record: LogRecord) -> ChangedJudge:
    """Return the API's reply for a judge change's record."""
    change = record.contents()
    return ChangedJudge(
        panel=change["panel"],
        voter=change["voter"],
        same_as=change["same_as"],
        since=change["since"],
        retired=change["retired"],
        created_at=record.created_at,
        actor=record.actor,
        receipt=receipt_of(record),
    )

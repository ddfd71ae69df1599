"""Hands out items to label one at a time, so that two people on one queue never get the same one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from jurybox.features.elections import store
from jurybox.features.elections.entries import withdrawal_entry
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.service import Elections
from jurybox.features.labelling import samples, steps
from jurybox.features.labelling.steps import ANSWERED, LEASED, SKIPPED, Steps
from jurybox.features.panels.escalations import escalations_of
from jurybox.features.panels.locks import lock_queue
from jurybox.features.panels.observations.sampling import StoredSample, drawn_in
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.store import require_panel
from jurybox.infra import clock
from jurybox.infra.errors import Conflict, NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord

_ESCALATIONS_IN_VIEW = 10_000
_STEPS_KEPT = timedelta(days=30)


class Queue(NamedTuple):
    """Identifies a queue: a sample's items in its order or, with no sample, the panel's escalations, oldest first."""

    panel: str
    sample: str | None = None

    @property
    def name(self) -> str:
        """The key under which the queue's steps are stored and its lock is taken."""
        return self.sample or store.item_digest(self.panel)


class QueueProgress(NamedTuple):
    """How far a queue has been labelled, as one person sees it."""

    total: int
    labelled: int
    waiting: int
    skipped: int
    """How many of the waiting items this person has skipped."""
    held: int
    """How many of the waiting items, besides the skipped ones, are leased to other people."""
    can_undo: bool


class _Contents(NamedTuple):
    """How many items a queue has, how many of them are labelled, and which come next."""

    total: int
    labelled: int
    waiting: list[int]
    """The sequence numbers of the next elections to label."""
    sample: StoredSample | None = None

    @property
    def is_random(self) -> bool:
        """Whether the queue is that of a random sample, whose outcomes are fair."""
        return self.sample is not None and self.sample.is_random


class Queues:
    """Leases a queue's items to people, and takes their answers, skips and undos.

    A `holder` is any text that tells one person from another.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._elections = runtime.service(Elections)
        self._observations = runtime.service(Observations)
        runtime.every(3600, self._forget_old_steps)

    async def next(self, queue: Queue, holder: str) -> LogRecord | None:
        """Lease the next election to this person and return it, or return None if none is free.

        The lease lasts ten minutes from each time that they ask.
        """
        return await self._database.write(_lease, queue, holder, (await self._contents(queue)).waiting)

    async def answer(self, queue: Queue, holder: str, election_id: str, truth: object, caller: Caller) -> LogRecord:
        """Log an outcome, which is fair only in a random sample. Sending the same answer twice logs it once."""
        election, _ = await self._elections.get(election_id)
        contents = await self._contents(queue)
        entries = [await self._elections.outcome_entry(election, truth, OutcomeMark(selected=not contents.is_random))]
        if contents.sample and contents.is_random:
            drawn = [at for at, item in contents.sample.items.items() if item.election == election.sequence]
            entries.append(samples.answers_entry(contents.sample.record.subject, queue.panel, drawn))
        is_waiting = election.sequence in contents.waiting
        return await self._database.write(_answer, queue, holder, election, entries, caller, is_waiting)

    async def skip(self, queue: Queue, holder: str, election_id: str) -> None:
        """Stop offering an item to this person, and leave it to others."""
        election, _ = await self._elections.get(election_id)
        if election.sequence in (await self._contents(queue)).waiting:
            await self._database.write(lambda at: _locked_steps(at, queue, holder).take(SKIPPED, election.sequence))

    async def unskip(self, queue: Queue, holder: str) -> None:
        """Offer this person the items that they skipped again."""
        await self._database.write(lambda connection: _locked_steps(connection, queue, holder).forget(SKIPPED))

    async def undo(self, queue: Queue, holder: str, caller: Caller) -> str | None:
        """Take back this person's last answer or skip, give them that election again, and return its id.

        Return None where there is nothing to take back. An outcome that someone has changed since is not theirs to
        withdraw.
        """
        await self._contents(queue)
        return await self._database.write(_undo, queue, holder, caller)

    async def progress(self, queue: Queue, holder: str = "") -> QueueProgress:
        """Count the queue's labelled, waiting, skipped and leased items, as this person sees them."""
        return await self._database.read(_progress, queue, holder, await self._contents(queue))

    async def _contents(self, queue: Queue) -> _Contents:
        """Read a queue's counts and waiting elections. NotFound means that the panel, or its sample, does not exist."""
        if queue.sample is None:
            await self._database.read(require_panel, queue.panel)
            return await self._observations.read(queue.panel, _escalations, queue.panel)
        record = await self._database.read(samples.find, queue.sample)
        if drawn_in(record).panel != queue.panel:
            raise NotFound(f"The sample {queue.sample} is not of the panel {queue.panel!r}.")
        sample = await self._observations.read(queue.panel, samples.read, record)
        waiting = [item.election for item in sample.items.values() if item.outcome is None]
        return _Contents(len(sample.items), len(sample.items) - len(waiting), waiting, sample)

    async def _forget_old_steps(self) -> None:
        """Delete people's steps in queues (leases, skips and answers) that are older than `_STEPS_KEPT`."""
        await self._database.write(steps.forget_before, clock.now() - _STEPS_KEPT)


def _escalations(connection: Connection, panel: str) -> _Contents:
    """Return the contents of a panel's queue of escalated elections, with the oldest unlabelled ones first."""
    row = escalations_of(connection, panel).c
    total, labelled = connection.execute(select(func.count(row.sequence), func.count().filter(row.is_settled))).one()
    waiting = select(row.sequence).where(~row.is_settled).order_by(row.sequence).limit(_ESCALATIONS_IN_VIEW)
    return _Contents(total, labelled, list(connection.scalars(waiting)))


def _steps(connection: Connection, queue: Queue, holder: str) -> Steps:
    """Return one person's steps in a queue, without taking the queue's lock."""
    return Steps(connection, queue.name, store.item_digest(holder))


def _locked_steps(connection: Connection, queue: Queue, holder: str) -> Steps:
    """Lock a queue for this transaction, and return one person's steps in it."""
    lock_queue(connection, queue.name)
    return _steps(connection, queue, holder)


def _outcome_of(connection: Connection, election: LogRecord) -> LogRecord | None:
    """Return an election's own latest outcome, or None if it has none or that was withdrawn."""
    return store.standing_outcomes(connection, [election.subject]).get(election.subject)


def _lease(connection: Connection, queue: Queue, holder: str, waiting: Sequence[int]) -> LogRecord | None:
    """Lease to this person a waiting election that they have not skipped and nobody else holds, and return it.

    One that they hold already comes first. Return None if there is no such election.
    """
    own = _locked_steps(connection, queue, holder)
    leased, passed = own.elections(LEASED), own.elections(SKIPPED) | own.held_by_others()
    for place in sorted((place for place in waiting if place not in passed), key=lambda place: place not in leased):
        (election,) = chain.records_at(connection, [place])
        if election.payload and not _outcome_of(connection, election):  # Either may have changed since it was listed.
            own.take(LEASED, place)
            return election
    return None


def _answer(
    connection: Connection,
    queue: Queue,
    holder: str,
    election: LogRecord,
    entries: list[Entry],
    caller: Caller,
    is_waiting: bool,
) -> LogRecord:
    """Append a person's answer to the log, note it as their step, and return the outcome's record.

    Their own repeated answer gets the first one's record. Conflict means that the election has another outcome, or is
    not waiting in the queue.
    """
    own = _locked_steps(connection, queue, holder)
    if earlier := _outcome_of(connection, election):
        is_own = any(step.outcome == earlier.sequence for step in own.own(ANSWERED))
        if is_own and earlier.payload == entries[0].payload:
            return earlier
        raise Conflict(
            f"This item has been answered meanwhile, by {earlier.actor}. Its election's page can correct that."
        )
    if not is_waiting:
        raise Conflict("This item is not waiting in this queue.")
    outcome = chain.extend(connection, Write(caller, entries, source=election.sequence))[0]
    own.take(ANSWERED, election.sequence, outcome.sequence)
    return outcome


def _undo(connection: Connection, queue: Queue, holder: str, caller: Caller) -> str | None:
    """Take back a person's last step, withdrawing any outcome that it gave, and return its election's id.

    Return None if there is no step, or if the election has since been erased or given another outcome.
    """
    own = _locked_steps(connection, queue, holder)
    for step in own.own(ANSWERED, SKIPPED)[:1]:
        own.forget(step.step, step.election)
        (election,) = chain.records_at(connection, [step.election])
        outcome = _outcome_of(connection, election)
        if election.payload is None or (outcome and outcome.sequence != step.outcome):
            return None
        if outcome:
            chain.extend(connection, Write(caller, [withdrawal_entry(outcome, queue.panel)], source=election.sequence))
        if step.election not in own.held_by_others():
            own.take(LEASED, step.election)
        return election.subject
    return None


def _progress(connection: Connection, queue: Queue, holder: str, contents: _Contents) -> QueueProgress:
    """Combine a queue's counts with one person's skips and with other people's leases."""
    own, waiting = _steps(connection, queue, holder), set(contents.waiting)
    skipped = own.elections(SKIPPED) & waiting
    return QueueProgress(
        contents.total,
        contents.labelled,
        waiting=contents.total - contents.labelled,
        skipped=len(skipped),
        held=len((own.held_by_others() & waiting) - skipped),
        can_undo=bool(own.own(ANSWERED, SKIPPED)),
    )

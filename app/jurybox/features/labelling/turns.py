"""Carries out one person's turn in a queue: leasing them an item, and taking their answer, skip or undo."""

from collections import Counter
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from jurybox.core.voting.names import fold
from jurybox.features.elections import store
from jurybox.features.elections.annotations import Answer, LoggedAnswer, Person
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.labelling import samples
from jurybox.features.labelling.queue_contents import QueueContents, SampleState, WaitingItem
from jurybox.features.labelling.steps import Step, Steps
from jurybox.features.panels.locks import lock_queue
from jurybox.features.panels.observations import log_page
from jurybox.features.panels.observations.answers import answers_to, lock_answers
from jurybox.features.panels.observations.sampling import Drawn
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra import clock
from jurybox.infra.errors import Conflict
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import prefer_indexes
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord


class Queue(NamedTuple):
    """Identifies a queue: a sample's items in its order, or a panel's escalations or conflicts, oldest first."""

    panel: str
    kind: Literal["sample", "escalations", "conflicts"]
    sample: str = ""
    drawn: Drawn | None = None

    @property
    def name(self) -> str:
        """The key under which the queue's steps are stored and its lock is taken."""
        return self.sample or store.item_digest(f"{self.kind} {self.panel}")


class QueueProgress(NamedTuple):
    """How far a queue has been labelled, as one person sees it."""

    total: int
    waiting: int
    """How many items this person could still answer. The rest are done, or have this person's answer."""
    skipped: int
    """How many of the waiting items this person has skipped."""
    held: int
    """How many of the waiting items, besides the skipped ones, are leased to other people."""
    for_others: int
    """How many items have this person's answer, and need someone else's too."""


class LastStep(NamedTuple):
    """The item that a person last answered or skipped."""

    step: Step
    election: LogRecord
    annotation: LoggedAnswer | None
    """Their answer, or None where they skipped the item."""


class QueueView(NamedTuple):
    """All that a queue shows one person."""

    progress: QueueProgress
    election: LogRecord | None
    """The election that is leased to them, or None once nothing is left for them."""
    annotations: list[LoggedAnswer]
    """Other people's answers to that election. Only the queue of conflicts shows any."""
    last: LastStep | None


class Turn:
    """One person's dealings with a queue within one transaction, which holds the queue's lock."""

    def __init__(self, connection: Connection, queue: Queue, person: Person) -> None:
        prefer_indexes(connection)
        lock_queue(connection, queue.name)
        self._connection, self._queue, self._person = connection, queue, person
        self._steps = Steps(connection, queue.name, person.identity)

    def view(self, contents: QueueContents, again: str | None) -> QueueView:
        """Lease an item to the person, and return what they are to see.

        That is the election `again`, if they were shown it and have not answered it. Otherwise it is the one that they
        hold, or else the first that is free.
        """
        name, held = fold(self._person.by or ""), self._steps.held_by_others()
        waiting = [item for item in contents.waiting if name not in item.answered_by]
        skipped = self._steps.elections(Step.SKIPPED)
        unskipped = [item for item in waiting if item.election not in skipped]
        free = [item for item in unskipped if item.election not in held or _has_room(item, len(item.answered_by), held)]
        for_others = len(contents.waiting) - len(waiting)
        progress = QueueProgress(
            contents.total,
            waiting=contents.left - for_others,
            skipped=len(waiting) - len(unskipped),
            held=len(unskipped) - len(free),
            for_others=for_others,
        )
        reopened = self._find_shown(again) if again else None
        is_open = reopened and reopened[1] in (Step.LEASED, Step.SHOWN)
        election = reopened[0] if reopened and is_open else self._first_free(free, held)
        if election:
            self._steps.take(Step.LEASED, election.sequence)
        is_blind = self._queue.kind != "conflicts"
        annotations = self._answers_to(election.sequence).annotations if election and not is_blind else []
        return QueueView(progress, election, annotations, self._last_step())

    def shown(self, election_id: str) -> tuple[LogRecord, Step]:
        """Return an election that this queue has shown the person, and their step on it, or else raise Conflict.

        No other election can be answered, skipped or looked at through a queue.
        """
        if found := self._find_shown(election_id):
            return found
        raise Conflict("That item is no longer open for you. Go on with the item that is shown.")

    def answer(self, election_id: str, answer: Answer, caller: Caller, sample: SampleState | None) -> str | None:
        """Log the person's annotation, and return their earlier answer if this one changes it.

        The same answer twice is logged once. `sample` is the state of the queue's sample, if it was drawn at random.
        """
        (election, step), connection = self.shown(election_id), self._connection
        drawn = sample.drawn_for(connection, [election.sequence]) if sample else []
        answers = lock_answers(connection, self._queue.panel, [election.sequence])[election.sequence]
        earlier = answers.of(self._person)
        if entries := answers.annotate(election_id, answer, caller.name, is_blind=not caller.may_label):
            if drawn:
                entries.append(samples.answers_entry(self._queue.sample, self._queue.panel, drawn))
            chain.extend(connection, Write(caller, entries, source=election.sequence))
        if entries or not step.is_answered:
            self._steps.take(Step.ANSWERED, election.sequence)
        return earlier.truth if earlier and earlier.truth != answer.truth else None

    def skip(self, election_id: str) -> None:
        """Stop offering an item to the person, unless they have answered it."""
        election, step = self.shown(election_id)
        if not step.is_answered:
            self._steps.take(Step.SKIPPED, election.sequence)

    def unskip(self) -> None:
        """Offer the person the items that they skipped again."""
        self._steps.release(Step.SKIPPED)

    def undo(self, election_id: str, caller: Caller) -> LoggedAnswer | None:
        """Take back the person's answer to an item or their skip, and return the annotation that was withdrawn."""
        (election, step), withdrawn = self.shown(election_id), None
        if step.is_answered:
            answers = lock_answers(self._connection, self._queue.panel, [election.sequence])[election.sequence]
            if withdrawn := answers.of(self._person):
                chain.extend(self._connection, Write(caller, answers.withdraw(self._person), source=election.sequence))
        self._steps.take(Step.LEASED, election.sequence)
        return withdrawn

    def reveal(self, election_id: str, caller: Caller) -> None:
        """Let the person see the votes on an item that they have answered, which makes their answer final."""
        election, _ = self.shown(election_id)
        answers = lock_answers(self._connection, self._queue.panel, [election.sequence])[election.sequence]
        if entries := answers.make_final(self._person):
            chain.extend(self._connection, Write(caller, entries, source=election.sequence))
        self._steps.take(Step.REVEALED, election.sequence)

    def _find_shown(self, election_id: str) -> tuple[LogRecord, Step] | None:
        """Return an election and the person's step on it, or None if they have none, or it was erased or withdrawn."""
        place = (
            log_page.places_of(self._connection, [election_id]).get(election_id) if clock.is_id(election_id) else None
        )
        step = self._steps.on(place) if place else None
        election = self._election_at(place) if place and step else None
        return (election, step) if election and step else None

    def _first_free(self, free: list[WaitingItem], held: Counter[int]) -> LogRecord | None:
        """Return the election to lease among these items: the one that the person holds, or else the first."""
        leased = self._steps.elections(Step.LEASED)
        for item in [each for each in free if each.election in leased] + free:
            answers = self._answers_to(item.election)  # Someone may have answered since the item was listed.
            is_free = _has_room(item, len(answers.annotations), held) and not answers.under_name(self._person.by)
            if is_free and (election := self._election_at(item.election)):
                return election
        return None

    def _last_step(self) -> LastStep | None:
        """Return the person's latest answer or skip, or None if they have none, or if that answer no longer stands."""
        latest = self._steps.latest(Step.SKIPPED, Step.ANSWERED, Step.REVEALED)
        if latest is None or (election := self._election_at(latest[0])) is None:
            return None
        if latest[1] == Step.SKIPPED:
            return LastStep(Step.SKIPPED, election, None)
        annotation = self._answers_to(election.sequence).of(self._person)
        return LastStep(latest[1], election, annotation) if annotation else None

    def _election_at(self, place: int) -> LogRecord | None:
        """Return the election at a log position, or None if its text is erased, or its panel was withdrawn."""
        (election,) = chain.records_at(self._connection, [place])
        is_readable = election.payload and not election.text_erased_by
        return election if is_readable and place > withdrawn_at(self._connection, self._queue.panel) else None

    def _answers_to(self, place: int) -> ItemAnswers:
        """Return what people have said of the item of the election at a log position."""
        return answers_to(self._connection, self._queue.panel, [place])[place]


def _has_room(item: WaitingItem, annotations: int, held: Counter[int]) -> bool:
    """Tell whether an item needs more people than have annotated it or hold it."""
    return annotations + held[item.election] < item.people_needed

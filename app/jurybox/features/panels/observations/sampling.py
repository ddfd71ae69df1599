"""A panel's samples, read from the log, and what has become of their items."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.json import Decoder
from sqlalchemy import Connection, select

from jurybox.core.jury.samples import Purpose, SampleDesign
from jurybox.core.record.fairness import Draw
from jurybox.features.panels.indexes import SAMPLE_ABANDONMENTS, SAMPLE_ANSWERS, SAMPLES
from jurybox.features.panels.observations.store import COUNTED, observations
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.bulk import rows_among
from jurybox.infra.storage.records import LogRecord


class Drawn(Struct):
    """The contents of a sample's log record. Items are identified by log position, so none of their text is copied."""

    panel: str
    purpose: Purpose
    seed: int
    system: str | None
    criterion: str | None
    elections: list[int]
    population: int
    """The number of items that the sample could have drawn: those of its system and criterion, up to `through`."""
    through: int
    narrowed_to: tuple[str | None, str | None]
    """The sample's system and criterion, each only where choosing it left some item out.

    For a `compare` sample, the system is the first of its `systems`, and stands for both.
    """
    systems: list[str] | None = None
    max_error: float | None = None
    apart: list[int] = []
    """The first elections of the items that had a chance of their own, as `SampleDesign` explains."""
    drawn_apart: list[int] = []
    """The entries of `elections` that are among those items."""
    overlap: int = 0
    """How many of the first `elections` need two people's answers."""
    topic: str | None = None
    narrowed_to_topic: str | None = None
    """The sample's topic as the record spells it, where choosing it left some item out."""
    unavailable: list[tuple[int, int]] = []
    """The items that could not be drawn because their text was erased, as `Draw` explains."""

    @property
    def design(self) -> SampleDesign:
        """Return the sample's design, from which each item's chance follows."""
        system, criterion = self.narrowed_to
        return SampleDesign(
            self.population,
            self.systems or [system] if system else [],
            criterion,
            self.apart,
            self.narrowed_to_topic,
            self.unavailable,
        )


class ItemState(NamedTuple):
    """The election that now counts for an item, and how far people have answered it."""

    election: int
    """The election's position in the log."""
    outcome: int | None
    """The log position of the item's outcome or, in a conflict, of its latest annotation."""
    is_from_old_release: bool
    """True where release 0.1 or 0.2 stored the outcome. Those did not log every answer to a sample as one."""
    people: int
    """The number of people whose annotations stand."""
    is_conflict: bool

    @property
    def is_labelled(self) -> bool:
        """Tell whether the item has an outcome. A conflict has been answered, but has none."""
        return self.outcome is not None and not self.is_conflict


class StoredSample(NamedTuple):
    """A sample from the audit log, with the present state of its items."""

    record: LogRecord
    drawn: Drawn
    items: dict[int, ItemState]
    """Each item's state, by the election that was drawn, in the sample's order. Erased items are left out."""
    answered: set[int]
    """The drawn elections that were answered through the sample's queue or sheet."""
    is_abandoned: bool

    @property
    def overlap(self) -> dict[int, ItemState]:
        """Return those of `items` that need two people's answers."""
        return {at: self.items[at] for at in self.drawn.elections[: self.drawn.overlap] if at in self.items}

    @property
    def is_random(self) -> bool:
        """Tell whether the sample's items were drawn by chance, so that their outcomes are fair."""
        return self.drawn.purpose != "teach"

    @property
    def prompted(self) -> list[int]:
        """Return the elections whose outcomes were given in answer to the sample."""
        later = {at: item for at, item in self.items.items() if (item.outcome or 0) > self.record.sequence}
        # Release 0.2 took any later outcome of a `teach` or a narrowed sample's item for an answer to it.
        took_all = not self.is_random or any(self.drawn.narrowed_to)
        return [
            item.election
            for at, item in later.items()
            if at in self.answered or (took_all and item.is_from_old_release)
        ]

    @property
    def reached(self) -> list[ItemState]:
        """Return the items up to the last that was answered through the queue or sheet and still has an outcome."""
        done = (place for place, (at, item) in enumerate(self.items.items(), 1) if item.outcome and at in self.answered)
        return list(self.items.values())[: max(done, default=0)]

    def as_draw(self) -> Draw:
        """Convert the sample into the `Draw` from which the fairness of outcomes is worked out."""
        reached = [item.election for item in self.reached]
        drawn_apart = set(self.drawn.drawn_apart)
        apart = [election for at, election in zip(self.items, reached, strict=False) if at in drawn_apart]
        return self.drawn.design.as_draw(reached, self.prompted, self.drawn.through, apart)


_DRAWN = Decoder(Drawn)


def drawn_in(record: LogRecord) -> Drawn:
    """Decode the contents of a sample's log record."""
    return _DRAWN.decode(record.raw_contents())


def sample_records(connection: Connection, panel: str) -> list[LogRecord]:
    """Return the log records of the panel's samples since its last withdrawal, oldest first."""
    return SAMPLES.records(connection, panel, withdrawn_at(connection, panel))


def samples_of(connection: Connection, panel: str) -> list[StoredSample]:
    """Return the panel's samples, oldest first, with their items as far as the log has been followed."""
    records = sample_records(connection, panel)
    if not records:
        return []
    return with_progress(connection, records, SAMPLE_ANSWERS.records(connection, panel, records[0].sequence))


def with_progress(
    connection: Connection, samples: Sequence[LogRecord], answers: Iterable[LogRecord]
) -> list[StoredSample]:
    """Pair each of a panel's samples, oldest first, with the state of its items and with which were answered."""
    answered: defaultdict[str, set[int]] = defaultdict(set)
    for record in answers:
        answered[record.subject].update(record.contents()["elections"])
    draws = [drawn_in(record) for record in samples]
    states = item_states(connection, {at for drawn in draws for at in drawn.elections})
    abandoned = {each.subject for each in SAMPLE_ABANDONMENTS.records(connection, draws[0].panel, samples[0].sequence)}
    return [
        StoredSample(
            record,
            drawn,
            {at: states[at] for at in drawn.elections if at in states},
            answered[record.subject],
            record.subject in abandoned,
        )
        for record, drawn in zip(samples, draws, strict=True)
    ]


def item_states(connection: Connection, elections: Collection[int], *, as_judged: bool = False) -> dict[int, ItemState]:
    """Return the state of the item of each of these elections, leaving out those that are not on their panel's record.

    That is its own version where that has an outcome, and otherwise the item's latest version. With `as_judged` it is
    always its own version, since that is what a person who answers this very election has seen.
    """
    asked, counted = observations.alias("asked"), observations.c
    is_own_version = counted.first_sequence == asked.c.first_sequence
    state = counted.sequence, counted.outcome, counted.chosen_by.is_(None), counted.people, counted.is_conflict
    query = select(asked.c.sequence, is_own_version, *state)
    query = query.join_from(asked, observations, counted.item_key == asked.c.item_key).where(counted.state == COUNTED)
    query = query.where(is_own_version if as_judged else is_own_version | counted.is_latest)
    found = sorted(rows_among(connection, query, asked.c.sequence, elections), key=lambda row: bool(row[1]))
    return {at: ItemState(*state) for at, _, *state in found}  # Its own version comes last, and so wins.


def taught_in(samples: Iterable[StoredSample]) -> set[int]:
    """Return the log positions of the elections whose outcomes were given in answer to a `teach` sample."""
    return {election for each in samples if not each.is_random for election in each.prompted}


def draws_in(samples: Iterable[StoredSample]) -> list[Draw]:
    """Return a `Draw` for each of the random samples."""
    return [sample.as_draw() for sample in samples if sample.is_random]

"""The tables of polls and their ballots, and the queries on them.

A poll's configuration, its late ballots and its election are in the audit log, all under its id. Every change is a
compare-and-swap on the poll's row, so that counting holds no lock and yet a poll closes once.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from itertools import takewhile
from typing import Any, NamedTuple, Self

from msgspec import Raw
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Index,
    Integer,
    Table,
    Text,
    bindparam,
    delete,
    select,
    text,
    true,
)

from jurybox.core.errors import quote
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.polls.closing import ClosedBy
from jurybox.features.polls.config import PollConfig
from jurybox.features.polls.counting import Cast, Closing
from jurybox.features.polls.textless import textless_cast, textless_config
from jurybox.infra import clock
from jurybox.infra.errors import NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import TEXT_ERASED, Entry, IndexRow, LogRecord
from jurybox.infra.storage.tables import JsonBytes, Moment, audit_log, metadata

POLL = "poll"
LATE_BALLOT = "late_ballot"

_CLOSED_AT_ONCE = 8

_IS_OPEN = text("closed_by IS NULL")

polls = Table(
    "polls",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("deadline", Moment, nullable=False),
    Column("received", Integer, nullable=False),
    Column("late", Integer, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("closed_by", Text),
    Column("election", BigInteger),
    Index("open_polls_by_deadline", "deadline", postgresql_where=_IS_OPEN, sqlite_where=_IS_OPEN),
)

ballots = Table(
    "poll_ballots",
    metadata,
    Column("poll_id", Text, primary_key=True),
    Column("voter_digest", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("seat", Integer),
    Column("actor", Text, nullable=False),
    Column("may_label", Boolean, nullable=False, server_default=true()),
    Column("ballot", JsonBytes, nullable=False),
)
"""The ballots of every poll. `position` is the order of arrival, so late ballots come after the counted ones. `seat` is
the voter's place in the asking order.
"""

_STATE = (
    select(polls, audit_log.c.actor, audit_log.c.payload, audit_log.c.size.label("config_size"))
    .join(audit_log, audit_log.c.sequence == polls.c.sequence)
    .where(polls.c.id == bindparam("id"), audit_log.c.payload.is_not(None))
)
_OF_POLL = ballots.c.poll_id == bindparam("id")
_RECEIVED = _OF_POLL, ballots.c.position < bindparam("received")
_HEARD = select(ballots.c.seat).where(*_RECEIVED)
_CASTS = select(ballots.c.ballot, ballots.c.actor, ballots.c.may_label).where(*_RECEIVED).order_by(ballots.c.position)
_EARLIER = select(ballots.c.ballot, ballots.c.position).where(_OF_POLL, ballots.c.voter_digest == bindparam("voter"))
_SWAP = polls.update().where(
    polls.c.id == bindparam("was_id"),
    polls.c.received == bindparam("was_received"),
    polls.c.late == bindparam("was_late"),
    polls.c.size == bindparam("was_size"),
    polls.c.closed_by.is_not_distinct_from(bindparam("was_closed_by")),
)


@dataclass(frozen=True, slots=True)
class State:
    """The stored state of a poll at one moment."""

    id: str
    config: PollConfig
    config_size: int
    opener: str
    deadline: datetime
    received: int = 0
    late: int = 0
    size: int = 0
    """The size of all the poll's ballots as they were sent, in bytes, and one more for each erasure of their text."""
    heard: frozenset[int] = frozenset()
    """The places in the asking order of the voters who have voted. It is left empty once the poll has closed."""
    closed_by: ClosedBy | None = None
    election: LogRecord | None = None

    @classmethod
    def at_opening(cls, record: LogRecord) -> Self:
        """Return a poll as it was when it opened, from its record in the log."""
        config, deadline = _read_config(record.contents())
        return cls(record.subject, config, record.size, record.actor, deadline)

    @property
    def is_overdue(self) -> bool:
        """Return whether the poll is still open although its deadline has come."""
        return self.closed_by is None and clock.now() >= self.deadline


class Earlier(NamedTuple):
    """The ballot that a voter has already cast, and its position in the order of arrival."""

    ballot: bytes
    position: int


class Overtaken(Exception):
    """Raised where a write finds that the poll has changed since it was read."""


def opening_entry(config: PollConfig, deadline: datetime) -> Entry:
    """Return the log's entry that opens a poll under a new id, with its row for the table `polls`."""
    poll_id = clock.new_id()
    row = IndexRow(polls.name, {"id": poll_id, "deadline": deadline, "received": 0, "late": 0, "size": 0})
    names = takewhile(lambda name: name != TEXT_ERASED, config.__slots__)
    contents = {name: getattr(config, name) for name in names} | {"deadline": deadline}
    return Entry.of(POLL, poll_id, contents, textless=textless_config(contents), index=row)


def _read_config(contents: dict[str, Any]) -> tuple[PollConfig, datetime]:
    """Split the contents of a poll's record into its configuration and its deadline."""
    deadline = datetime.fromisoformat(contents.pop("deadline"))
    return PollConfig(**contents), deadline


def read(connection: Connection, poll_id: str) -> State:
    """Return a poll's state. This raises Gone if the poll was erased, and NotFound if there never was one."""
    row = connection.execute(_STATE, {"id": poll_id}).first() if clock.is_id(poll_id) else None
    if row is None:
        for record in chain.records_about(connection, poll_id):
            if record.kind == POLL:
                record.raw_contents()  # Raises Gone where it was erased.
        raise NotFound(f"There is no poll with the id {quote(poll_id)}.")
    config, deadline = _read_config(loads_stored(row.payload))
    state = State(poll_id, config, row.config_size, row.actor, deadline, row.received, row.late, row.size)
    if row.closed_by:
        return replace(state, closed_by=row.closed_by, election=chain.records_at(connection, [row.election])[0])
    if config.order and row.received:
        return replace(state, heard=frozenset(connection.scalars(_HEARD, {"id": poll_id, "received": row.received})))
    return state


def read_with_voter(connection: Connection, poll_id: str, voter: str) -> tuple[State, Earlier | None]:
    """Return a poll's state, and any ballot that this voter had cast by then."""
    state = read(connection, poll_id)
    row = connection.execute(_EARLIER, {"id": poll_id, "voter": _digest(voter)}).first()
    return state, Earlier(*row) if row and row.position < state.received + state.late else None


def casts_in(connection: Connection, state: State) -> list[Cast]:
    """Return the ballots that the poll had received in this state, in the order of their arrival."""
    return [Cast(*row) for row in connection.execute(_CASTS, {"id": state.id, "received": state.received})]


def receive(connection: Connection, state: State, voter: str, cast: Cast, closing: Closing | None) -> State:
    """Add a ballot to an open poll, and close it if that is what the ballot does."""
    seat = state.config.order.index(voter) if state.config.order else None
    heard = state.heard if seat is None else state.heard | {seat}
    after = replace(state, received=state.received + 1, size=state.size + len(cast.ballot), heard=heard)
    _compare_and_swap(connection, state, after)
    _insert_ballot(connection, state, voter, cast, seat)
    return close(connection, after, closing) if closing else after


def keep_late(connection: Connection, state: State, voter: str, cast: Cast) -> State:
    """Store and log a ballot that came after the close, without counting it, and return the poll's new state."""
    after = replace(state, late=state.late + 1, size=state.size + len(cast.ballot))
    _compare_and_swap(connection, state, after)
    _insert_ballot(connection, state, voter, cast, None)
    ballot = loads_stored(cast.ballot)
    kept = textless_cast(ballot, state.config.request, state.config.task)
    textless = None if kept == ballot else {"ballot": kept, "counted": False}
    entry = Entry.of(LATE_BALLOT, state.id, {"ballot": Raw(cast.ballot), "counted": False}, textless=textless)
    chain.extend(connection, Write(Caller(cast.actor), [entry]))
    return after


def close(connection: Connection, state: State, closing: Closing) -> State:
    """Mark the poll as closed, and store its election in the name of the key that opened it."""
    after = replace(state, closed_by=closing.closed_by)
    _compare_and_swap(connection, state, after)
    (election,) = chain.extend(connection, Write(Caller(state.opener), [closing.election]))
    connection.execute(polls.update().where(polls.c.id == state.id).values(election=election.sequence))
    return replace(after, election=election)


def _compare_and_swap(connection: Connection, before: State, after: State) -> None:
    """Update the poll's row from one state to the next, or raise Overtaken if it is no longer in the first."""
    expected = {f"was_{name}": getattr(before, name) for name in ("id", "received", "late", "size", "closed_by")}
    changes = {name: getattr(after, name) for name in ("received", "late", "size", "closed_by")}
    if not connection.execute(_SWAP, expected | changes).rowcount:
        raise Overtaken


def _insert_ballot(connection: Connection, state: State, voter: str, cast: Cast, seat: int | None) -> None:
    """Insert a ballot's row at the poll's next position."""
    place = {"poll_id": state.id, "voter_digest": _digest(voter), "position": state.received + state.late, "seat": seat}
    connection.execute(ballots.insert(), place | cast._asdict())


def _digest(voter: str) -> str:
    """Return the hash under which a voter is stored. A name is any text, NUL included, which a column cannot hold."""
    return sha256(voter.encode()).hexdigest()


def overdue(connection: Connection, now: datetime, besides: Collection[str]) -> Sequence[str]:
    """Return the ids of the few open polls that are furthest past their deadline, leaving out those in `besides`."""
    due = select(polls.c.id).where(_IS_OPEN, polls.c.deadline <= now, polls.c.id.not_in(besides))
    return connection.scalars(due.order_by("deadline").limit(_CLOSED_AT_ONCE)).all()


def still_open(connection: Connection, ids: Collection[str]) -> set[str]:
    """Return those of these ids whose polls exist and are open."""
    return set(connection.scalars(select(polls.c.id).where(polls.c.id.in_(ids), _IS_OPEN)))


def deadlines(connection: Connection, ids: Collection[str]) -> dict[str, datetime]:
    """Return the deadline in each of these polls' rows, by id."""
    rows = connection.execute(select(polls.c.id, polls.c.deadline).where(polls.c.id.in_(ids)))
    return {row.id: row.deadline for row in rows}


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    """Delete the rows of the polls with these ids, and their ballots."""
    # The poll's row first: that waits for a ballot on its way in, and turns away the next.
    connection.execute(delete(polls).where(polls.c.id.in_(subjects)))
    connection.execute(delete(ballots).where(ballots.c.poll_id.in_(subjects)))

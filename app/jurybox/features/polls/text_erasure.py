"""Extends an erasure of text to polls, whose ballots are also in a table of their own."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.features.polls.store import ballots, polls
from jurybox.features.polls.textless import has_lost_its_vote, textless_cast
from jurybox.infra.storage.records import TEXT_ERASED
from jurybox.infra.storage.tables import audit_log
from jurybox.infra.storage.text_erasure import TEXTLESS_PAYLOAD

_IS_OPEN = polls.c.closed_by.is_(None)
_REWRITE = update(ballots).where(ballots.c.poll_id == bindparam("poll"), ballots.c.voter_digest == bindparam("voter"))


class _TextlessPoll(NamedTuple):
    """What an erasure of text would change in one poll."""

    id: str
    changes_config: bool
    has_lost_names: bool
    ballots: dict[str, dict[str, Any]]
    """What would stay of each ballot that holds text, by its voter's digest."""


def open_since_before(connection: Connection, cutoff: datetime) -> Iterable[str]:
    """Return the ids of the polls that opened before the cutoff and are still open. No record has their ballots."""
    return connection.scalars(select(polls.c.id).where(_IS_OPEN, polls.c.created_at < cutoff))


def needing_their_text(connection: Connection, subjects: Sequence[str]) -> list[str]:
    """Return those of these polls that are open, and could not be counted without their text."""
    return [
        poll.id
        for poll in _lock_polls(connection, polls.c.id.in_(subjects) & _IS_OPEN)
        if poll.has_lost_names or any(map(has_lost_its_vote, poll.ballots.values()))
    ]


def erase_text(connection: Connection, subjects: Sequence[str]) -> None:
    """Take the text out of these polls' ballots."""
    for poll in _lock_polls(connection, polls.c.id.in_(subjects)):
        if poll.ballots:
            marked = ((voter, dumps(ballot | {TEXT_ERASED: True})) for voter, ballot in poll.ballots.items())
            connection.execute(_REWRITE, [{"poll": poll.id, "voter": at, "ballot": ballot} for at, ballot in marked])
        if poll.ballots or poll.changes_config:
            # Changing the row makes a close that was worked out from the old text start again.
            connection.execute(update(polls).where(polls.c.id == poll.id).values(size=polls.c.size + 1))


def _lock_polls(connection: Connection, condition: ColumnElement[bool]) -> Iterator[_TextlessPoll]:
    """Lock the polls that meet a condition against further ballots, and yield what an erasure would change in each."""
    query = select(polls.c.id, TEXTLESS_PAYLOAD, audit_log.c.textless.is_not(None))
    query = query.join_from(polls, audit_log, audit_log.c.sequence == polls.c.sequence).where(condition)
    for poll_id, payload, holds_text in connection.execute(query.order_by(polls.c.id).with_for_update(of=polls)).all():
        config, changed = loads_stored(payload), {}
        cast = select(ballots.c.voter_digest, ballots.c.ballot).where(ballots.c.poll_id == poll_id)
        for voter, stored in connection.execute(cast).all():
            ballot = loads_stored(stored)
            kept = textless_cast(ballot, config["request"], config.get("task"))
            if kept != ballot and TEXT_ERASED not in ballot:
                changed[voter] = kept
        yield _TextlessPoll(poll_id, holds_text, config.get("has_lost_names", False), changed)

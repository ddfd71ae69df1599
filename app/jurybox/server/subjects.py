"""Finds the panel of whatever an id names: an election, a poll, a sample, a review or a benchmark."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import Connection, Table, select

from jurybox.features.elections.entries import panel_of
from jurybox.features.elections.store import elections
from jurybox.features.panels.indexes import SAMPLES
from jurybox.features.polls.store import POLL
from jurybox.features.reviews.store import reviews
from jurybox.infra import clock
from jurybox.infra.jobs import store as jobs
from jurybox.infra.reach import Reach
from jurybox.infra.storage import chain
from jurybox.infra.storage.tables import audit_log


def _indexed_panel(index: Table, connection: Connection, subject: str) -> str | None:
    """Return the panel that an index table gives for the record with this id."""
    query = select(index.c.panel).join_from(audit_log, index, index.c.sequence == audit_log.c.sequence)
    panel: str | None = connection.scalar(query.where(audit_log.c.subject == subject))
    return panel


def _panel_of_poll(connection: Connection, poll_id: str) -> str | None:
    """Return the panel that the request which opened a poll names."""
    log = audit_log.c
    opening = chain.records_where(connection, log.subject == poll_id, log.kind == POLL, log.payload.is_not(None))
    return panel_of(opening[0].contents()["request"]) if opening else None


def _panel_of_benchmark(connection: Connection, benchmark_id: str) -> str | None:
    """Return the panel of a benchmark's job."""
    job = jobs.find(connection, benchmark_id)
    return job.panel if job else None


PANEL_FINDERS: dict[str, Callable[[Connection, str], str | None]] = {
    "election": partial(_indexed_panel, elections),
    "poll": _panel_of_poll,
    "sample": partial(_indexed_panel, SAMPLES.table),
    "review": partial(_indexed_panel, reviews),
    "benchmark": _panel_of_benchmark,
}
"""For each kind of thing with an id, the query for its panel. It gives None for one that is unknown or was erased."""


def is_readable(connection: Connection, kind: str, subject: str, reach: Reach) -> bool:
    """Return whether a key may read the thing of this kind with this id, which may be any text that a caller sent."""
    return not reach.is_limited or (clock.is_id(subject) and reach.has_panel(PANEL_FINDERS[kind](connection, subject)))

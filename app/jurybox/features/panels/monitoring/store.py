"""Snapshots: the figures behind panels' gauges, stored so that every process reports the same ones."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from msgspec.json import Decoder
from prometheus_client import Metric
from sqlalchemy import BigInteger, Column, Connection, Table, Text, delete, func, insert, select

from jurybox.core.formats.strict_json import dumps
from jurybox.features.panels import store as panels
from jurybox.features.panels.monitoring import gauges
from jurybox.features.panels.monitoring.gauges import Sample
from jurybox.infra import clock
from jurybox.infra.jobs.store import take_turn
from jurybox.infra.storage import chain
from jurybox.infra.storage.redaction import REDACTION
from jurybox.infra.storage.tables import JsonBytes, Moment, audit_log, metadata

Part = Literal["report", "rules"]

_SAMPLES = Decoder(list[Sample])

snapshots = Table(
    "snapshots",
    metadata,
    Column("panel", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("through", BigInteger, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("taken_at", Moment, nullable=False),
    Column("samples", JsonBytes, nullable=False),
)


class Snapshot(NamedTuple):
    panel: str
    part: Part
    through: int
    """The end of the log when it was begun."""
    stamp: str
    samples: list[Sample]


def begin(connection: Connection, panel: str, part: Part) -> Snapshot:
    """One with no samples yet. It comes before the reading, so that a change meanwhile leaves it stale."""
    return Snapshot(panel, part, chain.end_of_log(connection), _stamp(connection, panel, part), [])


def _stamp(connection: Connection, panel: str, part: Part) -> str:
    """A part is fresh while this stays the same. Rules are scored on outcomes, so other elections leave them fresh."""
    return repr((panels.stamp if part == "report" else panels.outcomes_stamp)(connection, panel))


def is_fresh(connection: Connection, panel: str, part: Part) -> bool:
    stored = select(snapshots.c.stamp).where(snapshots.c.panel == panel, snapshots.c.part == part)
    if (stored_stamp := connection.scalar(stored)) is None:
        return part == "rules" and not panels.has_outcomes(connection, panel)
    return bool(stored_stamp == _stamp(connection, panel, part))


def save(connection: Connection, snapshot: Snapshot) -> None:
    """Unless a later one is there, or a redaction has come since: this one may name a voter that it erased."""
    take_turn(connection)
    this = snapshots.c.panel == snapshot.panel, snapshots.c.part == snapshot.part
    later = select(snapshots.c.through).where(*this, snapshots.c.through > snapshot.through)
    erasure = select(audit_log.c.sequence).where(audit_log.c.sequence > snapshot.through, audit_log.c.kind == REDACTION)
    if not connection.scalar(later) and not connection.scalar(erasure.limit(1)):
        connection.execute(delete(snapshots).where(*this))
        row = snapshot._asdict() | {"samples": dumps(snapshot.samples), "taken_at": clock.now()}
        connection.execute(insert(snapshots), row)


def keep_only(connection: Connection, kept: Collection[str]) -> None:
    take_turn(connection)
    connection.execute(delete(snapshots).where(snapshots.c.panel.not_in(kept)))


def erase(connection: Connection, _subjects: Sequence[str]) -> None:
    """Every snapshot, as by now the index no longer says which panels the erased elections were in."""
    keep_only(connection, ())


def exposed(connection: Connection, most_panels: int) -> list[Metric]:
    # A benchmark may have stored one part of a panel that has no place, until the next survey drops it.
    shown = select(snapshots.c.panel).group_by(snapshots.c.panel).order_by(func.count().desc(), snapshots.c.panel)
    samples = []
    for row in connection.execute(select(snapshots).where(snapshots.c.panel.in_(shown.limit(most_panels)))):
        age = Sample("panel_snapshot_timestamp_seconds", {"part": row.part}, row.taken_at.timestamp())
        samples += [(row.panel, sample) for sample in (age, *_SAMPLES.decode(row.samples))]
    return gauges.families(samples)

"""Stores snapshots, which are the values of panels' gauges, so that every process reports the same ones."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from msgspec.json import Decoder
from prometheus_client import Metric
from sqlalchemy import BigInteger, Column, Connection, Table, Text, delete, func, insert, select

from jurybox.core.formats.strict_json import dumps
from jurybox.features.elections.kept_labels import HAS_STAND_INS
from jurybox.features.panels import store as panels
from jurybox.features.panels.calibrations import store as calibrations
from jurybox.features.panels.escalations import escalations_of
from jurybox.features.panels.monitoring import gauges
from jurybox.features.panels.monitoring.gauges import GaugeValue
from jurybox.infra import clock
from jurybox.infra.jobs.store import take_turn
from jurybox.infra.storage import chain
from jurybox.infra.storage.redaction import REDACTION
from jurybox.infra.storage.tables import JsonBytes, Moment, audit_log, metadata

Part = Literal["report", "rules", "drift"]
"""The kinds of snapshot. Every calibrated panel has `drift`, which serves the replies of rule `jury` and is no metric.
"""

_SAMPLES = Decoder(list[GaugeValue])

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
_IS_EXPOSED = snapshots.c.part != "drift"


class Snapshot(NamedTuple):
    """The gauge values of one kind for one panel, and the state of the panel from which they were computed."""

    panel: str
    part: Part
    through: int
    """The place of the log's last record when the snapshot was begun."""
    stamp: str
    samples: list[GaugeValue]


def begin(connection: Connection, panel: str, part: Part) -> Snapshot:
    """Return an empty snapshot with the panel's present stamp.

    Call this before reading the record, so that a change during the reading leaves the snapshot stale.
    """
    return Snapshot(panel, part, chain.end_of_log(connection), _stamp(connection, panel, part), [])


def _stamp(connection: Connection, panel: str, part: Part) -> str:
    """Return a text that changes whenever this kind of snapshot needs taking again.

    Rules are scored on outcomes, so an election with no outcome leaves their snapshot fresh.
    """
    if part == "rules":
        return repr(panels.outcomes_stamp(connection, panel))
    return repr((*panels.stamp(connection, panel), calibrations.locate(connection, panel, None)))


def is_fresh(connection: Connection, panel: str, part: Part) -> bool:
    """Return whether the stored snapshot is up to date. A panel with no outcomes needs no snapshot of rules."""
    stored = select(snapshots.c.stamp).where(snapshots.c.panel == panel, snapshots.c.part == part)
    if (stored_stamp := connection.scalar(stored)) is None:
        return part == "rules" and not panels.has_outcomes(connection, panel)
    return bool(stored_stamp == _stamp(connection, panel, part))


def stale_drift(connection: Connection) -> list[str]:
    """Return the calibrated panels whose drift snapshot is missing or out of date."""
    names = connection.scalars(select(calibrations.activations.c.panel).distinct()).all()
    return [name for name in names if not is_fresh(connection, name, "drift") and calibrated_at(connection, name)]


def calibrated_at(connection: Connection, panel: str) -> float | None:
    """Return when the panel's active calibration was fitted, in seconds since 1970, or None if it has none."""
    version = calibrations.active_version(connection, panel)
    record = None if version is None else calibrations.find(connection, panel, version)
    return record.created_at.timestamp() if record else None


def waiting_escalations(connection: Connection, panel: str) -> tuple[int, float | None]:
    """Return how many of the panel's escalated items have no outcome, and the Unix time of the oldest, if any."""
    row = escalations_of(connection, panel).c
    waiting, oldest = connection.execute(select(func.count(), func.min(row.created_at)).where(~row.has_outcome)).one()
    return waiting, oldest.timestamp() if oldest else None


def drifting_voters(connection: Connection, panel: str) -> list[str]:
    """Return the sorted names of the judges in the panel's stored drift snapshot."""
    stored = select(snapshots.c.samples).where(snapshots.c.panel == panel, snapshots.c.part == "drift")
    return sorted({sample.labels["voter"] for sample in _SAMPLES.decode(connection.scalar(stored) or b"[]")})


def withdrawn(connection: Connection) -> list[str]:
    """Return the panels that still have a report or drift snapshot, but no longer exist."""
    names = connection.scalars(select(snapshots.c.panel).where(snapshots.c.part != "rules").distinct()).all()
    return [name for name in names if not panels.exists(connection, name)]


def save(connection: Connection, snapshot: Snapshot) -> None:
    """Store a snapshot, unless a later one is stored or a redaction has come since it was begun.

    After a redaction, the snapshot might name a voter that was erased.
    """
    take_turn(connection)
    this = snapshots.c.panel == snapshot.panel, snapshots.c.part == snapshot.part
    later = select(snapshots.c.through).where(*this, snapshots.c.through > snapshot.through)
    erasure = select(audit_log.c.sequence).where(audit_log.c.sequence > snapshot.through, audit_log.c.kind == REDACTION)
    if not connection.scalar(later) and not connection.scalar(erasure.limit(1)):
        connection.execute(delete(snapshots).where(*this))
        row = snapshot._asdict() | {"samples": dumps(snapshot.samples), "taken_at": clock.now()}
        connection.execute(insert(snapshots), row)


def forget(connection: Connection, names: Collection[str]) -> None:
    """Delete every snapshot of these panels."""
    take_turn(connection)
    connection.execute(delete(snapshots).where(snapshots.c.panel.in_(names)))


def keep_only(connection: Connection, kept: Collection[str]) -> None:
    """Delete the gauges' snapshots of every panel that is not in `kept`. Drift snapshots stay."""
    take_turn(connection)
    connection.execute(delete(snapshots).where(snapshots.c.panel.not_in(kept), _IS_EXPOSED))


def erase(connection: Connection, _subjects: Sequence[str]) -> None:
    """Delete every snapshot for a redaction, since the index no longer says which panels were affected."""
    take_turn(connection)
    connection.execute(delete(snapshots))


def erase_text(connection: Connection, subjects: Sequence[str]) -> None:
    """Delete the gauges' snapshots if these subjects hold free-text answers, which a gauge may have as its label."""
    if connection.scalar(select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects), HAS_STAND_INS).limit(1)):
        keep_only(connection, ())


def exposed(connection: Connection, most_panels: int) -> list[Metric]:
    """Return the stored gauges of at most `most_panels` panels, as Prometheus metrics."""
    # A benchmark may have stored one part of a panel that has no place, until the next survey drops it.
    names = select(snapshots.c.panel).where(_IS_EXPOSED).group_by(snapshots.c.panel)
    shown = names.order_by(func.count().desc(), snapshots.c.panel).limit(most_panels)
    samples = []
    for row in connection.execute(select(snapshots).where(snapshots.c.panel.in_(shown), _IS_EXPOSED)):
        age = GaugeValue("panel_snapshot_timestamp_seconds", {"part": row.part}, row.taken_at.timestamp())
        samples += [(row.panel, sample) for sample in (age, *_SAMPLES.decode(row.samples))]
    return gauges.families(samples)

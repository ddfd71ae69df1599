"""Defines the tables of observations, and erases rows from them."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    Select,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    false,
    func,
    select,
    text,
    true,
    update,
)

from jurybox.core.record.observation import FORMAT
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.tables import SequenceNumber, audit_log, metadata

COUNTED, SUPERSEDED, DORMANT, UNSETTLED = "counted", "superseded", "dormant", "unsettled"
"""An election's state. It is unsettled from when another of its item is erased until the item is looked at again. A
dormant election does not count, like a superseded one, and need not even be read when its item is asked again."""

_LABELLED, _ANNOTATED, _WAKEABLE = (text(f"{name} IS NOT NULL") for name in ("outcome", "annotations", "version_key"))

observations = Table(
    "observations",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("panel", Text, nullable=False),
    Column("item_key", Text, nullable=False),
    Column("content", Text),
    Column("time", Double, nullable=False),
    Column("inherits_outcome", Boolean, nullable=False),
    Column("needs_same_content", Boolean, nullable=False, server_default=false()),
    Column("replaces", Boolean, nullable=False),
    Column("first_sequence", BigInteger, nullable=False),
    Column("own_outcome", BigInteger),
    Column("state", Text, nullable=False),
    Column("is_latest", Boolean, nullable=False, server_default=true()),
    Column("outcome", BigInteger),
    Column("truth", Integer),
    Column("true_grade", Double),
    Column("truth_elsewhere", LargeBinary),
    Column("selected", Boolean, nullable=False),
    Column("chosen_by", Text),
    Column("system", Text),
    Column("criterion", Text),
    Column("escalated", Boolean, nullable=False, server_default=false()),
    Column("own_annotation", BigInteger),
    Column("annotations", LargeBinary),
    Column("people", Integer, nullable=False, server_default="0"),
    Column("is_conflict", Boolean, nullable=False, server_default=false()),
    Column("version_key", Text),
    Column("packed", LargeBinary, nullable=False),
    Index("observations_by_item", "item_key", "state"),
    Index("observations_by_state", "panel", "state", "sequence"),
    Index("observations_by_outcome", "panel", "outcome", postgresql_where=_LABELLED, sqlite_where=_LABELLED),
    Index("observations_by_version", "version_key", postgresql_where=_WAKEABLE, sqlite_where=_WAKEABLE),
    Index(
        "observations_annotated",
        "panel",
        "is_conflict",
        "sequence",
        postgresql_where=_ANNOTATED,
        sqlite_where=_ANNOTATED,
    ),
)
"""A row for each election of a panel. Each version that is on the record has one counted row, which holds its outcome.

`item_key` is shared by the elections of one item in one panel, and by no others. `first_sequence` is the place of the
first election of the row's version, and so names that version. `selected` and `chosen_by` are the outcome's
`OutcomeMark`, and `system` and `criterion` the item's `Stratum`. `core/record/items.py` explains the other columns.

The counted row also holds the version's standing `annotations`, and the number of `people` who gave them. In a
conflict, `outcome` is the place of the latest annotation, so it is null only where nobody has answered. `truth` and
`true_grade` hold only a last word, since the record derives any other outcome from the annotations. `version_key` finds
the landmarks of a dormant version.
"""

_ROW, _COUNTED = observations.c, observations.alias("counted").c
IS_ACTIVE = _ROW.state.in_([COUNTED, SUPERSEDED, UNSETTLED])
"""The SQL condition for a row that is not dormant, in a form that the index of items can use."""
IS_CONFLICT = _ROW.annotations.is_not(None) & (_ROW.is_conflict == true())
"""The SQL condition for a conflict's counted row, in a form that the index of annotated rows can use."""
INHERITS = (
    _ROW.inherits_outcome,
    _COUNTED.item_key == _ROW.item_key,
    _COUNTED.state == COUNTED,
    _COUNTED.first_sequence == _ROW.first_sequence,
    _COUNTED.outcome.is_not(None),
    ~_COUNTED.is_conflict,
)
"""The SQL conditions under which a row's election shares its version's outcome, which is `INHERITED_OUTCOME`."""
INHERITED_OUTCOME = _COUNTED.outcome

NO_OUTCOME_COLUMNS: dict[str, Any] = dict.fromkeys(
    ["outcome", "truth", "true_grade", "truth_elsewhere", "annotations"]
) | {
    "people": 0,
    "is_conflict": False,
    "selected": False,
    "chosen_by": "unknown",
}

observed_panels = Table(
    "observed_panels",
    metadata,
    Column("panel", Text, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("through", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("is_whole", Boolean, nullable=False),
    Column("elections", BigInteger, nullable=False),
    Column("labelled", BigInteger, nullable=False),
)

observation_epoch = Table(
    "observation_epoch",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("epoch", BigInteger, nullable=False),
)
"""One row, which every erasure changes. Whatever was read before that may hold erased text, and must not be kept."""


class Cursor(NamedTuple):
    """How far a panel has been observed: a row of `observed_panels`."""

    panel: str
    format: int = FORMAT
    through: int = 0
    revision: int = 0
    """The number of times that following the log has written the panel's rows."""
    is_whole: bool = False
    """True where the cursor stands at a position at which the log ended, with no import half appended."""
    elections: int = 0
    labelled: int = 0


_CURSOR = select(observed_panels).where(observed_panels.c.panel == bindparam("panel"))
_EPOCH = select(observation_epoch.c.epoch)
_LOCKED_EPOCH = _EPOCH.with_for_update(read=True)


def cursor_of(connection: Connection, panel: str) -> Cursor:
    """Return how far a panel's observations have followed the log. A panel with none gets a cursor at the start."""
    row = connection.execute(_CURSOR, {"panel": panel}).first()
    return Cursor._make(row) if row else Cursor(panel)


def read_epoch(connection: Connection, *, lock: bool = False) -> int:
    """Return the counter that every erasure raises. With `lock`, no erasure can begin until the transaction ends."""
    epoch: int = connection.execute(_LOCKED_EPOCH if lock else _EPOCH).scalar_one()
    return epoch


def largest_panels(connection: Connection, limit: int) -> list[str]:
    """Return the names of the panels with the most items, so that a flood of new names cannot push out a real one."""
    panel = observed_panels.c
    return list(connection.scalars(select(panel.panel).order_by(panel.elections.desc(), panel.panel).limit(limit)))


def labelled_panels(connection: Connection, after: int, fewest: int) -> list[str]:
    """Return the panels that have at least `fewest` outcomes, and have been observed past the log position `after`."""
    panel = observed_panels.c
    return list(connection.scalars(select(panel.panel).where(panel.through > after, panel.labelled >= fewest)))


def count_outcomes_after(connection: Connection, panel: str, sequence: int, most: int) -> int:
    """Count the outcomes on a panel's record that were logged after a log position, up to `most`."""
    later = select(observations.c.outcome).where(observations.c.panel == panel, observations.c.outcome > sequence)
    return connection.execute(select(func.count()).select_from(later.limit(most).subquery())).scalar_one()


def discard(connection: Connection, panel: str | None = None) -> None:
    """Delete a panel's observations, or every panel's. They are made again as the log is next followed."""
    next_epoch(connection)
    for table in (observations, observed_panels):
        connection.execute(delete(table) if panel is None else delete(table).where(table.c.panel == panel))


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    """Delete these elections' rows.

    Other elections of the same items lose any outcome until the log is next followed.
    """
    next_epoch(connection)
    row = observations.c
    erased = select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects))
    unsettle(connection, erased)
    connection.execute(delete(observations).where(row.sequence.in_(erased)))
    is_empty = ~exists().where(row.panel == observed_panels.c.panel)
    connection.execute(delete(observed_panels).where(is_empty))


def unsettle(connection: Connection, elections: Select[int]) -> None:
    """Have the items of the elections at the selected log positions worked out again when the log is next followed."""
    row = observations.c
    found = connection.execute(select(row.panel, row.item_key).where(row.sequence.in_(elections))).all()
    for panel in sorted({panel for panel, _ in found}):
        _mark_unsettled(connection, panel, {item for its_panel, item in found if its_panel == panel})


def _mark_unsettled(connection: Connection, panel: str, items: Collection[str]) -> None:
    """Mark these items' rows to be worked out again, clear their outcomes, and take them off the panel's totals."""
    row, totals = observations.c, observed_panels.c
    for part in in_parts(items):
        of_items = row.item_key.in_(part)
        counts = select(func.count(), func.count(row.outcome).filter(~row.is_conflict)).where(
            of_items, row.state == COUNTED
        )
        elections, labelled = connection.execute(counts).one()
        connection.execute(update(observations).where(of_items).values(NO_OUTCOME_COLUMNS | {"state": UNSETTLED}))
        fewer = {"elections": totals.elections - elections, "labelled": totals.labelled - labelled, "is_whole": False}
        connection.execute(update(observed_panels).where(totals.panel == panel).values(fewer))


def next_epoch(connection: Connection) -> None:
    """Raise the erasure counter, so that whatever was read before now is not stored or served from a cache."""
    connection.execute(update(observation_epoch).values(epoch=observation_epoch.c.epoch + 1))

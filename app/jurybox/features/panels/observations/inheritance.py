"""Answering from a panel's observations which outcome an election inherits."""

import sys
import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from jurybox.core.record.items import Asking, item_key, versions_of
from jurybox.core.record.observation import FORMAT
from jurybox.core.voting import Item
from jurybox.features.elections import store as index
from jurybox.features.elections.inheritance import Inherited, NewAsking
from jurybox.features.elections.replies import header_of
from jurybox.features.panels.observations.following import askings_by_item, rows_of_items
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.observations.store import COUNTED, observations, observed_panels
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log

_ROW, _COUNTED = observations.c, observations.alias("counted").c
_INHERITS = (
    _ROW.inherits_outcome,
    _COUNTED.item_key == _ROW.item_key,
    _COUNTED.state == COUNTED,
    _COUNTED.first_sequence == _ROW.first_sequence,
    _COUNTED.outcome.is_not(None),
)
_IS_PANEL = observed_panels.c.panel == bindparam("panel"), observed_panels.c.format == FORMAT
_LAST_OUTCOME_AND_CURSOR = select(
    select(func.max(index.outcomes.c.sequence)).where(index.outcomes.c.panel == bindparam("panel")).scalar_subquery(),
    select(observed_panels.c.through).where(*_IS_PANEL, observed_panels.c.is_whole).scalar_subquery(),
)


class ObservedInheritance:
    """The `Inheritance` of a running server. Most items have no outcome, and finding that out needs no catching up."""

    has_outcome: ColumnElement[bool] = (
        exists().where(_ROW.sequence == audit_log.c.sequence, *_INHERITS).correlate(audit_log)
    )

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._observations = runtime.service(Observations)
        self._asked: defaultdict[str, set[Item]] = defaultdict(set)
        self._look_up_asked = SingleFlight(self._read_asked)

    async def catch_up(self, panel: str | None) -> None:
        """Bring `has_outcome` up to date for one panel, or for all."""
        await (self._observations.follow() if panel is None else self._observations.read_now(panel, _nothing))

    async def outcomes_for(self, elections: Sequence[LogRecord]) -> dict[str, list[LogRecord]]:
        """Return, by election id, the standing outcomes of the election's version, with the one that counts first."""
        by_panel: defaultdict[str, dict[int, Item]] = defaultdict(dict)
        for election in elections:
            if election.payload and (header := header_of(election)).panel and header.item is not None:
                by_panel[header.panel][election.sequence] = Item.of(header)
        found: dict[int, list[LogRecord]] = {}
        for panel, items in by_panel.items():
            if await self._may_have_outcomes(panel, items.values()):
                found |= await self._observations.read_now(panel, _outcomes_for, list(items))
        return {election.subject: found[election.sequence] for election in elections if election.sequence in found}

    async def preview(self, askings: Collection[NewAsking]) -> dict[NewAsking, Inherited | None]:
        """Return what each new election would inherit. It is None where the item has no outcome."""
        found: dict[NewAsking, Inherited | None] = dict.fromkeys(askings)
        for panel in {asking.panel for asking in askings}:
            its_own = [asking for asking in askings if asking.panel == panel]
            if await self._may_have_outcomes(panel, [asking.item for asking in its_own]):
                found |= await self._observations.read_now(panel, _preview, its_own)
        return found

    async def _may_have_outcomes(self, panel: str, items: Collection[Item]) -> bool:
        """Tell whether any of the items may have an outcome. Requests that arrive together share one query."""
        self._asked[panel].update(items)
        return not (await self._look_up_asked(panel)).isdisjoint(items)

    async def _read_asked(self, panel: str) -> set[Item]:
        """Look up all of a panel's items that requests are waiting on, and return those that may have an outcome."""
        return await self._database.read(_perhaps_labelled, panel, self._asked.pop(panel, set()))


def _perhaps_labelled(connection: Connection, panel: str, items: Collection[Item]) -> set[Item]:
    """Return the items that have an outcome; or all known ones, where some outcomes have yet to be observed."""
    last_outcome, through = connection.execute(_LAST_OUTCOME_AND_CURSOR, {"panel": panel}).one()
    if last_outcome is None:
        return set()
    prefer_indexes(connection)
    if last_outcome <= (through or 0):
        keys = {item: item_key(panel, item) for item in items}
        query, column = select(_ROW.item_key, _ROW.outcome.is_not(None)).where(_ROW.state == COUNTED), _ROW.item_key
    else:
        keys = {item: index.item_digest(item.item or "") for item in items}
        column = index.elections.c.item_digest
        query = select(column, index.elections.c.panel == panel).distinct()
    found = {key for key, is_found in rows_among(connection, query, column, set(keys.values())) if is_found}
    return {item for item, key in keys.items() if key in found}


def _outcomes_for(connection: Connection, places: Sequence[int]) -> dict[int, list[LogRecord]]:
    """Return, by an election's place in the log, the outcomes of its version, latest first."""
    prefer_indexes(connection)
    labelled = observations.alias("labelled").c
    is_of_version = labelled.item_key == _ROW.item_key, labelled.first_sequence == _ROW.first_sequence
    query = select(_ROW.sequence, labelled.own_outcome).where(*_INHERITS, *is_of_version, labelled.own_outcome > 0)
    pairs = sorted(map(tuple, rows_among(connection, query, _ROW.sequence, places)), reverse=True)
    records = {record.sequence: record for record in chain.records_at(connection, list({at for _, at in pairs}))}
    found = defaultdict(list)
    for election, outcome in pairs:
        if records[outcome].payload:
            found[election].append(records[outcome])
    return found


def _preview(connection: Connection, new_askings: Sequence[NewAsking]) -> dict[NewAsking, Inherited | None]:
    """Return the outcome that each new election would inherit, by sorting it into its item's versions."""
    prefer_indexes(connection)
    keys = {new: item_key(new.panel, new.item) for new in new_askings}
    earlier = askings_by_item(rows_of_items(connection, set(keys.values())))
    found: dict[NewAsking, Inherited | None] = {}
    for new, key in keys.items():
        asking = Asking(sys.maxsize, time.time(), new.content, None, new.inherits_outcome, new.needs_same_content)
        versions = [version for version in versions_of([*earlier[key], asking]) if not version.is_removed]
        outcome = next(version.outcome for version in versions if version.askings[-1] is asking)
        if outcome and new.inherits_outcome:
            found[new] = Inherited(chain.records_at(connection, [outcome])[0].subject)
        elif any(version.outcome for version in versions):
            found[new] = Inherited(None, is_new_version=outcome is None)
    return found


def _nothing(connection: Connection) -> None:
    """Do nothing, as the query of a caller that only wants the observations brought up to date."""

"""Answers from a panel's observations which outcome an election inherits, and which annotations it shares."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from jurybox.core.record.items import Asking, item_key
from jurybox.core.record.observation import FORMAT
from jurybox.core.voting import Item
from jurybox.features.elections import store as index
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.inheritance import Inherited, NewAsking
from jurybox.features.elections.replies import header_of
from jurybox.features.panels.observations import answers, log_page, versions
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.observations.store import (
    COUNTED,
    INHERITED_OUTCOME,
    INHERITS,
    observations,
    observed_panels,
)
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord
from jurybox.infra.storage.tables import audit_log

_ROW = observations.c
_IS_PANEL = observed_panels.c.panel == bindparam("panel"), observed_panels.c.format == FORMAT
_LAST_OUTCOME_AND_CURSOR = select(
    select(func.max(index.outcomes.c.sequence)).where(index.outcomes.c.panel == bindparam("panel")).scalar_subquery(),
    select(observed_panels.c.through).where(*_IS_PANEL, observed_panels.c.is_whole).scalar_subquery(),
)


class ObservedInheritance:
    """The `Inheritance` of a running server. Most items have no outcome, and finding that out needs no catching up."""

    has_outcome: ColumnElement[bool] = (
        exists().where(_ROW.sequence == audit_log.c.sequence, *INHERITS).correlate(audit_log)
    )

    def __init__(self, runtime: Runtime) -> None:
        self._database, self._compute = runtime.database, runtime.compute
        self._observations = runtime.service(Observations)
        self._asked: defaultdict[str, set[Item]] = defaultdict(set)
        self._look_up_asked = SingleFlight(self._read_asked)

    async def catch_up(self, panel: str | None) -> None:
        """Bring `has_outcome` up to date for one panel, or for all."""
        await (self._observations.follow() if panel is None else self._observations.read_now(panel, _nothing))

    async def outcomes_for(self, elections: Sequence[LogRecord]) -> dict[str, LogRecord]:
        """Return, by election id, the outcome of the election's version, where it has one and may inherit it."""
        by_panel: defaultdict[str, dict[int, Item]] = defaultdict(dict)
        for election in elections:
            if election.payload and (header := header_of(election)).panel and header.item is not None:
                by_panel[header.panel][election.sequence] = Item.of(header)
        found: dict[int, LogRecord] = {}
        for panel, items in by_panel.items():
            if await self._may_have_outcomes(panel, items.values()):
                found |= await self._observations.read_now(panel, _outcomes_for, list(items))
        return {election.subject: found[election.sequence] for election in elections if election.sequence in found}

    async def answers_to(self, election: LogRecord) -> ItemAnswers:
        """Return what people have said of the election's version."""
        panel, places = header_of(election).panel, [election.sequence]
        if panel is None:
            return (await self._database.read(answers.answers_to, panel, places))[election.sequence]
        return (await self._observations.read_now(panel, answers.answers_to, panel, places))[election.sequence]

    async def change_answers(
        self,
        election: LogRecord,
        change: Callable[[ItemAnswers], list[Entry]],
        caller: Caller,
        *,
        with_overridden: bool = False,
    ) -> tuple[list[LogRecord], ItemAnswers]:
        """Append the entries that `change` makes from the version's answers, as `Inheritance` describes."""
        panel, place = header_of(election).panel, election.sequence

        def append(connection: Connection) -> tuple[list[LogRecord], ItemAnswers]:
            """Read the answers under the log's lock, and append the change to them."""
            standing = answers.lock_answers(connection, panel, [place], with_overridden=with_overridden)[place]
            return chain.extend(connection, Write(caller, change(standing), source=place)), standing

        if panel and not self._compute.is_light(await self._database.read(log_page.backlog_bytes, panel)):
            await self.catch_up(panel)
        return await self._database.write(append)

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
    is_observed = last_outcome <= (through or 0)
    keys = {item: item_key(panel, item) for item in items}
    counted = select(_ROW.item_key, _ROW.outcome).where(_ROW.state == COUNTED)
    rows = rows_among(connection, counted, _ROW.item_key, set(keys.values()))
    found = {key for key, outcome in rows if outcome or not is_observed}
    digests, election = {item: index.item_digest(item.item or "") for item in items}, index.elections.c
    if not is_observed:
        unobserved = select(election.item_digest, election.panel).where(election.sequence > (through or 0)).distinct()
        rows = rows_among(connection, unobserved, election.item_digest, set(digests.values()))
        found |= {digest for digest, its_panel in rows if its_panel == panel}
    return {item for item in items if keys[item] in found or digests[item] in found}


def _outcomes_for(connection: Connection, places: Sequence[int]) -> dict[int, LogRecord]:
    """Return, by an election's place in the log, the outcome of its version."""
    prefer_indexes(connection)
    query = select(_ROW.sequence, INHERITED_OUTCOME).where(*INHERITS)
    outcomes = dict(rows_among(connection, query, _ROW.sequence, places))
    records = {record.sequence: record for record in chain.records_at(connection, list({*outcomes.values()}))}
    return {election: records[outcome] for election, outcome in outcomes.items() if records[outcome].payload}


def _preview(connection: Connection, new_askings: Sequence[NewAsking]) -> dict[NewAsking, Inherited | None]:
    """Return the outcome that each new election would inherit, by sorting it into its item's versions."""
    prefer_indexes(connection)
    keys = {new: item_key(new.panel, new.item) for new in new_askings}
    earlier = versions.by_item(versions.rows_in_play(connection, {(keys[new], new.content) for new in keys}, {}))
    found: dict[NewAsking, Inherited | None] = {}
    for new, key in keys.items():
        asking = Asking(sys.maxsize, time.time(), new.content, None, new.inherits_outcome, new.needs_same_content)
        kept = [version for version in versions.versions_in(earlier[key], asking) if not version.is_removed]
        outcome = next(version.outcome for version in kept if version.askings[-1] is asking)
        if outcome and new.inherits_outcome:
            found[new] = Inherited(chain.records_at(connection, [outcome])[0].subject)
        elif any(version.outcome for version in kept):
            found[new] = Inherited(None, is_new_version=outcome is None)
    return found


def _nothing(connection: Connection) -> None:
    """Do nothing, as the query of a caller that only wants the observations brought up to date."""

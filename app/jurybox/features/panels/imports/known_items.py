"""Sorts a batch of rows into new elections and repeats, by the rules of `core/record/repeats.py`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from operator import ne
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.content import content_digest
from jurybox.core.record.items import item_key
from jurybox.core.record.repeats import GoldUse, KnownRow, KnownRows, ballots_digest, key_without_id
from jurybox.core.voting import Item
from jurybox.features.elections.annotations import OUTCOME, Answer, LoggedAnswer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.entries import ELECTION, NO_LIMITS, answer_to_stored
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.panels.imports.annotations import AnnotatedRow
from jurybox.features.panels.imports.batches import NO_CONTENT, StagedRow
from jurybox.features.panels.imports.tables import imported_rows
from jurybox.features.panels.observations import log_page
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.records import TEXT_ERASED, Entry
from jurybox.infra.storage.tables import audit_log

# One probe of the index for each key. Given `IN`, a planner that has not yet seen the panel grow would read all of it.
_FIND_ON_POSTGRES = """SELECT found.* FROM unnest($2::text[]) AS key, LATERAL (
    SELECT item_digest, election_id, content FROM imported_rows WHERE panel = $1::text AND item_digest = key OFFSET 0
) AS found"""


class SortedBatch(NamedTuple):
    """What a batch of rows adds to the log, and what became of the rows whose items were known."""

    new: list[StagedRow]
    entries: list[Entry]
    """The new rows' elections and all outcomes, in the order of the rows."""
    released: set[str]
    """The ids of the elections that were replaced, which later rows no longer repeat."""
    fates: Counter[str]
    """How many rows were `skipped`, `replaced` or new `versions`, and how many golds had each `GoldUse`."""
    annotated: list[AnnotatedRow]
    """The rows whose annotations are to be added once the entries are in the log."""

    @property
    def outcomes(self) -> int:
        """Return the number of outcomes that the batch adds, with any that its annotations have given."""
        return len(self.entries) - len(self.new) + self.fates["derived"]


class _Imported(NamedTuple):
    """An imported election as the log has it."""

    payload: bytes
    mark: OutcomeMark | None = None
    """The mark of its standing outcome or annotations, if it has any."""


class KnownItems:
    """The rows that a panel has imported. It also knows those that it has sorted, whether or not they were stored."""

    def __init__(self, panel: str, file_digest: str | None) -> None:
        self._panel, self._file_digest = panel, file_digest
        self._known: KnownRows[str] = KnownRows()
        self._looked_up: set[str] = set()
        self._elections: dict[str, _Imported] = {}

    def sort(self, connection: Connection, rows: list[StagedRow]) -> SortedBatch:
        """Sort a batch's rows into new elections and repeats, and return the log entries that they add."""
        rows = [self._with_key(row) for row in rows]
        self._look_up(connection, rows)
        batch = SortedBatch([], [], set(), Counter(), [])
        for row in rows:
            key, content = row.key or "", row.content or None
            if not row.replaces and (known := self._known.repeated_by(key, content)):
                batch.fates["skipped"] += 1
                if row.outcome:
                    batch.fates[self._take_gold(known, row, row.outcome, batch.entries)] += 1
                if row.annotations and known.election in self._elections:
                    self._take_annotations(known, row, batch)
                continue
            if earlier := self._known.versions_of(key):
                batch.fates["replaced" if row.replaces else "versions"] += 1
                batch.released.update(each.election for each in earlier if row.replaces)
            batch.new.append(row)
            batch.entries.extend(filter(None, (row.election, row.outcome)))
            if row.annotations:
                gold = Answer.stored_in(row.outcome.payload) if row.outcome else None
                batch.annotated.append(AnnotatedRow(row.election.subject, row.annotations, gold))
            if row.key:
                self._remember(row.key, row)
        return batch

    def _with_key(self, row: StagedRow) -> StagedRow:
        """Give a key to a row that has no id, and today's key to one that was staged before an upgrade."""
        if row.content is None:
            item, content = _identify(row.election.payload)
            return replace(row, key=item.item and item_key("", item), content=content or NO_CONTENT)
        if row.key is None and self._file_digest:
            return replace(row, key=key_without_id(self._file_digest, row.position))
        return row

    def _remember(self, key: str, row: StagedRow) -> None:
        """Add a new row to the known rows, so that a later row can be recognised as its repeat."""
        known = KnownRow(row.election.subject, row.content or None, outcome=row.truth, imported_outcome=row.truth)
        self._known.add(key, known, replaces=row.replaces)
        mark = OutcomeMark.stored_in(loads_stored(row.outcome.payload)) if row.outcome else None
        self._elections[known.election] = _Imported(row.election.payload, mark)

    def _take_gold(self, known: KnownRow[str], row: StagedRow, outcome: Entry, entries: list[Entry]) -> GoldUse:
        """Use the gold of a row that repeats a known one, and add any outcome that it gives to `entries`."""
        is_unchanged = known.outcome is not None and row.truth == known.outcome
        if known.election not in self._elections:  # It has just been erased.
            return "unchanged" if is_unchanged else "unused"
        (payload, earlier), given = self._elections[known.election], loads_stored(outcome.payload)
        # A file of known items may hold just those that were picked for labelling, so it is never `complete`.
        mark = OutcomeMark.stored_in(given)
        mark = OutcomeMark.asked(mark.selected, mark.declared).replacing(earlier)
        is_restated = earlier is not None and mark.restates(earlier)
        if is_unchanged and not is_restated:
            return "unchanged"
        try:
            answer = answer_to_stored(payload, given["truth"], NO_LIMITS, mark)._replace(is_imported=True)
        except InvalidInput:
            return "unused"
        known.ballots, ballots = _ballots_of_both(payload, row.election)
        use = known.take_gold(answer.truth, ballots)
        if use in ("added", "corrected") or (is_unchanged and is_restated):
            entries.append(answer.as_outcome(known.election, self._panel))
            self._elections[known.election] = _Imported(payload, mark)
        return use

    def _take_annotations(self, known: KnownRow[str], row: StagedRow, batch: SortedBatch) -> None:
        """Match the annotations of a row that repeats a known one to that one's election, and add them to the batch."""
        payload = self._elections[known.election].payload
        try:
            answers = [
                answer_to_stored(
                    payload, each.truth, NO_LIMITS, OutcomeMark.asked(each.mark.selected, each.mark.declared)
                )._replace(by=each.by, comment=each.comment, is_imported=True)
                for each in row.annotations
            ]
        except InvalidInput:
            batch.fates["unused"] += 1
            return
        is_doubtful = known.content is None and ne(*_ballots_of_both(payload, row.election))
        batch.annotated.append(AnnotatedRow(known.election, answers, may_be_other_response=is_doubtful))

    def _look_up(self, connection: Connection, rows: list[StagedRow]) -> None:
        """Learn which of these rows' items the panel has imported, and read the elections that a gold may concern."""
        wanted = {key for row in rows for key in _stored_keys(row)} - self._looked_up
        self._looked_up |= wanted
        claims = _claims(connection, self._panel, wanted)
        with_gold = {(row.key, row.content) for row in rows if row.outcome or row.annotations}
        self._read_elections(
            connection, {at for key, at, content in claims if content is None or (key, content) in with_gold}
        )
        for key, election, content in claims:
            if content is None and election in self._elections:  # An earlier release knew it by its id alone.
                item, content = _identify(self._elections[election].payload)
                key = item_key("", item)
            self._known.add(key, KnownRow(election, content or None))
        repeated = (self._known.repeated_by(key or "", content or None) for key, content in with_gold)
        unread = {known.election: known for known in repeated if known and known.outcome is None}
        self._read_elections(connection, unread.keys() - self._elections.keys())
        self._read_outcomes(connection, unread)

    def _read_elections(self, connection: Connection, ids: Collection[str]) -> None:
        """Load the elections with these ids from the audit log into `_elections`, leaving out any that were erased."""
        log = audit_log.c
        query = select(log.subject, log.payload).where(log.kind == ELECTION, log.payload.is_not(None))
        self._elections |= {at: _Imported(payload) for at, payload in rows_among(connection, query, log.subject, ids)}

    def _read_outcomes(self, connection: Connection, rows: dict[str, KnownRow[str]]) -> None:
        """Fill in each row's last word, the last one that a file gave it, and the mark of its answers."""
        logged: defaultdict[str, list[LoggedAnswer]] = defaultdict(list)
        for each in log_page.answers_about(connection, rows):
            logged[each.election].append(each)
        for election, place in log_page.places_of(connection, logged).items():
            answers, known = ItemAnswers(self._panel, logged[election]), rows[election]
            for each in logged[election]:
                # A row's own gold follows its election.
                if each.kind == OUTCOME and (each.answer.is_imported or each.sequence == place + 1):
                    known.imported_outcome = each.truth
            if outcome := answers.outcome:
                known.outcome = outcome.truth if answers.has_last_word else None
            if outcome or answers.annotations:
                mark = outcome.answer.mark if outcome else answers.annotators_mark
                self._elections[election] = self._elections[election]._replace(mark=mark)


def _ballots_of_both(payload: bytes, sent: Entry) -> tuple[str, str]:
    """Return the `ballots_digest` of a stored election and of a row's. If the first has lost its text, so do both."""
    stored = loads_stored(payload)
    other = loads_stored((TEXT_ERASED in stored and sent.textless) or sent.payload)
    return ballots_digest(stored["request"]), ballots_digest(other["request"])


def _claims(connection: Connection, panel: str, keys: Collection[str]) -> list[tuple[str, str, str | None]]:
    """Return the key, the election's id and the content of each imported row that has one of these keys."""
    if connection.dialect.name == "postgresql":
        prefer_indexes(connection)
        return [
            (key, at, content)
            for key, at, content in connection.exec_driver_sql(_FIND_ON_POSTGRES, (panel, list(keys)))
        ]
    row = imported_rows.c
    query = select(row.item_digest, row.election_id, row.content).where(row.panel == panel)
    return [(key, at, content) for key, at, content in rows_among(connection, query, row.item_digest, keys)]


def _stored_keys(row: StagedRow) -> Iterator[str]:
    """Yield the keys under which the row's item may be stored: today's, and those of releases 0.2 and 0.1."""
    if row.key:
        yield row.key
    index = row.election.index.values if row.election.index else {}
    if item := index.get("item_digest"):
        yield from (f"{item}:{index.get('criterion_digest') or ''}", item)


def _identify(payload: bytes) -> tuple[Item, str | None]:
    """Return the item and the content of an imported election. Release 0.1 kept an item's fields as metadata."""
    request: dict[str, Any] = loads_stored(payload)["request"]
    metadata = request.get("metadata") or {}
    names = {name: request.get(name, metadata.get(name)) for name in ("system", "criterion")}
    item = Item(request.get("item"), **{name: str(value) for name, value in names.items() if value is not None})
    return item, content_digest(metadata)

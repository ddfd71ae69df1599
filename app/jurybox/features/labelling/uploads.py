"""Turns a sheet of outcomes into entries for the audit log. Nothing is stored here, and it can run in any process."""

from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import read_scale, read_written_grade
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, read_outcomes
from jurybox.core.formats.recorded import UnpackingAllowance
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.stray_words import alias_advice, missing_suggestion
from jurybox.core.voting import Limits
from jurybox.features.elections import store
from jurybox.features.elections.entries import answer_to_stored
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.features.elections.replies import header_of
from jurybox.features.labelling.items import item_of, records_in_order
from jurybox.features.labelling.schemas import Recorded
from jurybox.features.labelling.sheet_rows import ElectionFinder
from jurybox.features.labelling.sheet_samples import SampleAnswers
from jurybox.features.labelling.sheet_words import answered_rows
from jurybox.features.panels.observations import loading, log_page, sampling
from jurybox.features.panels.observations.reducing import StoredOutcome, read_outcome
from jurybox.features.panels.tasks.store import task_of
from jurybox.infra.storage.bulk import prefer_indexes
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import Entry, LogRecord

MOST_ROWS = 50_000
"""The most rows that a sheet may have. They are stored in one transaction, which every other write waits for."""


class Sheet(NamedTuple):
    """A file of outcomes for a panel, and how to read it."""

    panel: str
    data: bytes
    encoding: str | None = None
    mark: OutcomeMark = UNMARKED
    missing: str | None = None
    sample: str | None = None
    """The sample on whose page the file was sent. Its items answer it, even in rows that name no sample."""


class Prepared(NamedTuple):
    """What a sheet adds to the log, and the reply that says so."""

    entries: list[Entry]
    sources: list[int]
    """The sequence numbers of the records that the entries were made from."""
    counts: Recorded


async def prepare(database: Database, sheet: Sheet, limits: Limits, most_bytes: int) -> Prepared:
    """Read a sheet, and make the entries for its outcomes. InvalidInput names a faulty line.

    A workbook or a Parquet file may unpack to `most_bytes`.
    """
    notes, task = Notes(), await database.read(task_of, sheet.panel)
    options = ReadOptions.of(encoding=sheet.encoding, missing=sheet.missing, task=task)
    allowance = UnpackingAllowance(most_bytes, "JURYBOX_MAX_HISTORY_BYTES")
    rows = list(islice(read_outcomes(sheet.data, options, notes, allowance), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise error_on_line(rows[-1].line, f"The limit is {MOST_ROWS:,} outcomes a file. Send it in parts.")

    def prepare_rows(connection: Connection, _: object) -> Prepared:
        return _prepare(connection, sheet, rows, options, notes, limits)

    return await loading.read_current(database, sheet.panel, prepare_rows)


def _prepare(
    connection: Connection, sheet: Sheet, all_rows: list[OutcomeRow], options: ReadOptions, notes: Notes, limits: Limits
) -> Prepared:
    """Make an entry for each row whose outcome is new or changed, and one that marks a sample's items as answered."""
    prefer_indexes(connection)
    finder = ElectionFinder(connection, sheet.panel, all_rows)
    placed = answered_rows(connection, sheet.panel, [(row, finder.place_of(row)) for row in all_rows], options, notes)
    rows, places = [row for row, _ in placed], [place for _, place in placed]
    states = sampling.item_states(connection, places, as_judged=True)
    standing = _standing_outcomes(connection, places, states)
    answers = SampleAnswers(connection, sheet.panel, places, sheet.sample)
    entries: list[Entry] = []
    first: dict[int, tuple[OutcomeRow, str]] = {}
    for row, election in zip(rows, records_in_order(connection, places), strict=True):
        finder.check_item(row, election)
        earlier, state = standing.get(election.sequence), states.get(election.sequence)
        is_taught = not sheet.mark.selected and answers.note(row, election.sequence) == "teach"
        mark = (OutcomeMark(selected=True) if is_taught else sheet.mark).replacing(earlier.mark if earlier else None)
        entry = _entry(election, row, options, limits, mark)
        truth = loads_stored(entry.payload)["truth"]
        first_row, first_truth = first.setdefault(state.election if state else election.sequence, (row, truth))
        if truth != first_truth:
            raise error_on_line(
                row.line, f"Line {first_row.line} gives this item another outcome, {quote(first_row.gold)}."
            )
        if row is first_row and (earlier is None or earlier.truth != truth or mark.restates(earlier.mark)):
            entries.append(entry)
    counts = Recorded(
        reading=notes.reading, recorded=len(entries), unchanged=len(rows) - len(entries), warnings=notes.warnings
    )
    return Prepared([*entries, *answers.entries()], [*places, *answers.sources()], counts)


def _entry(election: LogRecord, row: OutcomeRow, options: ReadOptions, limits: Limits, mark: OutcomeMark) -> Entry:
    """Return the entry that gives an election the row's outcome. InvalidInput names the row's line."""
    scale = read_scale([loads_stored(bound) for bound in header_of(election).scale or ()])
    grade = read_written_grade(row.gold, scale) if scale else None
    try:
        gold = row.gold if grade is None else grade
        return answer_to_stored(election.raw_contents(), gold, limits, mark, options.task).as_outcome(
            election.subject, header_of(election).panel
        )
    except InvalidInput as error:
        # A cell may span lines, so a spreadsheet's row is easier to find by its item.
        whose = f" The item is {quote(row.item)}." if row.item else ""
        message = error.faults[0].msg + whose + alias_advice([row.gold], item_of(election).labels)
        raise move_to_line(
            InvalidInput.at(["gold"], message, missing_suggestion([row.gold], options)), row.line
        ) from None


def _standing_outcomes(
    connection: Connection, places: list[int], states: dict[int, sampling.ItemState]
) -> dict[int, StoredOutcome]:
    """Return, by sequence number, the outcome that each election's item has now.

    An election that is off the record has only its own outcome.
    """
    outcomes = {place: state.outcome for place, state in states.items() if state.outcome}
    by_sequence = {
        each.sequence: read_outcome(each.payload) for each in log_page.records_at(connection, set(outcomes.values()))
    }
    others = {each.subject: each.sequence for each in records_in_order(connection, sorted(set(places) - states.keys()))}
    own = store.standing_outcomes(connection, others)
    return {place: by_sequence[outcome] for place, outcome in outcomes.items()} | {
        others[election]: read_outcome(outcome.raw_contents()) for election, outcome in own.items()
    }

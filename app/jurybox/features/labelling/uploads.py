"""Reads a sheet of outcomes into answers to a panel's elections. It stores nothing, and can run in any process."""

from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.core.errors import InvalidInput, Loc, quote
from jurybox.core.formats.cells import read_scale, read_written_grade
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, RowFaults, read_outcomes
from jurybox.core.formats.recorded import UnpackingAllowance
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.stray_words import alias_advice, missing_suggestion
from jurybox.core.voting import Limits
from jurybox.core.voting.names import fold
from jurybox.features.elections.annotations import Answer
from jurybox.features.elections.entries import answer_to_stored
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.features.elections.replies import header_of
from jurybox.features.labelling.items import item_of, records_in_order
from jurybox.features.labelling.sheet_rows import ElectionFinder
from jurybox.features.labelling.sheet_samples import SampleAnswers
from jurybox.features.labelling.sheet_words import answered_rows
from jurybox.features.panels.observations import loading, sampling
from jurybox.features.panels.tasks.store import task_of
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.bulk import prefer_indexes
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import Entry, LogRecord

MOST_ROWS = 50_000
"""The most answers that a sheet may have. They are stored in one transaction, which every other write waits for."""


class Sheet(NamedTuple):
    """A file of outcomes for a panel, and how to read it."""

    panel: str
    data: bytes
    encoding: str | None = None
    mark: OutcomeMark = UNMARKED
    missing: str | None = None
    sample: str | None = None
    """The sample on whose page the file was sent. Its items answer it, even in rows that name no sample."""
    by: str | None = None
    """The person who gave the answers of the rows that name nobody."""
    replace: bool = False
    """Whether a row that names nobody may override another person's answer."""


class SheetAnswer(NamedTuple):
    """One row's answer, with the id and the log position of the election that it answers."""

    election: str
    place: int
    answer: Answer
    row: Loc
    """The line or row of the uploaded file that gave the answer, which an error message names."""


class ReadSheet(NamedTuple):
    """A sheet's answers, checked against the panel as it was when the sheet was read."""

    panel: str
    withdrawn_at: int
    """The log position of the panel's latest withdrawal at that time."""
    answers: list[SheetAnswer]
    repeats: int
    """The number of rows that only repeat one higher up."""
    sample_entries: list[Entry]
    """The entries that mark items as answered through their samples."""
    samples: dict[str, int]
    """The log position of each sample that the rows answer, by its id."""
    notes: Notes


async def read_sheet(database: Database, sheet: Sheet, may_label: bool, limits: Limits, most_bytes: int) -> ReadSheet:
    """Read a sheet, and match each row's answer to its election. InvalidInput names the faulty rows.

    A caller that may not label can only annotate the items of samples. A workbook or a Parquet file may unpack to
    `most_bytes`.
    """
    notes, faults, task = Notes(), RowFaults(), await database.read(task_of, sheet.panel)
    options = ReadOptions.of(encoding=sheet.encoding, missing=sheet.missing, task=task)
    allowance = UnpackingAllowance(most_bytes, "JURYBOX_MAX_HISTORY_BYTES")
    rows = list(islice(read_outcomes(sheet.data, options, notes, allowance, faults), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InvalidInput.at(rows[-1].place, f"The limit is {MOST_ROWS:,} outcomes a file. Send it in parts.")
    reader = _SheetReader(sheet, may_label, options, notes, faults, limits)
    signed = [row._replace(by=row.by or sheet.by) for row in rows]
    return await loading.read_current(database, sheet.panel, lambda connection, _: reader.read(connection, signed))


class _SheetReader(NamedTuple):
    """Matches a sheet's rows to elections and answers, and collects the faults of those that match none."""

    sheet: Sheet
    may_label: bool
    options: ReadOptions
    notes: Notes
    faults: RowFaults
    limits: Limits

    def read(self, connection: Connection, rows: list[OutcomeRow]) -> ReadSheet:
        """Return the answers in these rows, or raise InvalidInput with the faults of all that have one."""
        prefer_indexes(connection)
        panel, finder = self.sheet.panel, ElectionFinder(connection, self.sheet.panel, rows, self.notes)
        placed = self.faults.passing(rows, lambda row: (row, finder.place_of(row)))
        samples = SampleAnswers(connection, panel, [place for _, place in placed], self.sheet.sample)
        if not self.may_label:  # This comes first, so that no message can tell such a caller about another item.
            places = dict(placed)
            placed = self.faults.passing(places, lambda row: _as_annotator(row, places[row], samples))
        placed = answered_rows(connection, panel, placed, self.options, self.notes, self.faults)
        states = sampling.item_states(connection, [place for _, place in placed], as_judged=True)
        first: dict[tuple[int, str], SheetAnswer] = {}
        for (row, place), election in zip(placed, records_in_order(connection, [at for _, at in placed]), strict=True):
            with self.faults.at(row.place):
                finder.check_item(row, election)
                answer = self._answer(election, row, self._mark(row, place, samples))
                item = states[place].election if place in states else place
                given = SheetAnswer(election.subject, place, answer, row.place)
                _refuse_contradiction(answer, first.setdefault((item, fold(answer.by or "")), given))
        self.faults.raise_any()
        counts = list(first.values()), len(placed) - len(first)
        return ReadSheet(panel, withdrawn_at(connection, panel), *counts, samples.entries(), samples.named, self.notes)

    def _mark(self, row: OutcomeRow, place: int, samples: SampleAnswers) -> OutcomeMark:
        """Note that a row answers its sample, if it has one, and return how the row's item was chosen."""
        is_taught = not self.sheet.mark.selected and samples.note(row, place) == "teach"
        return OutcomeMark(selected=True) if is_taught else self.sheet.mark

    def _answer(self, election: LogRecord, row: OutcomeRow, mark: OutcomeMark) -> Answer:
        """Match a row's `gold` to an election's candidates or scale, or raise InvalidInput."""
        scale = read_scale([loads_stored(bound) for bound in header_of(election).scale or ()])
        grade = read_written_grade(row.gold, scale) if scale else None
        gold = row.gold if grade is None else grade
        try:
            answer = answer_to_stored(election.raw_contents(), gold, self.limits, mark, self.options.task)
        except InvalidInput as error:
            whose = f" The item is {quote(row.item)}." if row.item else ""
            message = error.faults[0].msg + whose + alias_advice([row.gold], item_of(election).labels)
            raise InvalidInput.at(["gold"], message, missing_suggestion([row.gold], self.options)) from None
        return answer.signed(row.by, row.comment)._replace(is_imported=row.by is not None)


def _as_annotator(row: OutcomeRow, place: int, samples: SampleAnswers) -> tuple[OutcomeRow, int]:
    """Return a row with its election's place if a key that may only annotate can send it, or raise InvalidInput."""
    if samples.drawn_for(row, place) is None:
        raise InvalidInput.at((), "This key can answer only a sample's items. Keep the sheet's column `sample`.")
    if row.by is None:
        raise InvalidInput.at(["by"], "Fill in the name of the person who gave this answer.")
    return row, place


def _refuse_contradiction(answer: Answer, first: SheetAnswer) -> None:
    """Raise InvalidInput if an answer or its comment differs from the sheet's first by that person to that item."""
    kind, number = first.row
    where = f"{str(kind).capitalize()} {number}"
    if answer.truth != first.answer.truth:
        advice = "" if answer.by else " If two people answered, give their names in the column `by`."
        raise InvalidInput.at((), f"{where} gives this item another outcome, {quote(first.answer.given)}.{advice}")
    if answer.comment not in (None, first.answer.comment):
        raise InvalidInput.at(["comment"], f"{where} gives the same answer without this comment. Keep one of the rows.")

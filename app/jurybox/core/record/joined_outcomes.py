"""Joins files of outcomes, such as several people's filled sheets, to the rows of recorded votes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import read_written_grade
from jurybox.core.formats.lines import File
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, read_outcomes
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.formats.recorded.people import is_no_answer
from jurybox.core.formats.spreadsheet_text import name_spellings
from jurybox.core.record.content import RowsByText, text_mismatch
from jurybox.core.tasks.vocabulary import Vocabulary, label_keys
from jurybox.core.voting.names import fold

_Name = tuple[str, str | None, str | None]
"""An item's id, and its case-folded criterion and system. Each of those two is None where an outcome leaves it out."""


class _SheetRow(NamedTuple):
    """One outcome, with the position and the name of its file."""

    sheet: int
    file: str
    outcome: OutcomeRow

    def fault(self, message: str) -> InvalidInput:
        """Make an error about the outcome's line."""
        return InvalidInput.at(self.outcome.place, message).under(self.file)


def with_outcomes(
    rows: Iterable[RecordedRow], options: ReadOptions, notes: Notes, *, replaces: bool
) -> Iterator[RecordedRow]:
    """Yield the rows, each with the answers that the files of `options.outcomes` give its item, in the files' order.

    Where an id has several systems or criteria, the outcome's text may tell them apart. InvalidInput is raised for an
    outcome that fits no item or several, and for those that `_ItemAnswers.add` refuses.
    """
    outcomes = list(_read_sheets(options.outcomes, options, notes))
    by_name = _index_by_name(outcomes)
    joined: dict[int, tuple[str, str]] = {}
    last_named: dict[_Name, RecordedRow] = {}
    for row in rows:
        item, answers = name_spellings(row.item.item or "")[-1], None
        criterion, system = fold(row.item.criterion or ""), fold(row.item.system or "")
        names = [name for name in product([item], (criterion, None), (system, None)) if name in by_name]
        last_named |= dict.fromkeys(names, row)
        for at in sorted(at for name in names for at in by_name[name].fitting(row.metadata)):
            each = outcomes[at]
            if joined.setdefault(at, (criterion, system)) != (criterion, system):
                raise each.fault(
                    f"The item {quote(each.outcome.item)} has several systems or criteria. Say which one this outcome "
                    "is for, in a column `system` or `criterion`."
                )
            answers = answers or _ItemAnswers(row, options, notes, replaces)
            answers.add(each)
        yield row
    for at, each in enumerate(outcomes):
        if at not in joined:  # An outcome need only fit one version of its item.
            named = [last_named[name] for name in _names_of(each.outcome) if name in last_named]
            no_item = f"The votes have no item {quote(each.outcome.item)} of this system and criterion."
            raise each.fault((named and text_mismatch(each.outcome.text, named[0].metadata)) or no_item)
    notes.read_as["outcomes"] = "gold"


def _read_sheets(files: Sequence[File], options: ReadOptions, notes: Notes) -> Iterator[_SheetRow]:
    """Yield the outcomes of each file in turn. A fault is located under its file's name."""
    for sheet, file in enumerate(files):
        try:
            yield from (_SheetRow(sheet, file.name, each) for each in read_outcomes(file.data, options, notes))
        except InvalidInput as error:
            raise error.under(file.name) from None


def _index_by_name(outcomes: Sequence[_SheetRow]) -> dict[_Name, RowsByText]:
    """Index the outcomes' positions by the names of their items, and then by their text. Refuse one with no item."""
    texts: defaultdict[_Name, dict[int, Iterable[tuple[str, str]]]] = defaultdict(dict)
    for at, each in enumerate(outcomes):
        if each.outcome.item is None:
            raise each.fault(
                "The row names no item, and only a server knows an election by its id. Add a column `item`."
            )
        for name in _names_of(each.outcome):
            texts[name][at] = each.outcome.text
    return {name: RowsByText(rows) for name, rows in texts.items()}


def _names_of(outcome: OutcomeRow) -> Iterator[_Name]:
    """Yield each name that an outcome's cells may spell."""
    criteria, systems = (
        [None] if cell is None else list(map(fold, name_spellings(cell)))
        for cell in (outcome.criterion, outcome.system)
    )
    return product(name_spellings(outcome.item or "")[-1:], criteria, systems)


class _ItemAnswers:
    """Adds the answers that sheets give one item to that item's row, by the rules of an upload to a server."""

    def __init__(self, row: RecordedRow, options: ReadOptions, notes: Notes, replaces: bool) -> None:
        self._row, self._notes, self._replaces = row, notes, replaces
        self._declared = options.declared_words(row.candidates, row.item.criterion)
        criterion = options.criterion(row.item.criterion)
        self._vocabulary = Vocabulary(row.candidates or criterion.labels or (), criterion.aliases)
        self._latest: dict[str | None, tuple[_SheetRow, str]] = {}

    def add(self, given: _SheetRow) -> None:
        """Take a row with `by` as that person's annotation, and any other as the last word.

        A later file corrects a person's own answer. Two answers of one person in one file are refused, and so is a last
        word that differs from a person's answer or from another file's last word, unless `replace` is set.
        """
        outcome, scale = given.outcome, self._row.scale
        if is_no_answer(outcome.gold, self._declared):
            self._notes.warn(f"Passed over the outcomes that say {quote(outcome.gold)}, because that means no answer.")
            return
        grade = read_written_grade(outcome.gold, scale) if scale else None
        answer, person = outcome.gold if grade is None else str(grade), outcome.by and fold(outcome.by)
        earlier, earlier_answer = self._latest.get(person, (given, answer))
        self._latest[person] = given, answer
        if self._differ(answer, earlier_answer):
            said = quote(earlier.outcome.gold)
            if earlier.sheet == given.sheet:
                hint = "" if person else " If these are two people's answers, give their names in a column `by`."
                raise given.fault(f"Line {earlier.outcome.line} gives this item another outcome, {said}.{hint}")
            if person is None:
                self._refuse_overruling(given, f"{earlier.file} gives this item the outcome {said}.")
        if outcome.by is None:
            self._add_last_word(given, answer)
        else:
            self._add_annotation(outcome.by, answer, outcome.comment)

    def _add_last_word(self, given: _SheetRow, answer: str) -> None:
        """Make an answer the row's `gold`."""
        row = self._row
        if row.gold is None or self._differ(row.gold, answer):
            for person, theirs in row.annotations.items():
                if self._differ(answer, theirs):
                    self._refuse_overruling(given, f"{quote(person)} answered {quote(theirs)}.")
            if row.gold is not None:
                self._notes.warn("The file of outcomes corrected a row's own gold.", row.line)
        row.gold = answer

    def _add_annotation(self, by: str, answer: str, comment: str | None) -> None:
        """Add a person's answer to the row, or correct the one that they gave before, which keeps its place."""
        row = self._row
        person = next((known for known in row.annotations if fold(known) == fold(by)), by)
        if self._differ(row.annotations.get(person, answer), answer):
            self._notes.warn(f"A later answer of {quote(person)} corrected an earlier one.", row.line)
            row.comments = {other: text for other, text in row.comments.items() if other != person}
        if row.gold is not None and self._differ(row.gold, answer):
            self._notes.warn(
                "A person's answer differs from an item's `gold`. The `gold` is kept as the outcome.", row.line
            )
        row.annotations = {**row.annotations, person: answer}
        row.comments = {**row.comments, person: comment} if comment else row.comments

    def _refuse_overruling(self, given: _SheetRow, overruled: str) -> None:
        """Refuse a last word, unless `replace` is set. `overruled` is a sentence on what it would replace."""
        if not self._replaces:
            raise given.fault(
                f"{overruled} This row has no `by`, so it would be the last word. To count it as one more person's "
                "answer, add a column `by` with their name. To let it be the last word, use `replace`."
            )

    def _differ(self, answer: str, other: str) -> bool:
        """Tell whether two answers mean different labels or grades."""
        labels = [self._vocabulary.label_of(word) for word in (answer, other)]
        return len(set(labels if all(labels) else label_keys([answer, other]))) > 1

"""Joins files of outcomes, such as several people's filled sheets, to the rows of recorded votes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from jurybox.core.errors import InvalidInput, Loc, quote
from jurybox.core.formats.cells import read_written_grade
from jurybox.core.formats.lines import File
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, read_outcomes, system_code
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.formats.recorded.people import is_no_answer
from jurybox.core.formats.spreadsheet_text import name_spellings, with_lost_zeros, zero_padded
from jurybox.core.record.annotations import derive_outcome
from jurybox.core.record.content import RowsByText, text_mismatch
from jurybox.core.record.last_words import EarlierAnswer, refuse_overruling
from jurybox.core.tasks.vocabulary import Vocabulary, label_keys
from jurybox.core.voting.names import fold, listed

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

    @contextmanager
    def locating_faults(self) -> Iterator[None]:
        """Give any InvalidInput that the block raises the outcome's file and line."""
        try:
            yield
        except InvalidInput as error:
            raise error.under(self.file, *self.outcome.place) from None


def with_outcomes(
    rows: Iterable[RecordedRow], options: ReadOptions, notes: Notes, *, replaces: bool
) -> Iterator[RecordedRow]:
    """Yield the rows, each with the answers that the files of `options.outcomes` give its item, in the files' order.

    Where an id has several systems or criteria, the outcome's code or text may tell them apart. InvalidInput is raised
    for an outcome that fits no item or several, and for those that `_ItemAnswers.add` refuses.
    """
    outcomes = list(_read_sheets(options.outcomes, options, notes))
    if any(zero_padded(each.outcome.item) for each in outcomes):
        rows = list(rows)  # Only all the ids together can show that a number has lost its leading zeros.
        outcomes = list(_with_lost_zeros(outcomes, {row.item.item or "" for row in rows}, notes))
    if any(each.outcome.jurybox_code for each in outcomes):
        rows = list(rows)
        outcomes = list(_with_systems(outcomes, rows))
    by_name = _index_by_name(outcomes)
    joined: dict[int, tuple[str, str]] = {}
    last_named: dict[_Name, RecordedRow] = {}
    refusal: InvalidInput | None = None
    systems: dict[str, str] = {}
    for row in rows:
        item, answers = name_spellings(row.item.item or "")[-1], None
        criterion, system = fold(row.item.criterion or ""), fold(row.item.system or "")
        systems.setdefault(system, row.item.system or "")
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
            try:
                answers.add(each)
            except InvalidInput as error:  # A later row may show the real cause: that the id has several items.
                refusal = refusal or error
        yield row
    if refusal:
        raise refusal
    for at, each in enumerate(outcomes):
        if at not in joined:  # An outcome need only fit one version of its item.
            named = [last_named[name] for name in _names_of(each.outcome) if name in last_named]
            no_item = _describe_missing(each.outcome, systems)
            raise each.fault((named and text_mismatch(each.outcome.text, named[0].metadata)) or no_item)


def _describe_missing(outcome: OutcomeRow, systems: Mapping[str, str]) -> str:
    """Say why an outcome fits no row of the votes. `systems` has the votes' systems, by their folded names."""
    if outcome.system and fold(outcome.system) not in systems:
        known = listed([name for name in systems.values() if name]) or "none"
        return f"The votes have no system {quote(outcome.system)}. Their systems are {known}."
    parts = {"item": outcome.item, "system": outcome.system, "criterion": outcome.criterion}
    return f"The votes have no {' with the '.join(f'{part} {quote(name)}' for part, name in parts.items() if name)}."


def _read_sheets(files: Sequence[File], options: ReadOptions, notes: Notes) -> Iterator[_SheetRow]:
    """Yield the outcomes of each file in turn. A fault is located under its file's name.

    A sample's blank rows come too, where they stand above an answered row, since the person then skipped them.
    """
    for sheet, file in enumerate(files):
        try:
            outcomes = list(read_outcomes(file.data, options, notes, with_blanks=True))
        except InvalidInput as error:
            raise error.under(file.name) from None
        while outcomes and not outcomes[-1].gold:
            outcomes.pop()
        yield from (_SheetRow(sheet, file.name, each) for each in outcomes)


def _with_lost_zeros(outcomes: Iterable[_SheetRow], ids: set[str], notes: Notes) -> Iterator[_SheetRow]:
    """Yield the outcomes, each with any leading zeros that a spreadsheet dropped from its item's id."""
    for each in outcomes:
        with each.locating_faults():
            item = each.outcome.item and with_lost_zeros(each.outcome.item, ids, notes)
        yield each._replace(outcome=each.outcome._replace(item=item))


def _with_systems(outcomes: Iterable[_SheetRow], rows: Iterable[RecordedRow]) -> Iterator[_SheetRow]:
    """Yield the outcomes, each with the system that its code stands for, if it names none and some row has the code."""
    systems = {system_code(row.item.item, row.item.system): row.item.system for row in rows if row.item.system}
    for each in outcomes:
        system = each.outcome.system or systems.get(each.outcome.jurybox_code or "")
        yield each._replace(outcome=each.outcome._replace(system=system))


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
        self._given: defaultdict[str | None, list[tuple[_SheetRow, str]]] = defaultdict(list)
        """Each person's rows so far, with their answers. The rows that name nobody are under None."""

    def add(self, given: _SheetRow) -> None:
        """Take a row with `by` as that person's annotation, and any other as the last word.

        A later file corrects a person's own answer, unless it only repeats an earlier file. Two answers of one person
        in one file are refused. So is a last word that overrules someone else, unless `replace` is set.
        """
        outcome = given.outcome
        self._row.was_offered |= outcome.sample is not None
        if not outcome.gold:
            return
        if is_no_answer(outcome.gold, self._declared):
            self._notes.warn(f"Passed over the outcomes that say {quote(outcome.gold)}, because that means no answer.")
            return
        answer = self._grade_of(outcome.gold) or outcome.gold
        before = self._given[outcome.by and fold(outcome.by)]
        for earlier, its_answer in before:
            if earlier.sheet == given.sheet and self._differ(answer, its_answer):
                said = quote(earlier.outcome.gold)
                hint = "" if outcome.by else " If these are two people's answers, give their names in a column `by`."
                raise given.fault(f"Line {earlier.outcome.line} gives this item another outcome, {said}.{hint}")
        if outcome.by is None:
            self._add_last_word(given, answer, before[-1][0].file if before else None)
        elif all(
            self._differ(answer, old) or outcome.comment not in (None, row.outcome.comment) for row, old in before
        ):
            self._add_annotation(given, outcome.by, answer)
        before.append((given, answer))

    def _add_last_word(self, given: _SheetRow, answer: str, earlier_file: str | None) -> None:
        """Make an answer the row's `gold`. `earlier_file` names the file of outcomes that gave its present one."""
        row, outcome = self._row, self._outcome()
        if not self._replaces and (outcome is None or self._differ(answer, outcome)):
            last_word = None if row.gold is None else EarlierAnswer(row.gold, earlier_file or "", not earlier_file)
            annotations = (EarlierAnswer(theirs, quote(person)) for person, theirs in row.annotations.items())
            with given.locating_faults():
                refuse_overruling(answer, last_word, annotations, self._differ)
        if row.gold is not None and self._differ(row.gold, answer):
            self._notes.warn("The file of outcomes corrected a row's own gold.", row.line)
        row.gold = answer
        self._record_source(("gold",), given)

    def _add_annotation(self, given: _SheetRow, by: str, answer: str) -> None:
        """Add a person's answer to the row, or correct the one that they gave before, which keeps its place."""
        row, comment = self._row, given.outcome.comment
        person = next((known for known in row.annotations if fold(known) == fold(by)), by)
        if self._differ(row.annotations.get(person, answer), answer):
            self._notes.warn(f"A later answer of {quote(person)} corrected an earlier one.", row.line)
        if row.gold is not None and self._differ(row.gold, answer):
            self._notes.warn(
                "A person's answer differs from an item's `gold`. The `gold` is kept as the outcome.", row.line
            )
        row.annotations = {**row.annotations, person: answer}
        row.comments = {**row.comments, person: comment} if comment else row.comments
        self._record_source(("annotations", person), given)

    def _record_source(self, answer: Loc, given: _SheetRow) -> None:
        """Note which file and line gave one of the row's answers, so that a later error can point there."""
        self._row.joined_from = {**(self._row.joined_from or {}), answer: (given.file, *given.outcome.place)}

    def _outcome(self) -> str | None:
        """Return the item's outcome so far, which is its last word or else the result of its annotations."""
        said = self._row.annotations.values()
        answers = [self._grade_of(each) or self._vocabulary.label_of(each) or each for each in said]
        return derive_outcome(answers, self._row.gold, is_graded=all(map(self._grade_of, said))).answer

    def _grade_of(self, answer: str) -> str | None:
        """Return the grade that an answer means, as text, or None if the item has no scale or it is no grade."""
        grade = read_written_grade(answer, self._row.scale) if self._row.scale else None
        return None if grade is None else str(grade)

    def _differ(self, answer: str, other: str) -> bool:
        """Tell whether two answers mean different labels or grades."""
        labels = [self._vocabulary.label_of(word) for word in (answer, other)]
        return len(set(labels if all(labels) else label_keys([answer, other]))) > 1

"""Joining a file of outcomes, such as a filled sheet, to the rows of recorded votes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import comparison_key, read_written_grade
from jurybox.core.formats.lines import File, error_on_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, read_outcomes
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.record.content import text_mismatch
from jurybox.core.tasks.vocabulary import Vocabulary, is_non_answer
from jurybox.core.voting.names import fold


def with_outcomes(rows: Iterable[RecordedRow], file: File, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield the rows, each with the outcome that a file gives its item, in place of its own.

    Where an id has several systems or criteria, the outcome's text may tell them apart.
    InvalidInput is raised for an outcome that fits no item or several, and for two that contradict each other.
    """
    try:
        outcomes = list(read_outcomes(file.data, options, notes))
    except InvalidInput as error:
        raise error.under(file.name) from None
    by_id: defaultdict[str, list[OutcomeRow]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.item is None:
            raise _fault(file, outcome, "The row names no item, and only a server knows an election by its id.")
        by_id[_plain(outcome.item)].append(outcome)
    joined: dict[OutcomeRow, tuple[str, str]] = {}
    mismatches: dict[OutcomeRow, str | bool | None] = {}  # An outcome may fit any one version of its item.
    for row in rows:
        names = fold(row.item.criterion or ""), fold(row.item.system or "")
        fitting = [each for each in by_id.get(_plain(row.item.item or ""), ()) if _fits(each, names)]
        for outcome in fitting:
            mismatches[outcome] = mismatches.get(outcome, True) and text_mismatch(outcome.text, row.metadata)
        fitting = [each for each in fitting if not text_mismatch(each.text, row.metadata)]
        for outcome in fitting:
            if joined.setdefault(outcome, names) != names:
                raise _fault(
                    file, outcome, f"The item {quote(outcome.item)} has several systems or criteria. Say which."
                )
        if answers := [each for each in fitting if _is_answer(each, row, options, notes)]:
            row.gold = _one_gold(file, answers, row, notes)
        yield row
    if unknown := [outcome for outcome in outcomes if outcome not in mismatches]:
        raise _fault(file, unknown[0], f"The votes have no item {quote(unknown[0].item)} of this system and criterion.")
    for outcome, mismatch in mismatches.items():
        if mismatch:
            raise _fault(file, outcome, str(mismatch))
    notes.read_as["outcomes"] = "gold"


def _plain(cell: str) -> str:
    """Return a name as it was before a spreadsheet escaped it or decomposed its accents."""
    return normalize("NFC", cell.removeprefix("'").strip())


def _fits(outcome: OutcomeRow, names: tuple[str, str]) -> bool:
    """Say whether an outcome's criterion and system, where it gives them, are these case-folded names."""
    given = (outcome.criterion, outcome.system)
    return all(
        cell is None or name in (fold(cell), fold(_plain(cell))) for cell, name in zip(given, names, strict=True)
    )


def _is_answer(outcome: OutcomeRow, row: RecordedRow, options: ReadOptions, notes: Notes) -> bool:
    """Say whether an outcome gives an answer. A word such as `N/A` does only if it is declared, and else is noted."""
    declared = options.declared_words(row.candidates, row.item.criterion)
    if is_non_answer(outcome.gold) and not Vocabulary(declared).label_of(outcome.gold):
        notes.warn(f"Passed over the outcomes that say {quote(outcome.gold)}, as giving no answer.")
        return False
    return True


def _one_gold(file: File, outcomes: list[OutcomeRow], row: RecordedRow, notes: Notes) -> str:
    """Return the gold that one or more outcomes give a row. Outcomes that differ are refused."""
    first = outcomes[0]
    for other in outcomes:
        if comparison_key(other.gold) != comparison_key(first.gold):
            raise _fault(file, other, f"Line {first.line} gives this item another outcome, {quote(first.gold)}.")
    grade = read_written_grade(first.gold, row.scale) if row.scale else None
    gold = first.gold if grade is None else str(grade)
    if row.gold is not None and comparison_key(row.gold) != comparison_key(gold):
        notes.warn("The file of outcomes corrected a row's own gold.", row.line)
    return gold


def _fault(file: File, outcome: OutcomeRow, message: str) -> InvalidInput:
    """Make an error about one line of the file of outcomes."""
    return error_on_line(outcome.line, message).under(file.name)

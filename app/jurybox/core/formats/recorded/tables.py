"""Recorded votes as CSV: long (a row for each vote) or wide (a row for each question, a column for each voter)."""

import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats import strict_json
from jurybox.core.formats.cells import ANNOTATIONS, MISSING, split_names
from jurybox.core.formats.csv_table import CsvTable, heading_key, read_table
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.json_lines import read_candidates
from jurybox.core.formats.recorded.row import RecordedRow, Vote
from jurybox.core.voting.limits import DEFAULT_LIMITS

# The names that a column may go by, the most telling first.
_ITEM = ("item", "item_id", "task", "task_id", "question_id", "id")
_VOTER = ("voter", "voter_id", "worker", "worker_id", "annotator", "rater", "performer", "judge", "model")
_VOTE = ("vote", "choice", "label", "answer", "verdict", "prediction", "response")
_GOLD = ("gold", "gold_label", "gold_answer", "truth", "ground_truth", "true_label", "correct_answer", "expected")
_NOT_VOTERS = ANNOTATIONS | {"question", "prompt", "text", "source", "category", "subject", "difficulty", "split"}
_HEADINGS = frozenset({*_ITEM, *_VOTER, *_VOTE, *_GOLD, "topic", "candidates", "swapped"})


def read_csv(text: str, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a row for each question, in the order of first appearance."""
    table = read_table(text, _HEADINGS)
    voter, vote = table.column(_VOTER), table.column(_VOTE)
    if voter is not None and vote is not None:
        return _read_long(table, voter, vote)
    if table.column(_VOTER[:-2]) is not None:  # a wide file may well have a voter called "judge" or "model"
        raise error_on_line(table.header.line, "The header has a voter column but no 'vote' or 'label' column.")
    if table.column(_VOTE[:2]) is not None:
        raise error_on_line(table.header.line, "The header has a vote column but no 'voter' or 'worker' column.")
    return _read_wide(table)


def _read_wide(table: CsvTable) -> Iterator[RecordedRow]:
    item = table.column(_ITEM)
    facts = _fact_columns(table, gold=(*_GOLD, "label", "answer"))
    if item is None and "gold" not in facts:
        message = "Expected a header: 'item', 'voter' and 'vote', or else 'item' or 'gold' and a column for each voter."
        raise error_on_line(table.header.line, message)
    others = table.other_columns({item, *facts.values()})
    extras = {at: name for at, name in others.items() if heading_key(name) in (*_NOT_VOTERS, *_ITEM, *_GOLD)}
    voters = {at: name for at, name in others.items() if at not in extras}
    if not voters:
        raise error_on_line(table.header.line, "The header names no voter.")
    seen: dict[str, int] = {}
    for line, cells in table.rows:
        # This is also how a long file with unknown headings shows itself.
        if item is not None and cells[item] and seen.setdefault(cells[item], hash(tuple(cells))) != hash(tuple(cells)):
            message = f"Item {quote(cells[item])} has another row above. With a row for each vote, name the columns"
            raise error_on_line(line, f"{message} 'item', 'voter' and 'vote'.")
        yield RecordedRow(
            line,
            votes={voter: _vote(cells[at], line) for at, voter in voters.items() if cells[at]},
            id=None if item is None else cells[item] or None,
            metadata={name: cells[at] for at, name in extras.items() if cells[at]},
            **_read_facts({name: cells[at] for name, at in facts.items()}, line),
        )


@dataclass(slots=True)
class _Question:
    """What the rows of a long file have said of one item so far."""

    line: int
    facts: dict[str, str] = field(default_factory=dict)
    cells_by_voter: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The vote, then the voter's other cells."""


def _read_long(table: CsvTable, voter_at: int, vote_at: int) -> Iterator[RecordedRow]:
    item_at = table.column((*_ITEM, "question"))
    if item_at is None:
        raise error_on_line(table.header.line, "The header has no 'item' or 'task' column to say what was voted on.")
    facts = _fact_columns(table, gold=_GOLD)
    extras = table.other_columns({item_at, voter_at, vote_at, *facts.values()})
    kept = (vote_at, *extras)
    questions: dict[str, _Question] = {}
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}  # millions of votes are a few values, each held once
    for line, cells in table.rows:
        item, voter = _composed(cells[item_at]), sys.intern(_composed(cells[voter_at]))
        if not item or not voter:
            raise error_on_line(line, f"The row names no {'voter' if item else 'item'}.")
        question = questions.get(item) or questions.setdefault(item, _Question(line))
        for name, at in facts.items():
            here = cells[at]
            above = here if here in MISSING else question.facts.setdefault(name, here)
            if here != above and _composed(here).casefold() != _composed(above).casefold():
                raise error_on_line(line, f"Item {quote(item)} has {name} {quote(here)} here but {quote(above)} above.")
        said = tuple([cells[at] for at in kept])
        said = shared.setdefault(said, said)
        if question.cells_by_voter.setdefault(voter, said) != said:
            raise error_on_line(line, f"{quote(voter)} has already voted on item {quote(item)}. Keep one of the rows.")
    for item in list(questions):
        yield _long_row(item, questions.pop(item), list(extras.values()))


def _composed(name: str) -> str:
    """One spelling of accents, so that a row typed on a Mac joins its item. Long text is slow to compose."""
    return unicodedata.normalize("NFC", name) if len(name) <= DEFAULT_LIMITS.name_length else name


def _long_row(item: str, question: _Question, extras: list[str]) -> RecordedRow:
    line, by_voter = question.line, question.cells_by_voter
    swapped: dict[str, Vote] = {}
    metadata: dict[str, Any] = {}
    for at, name in enumerate(extras, start=1):
        values = {voter: cells[at] for voter, cells in by_voter.items() if cells[at]}
        if heading_key(name) == "swapped":
            swapped = {voter: _vote(cell, line) for voter, cell in values.items()}
        elif values:
            is_shared = len(values) == len(by_voter) and len(set(values.values())) == 1
            metadata[name] = values.popitem()[1] if is_shared else values
    votes = {voter: _vote(cells[0], line) for voter, cells in by_voter.items()}
    return RecordedRow(
        line, votes, id=item, swapped=swapped or None, metadata=metadata, **_read_facts(question.facts, line)
    )


def _fact_columns(table: CsvTable, gold: tuple[str, ...]) -> dict[str, int]:
    """The columns that describe the question, by the name of the row's field."""
    found = {"gold": table.column(gold), "topic": table.column(["topic"]), "candidates": table.column(["candidates"])}
    return {name: at for name, at in found.items() if at is not None}


def _read_facts(cells: dict[str, str], line: int) -> dict[str, Any]:
    facts: dict[str, Any] = {name: cell for name, cell in cells.items() if cell not in MISSING}
    if names := facts.get("candidates"):
        try:
            is_json = names.startswith("[")
            facts["candidates"] = read_candidates(strict_json.loads(names) if is_json else split_names(names))
        except InvalidInput as error:
            raise move_to_line(error, line) from None
    return facts


def _vote(cell: str, line: int) -> Vote:
    if cell in MISSING:
        return None
    if cell.startswith('{"') and cell.endswith("}"):
        try:
            distribution: dict[str, Any] = strict_json.loads(cell)
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        if not any(isinstance(value, str) for value in distribution.values()):
            return distribution
    return cell

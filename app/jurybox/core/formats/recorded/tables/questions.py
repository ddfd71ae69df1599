"""Gathers the rows of a long table, which need not be adjacent, into questions."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from jurybox.core.errors import quote
from jurybox.core.formats.cells import MISSING, read_grade
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.recorded.tables.columns import Columns
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.formats.recorded.terms import TERMS
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold

Cells = tuple[str, ...]


@dataclass(slots=True)
class Question:
    line: int
    item: str
    facts: dict[str, str] = field(default_factory=dict)
    votes: dict[Any, Cells] = field(default_factory=dict)
    """By voter, or by voter and pair for sittings: the cells of the vote, and then those kept as metadata."""


class Questions:
    def __init__(self, columns: Columns, vote_roles: list[str]) -> None:
        self._columns, self.facts, roles = columns, Facts(columns), columns.roles
        extras = columns.metadata()
        self._kept = [*(roles[role] for role in vote_roles), *extras]
        self._extras = {place: columns.headings[at] for place, at in enumerate(extras, len(vote_roles))}
        self._terms = {role: columns.headings[roles[role]] for role in TERMS if role in roles}
        self._pair = itemgetter(roles["first"], roles["second"]) if "winner" in vote_roles else None
        self._names = [roles[role] for role in ("criterion", "first", "second") if role in roles]
        self._first_spellings: dict[str, str] = {}

    def gather(self, rows: Iterable[CsvRow]) -> Iterator[Question]:
        """Yield a question for each item and criterion, once every row has been read."""
        item_at, voter_at, criterion_at = (self._columns.roles.get(role, -1) for role in ("item", "voter", "criterion"))
        questions: dict[tuple[str, str], Question] = {}
        shared: dict[Cells, Cells] = {}  # millions of votes are a few values, each held once
        for line, cells in rows:
            for at in self._names:
                cells[at] = self._first_spellings.setdefault(fold(cells[at]), cells[at])
            item, voter = _composed(cells[item_at]), sys.intern(_composed(cells[voter_at]))
            if not item or not voter:
                raise error_on_line(line, f"The row names no {'voter' if item else 'item'}.")
            key = item, "" if criterion_at < 0 else cells[criterion_at]
            question = questions.get(key) or questions.setdefault(key, Question(line, item))
            for name, at in self.facts.columns.items():
                if (cell := cells[at]) != question.facts.get(name):
                    _add_fact(question, name, cell, line)
            said = tuple([cells[at] for at in self._kept])
            said = shared.setdefault(said, said)
            seat: Hashable = (voter, *self._pair(cells)) if self._pair else voter
            if question.votes.setdefault(seat, said) != said:
                message = f"{quote(voter)} has already voted on item {quote(item)}."
                raise error_on_line(line, f"{message} Keep one of the rows, or give each thing judged its own id.")
        if criterion_at >= 0 and self._criteria_belong_to_voters(questions):
            questions = _joined_by_item(questions.values())
        for key in list(questions):
            yield questions.pop(key)

    def describe(self, question: Question) -> tuple[dict[str, Any], dict[str, Any]]:
        """The row's fields but for its votes, and the terms that it gives."""
        metadata: dict[str, Any] = {}
        for place, name in self._extras.items():
            values = {seat: cells[place] for seat, cells in question.votes.items() if cells[place]}
            if len(values) == len(question.votes) and len(set(values.values())) == 1:
                metadata[name] = values.popitem()[1]
            elif values:
                metadata[name] = {" ".join(seat) if self._pair else seat: value for seat, value in values.items()}
        said = {role: term for role, name in self._terms.items() if (term := _term(metadata.get(name))) is not None}
        return self.facts.read(question.facts, question.line) | {"id": question.item, "metadata": metadata}, said

    def _criteria_belong_to_voters(self, questions: dict[tuple[str, str], Question]) -> bool:
        """Where no voter judges an item twice, `criterion` only says what each of them looked for."""
        if "criterion" in self._columns.options.columns:
            return False
        seats = Counter((question.item, seat) for question in questions.values() for seat in question.votes)
        return max(seats.values(), default=1) == 1


def _term(value: str | dict[str, str] | None) -> object:
    """A term may be written on only one of its item's rows."""
    if isinstance(value, dict):
        given = set(value.values()) - MISSING
        return value if len(given) > 1 else min(given, default=None)
    return None if value in MISSING else value


def _add_fact(question: Question, name: str, here: str, line: int) -> None:
    above = question.facts.get(name, "")
    if not above or (above in MISSING and here):
        question.facts[name] = here
    elif here not in MISSING and _spelling(here) != _spelling(above):
        raise error_on_line(
            line, f"Item {quote(question.item)} has {name} {quote(here)} here but {quote(above)} above."
        )


def _joined_by_item(questions: Iterable[Question]) -> dict[tuple[str, str], Question]:
    joined: dict[tuple[str, str], Question] = {}
    for question in questions:
        first = joined.setdefault((question.item, ""), question)
        first.votes |= question.votes
        for name, cell in question.facts.items():
            _add_fact(first, name, cell, question.line)
    return joined


def _spelling(fact: str) -> object:
    number = read_grade(fact)
    return _composed(fact).casefold() if number is None else number


def _composed(name: str) -> str:
    """One spelling of accents, so that a row typed on a Mac joins its item. Long text is slow to compose."""
    return unicodedata.normalize("NFC", name) if len(name) <= DEFAULT_LIMITS.name_length else name

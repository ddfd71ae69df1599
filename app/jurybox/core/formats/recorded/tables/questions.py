"""Gathers the rows of a long table, which need not be adjacent, into questions."""

import sys
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Any

from jurybox.core.errors import quote
from jurybox.core.formats.cells import MISSING, comparison_key
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold

_Cells = tuple[str, ...]
_Identity = tuple[str, ...]
"""A row's id, and then its criterion and its system where the table has those columns. A blank one is empty."""


@dataclass(slots=True)
class GatheredItem:
    line: int
    item: str
    facts: dict[str, str] = field(default_factory=dict)
    votes: dict[Any, _Cells] = field(default_factory=dict)
    """By voter, or by voter and pair for sittings: the cells of the vote, and then those kept as metadata."""


class ItemGatherer:
    def __init__(self, columns: TableColumns, vote_roles: list[str]) -> None:
        self._columns, self.facts, roles = columns, Facts(columns), columns.roles
        extras = columns.metadata()
        self._kept = [*(roles[role] for role in vote_roles), *extras]
        self._extras = {place: columns.headings[at] for place, at in enumerate(extras, len(vote_roles))}
        self._pair = itemgetter(roles["first"], roles["second"]) if "winner" in vote_roles else None
        self._names = [roles[role] for role in (*IDENTITY[1:], "first", "second") if role in roles]

    def gather(self, rows: Iterable[CsvRow]) -> Iterator[GatheredItem]:
        """Yield a question for each id, criterion and system, once every row has been read."""
        roles = self._columns.roles
        item_at, voter_at = roles["item"], roles["voter"]
        names_at = [roles[role] for role in IDENTITY[1:] if role in roles]
        questions: dict[_Identity, GatheredItem] = {}
        shared: dict[_Cells, _Cells] = {}  # millions of votes are a few values, each held once
        spellings: dict[str, str] = {}
        first_spelling = cache(lambda name: spellings.setdefault(fold(name), name))
        for line, cells in rows:
            for at in self._names:
                cells[at] = first_spelling(cells[at])
            item, voter = _composed(cells[item_at]), sys.intern(_composed(cells[voter_at]))
            if not item or not voter:
                raise error_on_line(line, f"The row names no {'voter' if item else 'item'}.")
            key = (item, *["" if cells[at] in MISSING else cells[at] for at in names_at]) if names_at else (item,)
            question = questions.get(key) or questions.setdefault(key, GatheredItem(line, item))
            for name, at in self.facts.columns.items():
                if (cell := cells[at]) != question.facts.get(name):
                    self._add_fact(question, name, cell, line)
            said = tuple([cells[at] for at in self._kept])
            said = shared.setdefault(said, said)
            seat: Hashable = (voter, *self._pair(cells)) if self._pair else voter
            if question.votes.setdefault(seat, said) != said:
                message = f"{quote(voter)} has already voted on item {quote(item)}."
                raise error_on_line(line, f"{message} Keep one of the rows, or give each thing judged its own id.")
        self._join_partly_named(questions)
        for key in list(questions):
            yield questions.pop(key)

    def describe(self, question: GatheredItem) -> dict[str, Any]:
        """Return the values for `RowBuilder.build`, except the votes."""
        metadata: dict[str, Any] = {}
        for place, name in self._extras.items():
            values = {seat: cells[place] for seat, cells in question.votes.items() if cells[place]}
            if len(values) == len(question.votes) and len(set(values.values())) == 1:
                metadata[name] = values.popitem()[1]
            elif values:
                metadata[name] = {" ".join(seat) if self._pair else seat: value for seat, value in values.items()}
        return self.facts.read(question.facts, question.line) | {"item": question.item, "metadata": metadata}

    def _add_fact(self, question: GatheredItem, role: str, here: str, line: int) -> None:
        """Record a cell that describes the question. It may be blank in some rows, but two values are refused."""
        columns, above = self._columns, question.facts.get(role, "")
        is_blank = columns.is_blank if role == "gold" else MISSING.__contains__
        if not above or (is_blank(above) and here):
            question.facts[role] = here
        elif not is_blank(here) and comparison_key(here) != comparison_key(above):
            message = f"Item {quote(question.item)} has {role} {quote(here)} here but {quote(above)} above."
            raise error_on_line(line, message, columns.options.suggest_ignoring(columns.headings[columns.roles[role]]))

    def _join_partly_named(self, questions: dict[_Identity, GatheredItem]) -> None:
        """Join rows that leave their criterion or system blank to the rows of the same id that give it.

        A voter who is on both sides shows that they are different items, and they are then left apart.
        """
        partly_named = {key: list[_Identity]() for key in questions if not all(key)}
        for key in questions if partly_named else ():
            for blanked in set(product(key[:1], *((name, "") for name in key[1:]))):
                if blanked != key and blanked in partly_named:
                    partly_named[blanked].append(key)
        for key, fuller_keys in partly_named.items():
            question, fuller = questions[key], [questions[other] for other in fuller_keys if other in questions]
            if not fuller or any(not other.votes.keys().isdisjoint(question.votes) for other in fuller):
                continue
            if len(fuller) > 1:
                message = f"Item {quote(question.item)} has several systems or criteria. Say on every row which it is."
                raise error_on_line(question.line, message)
            fuller[0].votes |= questions.pop(key).votes
            for role, cell in question.facts.items():
                self._add_fact(fuller[0], role, cell, question.line)


def _composed(name: str) -> str:
    """One spelling of accents, so that a row typed on a Mac joins its item. Long text is slow to compose."""
    return unicodedata.normalize("NFC", name) if len(name) <= DEFAULT_LIMITS.name_length else name

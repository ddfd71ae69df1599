"""Gathers the rows of a long table, or of a table of battles, into items. An item's rows need not be adjacent."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING, comparison_key
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold

LONE_JUDGE = "judge"
"""The name of the voter in a table that has no column for voters."""

_LEAST_SHARE_WITH_A_COMMON_VOTER = 0.1

_Cells = tuple[str, ...]
_Identity = tuple[str, ...]
"""A row's id, and then its criterion and its system where the table has those columns. A blank one is empty."""


@dataclass(slots=True)
class GatheredItem:
    """The cells of all the rows that are about one item."""

    line: int
    item: str | None
    facts: dict[str, str] = field(default_factory=dict)
    """The cell for each role that describes the item, such as `gold`."""
    votes: dict[Any, _Cells] = field(default_factory=dict)
    """Maps each voter (with the pair, in battles) to the cells of its vote, then of its reason and metadata."""


class ItemGatherer:
    """Gathers the rows of one table into items.

    Where the table has no ids, each of its lines is an item.
    """

    def __init__(self, columns: TableColumns, vote_roles: list[str]) -> None:
        self._columns, self.facts, roles = columns, Facts(columns), columns.roles
        self._reason_place = len(vote_roles) if "reason" in roles else None
        said = [roles[role] for role in (*vote_roles, "reason") if role in roles]
        extras = columns.metadata()
        self._kept = [*said, *extras]
        self._extras = {place: columns.headings[at] for place, at in enumerate(extras, len(said))}
        self._pair = itemgetter(roles["first"], roles["second"]) if "winner" in vote_roles else None
        self._names = [roles[role] for role in (*IDENTITY[1:], "first", "second") if role in roles]
        self._anonymous_battles: Counter[Hashable] = Counter()
        self._voters: dict[str, str] = {}

    def gather(self, rows: Iterable[CsvRow]) -> Iterator[GatheredItem]:
        """Yield an item for each id, criterion and system, once every row has been read."""
        roles = self._columns.roles
        item_at, voter_at = roles.get("item"), roles.get("voter")
        names_at = [roles[role] for role in IDENTITY[1:] if role in roles]
        by_identity: dict[_Identity, GatheredItem] = {}
        shared: dict[_Cells, _Cells] = {}  # millions of votes are a few values, each held once
        spellings: dict[str, str] = {}
        first_spelling, composed = cache(lambda name: spellings.setdefault(fold(name), name)), cache(_composed)
        voter_named = cache(self._first_spelling_of_voter)
        for position, (line, cells) in enumerate(rows):
            for at in self._names:
                cells[at] = first_spelling(cells[at])
            item = str(position) if item_at is None else composed(cells[item_at])
            key = (item, *["" if cells[at] in MISSING else cells[at] for at in names_at]) if names_at else (item,)
            voter = self._anonymous_voter(key, cells) if voter_at is None else voter_named(cells[voter_at])
            if not item or not voter:
                raise error_on_line(line, f"The row names no {'voter' if item else 'item'}.")
            if not (gathered := by_identity.get(key)):
                gathered = by_identity[key] = GatheredItem(line, None if item_at is None else item)
            for name, at in self.facts.columns.items():
                if (cell := cells[at]) != gathered.facts.get(name):
                    self._add_fact(gathered, name, cell, line)
            said = tuple([cells[at] for at in self._kept])
            said = shared.setdefault(said, said)
            seat: Hashable = (voter, *self._pair(cells)) if self._pair else voter
            if (earlier := gathered.votes.setdefault(seat, said)) != said:
                raise self._second_vote(line, voter, item, earlier, said)
        self._join_partly_named(by_identity)
        for place, role in enumerate((role for role in IDENTITY[1:] if role in roles), start=1):
            if voter_at is not None and role not in self._columns.options.columns and not self._columns.criteria:
                self._question_split(by_identity, role, place)
        for key in list(by_identity):
            yield by_identity.pop(key)

    def describe(self, gathered: GatheredItem) -> dict[str, Any]:
        """Return the values for `RowBuilder.build`, except the votes."""
        metadata: dict[str, Any] = {}
        for place, name in self._extras.items():
            values = {seat: cells[place] for seat, cells in gathered.votes.items() if cells[place]}
            if len(values) == len(gathered.votes) and len(set(values.values())) == 1:
                metadata[name] = values.popitem()[1]
            elif values:
                metadata[name] = {" ".join(seat) if self._pair else seat: value for seat, value in values.items()}
        fields = self.facts.read(gathered.facts, gathered.line) | {"item": gathered.item, "metadata": metadata}
        if self._reason_place is not None:
            reasons = defaultdict(list)
            for seat, cells in gathered.votes.items():
                if (reason := cells[self._reason_place]) not in MISSING:
                    reasons[seat[0] if self._pair else seat].append(reason)
            fields["reasons"] = {voter: "\n\n".join(texts) for voter, texts in reasons.items()}
        return fields

    def _first_spelling_of_voter(self, cell: str) -> str:
        """Return a voter's name as it was first written, if it differs only in case, Unicode form or a full stop."""
        name = _composed(cell)
        if (first := self._voters.setdefault(fold(name).removesuffix("."), name)) != name:
            self._columns.notes.warn(f"The voter {quote(name)} was read as {quote(first)}.")
        return first

    def _anonymous_voter(self, key: _Identity, cells: list[str]) -> str:
        """Name the voter of a row that has none. A repeated battle is another person's, and so gets another name."""
        if not self._pair:
            return LONE_JUDGE
        self._anonymous_battles[battle := (key, self._pair(cells))] += 1
        return LONE_JUDGE if (times := self._anonymous_battles[battle]) == 1 else f"{LONE_JUDGE}-{times}"

    def _second_vote(self, line: int, voter: str, item: str, earlier: _Cells, said: _Cells) -> InvalidInput:
        """Make the error about a voter's second row for an item, offering a column that tells the two rows apart."""
        columns = self._columns
        apart = [self._kept[place] for place in self._extras if earlier[place] != said[place]]
        choices = columns.suggest_splitting(apart[0]) if apart else []
        if apart and "voter" not in columns.roles:
            choices.insert(
                0, columns.suggest_roles(f"If {quote(columns.headings[apart[0]])} names who voted", voter=apart[0])
            )
        message = f"{quote(voter)} has already voted on item {quote(item)}."
        return error_on_line(line, f"{message} Keep one of the rows, or give each thing judged its own id.", choices)

    def _question_split(self, by_identity: dict[_Identity, GatheredItem], role: str, place: int) -> None:
        """Raise InvalidInput if a `system` or `criterion` column may describe the voter, and not what was judged.

        The sign is that the column splits ids into several items, which hardly ever have a voter in common. `place`
        is the position of the column's value in an item's identity.
        """
        parts = defaultdict(list)
        for key, gathered in by_identity.items():
            parts[key[:place] + key[place + 1 :]].append(gathered)
        splits = [items for items in parts.values() if len(items) > 1]
        common = 0
        for items in splits:
            voters = [{seat[0] if self._pair else seat for seat in item.votes} for item in items]
            common += len(set().union(*voters)) < sum(map(len, voters))
        if common < _LEAST_SHARE_WITH_A_COMMON_VOTER * len(splits):
            columns, at = self._columns, self._columns.roles[role]
            raise error_on_line(
                splits[0][1].line,
                f"The column {quote(columns.headings[at])} splits {quote(splits[0][1].item)} into items that have "
                "different voters, so it may describe the voter.",
                [
                    columns.suggest_ignoring("If it does", [at]),
                    columns.suggest_roles("If it describes what was judged", **{role: at}),
                ],
            )

    def _add_fact(self, gathered: GatheredItem, role: str, here: str, line: int) -> None:
        """Record a cell that describes the item. It may be blank in some rows, but two values are refused."""
        columns, above = self._columns, gathered.facts.get(role, "")
        is_blank = columns.is_blank if role == "gold" else MISSING.__contains__
        if not above or (is_blank(above) and here):
            gathered.facts[role] = here
        elif not is_blank(here) and comparison_key(here) != comparison_key(above):
            message = f"Item {quote(gathered.item)} has {role} {quote(here)} here but {quote(above)} above."
            raise error_on_line(line, message, columns.options.suggest_ignoring(columns.headings[columns.roles[role]]))

    def _join_partly_named(self, by_identity: dict[_Identity, GatheredItem]) -> None:
        """Join rows that leave their criterion or system blank to the rows of the same id that give it.

        A voter who is on both sides shows that they are different items, and they are then left apart.
        """
        partly_named = {key: list[_Identity]() for key in by_identity if not all(key)}
        for key in by_identity if partly_named else ():
            for blanked in set(product(key[:1], *((name, "") for name in key[1:]))):
                if blanked != key and blanked in partly_named:
                    partly_named[blanked].append(key)
        for key, fuller_keys in partly_named.items():
            gathered, fuller = by_identity[key], [by_identity[other] for other in fuller_keys if other in by_identity]
            if not fuller or any(not other.votes.keys().isdisjoint(gathered.votes) for other in fuller):
                continue
            if len(fuller) > 1:
                message = f"Item {quote(gathered.item)} has several systems or criteria. Say on every row which it is."
                raise error_on_line(gathered.line, message)
            fuller[0].votes |= by_identity.pop(key).votes
            for role, cell in gathered.facts.items():
                self._add_fact(fuller[0], role, cell, gathered.line)


def _composed(name: str) -> str:
    """Return a name with its accents composed, so that a row typed on a Mac joins its item. Long text is left as is."""
    return unicodedata.normalize("NFC", name) if len(name) <= DEFAULT_LIMITS.name_length else name

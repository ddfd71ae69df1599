"""Reads a table of battles, in which a row is one sitting: `item,voter,first,second,winner`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.headings import HEADINGS, plain_heading
from jurybox.core.formats.recorded.row import DRAW, RecordedRow, RecordedSitting, RecordedVote
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.gathering import GatheredItem, ItemGatherer
from jurybox.core.voting.names import fold

_DRAW_WORDS = re.compile(r"(?:tied?|draw)?(?:both(?:are)?(?:bad|good)?)?|equal|same|neither|nopreference")
_SIDE_LETTERS = {"first": "a", "second": "b"}


def read_battles(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield a row for each item of a table of battles. A blank winner is a sitting that failed."""
    gatherer, builder = ItemGatherer(columns, ["winner"]), columns.row_builder()
    items = list(gatherer.gather(_between_two_systems(rows, columns)))
    sides = _words_for_sides(columns, {name for item in items for seat in item.votes for name in seat[1:]})
    # An outcome is a candidate. So where one is a draw, every row has that candidate: in some alone it would be a tell.
    golds = {item.facts.get("gold", "") for item in items}
    has_draws = any(_is_draw(gold) and not columns.is_blank(gold) for gold in golds)
    for item in items:
        try:
            fields = gatherer.describe(item)
            fields |= _votes_of(item, fields.get("gold"), columns, sides, has_draws=has_draws)
            row = builder.build(item.line, fields)
        except InvalidInput as error:
            raise move_to_line(error, item.line) from None
        yield row


def _between_two_systems(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[CsvRow]:
    """Yield the rows, but leave out with a warning each battle of a system against itself, which ranks nothing."""
    first, second = columns.roles["first"], columns.roles["second"]
    for row in rows:
        if row.cells[first] and fold(row.cells[first]) == fold(row.cells[second]):
            columns.notes.warn("A battle of a system against itself was left out.", row.line)
        else:
            yield row


def _words_for_sides(columns: TableColumns, systems: set[str]) -> dict[str, int]:
    """Return the words that name a side, such as `model_a`, `left` or `A`, with 0 for the first and 1 for the second.

    A word that is the name of one of the table's systems names no side.
    """
    sides = {
        plain_heading(word): side
        for side, (role, letter) in enumerate(_SIDE_LETTERS.items())
        for word in (*HEADINGS[role], letter, f"response {letter}", columns.headings[columns.roles[role]])
    }
    names = set(map(plain_heading, systems))
    return {word: side for word, side in sides.items() if word not in names}


def _votes_of(
    item: GatheredItem, gold: str | None, columns: TableColumns, sides: Mapping[str, int], *, has_draws: bool
) -> dict[str, Any]:
    """Return an item's candidates, outcome and sittings. With `has_draws`, a pair's sittings become choices."""
    by_voter: dict[str, list[RecordedSitting]] = {}
    for (voter, first, second), (winner, *_) in item.votes.items():
        sittings = by_voter.setdefault(voter, [])
        if not columns.is_blank(winner) or winner in (first, second):
            sittings.append(RecordedSitting(first, second, _winner(winner, (first, second), sides, columns)))
    pairs = list(dict.fromkeys(seat[1:] for seat in item.votes))
    names = tuple(dict.fromkeys(name for pair in pairs for name in pair))
    if gold is not None and len(pairs) == 1:
        gold = _winner(gold, pairs[0], sides, columns) or DRAW
    elif gold is not None and gold not in names and _is_draw(gold):
        gold = DRAW
    if has_draws and len(names) == 2:
        votes = {voter: _as_choice(sittings) for voter, sittings in by_voter.items()}
        return {"candidates": (*names, DRAW), "authors": {name: name for name in names}, "gold": gold, "votes": votes}
    return {"candidates": names, "gold": gold, "votes": dict.fromkeys(by_voter), "sittings": by_voter}


def _winner(cell: str, pair: tuple[str, str], sides: Mapping[str, int], columns: TableColumns) -> str | None:
    """Return the system of a pair that a cell gives by its name or by its side, or None for a draw."""
    if named := [name for name in pair if fold(name) == fold(cell)]:
        return named[0]
    if (side := sides.get(plain_heading(cell))) is not None:
        return pair[side]
    if _is_draw(cell):
        return None
    no_vote = Suggestion.of("If it means no vote", missing=[*columns.options.missing, cell])
    raise InvalidInput.at(
        (), f"The winner must be {quote(pair[0])}, {quote(pair[1])} or 'tie', not {quote(cell)}.", no_vote
    )


def _is_draw(cell: str) -> bool:
    """Say whether a cell means a draw, as `tie`, `both_bad` and `tie (bothbad)` do."""
    word = plain_heading(cell.partition(" (")[0])
    return bool(word and _DRAW_WORDS.fullmatch(word))


def _as_choice(sittings: list[RecordedSitting]) -> RecordedVote:
    """Return one voter's sittings on a pair as a choice or, where they differ, as each result's share of them."""
    wins = Counter(str(sitting.winner or DRAW) for sitting in sittings)
    return {name: won / len(sittings) for name, won in wins.items()} if len(wins) > 1 else min(wins, default=None)

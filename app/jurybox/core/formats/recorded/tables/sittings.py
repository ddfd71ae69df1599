"""A row for each pairwise sitting: `item,voter,first,second,winner`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.csv_table import CsvRow, heading_key
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.row import DRAW, RecordedRow, RecordedSitting, RecordedVote
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.questions import GatheredItem, ItemGatherer
from jurybox.core.voting.names import fold


def read_sittings(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """A blank winner is a sitting that failed."""
    questions, builder = ItemGatherer(columns, ["winner"]), columns.row_builder()
    gathered = list(questions.gather(rows))
    # An outcome is a candidate. So where one is a draw, every row has that candidate: in some alone it would be a tell.
    has_draws = any(
        _is_draw(gold) and not columns.is_blank(gold) for gold in {each.facts.get("gold", "") for each in gathered}
    )
    for question in gathered:
        try:
            fields = questions.describe(question)
            fields |= _sittings(question, fields.get("gold"), columns, has_draws)
            row = builder.build(question.line, fields)
        except InvalidInput as error:
            raise move_to_line(error, question.line) from None
        yield row


def _sittings(question: GatheredItem, gold: str | None, columns: TableColumns, has_draws: bool) -> dict[str, Any]:
    sides = [columns.keys[columns.roles[role]] for role in ("first", "second")]
    by_voter: dict[str, list[RecordedSitting]] = {}
    for (voter, first, second), (winner, *_) in question.votes.items():
        sittings = by_voter.setdefault(voter, [])
        if not columns.is_blank(winner) or winner in (first, second):
            sittings.append(RecordedSitting(first, second, _winner(winner, first, second, sides)))
    pairs = list(dict.fromkeys(seat[1:] for seat in question.votes))
    names = tuple(dict.fromkeys(name for pair in pairs for name in pair))
    if gold is not None and len(pairs) == 1:
        gold = _winner(gold, names[0], names[-1], sides) or DRAW
    elif gold is not None and gold not in names and _is_draw(gold):
        gold = DRAW
    if has_draws and len(names) == 2:
        votes = {voter: _as_choice(sittings) for voter, sittings in by_voter.items()}
        return {"candidates": (*names, DRAW), "authors": {name: name for name in names}, "gold": gold, "votes": votes}
    return {"candidates": names, "gold": gold, "votes": dict.fromkeys(by_voter), "sittings": by_voter}


def _winner(cell: str, first: str, second: str, sides: list[str]) -> str | None:
    """A winner is given by its name, or by the heading of its column. None is a draw."""
    by_side = {"first": first, "second": second, sides[0]: first, sides[1]: second}
    winner = {fold(first): first, fold(second): second}.get(fold(cell)) or by_side.get(heading_key(cell))
    if winner is None and not _is_draw(cell):
        raise InvalidInput.at((), f"The winner is {quote(first)}, {quote(second)} or 'tie', not {quote(cell)}.")
    return winner


def _is_draw(cell: str) -> bool:
    """Chatbot Arena also writes `tie (bothbad)`."""
    return cell.lower().partition(" (")[0] in (DRAW, "draw")


def _as_choice(sittings: list[RecordedSitting]) -> RecordedVote:
    wins = Counter(str(sitting.winner or DRAW) for sitting in sittings)
    return {name: won / len(sittings) for name, won in wins.items()} if len(wins) > 1 else min(wins, default=None)

"""A row for each pairwise sitting: `item,voter,first,second,winner`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow, heading_key
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.row import DRAW, RecordedRow, Sitting, Vote
from jurybox.core.formats.recorded.tables.columns import Columns
from jurybox.core.formats.recorded.tables.questions import Question, Questions
from jurybox.core.formats.recorded.terms import finish_row
from jurybox.core.voting.names import fold


def read_sittings(rows: Iterable[CsvRow], columns: Columns) -> Iterator[RecordedRow]:
    """A blank winner is a sitting that failed."""
    questions = Questions(columns, ["winner"])
    gathered = list(questions.gather(rows))
    sides = [columns.keys[columns.roles[role]] for role in ("first", "second")]
    # An outcome is a candidate. So where one is a draw, every row has that candidate: in some alone it would be a tell.
    has_draws = any(_is_draw(question.facts.get("gold", "")) for question in gathered)
    for question in gathered:
        try:
            fields, said = questions.describe(question)
            fields |= _sittings(question, fields.get("gold"), sides, has_draws)
            finish_row(fields, said, columns.options, columns.notes, question.line)
        except InvalidInput as error:
            raise move_to_line(error, question.line) from None
        yield RecordedRow(question.line, **fields)


def _sittings(question: Question, gold: str | None, sides: list[str], has_draws: bool) -> dict[str, Any]:
    by_voter: dict[str, list[Sitting]] = {}
    for (voter, first, second), (winner, *_) in question.votes.items():
        sittings = by_voter.setdefault(voter, [])
        if winner not in MISSING or winner in (first, second):
            sittings.append(Sitting(first, second, _winner(winner, first, second, sides)))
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


def _as_choice(sittings: list[Sitting]) -> Vote:
    wins = Counter(str(sitting.winner or DRAW) for sitting in sittings)
    return {name: won / len(sittings) for name, won in wins.items()} if len(wins) > 1 else min(wins, default=None)

"""Refuses a long table, or a table of battles, whose values cast doubt on the roles of its columns."""

from collections import defaultdict

from jurybox.core.errors import quote
from jurybox.core.formats.csv_table import heading_words
from jurybox.core.formats.recorded import headings
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.resemblance import values_of
from jurybox.core.formats.shapes import Shape
from jurybox.core.voting.names import fold, listed

_MOST_COMPARED = 100
_LABELS = frozenset({Shape.LETTER, Shape.BOOLEAN, Shape.VERDICT})


def question_long(columns: TableColumns) -> None:
    """Raise InvalidInput, with the options that would settle it, if a long table's vote or voter is in doubt."""
    if "vote" not in columns.options.columns:
        vote = columns.roles["vote"]
        _question_layout(columns)
        if columns.keys[vote] != "vote":
            _question_vote(columns)
        if values_of(columns, vote).shapes == {Shape.LIST}:
            message = f"The column {quote(columns.headings[vote])} holds lists, but a row can have only one vote."
            raise columns.refusal(message, columns.suggest_roles("If each list is one answer", vote=vote))
    _mention_outcomes(columns, columns.roles["vote"])


def question_battles(columns: TableColumns) -> None:
    """Raise InvalidInput if the two sides are so often equal that they may be the votes of two judges."""
    first, second = sides = [columns.roles["first"], columns.roles["second"]]
    equal = sum(fold(cells[first]) == fold(cells[second]) for _, cells in columns.sample)
    if 3 * equal > len(columns.sample) and "first" not in columns.options.columns:
        raise columns.refusal(
            f"The columns {listed([columns.headings[at] for at in sides])} are often equal, and may be judges.",
            columns.suggest_voters("If they are", [*sides, *_undescribed(columns)]),
            columns.suggest_roles("If each row is a battle", first=first, second=second),
        )
    _mention_outcomes(columns, columns.roles["winner"])


def _mention_outcomes(columns: TableColumns, vote: int) -> None:
    """Warn, where a table has no outcomes, of each column that may hold them and has one value for each item."""
    for at in () if "gold" in columns.roles else columns.free()[:_MOST_COMPARED]:
        words = heading_words(columns.headings[at])
        is_verdict = headings.suggests_vote(words) and values_of(columns, at).resembles(values_of(columns, vote))
        if (is_verdict or headings.suggests_outcome(words) or headings.suggests_person(words)) and not _varies(
            columns, at
        ):
            as_gold = columns.suggest_roles("If it holds outcomes", gold=at)
            columns.notes.warn(f"{quote(columns.headings[at])} is metadata.", suggest=as_gold)


def _question_layout(columns: TableColumns) -> None:
    """Ask whether a table is wide, where its `judge` may be one judge, or its `model` may be what was judged."""
    voter, vote = columns.roles["voter"], columns.roles["vote"]
    if "voter" in columns.options.columns or columns.keys[voter] in headings.SURELY_VOTER:
        return
    votes, others = values_of(columns, vote), _undescribed(columns)
    unknown = [at for at in others if not headings.suggests_vote(heading_words(columns.headings[at]))]
    alike = [at for at in others if values_of(columns, at).resembles(votes)]
    as_long = columns.suggest_roles("With a row for each vote", voter=voter, vote=vote)
    if _varies(columns, voter):
        if len(judges := [at for at in alike if at in unknown]) < 2:
            return
        as_wide = columns.suggest_wide("If it names what was judged", judges, system=voter)
    elif values_of(columns, voter).resembles(votes):
        as_wide = columns.suggest_wide("If it holds one judge's votes", [voter, *alike])
    elif unknown:
        as_wide = columns.suggest_wide("With a column for each judge", alike)
    else:
        return
    raise columns.refusal(f"The column {quote(columns.headings[voter])} may not name the voters.", as_wide, as_long)


def _question_vote(columns: TableColumns) -> None:
    """Ask which column is the vote, where another could be as well as the one whose heading is listed first."""
    vote = columns.roles["vote"]
    votes, varies = values_of(columns, vote), _varies(columns, vote)
    # What all of an item's voters share, under such a heading, may be its right answer or the text that they judged.
    may_describe_item = not varies and columns.keys[vote] in (*headings.VOTE_OR_GOLD, "response")
    is_weak = may_describe_item or Shape.PROSE in votes.shapes or columns.keys[vote] not in headings.USUAL_VOTE
    named = columns.find(headings.HEADINGS["vote"])

    def is_rival(at: int) -> bool:
        """Say whether the column at a position could be the vote."""
        values = values_of(columns, at)
        is_prose_beside_votes = Shape.PROSE in values.shapes - votes.shapes and not may_describe_item
        if not values.cells or is_prose_beside_votes or (varies and not _varies(columns, at)):
            return False
        if at in named:
            return is_weak or columns.keys[at] in headings.USUAL_VOTE or values.resembles(votes)
        may_be_vote = headings.suggests_vote(heading_words(columns.headings[at])) or _varies(columns, at)
        return (
            may_describe_item and may_be_vote and (values.resembles(votes) or values.shapes <= votes.shapes | _LABELS)
        )

    if rivals := list(filter(is_rival, dict.fromkeys(named + _undescribed(columns)))):
        may_be_gold = "gold" not in columns.roles and columns.keys[vote] in headings.VOTE_OR_GOLD and not varies
        as_gold = {"gold": vote} if may_be_gold and votes.shapes & values_of(columns, rivals[0]).shapes else {}
        raise columns.refusal(
            f"The columns {listed([columns.headings[at] for at in (vote, *rivals)])} could each be the vote.",
            columns.suggest_roles(f"For {quote(columns.headings[rivals[0]])}", vote=rivals[0], **as_gold),
            columns.suggest_roles(f"For {quote(columns.headings[vote])}", vote=vote),
        )


def _undescribed(columns: TableColumns) -> list[int]:
    """Return the columns that have no role, and whose headings do not show them to be metadata."""
    return [at for at in columns.free()[:_MOST_COMPARED] if not headings.is_description(columns.headings[at])]


def _varies(columns: TableColumns, at: int) -> bool:
    """Say whether the rows of some item in the sample differ in the column at a position."""
    values = defaultdict(set)
    for _, cells in columns.sample:
        if cells[at] and not columns.options.is_missing(cells[at]):
            values[columns.identity(cells)].add(cells[at])
    return any(len(said) > 1 for said in values.values())

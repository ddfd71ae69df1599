"""Whether a table has a row for each vote and, if so, which column is the vote."""

from collections import defaultdict

from jurybox.core.errors import quote
from jurybox.core.formats.csv_table import heading_words
from jurybox.core.formats.recorded.building import DETAILS
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.formats.recorded.tables import headings
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.resemblance import ColumnValues, PooledValues, Resemblance
from jurybox.core.formats.shapes import Shape
from jurybox.core.voting.names import listed

_MOST_PEERS = 20
_LABELS = frozenset({Shape.LETTER, Shape.BOOLEAN, Shape.VERDICT})


def claim_long(columns: TableColumns) -> bool:
    """Give every column its role if the table is long. InvalidInput shows the option that would settle a doubt."""
    roles = columns.roles
    if columns.judges or roles.keys() & {"votes", "samples"}:
        return False
    if "voter" not in roles and not _claim_voter(columns):
        if roles.keys() & {"vote", "winner"} or columns.find(headings.VOTE[:2]):
            message = "The header has a vote column but no 'voter' or 'worker' column."
            raise columns.refusal(message, columns.suggest_roles("To name it", voter=None))
        return False
    columns.claim("item", (*headings.ITEM, "question", *headings.OTHER_ITEM))
    columns.claim("gold", headings.GOLD)
    for role in ("candidates", *DETAILS):
        columns.claim(role, [role])
    if not _claim_sitting(columns):
        columns.claim("swapped", ["swapped"])
        if "vote" not in roles:
            roles["vote"] = _vote_column(columns)
        _refuse_lists(columns)
    if "item" not in roles:
        message = "The header has no 'item' or 'task' column to say what was voted on."
        raise columns.refusal(message, columns.suggest_roles("To name it", item=None))
    if "gold" not in roles:
        _mention_possible_gold(columns)
    return True


def _claim_voter(columns: TableColumns) -> bool:
    for at in columns.find(headings.VOTER):
        is_sure = columns.keys[at] in headings.SURELY_VOTER or columns.roles.keys() & {"vote", "winner"}
        if is_sure or _names_voters(columns, at):
            columns.roles["voter"] = at
            return True
    return False


def _names_voters(columns: TableColumns, at: int) -> bool:
    """Or is it a wide table, where `judge` is one judge, or `model` is what was judged?"""
    has_sittings = len(columns.find(headings.SITTING)) == len(headings.SITTING)
    votes = columns.find(headings.VOTE + headings.OTHER_VOTE)
    items = (
        [columns.roles["item"]] if "item" in columns.roles else columns.find(headings.ITEM + headings.OTHER_ITEM)[:1]
    )
    if has_sittings or not votes:
        return has_sittings
    names = [columns.roles[role] for role in IDENTITY if role in columns.roles] + columns.find(IDENTITY[1:])
    keys = [tuple(cells[column] for column in items + names) for _, cells in columns.sample]
    if columns.keys[at].endswith(("id", "name")) or (items and len(set(keys)) < len(keys)):
        return True
    peers = [other for other in columns.free() if other != at and other not in items][:_MOST_PEERS]
    beside = PooledValues(ColumnValues(columns.values(other)) for other in peers)
    return beside.evidence(ColumnValues(columns.values(at))) is not Resemblance.STRONG


def _claim_sitting(columns: TableColumns) -> bool:
    roles = columns.roles
    missing = [role for role in headings.SITTING if role not in roles and not columns.find([role])]
    if missing and roles.keys() & set(headings.SITTING):
        naming = columns.suggest_roles("", **dict.fromkeys(missing))
        raise columns.refusal(f"A row for each sitting also needs {listed(missing)}.", naming)
    if missing or "vote" in roles:
        return False
    for role in headings.SITTING:
        columns.claim(role, [role])
    return True


def _vote_column(columns: TableColumns) -> int:
    named = columns.find(headings.VOTE + headings.OTHER_VOTE)
    if not named:
        message = "The header has a voter column but no 'vote' or 'label' column."
        raise columns.refusal(message, columns.suggest_roles("To name the column of votes", vote=None))
    first = named[0]
    rivals = [] if columns.keys[first] == "vote" else _rivals(columns, first, named)
    if not rivals:
        return first
    either = listed([columns.headings[at] for at in (first, *rivals)])
    may_be_gold = "gold" not in columns.roles and columns.keys[first] in headings.VOTE_OR_GOLD
    is_alike = ColumnValues(columns.values(first)).shapes & ColumnValues(columns.values(rivals[0])).shapes
    roles = {"vote": rivals[0]} | ({"gold": first} if may_be_gold and is_alike and not _varies(columns, first) else {})
    raise columns.refusal(
        f"The columns {either} could each be the vote.",
        columns.suggest_roles(f"For {quote(columns.headings[rivals[0]])}", **roles),
        columns.suggest_roles(f"For {quote(columns.headings[first])}", vote=first),
    )


def _rivals(columns: TableColumns, first: int, named: list[int]) -> list[int]:
    """The columns that could be the vote as well as the one with the most telling heading."""
    own = ColumnValues(columns.values(first))
    gold = PooledValues([ColumnValues(columns.values(columns.roles["gold"]))] if "gold" in columns.roles else [])
    varies, is_like_gold = _varies(columns, first), gold.evidence(own)
    # What all of an item's voters share, under such a heading, may be its right answer or the text that they judged.
    may_describe_item = not varies and columns.keys[first] in (*headings.VOTE_OR_GOLD, "response")

    def is_rival(at: int) -> bool:
        values = ColumnValues(columns.values(at))
        if not values.by_line or (varies and not _varies(columns, at)):
            return False
        if at not in named:
            return may_describe_item and _may_be_vote(columns, at, own)
        if may_describe_item and (_varies(columns, at) or not is_like_gold):
            return True
        if is_like_gold != (like_gold := gold.evidence(values)):
            return like_gold > is_like_gold
        if (Shape.PROSE in own.shapes) != (Shape.PROSE in values.shapes):
            return Shape.PROSE in own.shapes
        is_alike = PooledValues([own]).evidence(values) is Resemblance.STRONG
        return is_alike or columns.keys[at] in headings.VOTE or columns.keys[first] not in headings.VOTE

    others = [at for at in columns.free()[: 5 * _MOST_PEERS] if at not in named]
    return list(filter(is_rival, named[1:] + others))


def _may_be_vote(columns: TableColumns, at: int, shared: ColumnValues) -> bool:
    """Of a column under an unknown heading, beside one on which no item's voters differ."""
    values, words = ColumnValues(columns.values(at)), heading_words(columns.headings[at])
    is_alike = bool(PooledValues([shared]).evidence(values))
    if headings.suggests_vote(words):
        return is_alike or values.shapes <= shared.shapes | _LABELS
    return _varies(columns, at) and (is_alike or values.shapes <= _LABELS)


def _varies(columns: TableColumns, at: int) -> bool:
    """Whether the voters of some item differ in this column."""
    keys = [columns.roles[role] for role in IDENTITY if role in columns.roles]
    values = defaultdict(set)
    for _, cells in columns.sample:
        if cells[at] and not columns.options.is_missing(cells[at]):
            values[tuple(cells[key] for key in keys)].add(cells[at])
    return any(len(said) > 1 for said in values.values())


def _refuse_lists(columns: TableColumns) -> None:
    at = columns.roles["vote"]
    if "vote" not in columns.options.columns and ColumnValues(columns.values(at)).shapes == {Shape.LIST}:
        message = f"The column {quote(columns.headings[at])} holds lists, and a row has one vote."
        raise columns.refusal(message, columns.suggest_roles("If each list is one answer", vote=at))


def _mention_possible_gold(columns: TableColumns) -> None:
    for at in columns.free():
        if headings.suggests_outcome(heading_words(columns.headings[at])) and not _varies(columns, at):
            as_gold = columns.suggest_roles("If it holds outcomes", gold=at)
            columns.notes.warn(f"{quote(columns.headings[at])} is metadata.", suggest=as_gold)

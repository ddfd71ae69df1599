"""Gives a table's columns their roles, from the options and then from the headings. No cell is looked at here."""

from enum import Enum, auto

from jurybox.core.errors import Suggestion
from jurybox.core.formats.recorded import headings
from jurybox.core.formats.recorded.building import DETAILS
from jurybox.core.formats.recorded.headings import HEADINGS
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.voting.names import listed

BATTLE = ("first", "second", "winner")
PATHS_HINT = "In JSON, a name may be a dotted path to a nested key, such as results.score."


class TableLayout(Enum):
    """What one row of a table holds."""

    WIDE = auto()
    """One item, with a column for each judge."""
    LONG = auto()
    """One judge's vote on one item."""
    BATTLES = auto()
    """One judge's comparison of two systems."""
    CRITERIA = auto()
    """One judge's votes on one item, with a column for each criterion."""


def give_roles(columns: TableColumns) -> TableLayout:
    """Give every column its role, and return the table's layout. A header that lacks a needed role is refused."""
    layout = _layout_of(columns)
    columns.claim("item", "candidates", *DETAILS)
    if layout is TableLayout.CRITERIA:
        _give_criteria_roles(columns)
    elif layout is TableLayout.WIDE:
        _give_wide_roles(columns)
    else:
        columns.claim("gold", "voter", "reason", *(BATTLE if layout is TableLayout.BATTLES else ("vote", "swapped")))
        columns.claim_heading("item", ["question"] if "voter" in columns.roles else [])
        _require(columns, *(BATTLE if layout is TableLayout.BATTLES else ("vote", "item")))
    return layout


def _layout_of(columns: TableColumns) -> TableLayout:
    """Return the layout that the options ask for, or else the one that the headings show."""
    asked = columns.roles.keys()
    if columns.criteria:
        return TableLayout.CRITERIA
    if columns.judges or asked & {"votes", "samples"}:
        return TableLayout.WIDE
    if asked & set(BATTLE) or ("vote" not in asked and all(columns.find(HEADINGS[role]) for role in BATTLE)):
        return TableLayout.BATTLES
    has_voter, has_vote = (bool(columns.find(HEADINGS[role])) for role in ("voter", "vote"))
    if asked & {"voter", "vote"} or columns.find(headings.SURELY_VOTER) or (has_voter and has_vote):
        return TableLayout.LONG
    if columns.find(["vote", "choice"]):
        raise columns.refusal(
            "The header has a vote column but no 'voter' or 'worker' column, and no 'votes'.",
            columns.suggest_roles("To name it", voter=None),
            columns.suggest_roles("If one judge gave every vote", vote=columns.find(["vote", "choice"])[0]),
        )
    return TableLayout.WIDE


def _require(columns: TableColumns, *roles: str) -> None:
    """Refuse a header in which no column has one of these roles."""
    if missing := [role for role in roles if role not in columns.roles]:
        naming = columns.suggest_roles("To name it" if len(missing) == 1 else "To name them", **dict.fromkeys(missing))
        raise columns.refusal(f"The header has no {listed(missing)} column. It has {listed(columns.headings)}.", naming)


def _give_criteria_roles(columns: TableColumns) -> None:
    """Give the remaining roles where each criterion has a column. No heading gives the outcome of several criteria."""
    columns.claim_heading("voter", (*headings.SURELY_VOTER, "judge"))
    columns.claim_reasons(columns.criteria)
    if "criterion" in columns.roles:
        message = "The table has a 'criterion' column, and 'criteria' names others."
        raise columns.refusal(message, columns.suggest_ignoring("To keep it as metadata", [columns.roles["criterion"]]))
    if len(columns.criteria) == 1:
        columns.claim_heading("gold", ["gold"])
    elif "gold" in columns.roles:
        raise columns.refusal(
            "One column cannot hold the outcomes of several criteria. Give them in a separate file of outcomes, with "
            "a column `criterion`."
        )
    elif columns.people.answer_of:
        raise columns.refusal(
            "One column cannot hold a person's answers on several criteria. Give them in a separate file of "
            "outcomes, with a column `criterion`."
        )
    if "voter" in columns.roles:
        _require(columns, "item")


def _give_wide_roles(columns: TableColumns) -> None:
    """Give the remaining roles of a wide table, in which each column that has no other role is a judge."""
    roles = columns.roles
    columns.keep_shown_as_text()
    columns.claim("gold", *headings.NESTED)
    if roles.keys() & {"votes", "samples"}:
        return
    columns.claim_heading("gold", headings.VOTE_OR_GOLD)
    if columns.judges:
        columns.claim_reasons(columns.judges)
        return
    has_outcomes = "gold" in roles or columns.people.answer_of
    if not (has_outcomes or "item" in roles or headings.heading_for("item", columns.options.ignore, columns.options)):
        raise columns.refusal(
            "Expected a header: 'item', 'voter' and 'vote', or else 'item' or 'gold' and a column for each voter. "
            + PATHS_HINT,
            columns.suggest_roles("With a row for each vote", item=None, voter=None, vote=None),
            Suggestion.of("With a column for each voter", voters="NAME,NAME"),
            Suggestion.of("With a column for each criterion", criteria="NAME,NAME"),
        )
    columns.claim_reasons([at for at in columns.free() if not headings.is_description(columns.headings[at])])
    columns.judges = [at for at in columns.free() if not headings.is_description(columns.headings[at])]
    if not columns.judges:
        raise columns.refusal(
            "The header names no voter. If the responses have not been judged yet, run `jurybox judge` first.",
            Suggestion.of("To name the columns of votes", voters="NAME,NAME"),
        )

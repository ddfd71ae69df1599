"""Checks whether the columns that a wide table's headings made judges really hold votes."""

from collections.abc import Mapping

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.csv_table import heading_words
from jurybox.core.formats.recorded import headings
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.declarations import DeclaredAnswers
from jurybox.core.formats.recorded.tables.resemblance import ColumnValues, family_of, pooled, values_of
from jurybox.core.formats.recorded.tables.roles import PATHS_HINT
from jurybox.core.formats.recorded.tables.wide import with_distinct_items
from jurybox.core.formats.shapes import NUMBERS, Shape
from jurybox.core.tasks.vocabulary import MOST_LABELS
from jurybox.core.voting.names import listed

_MOST_FAMILIES = 5
_MOST_WORDS_FOR_NO_VOTE = 2
_FEWEST_VALUES_TO_ASK_ABOUT = 5
_FEWEST_FREE_ANSWERS_TO_ASK_ABOUT = 13
_FREE_TEXT = NUMBERS | {Shape.WORDS, Shape.CODE}


def question_wide(columns: TableColumns) -> None:
    """Raise InvalidInput, with the options that would settle it, if a column that was taken for a judge may be none."""
    if columns.options.voters or not columns.judges:
        return
    list(with_distinct_items(columns.sample, columns))  # A long table with unknown headings shows itself so.
    sampled = {at: values_of(columns, at) for at in columns.judges}
    values = {at: each for at, each in sampled.items() if each.cells}
    words = {at: heading_words(columns.headings[at]) for at in columns.judges}
    suspects = [at for at in values if _has_suspect_heading(at, words, values[at], columns)]
    if len(suspects) == len(values) > 1 and not any(_may_be_gold(at, words, columns) for at in suspects):
        suspects = []  # The judges are all named alike, as `m1_correct` and `m2_correct` are.
    unlike = _unlike_the_votes(values, suspects, columns)
    if outcomes := [at for at in suspects if at not in unlike and _may_be_gold(at, words, columns)]:
        people = [columns.headings[at] for at in outcomes]
        raise columns.refusal(
            f"The column {quote(columns.headings[outcomes[0]])} could be the outcomes or a judge.",
            columns.suggest_roles("To read it as outcomes", gold=outcomes[0]),
            columns.suggest_ignoring("To keep it as metadata", outcomes[:1]),
            columns.suggest_voters("To read all as judges", columns.judges),
            *[Suggestion.of("If each is a person's answers", annotators=people)] * (len(people) > 1),
        )
    if doubtful := sorted({*unlike, *(suspects if len(values) > 1 else ())}):
        raise _may_hold_no_votes(doubtful, values, columns)
    for at in values:
        if _is_only_person(at, words, columns):
            as_gold = columns.suggest_roles("If it holds outcomes", gold=at)
            columns.notes.warn(f"{quote(columns.headings[at])} was read as a judge.", suggest=as_gold)


def _unlike_the_votes(values: Mapping[int, ColumnValues], suspects: list[int], columns: TableColumns) -> list[int]:
    """Return the columns whose values are not the declared answers or, with none declared, are unlike the others'.

    A column with too few values to tell gets a warning instead, if they are of the same kind as the votes.
    """
    declared = DeclaredAnswers(columns)
    if fitting := [at for at in values if declared.fit(at)]:
        return [at for at in values if at not in fitting]
    gold = values_of(columns, columns.roles.get("gold"))
    plain = {at: each for at, each in values.items() if at not in suspects} or values
    family = family_of(gold, plain)
    if not family:
        firsts = sorted(plain.values(), key=lambda each: len(each.words))[:_MOST_FAMILIES]
        family = max((family_of(first, plain) for first in firsts), key=len, default=[])
    votes, unlike = pooled([gold, *(values[at] for at in family)]), []
    may_be_long = bool(columns.find(headings.HEADINGS["voter"], among=columns.judges))
    for at, each in values.items():
        if each.counts_up and len(values) > 1:
            may_be_chance = each.agreement(pooled([gold, *(values[other] for other in family if other != at)])) > 1 / 2
        elif at not in family and not each.resembles(votes):
            kinds = votes.shapes | _FREE_TEXT if votes.shapes & NUMBERS else votes.shapes
            fewest = _FEWEST_FREE_ANSWERS_TO_ASK_ABOUT if Shape.INTEGER in votes.shapes else _FEWEST_VALUES_TO_ASK_ABOUT
            may_be_chance = len(each.cells) < fewest and each.shapes <= kinds and not may_be_long
        else:
            continue
        if may_be_chance:
            doubt = (
                f"{quote(columns.headings[at])} was read as a judge, though it has too few values to tell whether it "
                "holds votes."
            )
            columns.notes.warn(doubt, suggest=columns.suggest_ignoring("If it is none", [at]))
        else:
            unlike.append(at)
    return unlike


def _has_suspect_heading(at: int, words: Mapping[int, list[str]], values: ColumnValues, columns: TableColumns) -> bool:
    """Say whether a heading hints at outcomes, a summary of the votes or a measurement.

    A judge may be called `cost` if it says `approve`, but numbers or booleans under that heading could be anything.
    """
    own = words[at]
    is_judges_score = own[-1:] == ["score"] and own[:-1] in words.values()
    is_measure = (headings.suggests_measure(own) or is_judges_score) and values.shapes <= NUMBERS | {Shape.BOOLEAN}
    return is_measure or headings.suggests_summary(own) or _may_be_gold(at, words, columns)


def _may_be_gold(at: int, words: Mapping[int, list[str]], columns: TableColumns) -> bool:
    """Say whether a heading hints at outcomes. `human_label` does beside `m1`, but not beside `m1_label`."""
    own = words[at]
    if own == ["y"] and (["x"] in words.values() or ["z"] in words.values()):
        return False
    if len(own) > 1 and _is_only_person(at, words, columns):
        return sum(other[-1:] == own[-1:] for other in words.values()) == 1
    return headings.suggests_outcome(own)


def _is_only_person(at: int, words: Mapping[int, list[str]], columns: TableColumns) -> bool:
    """Say whether a column is the only one headed like `human`, in a table that has no outcomes."""
    if "gold" in columns.roles or not headings.suggests_person(words[at]):
        return False
    return sum(other[:1] == words[at][:1] for other in words.values()) == 1


def _may_hold_no_votes(doubtful: list[int], values: Mapping[int, ColumnValues], columns: TableColumns) -> InvalidInput:
    """Make the refusal that names the doubtful columns, and offers each reading that the table may have."""
    first = values[doubtful[0]]
    line, cell = first.cells[0]
    names = listed([columns.headings[at] for at in doubtful])
    message = f"The column{'s' * (len(doubtful) > 1)} {names} may hold no votes: line {line} has {quote(cell)}."
    fitting = list(filter(DeclaredAnswers(columns).fit, values))
    choices = [columns.suggest_ignoring("To keep that as metadata", doubtful)] * (len(doubtful) < len(columns.judges))
    if not fitting or set(doubtful) <= set(fitting):  # A judge's vote outside the declared answers would be refused.
        choices.append(columns.suggest_voters("To read all as judges", columns.judges))
    elif len(first.words) <= _MOST_WORDS_FOR_NO_VOTE:
        choices.append(Suggestion.of("If it failed to vote", missing=[*columns.options.missing, *sorted(first.words)]))
    if any(values[at].shapes <= {Shape.LIST, Shape.OBJECT} for at in doubtful):
        message += f" {PATHS_HINT}"
        choices.append(columns.suggest_roles("To name the votes", voter=None, vote=None))
    elif len(first.words) <= MOST_LABELS and not first.shapes & {Shape.PROSE, Shape.FRACTION, Shape.INTEGER}:
        message += " If a judge has its own words for the labels, give them as `aliases` in a task."
        choices += columns.suggest_splitting(doubtful[0]) if len(doubtful) == 1 < len(columns.judges) else []
    if len(columns.judges) == 2 and (voters := columns.find(headings.HEADINGS["voter"], among=columns.judges)):
        vote = next(at for at in columns.judges if at != voters[0])
        choices.insert(0, columns.suggest_roles("With a row for each vote", voter=voters[0], vote=vote))
    if all(columns.find(headings.HEADINGS[side], among=doubtful) for side in ("first", "second")):
        choices = [columns.suggest_roles("If each row is a battle", winner=None), *choices]
    if any(each.shapes <= NUMBERS for each in values.values()):
        choices.append(Suggestion.of("If some are criteria that one judge scored", criteria="NAME,NAME"))
    return columns.refusal(message, *choices)

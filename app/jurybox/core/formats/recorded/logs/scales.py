"""Decides whether a criterion's scores are verdicts, labels or grades, and writes each score as a vote."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import Number
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.logs.runs import CREDIT, FAIL, PARTIAL, PASS, ScoreValue
from jurybox.core.voting.names import listed

ValuesByName = Mapping[str, set[ScoreValue]]
"""The values that each scorer or metric gave, without None."""

_VERDICTS: dict[ScoreValue, str] = {1: PASS, 0: FAIL}
_UNIT = (0, 1)


@dataclass(frozen=True, slots=True)
class VoteFormat:
    """The form of one criterion's votes: grades on a `scale`, choices among `candidates`, or else free labels."""

    scale: tuple[Number, Number] | None = None
    candidates: tuple[str, ...] | None = None
    verdict_range: tuple[Number, Number] = _UNIT
    """The grades that a fail and a pass stand for."""

    def vote(self, value: ScoreValue) -> Any:
        """Write a score as a vote: on a scale a verdict becomes a grade, and off one 1 and 0 become verdicts."""
        if not self.scale:
            return _VERDICTS.get(value, value)
        low, high = map(float, self.verdict_range)
        return low + CREDIT[value] * (high - low) if value in CREDIT else value


def vote_format(
    given: ValuesByName, criterion: str | None, options: ReadOptions, notes: Notes, also: Mapping[str, Any]
) -> VoteFormat:
    """Return the form that a criterion's scores call for, or raise InvalidInput if they are grades of no known scale.

    Partial credit is a grade, as in the tools' own means, unless `judges=scorers` makes it a label. `also` holds the
    options that a suggested `scale` needs beside it.
    """
    values = set[ScoreValue]().union(*given.values())
    is_pooled = options.judges == "scorers"
    if scale := _declared_scale(values, criterion, options):
        if is_pooled and options.scale:
            _refuse_flags_among_grades(given, options)
        return VoteFormat(scale, verdict_range=scale if is_pooled else _UNIT)
    if values <= {PASS, FAIL, *_VERDICTS}:
        return VoteFormat(candidates=(PASS, FAIL))
    if is_pooled and values <= {*CREDIT, *_VERDICTS}:
        return VoteFormat(candidates=(PASS, PARTIAL, FAIL))
    if are_credits(values):
        notes.warn("Scores were read as grades from 0 to 1, with a pass as 1. If the scale is another, give it.")
        return VoteFormat(_UNIT)
    if all(isinstance(value, str) for value in values):
        return VoteFormat()
    raise _no_scale([name for name, own in given.items() if not are_credits(own)], values, options, also)


def are_credits(values: Collection[ScoreValue]) -> bool:
    """Say whether every value is a verdict or a number from 0 to 1."""
    return all(value in CREDIT or (isinstance(value, int | float) and 0 <= value <= 1) for value in values)


def _declared_scale(
    values: set[ScoreValue], criterion: str | None, options: ReadOptions
) -> tuple[Number, Number] | None:
    """Return the scale that the options or the task give to a criterion, unless its scores are plainly not on it.

    One log may hold grades on one criterion, and verdicts or fractions on another.
    """
    scale = options.scale or options.task_scale(criterion)
    if not scale or scale == _UNIT:
        return scale
    numbers = [value for value in values if isinstance(value, int | float)]
    return scale if numbers and not (are_credits(values) and min(numbers) < scale[0]) else None


def _refuse_flags_among_grades(given: ValuesByName, options: ReadOptions) -> None:
    """Raise InvalidInput where one scorer gives just 0 and 1 beside higher grades, since its 1 may mean a pass."""
    flags = [name for name, own in given.items() if own == {0, 1}]
    if flags and not all(map(are_credits, given.values())):
        message = (
            f"{listed(flags)} gave only 0 and 1, which may be verdicts. If they are grades, put the scale in a task."
        )
        raise InvalidInput.at(["scale"], message, Suggestion.of("To leave that out", ignore=[*options.ignore, *flags]))


def _no_scale(
    names: Sequence[str], values: set[ScoreValue], options: ReadOptions, also: Mapping[str, Any]
) -> InvalidInput:
    """Make the refusal of scores that are neither all labels nor all from 0 to 1, with the options that settle it."""
    leave_out = Suggestion.of("To leave that out", ignore=[*options.ignore, *names])
    if words := sorted(value for value in values if isinstance(value, str) and value not in CREDIT):
        no_vote = Suggestion.of("If the words mean no vote", missing=[*options.missing, *words[:12]])
        message = f"The scores of {listed(names)} mix numbers with words, such as {quote(words[0])}."
        return InvalidInput.at(["missing"], message, [no_vote, leave_out])
    numbers = [value for value in values if isinstance(value, int | float)]
    usual = ((low, high) for low, high in ((1, 5), (0, 5), (1, 10), (0, 10), (0, 100)) if low <= min(numbers))
    low, high = next((each for each in usual if max(numbers) <= each[1]), (min(numbers) // 1, max(numbers) // 1 + 1))
    graded = Suggestion.of(f"If they are grades from {low:.0f} to {high:.0f}", scale=f"{low:.0f},{high:.0f}", **also)
    message = (
        f"Not every score of {listed(names)} is a verdict, or a number from 0 to 1. Give their scale, "
        "or a task with a scale for each criterion."
    )
    return InvalidInput.at(["scale"], message, [graded, leave_out])

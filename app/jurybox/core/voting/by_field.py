"""Counts answers in JSON one field at a time, for the option `by_field`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from jurybox.core.errors import quote
from jurybox.core.voting.answers.json_text import canonical, whole_json
from jurybox.core.voting.effort import counting_steps
from jurybox.core.voting.names import listed
from jurybox.core.voting.profile import Absence, Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rule_api.verdict import Verdict, named
from jurybox.core.voting.votes import Choice

_JSON_WORDS = ("true", "false", "null")

CountProfile = Callable[[Profile], Verdict]
"""A function that counts a profile under the election's rule."""


class _FieldCount(NamedTuple):
    """The count of one field on which the answers differ."""

    path: str
    verdict: Verdict
    holders: set[int]
    """The candidates that hold a winning value."""


def decide(rule: Rule[Any], profile: Profile, context: RuleContext[Any]) -> Verdict:
    """Return the rule's verdict on the whole answers or, with the option `by_field`, on each of their fields."""
    if not getattr(context.options, "by_field", False):
        return rule.decide(profile, context)

    def count(part: Profile) -> Verdict:
        if context.budget:
            context.budget.spend(counting_steps(part, rule))
        return rule.decide(part, context)

    return _count_by_field(profile, count, must_certify=getattr(context.options, "max_error", None) is not None)


def _count_by_field(profile: Profile, count: CountProfile, *, must_certify: bool) -> Verdict:
    """Count each field of the answers by the rule, and elect the answer that holds every winning value.

    The order, the scores and any confidence are those of the whole answers, and are kept only where they agree. A
    certificate is about whole answers too, so with `must_certify` any other winner is escalated.
    """
    whole = count(profile)
    if profile.kinds.keys() != {"choice"}:
        return whole
    answers = {at: whole_json(name) or name for at, name in enumerate(profile.candidates)}
    counts = list(_field_counts(answers, "", profile, count))
    if not counts:
        return whole
    holders = set(answers).intersection(*(each.holders for each in counts))
    verdict = Verdict(named(profile, holders), scores=whole.scores, details=whole.details)
    if unsettled := next((each for each in counts if len(each.verdict.winners) != 1), None):
        tied = unsettled.verdict.winners
        verdict.note = f"On {_field_name(unsettled.path)}: " + (
            f"{listed(tied)} are tied." if tied else unsettled.verdict.note or "there is no winner."
        )
        if len(holders) < 2:
            verdict.winners, verdict.reason = [], unsettled.verdict.reason or "fields_conflict"
    elif not holders:
        fields = ", ".join(_field_name(each.path) for each in counts[:10])
        verdict.reason, verdict.note = "fields_conflict", f"No answer holds the winning value of each of {fields}."
    elif verdict.winners == whole.winners:
        verdict = whole
    else:
        verdict.note = "Counted field by field, the winner is not that of the whole answers."
    if len(verdict.winners) == 1 and verdict is not whole and must_certify:
        verdict.reason = "not_certified"
    verdict.could_change = lambda: any(each.verdict.could_change() is not False for each in counts) and None
    return verdict


def _field_counts(values: Mapping[int, Any], path: str, profile: Profile, count: CountProfile) -> Iterator[_FieldCount]:
    """Yield the count of each field at or inside `path`, given each candidate's value there.

    An object's keys, or an array's length, are voted on first. Only the winner's backers vote on what is inside it.
    """
    shapes = {candidate: _shape(value) for candidate, value in values.items()}
    if len(set(shapes.values())) > 1:
        verdict = count(_voting_on(shapes, profile))
        values = {candidate: value for candidate, value in values.items() if shapes[candidate] in verdict.winners}
        yield _FieldCount(path, verdict, set(values))
        if len(verdict.winners) != 1 or not values:
            return
    first = next(iter(values.values()))
    if isinstance(first, dict | list):
        for step in first if isinstance(first, dict) else range(len(first)):
            inner = f"{path}[{step}]" if isinstance(step, int) else f"{path}.{step}" if path else step
            yield from _field_counts({at: value[step] for at, value in values.items()}, inner, profile, count)


def _shape(value: Any) -> str:
    """Describe a value for a vote: an object by its keys, an array by its length, and anything else by itself."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(value)) + "}"
    if isinstance(value, list):
        return f"[{len(value)} items]"
    return value if isinstance(value, str) and value.isidentifier() and value not in _JSON_WORDS else canonical(value)


def _voting_on(values: Mapping[int, str], profile: Profile) -> Profile:
    """Return the profile in which each voter chooses its candidate's value, and abstains if that has none."""
    candidates = tuple(sorted(set(values.values())))
    chosen = [values.get(candidate) for (candidate,) in profile.choices()]
    seats = list(zip(chosen, profile.voters, profile.weights, profile.positions, strict=True))
    voting = [seat for seat in seats if seat[0] is not None]
    return replace(
        profile,
        candidates=candidates,
        votes=[Choice(candidates.index(value)) for value in chosen if value is not None],
        voters=[seat[1] for seat in voting],
        weights=[seat[2] for seat in voting],
        positions=[seat[3] for seat in voting],
        absent=[*profile.absent, *(Absence("abstained", *seat[1:]) for seat in seats if seat[0] is None)],
        declared=True,
        groups=None,
        labels=(),
    )


def _field_name(path: str) -> str:
    """Name a field for a note. The empty path is the whole answer's keys, such as the tools that it calls."""
    return f"the field {quote(path)}" if path else "the kind of answer"

"""Counts a knock-out in which the candidates meet in the order of an agenda."""

from dataclasses import replace

from pydantic import Field

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.algorithms.missing_votes import condorcet_could_change
from jurybox.core.voting.names import listed
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.pairwise import margins_of, pairwise_support
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, named

_LONGEST_AGENDA = 10_000


class SequentialOptions(AnswerOptions):
    """Options of `sequential`."""

    agenda: list[str] = Field(
        min_length=1,
        max_length=_LONGEST_AGENDA,
        description="Every candidate once, in the order in which they enter the knock-out.",
    )


def sequential(profile: Profile, context: RuleContext[SequentialOptions]) -> Verdict:
    """Elect by a knock-out in the agenda's order: the first two meet, the winner meets the third, and so on.

    A drawn round is followed both ways.
    """
    if not profile.candidates:
        return Verdict([], details={"rounds": []})
    margins = margins_of(pairwise_support(profile))
    first, *challengers = _running_order(profile, context.options)
    holders, rounds = [first], []
    for challenger in challengers:
        survivors = [holder for holder in holders if margins[holder][challenger] >= 0]
        if any(margins[challenger][holder] >= 0 for holder in holders):
            survivors.append(challenger)
        rounds.append(
            {
                "holders": named(profile, holders),
                "challenger": profile.candidates[challenger],
                "winners": named(profile, survivors),
            }
        )
        holders = survivors
    verdict = Verdict(named(profile, holders), details={"rounds": rounds})
    verdict.could_change = lambda: condorcet_could_change(
        replace(profile, declared=True), margins, verdict, lambda changed: sequential(changed, context)
    )
    return verdict


def check_agenda(profile: Profile, options: SequentialOptions) -> Profile:
    """Refuse an agenda that does not name every candidate once. With no candidates yet, any agenda will do."""
    if profile.candidates:
        _running_order(profile, options)
    return profile


def _running_order(profile: Profile, options: SequentialOptions) -> list[int]:
    """Return the agenda as candidates' indexes, or raise InvalidInput unless it names every candidate once."""
    order: dict[int, None] = {}
    for place, name in enumerate(options.agenda):
        candidate = profile.find(name)
        if candidate is None:
            hint = suggest(name, profile.candidates) + ("" if profile.declared else " Declare profile.candidates.")
            raise InvalidInput.at(("options", "agenda", place), f"{quote(name)} is not a candidate.{hint}")
        if candidate in order:
            raise InvalidInput.at(("options", "agenda", place), f"The candidate {quote(name)} is named twice.")
        order[candidate] = None
    if omitted := [name for candidate, name in enumerate(profile.candidates) if candidate not in order]:
        raise InvalidInput.at(
            ("options", "agenda"), f"The agenda must name every candidate; it omits {listed(omitted)}."
        )
    return list(order)

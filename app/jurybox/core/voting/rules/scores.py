"""Elects the candidate with the highest mean score or the highest median score."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import cast

from jurybox.core.voting.algorithms.averages import Sample, mean, median, pulled_median
from jurybox.core.voting.algorithms.missing_votes import bounds_overlap
from jurybox.core.voting.exact import json_number
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers, descending
from jurybox.core.voting.votes import Scores


def score_mean(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate with the highest weighted mean score, taken over the voters who scored that candidate."""
    verdict = _by_average(profile, mean)
    # Scores have no scale, so one ballot can move a mean anywhere.
    verdict.could_change = lambda: len(profile.candidates) > 1 or not profile.declared
    return verdict


def score_median(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate with the highest weighted median score, taken over the voters who scored that candidate."""
    verdict = _by_average(profile, median)

    def pulled(pull: int) -> list[Fraction | float]:
        """Return each candidate's median if a further weight of `pull` scored it +∞, or −∞ where `pull` is negative."""
        return [pulled_median(sample, pull) if sample else math.inf for sample in _scores_by_candidate(profile)]

    verdict.could_change = lambda: (
        not profile.declared
        or bounds_overlap(profile, verdict, pulled(profile.missing_weight), pulled(-profile.missing_weight))
    )
    return verdict


def _by_average(profile: Profile, average: Callable[[Sample], Fraction]) -> Verdict:
    """Build the verdict that orders the candidates by the given average of their scores.

    A candidate that nobody scored has a null score, and comes last.
    """
    averages = [average(sample) if sample else None for sample in _scores_by_candidate(profile)]
    scored = {candidate: value for candidate, value in enumerate(averages) if value is not None}
    candidates = list(scored)
    tiers = [[candidates[at] for at in tier] for tier in descending(list(scored.values()))]
    if unscored := [candidate for candidate, value in enumerate(averages) if value is None]:
        tiers.append(unscored)
    shown = [None if value is None else json_number(*value.as_integer_ratio()) for value in averages]
    verdict = by_tiers(profile, tiers, shown)
    if not scored:
        verdict.winners = []
    return verdict


def _scores_by_candidate(profile: Profile) -> Iterator[Sample]:
    """Yield, for each candidate in turn, the scores that it was given, with their ballots' weights."""
    ballots = list(zip(cast(Sequence[Scores], profile.votes), profile.weights, strict=True))
    for candidate in range(len(profile.candidates)):
        yield [(vote.points[candidate], vote.unit, weight) for vote, weight in ballots if candidate in vote.points]

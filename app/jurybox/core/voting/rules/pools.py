"""The rules that pool the voters' probability distributions, by their arithmetic or their geometric mean."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from pydantic import Field

from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.exact import Chance, fraction, json_number, log, rounded
from jurybox.core.voting.options import AnswerOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending
from jurybox.core.voting.votes import Distribution

_FINEST_UNIT = 10**700


class LogPoolOptions(AnswerOptions):
    """Options of `log_pool`."""

    floor: Chance = Field(
        default=1e-6,
        description="Any smaller probability is raised to this value, so that a single zero cannot rule a candidate "
        "out.",
    )


def opinion_pool(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate with the highest weighted mean probability. With no ballots, every score is null."""
    return linear_pool(profile, profile.distributions(), profile.weights, profile.missing_weight)


def linear_pool(profile: Profile, opinions: Sequence[Distribution], weights: Sequence[int], missing: int) -> Verdict:
    """Build a verdict from the weighted mean of the given distributions over the profile's candidates.

    `missing` is the weight of the missing seats, in the same unit as `weights`.
    """
    if not opinions:
        return Verdict([], scores=dict.fromkeys(profile.candidates))
    by_total: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for opinion, weight in zip(opinions, weights, strict=True):
        sums = by_total[opinion.total]
        for candidate, part in opinion.parts.items():
            sums[candidate] += part * weight
    # Each distribution that was rescaled by a different sum lengthens the common denominator, without bound.
    unit = 1
    for total in by_total:
        if (unit := math.lcm(unit, total)) >= _FINEST_UNIT:
            unit = _FINEST_UNIT
            break
    totals = [0] * len(profile.candidates)
    for total, sums in by_total.items():
        for candidate, mass in sums.items():
            totals[candidate] += mass * unit // total
    error = len(by_total) if unit == _FINEST_UNIT else 0
    whole = unit * sum(weights)
    verdict = by_tiers(profile, descending(totals, error), [json_number(total, whole) for total in totals])
    if error:
        verdict.conventions = ["So many distributions were rescaled that their mean was carried to 700 decimal places."]
    verdict.could_change = lambda: gap_can_close(profile, totals, missing * unit + error)
    return verdict


def log_pool(profile: Profile, context: RuleContext[LogPoolOptions]) -> Verdict:
    """Elect the candidate with the highest weighted geometric mean probability.

    The scores are normalised to sum to 1. With no ballots, every score is null.
    """
    if not profile.votes:
        return Verdict([], scores=dict.fromkeys(profile.candidates))
    floor, whole = log(fraction(context.options.floor)), sum(profile.weights)
    # Logarithms are measured up from the floor, so that the candidates that a ballot omits need no visit.
    heights: list[list[float]] = [[] for _ in profile.candidates]
    for opinion, weight in zip(profile.distributions(), profile.weights, strict=True):
        share, base = weight / whole, math.log(opinion.total) + floor
        for candidate, part in opinion.parts.items():
            if (height := math.log(part) - base) >= -TOLERANCE:
                heights[candidate].append(share * height)
    means = [math.fsum(column) for column in heights]
    highest = max(means)
    odds = [math.exp(mean - highest) for mean in means]
    total = math.fsum(odds)
    verdict = by_tiers(profile, descending(means, TOLERANCE), [rounded(each / total) for each in odds])
    if any(len(column) < len(profile.votes) for column in heights):
        verdict.conventions = [f"A probability below {context.options.floor} was raised to that floor."]
    # Twice the counted weight outvotes it whatever it said, and the cap keeps the ratio within a float.
    verdict.could_change = lambda: gap_can_close(
        profile, means, min(profile.missing_weight, 2 * whole) / whole * -floor + TOLERANCE
    )
    return verdict

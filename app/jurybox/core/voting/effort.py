"""Estimates of the work in a count, in the steps of a `WorkBudget`. A step is about a tenth of a microsecond."""

from typing import Any

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.votes import Approval, Comparisons, Distribution, Judgements, Ranking, Scores, Vote


def counting_steps(profile: Profile, rule: Rule[Any]) -> int:
    """Estimate the steps needed to count an election and build its result, not including any search by the rule.

    The figure is known before the count begins.
    """
    size, ballots = len(profile.candidates), len(profile.votes)
    marks = ballots if profile.kinds.keys() <= {"choice"} and rule.reads != "scores" else ballots * size
    steps = 1_000 + 30 * (size + ballots + len(profile.absent)) + marks
    if rule.reads == "pairs":
        steps += pairwise_steps(profile) + 20 * size**2
    elif rule.name == "stv":
        steps += 3 * size**2
    return steps * _weight_slowdown(profile)


def reading_steps(profile: Profile) -> int:
    """Estimate the steps needed for one pass over every entry of every ballot."""
    return (200 + 20 * len(profile.candidates) + sum(map(_vote_steps, profile.votes))) * _weight_slowdown(profile)


def pairwise_steps(profile: Profile) -> int:
    """Estimate the steps needed to compare every pair of candidates on every ballot, which is done in bulk."""
    ranked = sum([not isinstance(vote, Comparisons) for vote in profile.votes])
    pairs = len(profile.candidates) ** 2
    in_bulk = (ranked + 100) * pairs * (3 + max(profile.weights, default=0).bit_length() // 35) // 300
    return in_bulk + min(ranked * pairs, 2_000) + 2 * pairs * _weight_slowdown(profile)


def rule_steps(profile: Profile, rule: Rule[Any]) -> int:
    """Estimate the steps that the rule's own function takes on a profile, not including any search.

    A rule that searches charges the budget for that itself.
    """
    size, ballots = len(profile.candidates), len(profile.votes)
    match rule.reads:
        case "pairs":
            tallying = reading_steps(profile) + pairwise_steps(profile) if profile.support is None else 0
            return 300 + tallying + 10 * size**2 * _weight_slowdown(profile)
        case "choice" if profile.kinds.keys() <= {"choice", "ranking"}:
            return (200 + 20 * size + 10 * ballots) * _weight_slowdown(profile)
        case "scores":
            return 2 * reading_steps(profile) + size * ballots
        case _:
            return reading_steps(profile) + (3 * size**2 if rule.name == "stv" else 0)


def spelling_steps(profile: Profile) -> int:
    """Return the steps charged for writing every candidate's name once in a reply.

    The price is set so that no part of a reply can pass a few tens of megabytes.
    """
    return sum([len(name) // 2 + 1 for name in profile.candidates])


def _weight_slowdown(profile: Profile) -> int:
    """Return the factor by which very precise weights, which are long integers, slow down exact arithmetic."""
    return 1 + max(profile.weights, default=0).bit_length() // 300


def _vote_steps(vote: Vote) -> int:
    """Estimate the steps needed to read one vote, from its kind and its number of entries."""
    match vote:
        case Ranking(order, ties):
            return 6 + len(order) * (4 if ties else 1)
        case Approval(approved):
            return 15 + 3 * len(approved)
        case Scores(values) | Distribution(values):
            return 20 + 7 * len(values)
        case Comparisons(sittings):
            return 30 + 10 * len(sittings)
        case Judgements(premises):
            return 20 + 3 * len(premises)
        case _:
            return 12

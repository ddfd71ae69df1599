"""Generous estimates of how long a count takes, in microseconds. They choose where it runs, never its result."""

import math

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Comparisons


def linear(profile: Profile) -> float:
    """Estimate the microseconds of a count that makes one pass over every entry of every ballot."""
    ballots, size = len(profile.votes), len(profile.candidates)
    marks = ballots if profile.kinds.keys() == {"choice"} else ballots * size
    if "pairwise" in profile.kinds:
        marks += sum(len(vote.sittings) for vote in profile.votes if isinstance(vote, Comparisons))
    return 100 + 10 * size + 5 * ballots + 3 * marks


def pairs(profile: Profile) -> float:
    """Estimate the microseconds of a count that compares every pair of candidates on every ballot."""
    return linear(profile) + len(profile.candidates) ** 2 * (5 + len(profile.votes) / 10)


def pairs_with_recounts(profile: Profile) -> float:
    """Estimate the microseconds of a head-to-head count that is repeated for each rival if seats are missing."""
    return pairs(profile) * _number_of_counts(profile)


def logarithms(profile: Profile) -> float:
    """Estimate the microseconds of a count that makes one pass, and computes exact log-odds for every seat."""
    return linear(profile) + 30 * (len(profile.votes) + len(profile.absent))


def search(profile: Profile) -> float:
    """Estimate the microseconds of a count whose search may grow exponentially with the number of candidates.

    The count is repeated for each rival if seats are missing. Above five candidates the estimate is infinite.
    """
    size = len(profile.candidates)
    if size > 5:
        return math.inf
    return (pairs(profile) + (40 << size)) * _number_of_counts(profile)


def unbounded(profile: Profile) -> float:
    """Return infinity, as the time of a count whose iterations or searches cannot be told from the profile's size."""
    return math.inf


def _number_of_counts(profile: Profile) -> int:
    """Return an upper bound on how many times a rule counts a profile, which is 1 if no seat is missing.

    With missing seats, `upset_found` may recount once for each candidate, to see whether those seats could elect it.
    The bound adds three to that: the original count, a recount for a new candidate whom no ballot has named, and one to
    spare.
    """
    return len(profile.candidates) + 3 if profile.missing else 1

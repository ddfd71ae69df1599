"""Generous estimates of how long a count takes, in microseconds. They choose where it runs, never its result."""

import math

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Comparisons


def linear(profile: Profile) -> float:
    """One pass over every mark."""
    ballots, size = len(profile.votes), len(profile.candidates)
    marks = ballots if profile.kinds.keys() == {"choice"} else ballots * size
    if "pairwise" in profile.kinds:
        marks += sum(len(vote.sittings) for vote in profile.votes if isinstance(vote, Comparisons))
    return 100 + 10 * size + 5 * ballots + 3 * marks


def pairs(profile: Profile) -> float:
    """A pass over every pair of candidates on every ballot."""
    return linear(profile) + len(profile.candidates) ** 2 * (5 + len(profile.votes) / 10)


def pairs_with_recounts(profile: Profile) -> float:
    """The same, done again for each rival if seats are missing."""
    return pairs(profile) * _number_of_counts(profile)


def logarithms(profile: Profile) -> float:
    """One pass, and exact odds for every seat."""
    return linear(profile) + 30 * (len(profile.votes) + len(profile.absent))


def search(profile: Profile) -> float:
    """Work that may grow exponentially with the candidates, done again for each rival if seats are missing."""
    size = len(profile.candidates)
    if size > 5:
        return math.inf
    return (pairs(profile) + (40 << size)) * _number_of_counts(profile)


def unbounded(profile: Profile) -> float:
    """Iterations or searches whose length the profile's size does not tell."""
    return math.inf


def _number_of_counts(profile: Profile) -> int:
    return len(profile.candidates) + 3 if profile.missing else 1

"""Changed copies of a profile, for asking who would have won had something been different."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Approval, Choice, Comparisons, Distribution, Ranking, Scores, Sitting, Vote


def content(vote: Vote) -> Hashable:
    """Return a hashable key that is equal for votes of the same kind that say the same thing."""
    match vote:
        case Ranking():
            return vote.order, vote.ties
        case Choice():
            return vote.candidate
        case _:
            fields = [getattr(vote, name) for name in vote.__slots__]
            return vote.kind, *[frozenset(field.items()) if isinstance(field, dict) else field for field in fields]


def in_blocs(profile: Profile) -> tuple[Profile, list[int]]:
    """Merge equal votes into blocs, each one ballot of their joint weight, which an anonymous rule counts the same.

    Return the merged profile, and the index of each original ballot's bloc.
    """
    numbers: dict[Hashable, int] = {}
    blocs = [numbers.setdefault(content(vote), len(numbers)) for vote in profile.votes]
    votes: list[Vote] = []
    weights, positions = [], []
    for bloc, vote, weight, position in zip(blocs, profile.votes, profile.weights, profile.positions, strict=True):
        if bloc == len(votes):
            votes.append(vote)
            weights.append(0)
            positions.append(position)
        weights[bloc] += weight
    return replace(profile, votes=votes, weights=weights, voters=[None] * len(votes), positions=positions), blocs


def recast(profile: Profile, ballot: int, weight: int, vote: Vote | None) -> Profile:
    """Return the profile with `weight` of one ballot's weight moved to `vote`, or abstaining if that is None."""
    votes, weights = [*profile.votes, vote], [*profile.weights, weight]
    weights[ballot] -= weight
    voters, positions = [*profile.voters, profile.voters[ballot]], [*profile.positions, profile.positions[ballot]]
    return _keep_cast_votes(replace(profile, weights=weights, voters=voters, positions=positions), votes)


def withdrawn(profile: Profile, gone: int) -> Profile:
    """Return the profile as if the candidate `gone` had not stood. A ballot that named nobody else abstains."""
    names = profile.candidates[:gone] + profile.candidates[gone + 1 :]
    return _keep_cast_votes(
        replace(profile, candidates=names), [_without_candidate(vote, gone) for vote in profile.votes]
    )


def _keep_cast_votes(seats: Profile, votes: Sequence[Vote | None]) -> Profile:
    """Return the profile with these votes, leaving out each seat whose vote is None or whose weight is 0."""
    cast = {seat: vote for seat, vote in enumerate(votes) if vote is not None and seats.weights[seat]}
    return replace(
        seats,
        votes=list(cast.values()),
        weights=[seats.weights[seat] for seat in cast],
        voters=[seats.voters[seat] for seat in cast],
        positions=[seats.positions[seat] for seat in cast],
        kinds={vote.kind: seats.positions[seat] for seat, vote in reversed(cast.items())},
    )


def _without_candidate(vote: Vote, gone: int) -> Vote | None:
    """Return a vote with one candidate removed and the rest renumbered, or None if the vote then abstains."""

    def kept(candidates: Sequence[int]) -> tuple[int, ...]:
        """Remove the withdrawn candidate from a sequence, and renumber those after it."""
        return tuple([candidate - (candidate > gone) for candidate in candidates if candidate != gone])

    def kept_values(values: dict[int, int]) -> dict[int, int]:
        """Remove the withdrawn candidate from a mapping, and renumber those after it."""
        return {candidate - (candidate > gone): value for candidate, value in values.items() if candidate != gone}

    match vote:
        case Ranking():
            ranking = Ranking.of_tiers(map(kept, vote.tiers())) if vote.ties else Ranking(kept(vote.order))
            return ranking if ranking.order else None
        case Choice():
            return None if vote.candidate == gone else Choice(*kept([vote.candidate]))
        case Approval():
            return Approval(kept(vote.approved))
        case Scores():
            return Scores(points, vote.unit) if (points := kept_values(vote.points)) else None
        case Distribution():
            return Distribution(parts, sum(parts.values())) if (parts := kept_values(vote.parts)) else None
        case Comparisons():
            sittings = [
                Sitting(first - (first > gone), second - (second > gone), winner and winner - (winner > gone))
                for first, second, winner in vote.sittings
                if gone not in (first, second)
            ]
            return Comparisons(tuple(sittings)) if sittings else None
        case _:
            return vote

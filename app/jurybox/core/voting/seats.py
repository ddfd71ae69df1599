"""A view of a profile seat by seat, for code that studies the voters rather than the winners."""

from collections.abc import Sequence
from typing import NamedTuple

from jurybox.core.voting.profile import Profile, State
from jurybox.core.voting.votes import Choice, Comparisons, Distribution, NumericEstimate, Ranking, Scores, Sitting, Vote


class Seat(NamedTuple):
    """One seat and what it said. Candidates are indexes into `Profile.candidates`."""

    voter: str | None
    state: State
    weight: float
    shares: dict[int, float]
    """Each chosen candidate's share of the vote, summing to 1. It is empty if no ballot reads as a counted choice."""
    distribution: dict[int, float] | None = None
    """The ballot's probabilities, rescaled and without zeros, or None if the ballot was not a distribution."""
    sittings: tuple[Sitting, ...] = ()
    estimate: float | None = None


def read_seats(profile: Profile) -> list[Seat]:
    """Return every seat of a profile: those that sent a ballot, in the ballots' order, and then the silent ones."""
    unit, size = profile.unit, len(profile.candidates)
    seats = [
        _counted_seat(voter, weight / unit, vote, size)
        for voter, weight, vote in zip(profile.voters, profile.weights, profile.votes, strict=True)
    ]
    if not profile.absent:
        return seats
    placed = dict(zip(profile.positions, seats, strict=True))
    silent = []
    for state, voter, weight, position in profile.absent:
        seat = Seat(voter, state, weight / unit, {})
        if position is None:
            silent.append(seat)
        else:
            placed[position] = seat
    return [placed[position] for position in sorted(placed)] + silent


def _counted_seat(voter: str | None, weight: float, vote: Vote, candidates: int) -> Seat:
    """Build the `Seat` of a counted vote. `candidates` is how many candidates the election has."""
    if isinstance(vote, Choice):
        return Seat(voter, "counted", weight, {vote.candidate: 1.0})
    if isinstance(vote, Distribution):
        probabilities = {candidate: part / vote.total for candidate, part in vote.parts.items()}
        return Seat(voter, "counted", weight, _equal_shares(vote.as_choice()), probabilities)
    if isinstance(vote, NumericEstimate):
        return Seat(voter, "counted", weight, {}, estimate=vote.points / vote.unit)
    if isinstance(vote, Comparisons):
        return Seat(
            voter, "counted", weight, _equal_shares(vote.as_choice()) if candidates == 2 else {}, None, vote.sittings
        )
    return Seat(voter, "counted", weight, _equal_shares(vote.as_choice()) if isinstance(vote, Ranking | Scores) else {})


def _equal_shares(chosen: Sequence[int]) -> dict[int, float]:
    """Split one vote equally among the chosen candidates, and return each one's share."""
    return dict.fromkeys(chosen, 1 / len(chosen))

"""From an election as it was counted to the record that the statistics keep."""

from dataclasses import replace
from functools import lru_cache

from jurybox.core.jury.records import ANONYMOUS, ELSEWHERE, Observation, Shares, Vote
from jurybox.core.voting import CandidateInfo, Contest, Profile, Seat, read_seats, resolve_truth
from jurybox.core.voting.profile import State


def record_of(contest: Contest, truth: str | None = None) -> Observation:
    """The record of an election, with its outcome if it has one.

    A truth that is none of the declared candidates raises InvalidInput; with none declared, it is `ELSEWHERE`.
    """
    profile = contest.profile
    record = record_of_profile(profile, contest.request.topic)
    if truth is not None:
        name = resolve_truth(contest, truth)
        record = replace(record, truth=profile.candidates.index(name) if name in profile.candidates else ELSEWHERE)
    if contest.request.candidate_info:
        given = {profile.find(name): info for name, info in contest.request.candidate_info.items()}
        infos = [given.get(candidate) or CandidateInfo() for candidate in range(len(profile.candidates))]
        record = replace(
            record, lengths=tuple(info.length for info in infos), authors=tuple(info.author for info in infos)
        )
    return record


def record_of_profile(profile: Profile, topic: str | None) -> Observation:
    """The record of the ballots alone."""
    size = len(profile.candidates)
    votes = tuple([_vote(seat, size) for seat in read_seats(profile)])
    return Observation(profile.candidates, votes, None, topic, not profile.declared)


def _vote(seat: Seat, candidates: int) -> Vote:
    vote = _shared(seat.voter or ANONYMOUS, seat.state, tuple(seat.shares.items()))
    if seat.distribution:
        return vote._replace(distribution=tuple([seat.distribution.get(at, 0.0) for at in range(candidates)]))
    return vote._replace(sittings=seat.sittings) if seat.sittings else vote


@lru_cache(maxsize=8192)
def _shared(voter: str, state: State, shares: Shares) -> Vote:
    """A history repeats the same few votes endlessly, so they are kept once."""
    return Vote(voter, state, shares)

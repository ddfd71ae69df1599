"""From an election as it was counted to what the statistics keep of it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from jurybox.core.record.observation import ANONYMOUS, ELSEWHERE, Observation, Vote
from jurybox.core.voting import CandidateInfo, Contest, Profile, Seat, read_seats


def observe(contest: Contest, truth: str | None = None) -> Observation:
    """An election, with its outcome if it has one, spelt as `resolve_truth` spells it."""
    profile, request = contest.profile, contest.request
    scale = contest.scale
    observation = Observation(
        profile.candidates,
        _votes(profile, is_graded=scale is not None),
        truth=None if truth is None or scale else position_of(truth, profile.candidates),
        topic=request.topic,
        open_ended=not profile.declared,
        has_scores="score" in profile.kinds,
        simulated=(request.metadata or {}).get("simulated") is True,
        system=request.system,
        group=request.group,
        criterion=request.criterion,
        scale=scale,
        true_grade=float(truth) if scale and truth is not None else None,
        truth_elsewhere=None if scale or truth in profile.candidates else truth,
    )
    if not request.candidate_info:
        return observation
    given = {profile.find(name): info for name, info in request.candidate_info.items()}
    infos = [given.get(candidate) or CandidateInfo() for candidate in range(len(profile.candidates))]
    lengths = tuple(None if info.length is None else float(info.length) for info in infos)
    return replace(observation, lengths=lengths, authors=tuple(info.author for info in infos))


def observe_profile(profile: Profile, topic: str | None) -> Observation:
    """The ballots alone."""
    return Observation(profile.candidates, _votes(profile), None, topic, not profile.declared)


def time_asked(contest: Contest, stored_at: datetime) -> float:
    """In seconds since 1970. A time in the future would keep an election its item's latest for ever."""
    return min(contest.request.occurred_at or stored_at, stored_at).timestamp()


def position_of(truth: str, candidates: Sequence[str]) -> int:
    """`ELSEWHERE` for an answer that nobody gave."""
    return candidates.index(truth) if truth in candidates else ELSEWHERE


def _votes(profile: Profile, *, is_graded: bool = False) -> tuple[Vote, ...]:
    if profile.kinds.keys() - {"choice"}:
        return tuple([_vote(seat, len(profile.candidates), is_graded) for seat in read_seats(profile)])
    votes = [_plain_choice(voter, chosen) for voter, (chosen,) in zip(profile.voters, profile.choices(), strict=True)]
    for state, voter, _, position in profile.absent:  # in the order of the ballots, and then the silent seats
        votes.insert(len(votes) if position is None else position, Vote(voter or ANONYMOUS, state))
    return tuple(votes)


def _vote(seat: Seat, candidates: int, is_graded: bool) -> Vote:
    stated = seat.distribution
    distribution = tuple([stated.get(at, 0.0) for at in range(candidates)]) if stated else ()
    grade = seat.estimate if is_graded else None
    return Vote(seat.voter or ANONYMOUS, seat.state, tuple(seat.shares.items()), distribution, seat.sittings, grade)


@lru_cache(maxsize=8192)
def _plain_choice(voter: str | None, candidate: int) -> Vote:
    """A panel casts the same few votes endlessly."""
    return Vote(voter or ANONYMOUS, "counted", ((candidate, 1.0),))

"""Reduces a counted election to the observation that the statistics keep of it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from jurybox.core.record.content import question_digest
from jurybox.core.record.observation import ANONYMOUS, CODE_OF_STATE, ELSEWHERE, Observation, ObservedSeat
from jurybox.core.voting import CandidateInfo, Contest, Item, Profile, Seat, read_seats


def observe(contest: Contest) -> Observation:
    """Return what the statistics keep of an election."""
    profile, request, scale = contest.profile, contest.request, contest.scale
    return replace(
        _observe_ballots(profile, is_graded=scale is not None),
        item=Item.of(request),
        scale=scale,
        open_ended=not profile.declared,
        has_scores="score" in profile.kinds,
        simulated=(request.metadata or {}).get("simulated") is True,
        facts=_lengths_and_authors(contest),
        lettered=bool(profile.labels),
        choice_texts=profile.labels,
        question=question_digest(request.metadata),
    )


def observe_profile(profile: Profile, topic: str | None, system: str | None) -> Observation:
    """Return the observation of some ballots, with the topic and system: all that rule `jury` needs to weigh them."""
    candidates = profile.labels or profile.candidates
    return replace(
        _observe_ballots(profile),
        candidates=candidates,
        item=Item(topic=topic, system=system),
        open_ended=not profile.declared,
    )


def time_asked(occurred_at: datetime | None, stored_at: datetime) -> float:
    """Return when an election was asked, in seconds since 1970, but no later than when it was stored.

    A time in the future would keep the election its item's latest for ever.
    """
    return min(occurred_at or stored_at, stored_at).timestamp()


def position_of(truth: str, candidates: Sequence[str]) -> int:
    """Return an outcome's position among the candidates, or `ELSEWHERE` for an answer that nobody gave."""
    return candidates.index(truth) if truth in candidates else ELSEWHERE


def _observe_ballots(profile: Profile, *, is_graded: bool = False) -> Observation:
    """Return an observation that holds only the profile's candidates and seats."""
    if profile.kinds.keys() - {"choice"}:
        seats = [_observe_seat(seat, len(profile.candidates), is_graded) for seat in read_seats(profile)]
        return Observation.of_seats(profile.candidates, seats)
    voters, choices = [voter or ANONYMOUS for voter in profile.voters], [chosen for (chosen,) in profile.choices()]
    for state, voter, _, position in profile.absent:  # in the order of the ballots, and then the silent seats
        at = len(voters) if position is None else position
        voters.insert(at, voter or ANONYMOUS)
        choices.insert(at, CODE_OF_STATE[state])
    return Observation(profile.candidates, tuple(voters), tuple(choices))


def _observe_seat(seat: Seat, candidates: int, is_graded: bool) -> ObservedSeat:
    """Return what the statistics keep of a counted seat. Its number is a grade only in an election with a scale."""
    stated = seat.distribution
    distribution = tuple([stated.get(at, 0.0) for at in range(candidates)]) if stated else ()
    shares, grade = tuple(seat.shares.items()), seat.estimate if is_graded else None
    return ObservedSeat(seat.voter or ANONYMOUS, seat.state, shares, distribution, seat.sittings, grade)


def _lengths_and_authors(contest: Contest) -> tuple[tuple[float | None, str | None], ...]:
    """Return each candidate's length and author, or nothing where the request describes no candidate."""
    profile, described = contest.profile, contest.request.candidate_info
    if not described or all(info.length is None and info.author is None and info.label for info in described.values()):
        return ()
    given = {profile.find(name): info for name, info in described.items()}
    infos = [given.get(candidate) or CandidateInfo() for candidate in range(len(profile.candidates))]
    return tuple((None if info.length is None else float(info.length), info.author) for info in infos)

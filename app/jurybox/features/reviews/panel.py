"""The count of a review's judges as an ordinary election."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jurybox.core.evidence.actions import ACTIONS
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.voting import Fault, InvalidInput, Limits, Profile
from jurybox.features.elections.entries import PendingElection, Provenance
from jurybox.features.reviews.schemas import ReviewRequestSettings
from jurybox.infra.storage.records import Entry

TOPIC = "review"


class CountedVote(NamedTuple):
    """The judges' election, counted but not yet stored, and its seats in the form that a review's decision takes."""

    election: Entry
    seats: list[ReviewSeat]


def hold_vote(
    review_id: str,
    settings: ReviewRequestSettings,
    ballots: Sequence[Mapping[str, Any]],
    limits: Limits,
    assignment: Mapping[str, list[str]] | None = None,
    kept: Mapping[str, object] | None = None,
    *,
    on_record: bool = True,
) -> CountedVote:
    """Count the judges' choices of action as a plurality election, without storing it.

    The review is the election's item, so a panel's record counts only its latest vote. `assignment` holds the evidence
    that each judge saw, and `kept` any data to store with the election.
    """
    request = {
        "rule": "plurality",
        "quorum": len(ballots) // 2 + 1,
        "panel": settings.panel_name,
        "topic": TOPIC,
        "item": review_id,
        "profile": {"candidates": list(ACTIONS), "ballots": list(ballots)},
    }
    try:
        pending = PendingElection.read(
            request, limits, Provenance(parent=review_id, on_record=on_record, kept=kept or {})
        )
    except InvalidInput as error:
        raise InvalidInput(
            Fault(loc[1:] if loc[:1] == ("profile",) else loc, msg) for loc, msg, _ in error.faults
        ) from None
    seats = [ReviewSeat(None)] * len(ballots)
    for position, choice, weight in _choices(pending.contest.profile):
        ballot = ballots[position]
        cites = frozenset(ballot.get("cites") or ())
        # Of what the caller's own judges saw, only what they cite is known.
        seen = frozenset(assignment[ballot["voter"]]) if assignment else cites
        seats[position] = ReviewSeat(ACTIONS[choice], weight, cites, seen if settings.evidence == "subspace" else None)
    return CountedVote(pending.count({}), seats)


def _choices(profile: Profile) -> list[tuple[int, int, int]]:
    """Return each counted ballot's position, chosen action and weight. Refuse a ballot that ties several actions."""
    counted = list(zip(profile.positions, profile.choices(), profile.weights, strict=True))
    for position, chosen, _ in counted:
        if len(chosen) != 1:
            raise InvalidInput.at(
                ["ballots", position], "A judge must choose one action, but this ballot ties several for first place."
            )
    return [(position, chosen[0], weight) for position, chosen, weight in counted]

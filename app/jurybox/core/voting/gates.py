"""Vetoes and short lists. Both are applied to a rule's verdict, so they hold alike under every rule."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from jurybox.core.errors import quote
from jurybox.core.voting.names import listed
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import ShortList
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.validation import StrictModel
from jurybox.core.voting.votes import Approval, Comparisons, Judgements, NumericEstimate, Scores, Vote

Top = Annotated[int, Field(ge=1, le=1_000_000)]

_FATES = {
    "counted": "vetoed it",
    "abstained": "abstained",
    "failed": "failed",
    "unheard": "went unheard",
    "absent": "sent no ballot",
}


class Veto(StrictModel):
    """A candidate that cannot win unless each of these voters casts a counted ballot for it alone."""

    voters: list[str] = Field(min_length=1, description="Each holds a veto. One that fails or is absent blocks too.")
    against: str = Field(description="The candidate that they guard, such as 'approve'.")


@dataclass(frozen=True, slots=True)
class UpheldVeto:
    """A veto that holds in one election."""

    candidate: str
    holders: dict[str, str]
    """The voters who did not back the candidate, each with the state of its seat, or `absent`."""

    @property
    def is_unheard(self) -> bool:
        """Might one of them still be asked?"""
        return not {"unheard", "absent"}.isdisjoint(self.holders.values())

    @property
    def is_final(self) -> bool:
        """Does it stand whatever the missing seats would have said?"""
        return not {"counted", "abstained"}.isdisjoint(self.holders.values())


def find_block(profile: Profile, voters: list[str], candidate: str) -> UpheldVeto | None:
    """None where all the voters backed the candidate, which is one of the profile's."""
    guarded = profile.candidates.index(candidate)
    votes = dict(zip(profile.voters, profile.votes, strict=True))
    states = {seat.voter: seat.state for seat in profile.absent}
    holders = {
        voter: "counted" if voter in votes else states.get(voter, "absent")
        for voter in voters
        if voter not in votes or not _backs_only(votes[voter], guarded, len(profile.candidates))
    }
    return UpheldVeto(candidate, holders) if holders else None


def _backs_only(vote: Vote, candidate: int, candidates: int) -> bool:
    match vote:
        case Approval(approved):
            return approved == (candidate,)
        case Comparisons():
            return sum(winner == candidate for winner, _ in vote.preferences()) == candidates - 1
        case Scores(points) if len(points) < 2:  # With nothing beside it, a score may as well be the worst.
            return False
        case NumericEstimate() | Judgements():
            return False
        case _:
            return tuple(vote.as_choice()) == (candidate,)


def with_veto(verdict: Verdict, block: UpheldVeto) -> Verdict:
    """Nobody wins where the blocked candidate would have. The runner-up is not promoted: it did not win the vote."""
    if block.candidate not in verdict.winners:
        if not block.is_final:
            return verdict
        # Whoever the missing seats could elect might be the blocked candidate.
        return replace(verdict, could_elect=lambda: verdict.could_elect() and None)
    causes = (
        f"{listed(voters)} {fate}"
        for state, fate in _FATES.items()
        if (voters := [voter for voter, its in block.holders.items() if its == state])
    )

    def could_elect() -> bool | None:
        if verdict.could_change() is not False:
            return None
        return not block.is_final and "absent" not in block.holders.values()

    return replace(
        verdict,
        winners=[],
        figure=None,
        fields=dict.fromkeys(verdict.fields),
        reason="vetoed",
        note=f"{quote(block.candidate)} led, but cannot win: {'; '.join(causes)}.",
        could_elect=could_elect,
    )


def short_list(tiers: list[list[str]], size: int, block: UpheldVeto | None) -> ShortList:
    """The best `size` of an order, less any blocked candidate. A tie across the cut is shown, never broken."""
    selected: list[str] = []
    for tier in tiers:
        eligible = [name for name in tier if block is None or name != block.candidate]
        places = size - len(selected)
        if len(eligible) > places:
            return {"selected": selected, "tied": sorted(eligible) if places else [], "places": places}
        selected += eligible
    return {"selected": selected, "tied": [], "places": 0}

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
"""The number of candidates that a request wants on its short list."""

_FATES = {
    "counted": "vetoed it",
    "abstained": "abstained",
    "failed": "failed to answer",
    "unheard": "had not voted when the vote closed",
    "absent": "sent no ballot",
}
"""Maps the state of a veto holder's seat to the words that a result's note uses for it."""


class Veto(StrictModel):
    """A candidate that cannot win unless each of these voters casts a counted ballot for it alone."""

    voters: list[str] = Field(
        min_length=1,
        description="The voters who hold the veto. A holder who fails, abstains or sends no ballot also blocks the "
        "candidate.",
    )
    against: str = Field(description="The candidate that the voters can veto, such as 'approve'.")


@dataclass(frozen=True, slots=True)
class UpheldVeto:
    """A veto that blocks a candidate in one election, because some of its holders did not back that candidate."""

    candidate: str
    holders: dict[str, str]
    """Maps each holder who did not back the candidate to the state of its seat, or to `absent` if it has none."""

    @property
    def is_unheard(self) -> bool:
        """Return whether some holder of the veto has not been heard from, and so might still be asked."""
        return not {"unheard", "absent"}.isdisjoint(self.holders.values())

    @property
    def is_final(self) -> bool:
        """Return whether the veto stands whatever the missing seats say, as a holder dissented or abstained."""
        return not {"counted", "abstained"}.isdisjoint(self.holders.values())


def find_block(profile: Profile, voters: list[str], candidate: str) -> UpheldVeto | None:
    """Return the veto that these voters uphold against a candidate, or None if each voted for it alone.

    The candidate must be one of the profile's.
    """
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
    """Return whether a vote puts this candidate alone in first place. `candidates` is how many there are."""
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
    """Return the verdict with no winners if the vetoed candidate was among them.

    The runner-up is not promoted, because it did not win the vote.
    """
    causes = "; ".join(
        f"{listed(voters)} {fate}"
        for state, fate in _FATES.items()
        if (voters := [voter for voter, its in block.holders.items() if its == state])
    )
    if block.candidate not in verdict.winners:
        if verdict.winners and verdict.reason:  # The election escalates, and whoever answers it must know of the veto.
            warning = f"Only a person can choose {quote(block.candidate)}, because {causes}."
            verdict = replace(verdict, note=" ".join(filter(None, [verdict.note, warning])))
        if not block.is_final:
            return verdict
        # Whoever the missing seats could elect might be the blocked candidate.
        return replace(verdict, could_elect=lambda: verdict.could_elect() and None)

    def could_elect() -> bool | None:
        """Return whether the missing seats could lift the veto, or None if they might also change who leads."""
        if verdict.could_change() is not False:
            return None
        return not block.is_final and "absent" not in block.holders.values()

    return replace(
        verdict,
        winners=[],
        figure=None,
        fields=dict.fromkeys(verdict.fields),
        reason="vetoed",
        note=f"{quote(block.candidate)} led, but cannot win: {causes}.",
        could_elect=could_elect,
    )


def short_list(tiers: list[list[str]], size: int, block: UpheldVeto | None) -> ShortList:
    """Return the best `size` candidates of an order, leaving out any vetoed candidate.

    Candidates who tie for the last places are listed as `tied`. The tie is never broken.
    """
    selected: list[str] = []
    for tier in tiers:
        eligible = [name for name in tier if block is None or name != block.candidate]
        places = size - len(selected)
        if len(eligible) > places:
            return {"selected": selected, "tied": sorted(eligible) if places else [], "places": places}
        selected += eligible
    return {"selected": selected, "tied": [], "places": 0}

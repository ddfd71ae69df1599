"""Rule `dictator`: one named voter decides, and the others' votes are only recorded."""

from pydantic import Field

from jurybox.core.errors import quote
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers


class DictatorOptions(AnswerOptions):
    """Options of `dictator`."""

    voter: str = Field(min_length=1, description="The voter whose ballot decides.")


def dictator(profile: Profile, context: RuleContext[DictatorOptions]) -> Verdict:
    """Elect by the ballot of the one voter that the options name, and list who was overruled.

    If that voter cast no counted ballot, nobody wins.
    """
    judge = context.options.voter
    if judge not in profile.voters:
        note = f"The deciding voter, {quote(judge)}, cast no counted ballot."
        verdict = Verdict([], reason="judge_absent", note=note, details={"overruled": []})
        verdict.could_elect = lambda: _may_yet_vote(profile, judge)
        return verdict
    rankings = profile.rankings()
    ranking = rankings[profile.voters.index(judge)]
    unranked = tuple(set(range(len(profile.candidates))).difference(ranking.order))
    tiers = [tier for tier in (*ranking.tiers(), unranked) if tier]
    verdict = by_tiers(profile, tiers)
    winners = set(tiers[0] if tiers else ())
    verdict.details["overruled"] = [
        position if voter is None else voter
        for other, voter, position in zip(rankings, profile.voters, profile.positions, strict=True)
        if other.order and winners.isdisjoint(other.as_choice())
    ]
    # A judge who approved nobody ties everyone, and that would include a new candidate.
    verdict.could_change = lambda: not ranking.order and not profile.declared
    return verdict


def _may_yet_vote(profile: Profile, judge: str) -> bool:
    """Return whether the deciding voter is, or could be, one of the failed or unheard seats."""
    for seat in profile.absent:
        if seat.voter == judge:
            return seat.state != "abstained"
    return any(seat.voter is None and seat.state == "unheard" for seat in profile.absent)

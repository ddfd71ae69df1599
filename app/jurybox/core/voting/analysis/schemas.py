"""The schemas of an analysis's request and reply."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.voting.ballots import ProfileRequest
from jurybox.core.voting.request import RuleName, RuleOptions, Seed
from jurybox.core.voting.validation import StrictModel


class AnalysisRequest(StrictModel):
    """A profile to diagnose."""

    profile: ProfileRequest
    rule: RuleName | None = Field(
        default=None, description="The rule under which to seek spoilers, pivotal voters and lies. Default: `borda`."
    )
    options: RuleOptions = Field(default=None, description="The options of the chosen rule.")
    seed: Seed | None = Field(default=None, description="For `options.internal_ties` of `random`. Default: 0.")
    axis: list[str] | None = Field(
        default=None, description="Every candidate once, left to right, for `single_peaked`. If omitted, one is sought."
    )


class Spoiler(TypedDict):
    """A loser whose withdrawal would elect somebody else."""

    candidate: str
    winner: Annotated[str, Field(description="Who would win if this candidate withdrew.")]


class Manipulation(TypedDict):
    """An insincere ranking that gets one voter a winner it prefers, while everyone else is sincere."""

    ballot: Annotated[int, Field(description="The liar's position in `ballots`.")]
    ranking: Annotated[list[str], Field(description="The ranking that the voter would cast instead.")]
    winner: Annotated[str, Field(description="Who would then win: the best that this voter can get.")]


class Analysis(TypedDict):
    """The analysis of a profile: each rule's winners, any cycle, and who could have changed the winner.

    A part is null where it does not apply to these ballots or passes its work limit. `notes` and `skipped` say which.
    """

    winners_by_rule: Annotated[
        dict[str, list[str] | None],
        Field(description="The winners under each rule that reads these ballots and needs no options."),
    ]
    rules_agree: Annotated[bool | None, Field(description="Do all the rules with winners have the same ones?")]
    pairwise: Annotated[
        dict[str, dict[str, float]] | None, Field(description="`pairwise[a][b]` is the weight that prefers a to b.")
    ]
    condorcet_winner: Annotated[str | None, Field(description="The candidate that strictly beats every rival.")]
    condorcet_loser: Annotated[str | None, Field(description="The candidate that strictly loses to every rival.")]
    cycle: Annotated[list[str] | None, Field(description="Each beats the next, and the last beats the first.")]
    smith_set: Annotated[list[str] | None, Field(description="The smallest group that beats everyone outside it.")]
    agenda_wins: Annotated[
        dict[str, int] | None, Field(description="How many running orders of a knock-out crown each candidate.")
    ]
    single_peaked: Annotated[bool | None, Field(description="Does no ballot fall and rise again along `axis`?")]
    axis: Annotated[list[str] | None, Field(description="The axis given, or else one that fits.")]
    rule: Annotated[str, Field(description="The rule of the next four fields. Its ties go to the first name.")]
    winner: str | None
    spoilers: list[Spoiler] | None
    pivotal_voters: Annotated[
        list[int] | None, Field(description="The positions of the ballots whose abstention would change `winner`.")
    ]
    manipulations: Annotated[
        list[Manipulation] | None, Field(description="A profitable lie for each ballot that has one.")
    ]
    skipped: Annotated[list[str], Field(description="The fields and the rules that passed their work limits.")]
    notes: list[str]

"""The schemas of an analysis's request and reply."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.voting.ballots import ProfileRequest
from jurybox.core.voting.request import RuleName, RuleOptions, Seed
from jurybox.core.voting.validation import StrictModel


class AnalysisRequest(StrictModel):
    """The ballots to analyse, and the rule under which to look for spoilers and manipulations."""

    profile: ProfileRequest
    rule: RuleName | None = Field(
        default=None,
        description="The rule under which to look for spoilers, pivotal voters and manipulations. The default is "
        "`borda`.",
    )
    options: RuleOptions = Field(default=None, description="The options of the chosen rule.")
    seed: Seed | None = Field(default=None, description="For `options.internal_ties` of `random`. Default: 0.")
    axis: list[str] | None = Field(
        default=None,
        description="Every candidate once, in the left-to-right order for which to test `single_peaked`. If you "
        "omit it, jurybox searches for an order that fits.",
    )


class Spoiler(TypedDict):
    """A loser whose withdrawal would elect somebody else."""

    candidate: str
    winner: Annotated[str, Field(description="Who would win if this candidate withdrew.")]


class Manipulation(TypedDict):
    """An insincere ranking that gets one voter a winner it prefers, while everyone else is sincere."""

    ballot: Annotated[int, Field(description="The position in `ballots` of the voter who could gain by lying.")]
    ranking: Annotated[list[str], Field(description="The ranking that the voter would cast instead.")]
    winner: Annotated[
        str, Field(description="The candidate that would then win. It is the best winner that this voter can get.")
    ]


class Analysis(TypedDict):
    """The analysis of a profile: each rule's winners, any cycle, and who could have changed the winner.

    A part is null where it does not apply, or exceeds its work limit. `notes` and `skipped` say which.
    """

    winners_by_rule: Annotated[
        dict[str, list[str] | None],
        Field(description="The winners under each rule that reads these ballots and needs no options."),
    ]
    rules_agree: Annotated[
        bool | None, Field(description="Whether all of the rules that find winners find the same ones.")
    ]
    pairwise: Annotated[
        dict[str, dict[str, float]] | None, Field(description="`pairwise[a][b]` is the weight that prefers a to b.")
    ]
    condorcet_winner: Annotated[str | None, Field(description="The candidate that strictly beats every rival.")]
    condorcet_loser: Annotated[str | None, Field(description="The candidate that strictly loses to every rival.")]
    cycle: Annotated[
        list[str] | None,
        Field(
            description="Candidates whose majorities form a circle: each beats the next, and the last beats the first."
        ),
    ]
    smith_set: Annotated[
        list[str] | None,
        Field(description="The smallest group of candidates who all beat every candidate outside the group."),
    ]
    agenda_wins: Annotated[
        dict[str, int] | None,
        Field(description="For each candidate, the number of orders of a knock-out in which that candidate wins."),
    ]
    single_peaked: Annotated[
        bool | None,
        Field(description="Whether every voter's preference falls away on both sides of its favourite along `axis`."),
    ]
    axis: Annotated[
        list[str] | None,
        Field(
            description="The axis that you gave, or else an order of the candidates on which the ballots are "
            "single-peaked."
        ),
    ]
    rule: Annotated[
        str,
        Field(
            description="The rule that `winner`, `spoilers`, `pivotal_voters` and `manipulations` refer to. "
            "A tie goes to "
            "the name that sorts first."
        ),
    ]
    winner: str | None
    spoilers: list[Spoiler] | None
    pivotal_voters: Annotated[
        list[int] | None, Field(description="The positions of the ballots whose abstention would change `winner`.")
    ]
    manipulations: Annotated[
        list[Manipulation] | None,
        Field(description="For each voter who could get a better winner by lying, a ranking that would achieve it."),
    ]
    skipped: Annotated[
        list[str], Field(description="The fields and rules that were left out because they exceeded their work limits.")
    ]
    notes: list[str]

"""What a panel's report holds. A figure that is undefined is null, and every interval is at 95% confidence."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.stats.intervals import Interval

Figure = float | None


class Track(TypedDict):
    """How a judge has voted, and how well."""

    voter: str
    ballots: Annotated[int, Field(description="Those that it cast: neither failed nor abstaining.")]
    failed: int
    abstained: int
    labelled: Annotated[int, Field(description="Its ballots that read as a choice and have an outcome.")]
    accuracy: Annotated[Figure, Field(description="Over those. A ballot split k ways earns 1/k.")]
    accuracy_interval: Interval | None
    agreement: Annotated[Figure, Field(description="With the other ballots of its elections. It is not an accuracy.")]
    estimated_accuracy: Annotated[Figure, Field(description="By Dawid-Skene, which uses no outcomes.")]
    contribution: Annotated[Figure, Field(description="The accuracy that the panel's plurality loses without it.")]
    contribution_interval: Interval | None


class Consistency(TypedDict):
    """How a judge behaves in pairwise sittings."""

    first_slot_rate: Annotated[Figure, Field(description="Of its sittings with a winner. 0.5 is even-handed.")]
    first_slot_rate_interval: Interval | None
    flip_rate: Annotated[Figure, Field(description="Of the pairs that it saw in both orders: its verdicts differed.")]
    flip_rate_interval: Interval | None
    consistent_accuracy: Annotated[Figure, Field(description="Its accuracy where both orders agreed.")]
    consistent_accuracy_interval: Interval | None
    cycle_rate: Annotated[Figure, Field(description="Of the triples that it judged whole: its verdicts form a cycle.")]
    cycle_rate_interval: Interval | None


class Leanings(TypedDict):
    """What a judge favours, beyond what is right."""

    longer_rate: Annotated[Figure, Field(description="How often it chose the longer answer, which may be the better.")]
    longer_rate_interval: Interval | None
    length_bias: Annotated[
        Figure, Field(description="How much more often than the outcomes or, where there are none, the other judges.")
    ]
    length_bias_interval: Interval | None
    own_win_rate: Annotated[Figure, Field(description="How often it chose its own work.")]
    self_preference: Annotated[
        Figure, Field(description="How much more often than the other judges or, where it sat alone, the outcomes.")
    ]
    self_preference_interval: Interval | None


class Judge(Leanings, Consistency, Track):
    """One voter's record."""


class Pair(TypedDict):
    """Two judges, over the elections in which both voted."""

    a: str
    b: str
    elections: int
    labelled: int
    agreement: float
    kappa: Annotated[Figure, Field(description="Cohen's. Null where both always said the same one thing.")]
    error_correlation: Annotated[Figure, Field(description="Null where either was always right, or always wrong.")]


class EffectiveSize(TypedDict):
    """How many independent voters the judges are worth."""

    error_correlation: Annotated[Figure, Field(description="The mean over the pairs that have one.")]
    effective_size: Annotated[Figure, Field(description="n / (1 + (n − 1) · `error_correlation`), for n judges.")]
    effective_size_interval: Annotated[Interval | None, Field(description="By a bootstrap over elections.")]


class Overview(TypedDict):
    """The panel as a whole."""

    simulated: Annotated[bool, Field(description="Whether any of these elections was simulated, as by `jurybox demo`.")]
    elections: Annotated[int, Field(description="Each item once.")]
    labelled: Annotated[int, Field(description="Those with an outcome.")]
    agreement: Annotated[Figure, Field(description="Of all pairs of ballots within an election.")]
    alpha: Annotated[Figure, Field(description="Krippendorff's, nominal. Null where every ballot says the same.")]
    plurality_accuracy: Annotated[Figure, Field(description="With one vote each. A k-way tie earns 1/k.")]
    plurality_accuracy_interval: Interval | None
    dawid_skene_accuracy: Annotated[Figure, Field(description="Of the answers that Dawid-Skene infers.")]
    unanimous: Annotated[int, Field(description="Labelled elections of two or more ballots, all for one candidate.")]
    wrong_when_unanimous: Figure
    wrong_when_unanimous_interval: Interval | None


class Report(EffectiveSize, Overview):
    """A panel's track record."""

    warnings: Annotated[list[str], Field(description="What to act on, in plain words.")]
    judges: Annotated[list[Judge], Field(description="By name.")]
    pairs: list[Pair]

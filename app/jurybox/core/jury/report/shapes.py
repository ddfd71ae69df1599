"""Defines the types of a panel's report.

A figure that is undefined is null, and every interval is at 95% confidence.
"""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.drift.shapes import Drift
from jurybox.core.stats.intervals import Interval

OptionalFigure = float | None
PersonVerdict = Literal["better", "as_good", "worse", "too_early"]


class Track(TypedDict):
    """How a judge has voted, and how well."""

    voter: str
    ballots: Annotated[int, Field(description="Those that it cast: neither failed nor abstaining.")]
    failed: int
    abstained: int
    labelled: Annotated[int, Field(description="Its ballots that read as a choice and have a fair outcome.")]
    accuracy: Annotated[OptionalFigure, Field(description="Over those. A ballot split k ways earns 1/k.")]
    accuracy_interval: Interval | None
    agreement: Annotated[
        OptionalFigure, Field(description="With the other ballots of its elections. It is not an accuracy.")
    ]
    estimated_accuracy: Annotated[OptionalFigure, Field(description="By Dawid-Skene, which uses no outcomes.")]
    contribution: Annotated[
        OptionalFigure, Field(description="The accuracy that the panel's plurality loses without it.")
    ]
    contribution_interval: Interval | None


class Consistency(TypedDict):
    """How a judge behaves in pairwise sittings."""

    first_slot_rate: Annotated[OptionalFigure, Field(description="Of its sittings with a winner. 0.5 is even-handed.")]
    first_slot_rate_interval: Interval | None
    flip_rate: Annotated[
        OptionalFigure, Field(description="Of the pairs that it saw in both orders: its verdicts differed.")
    ]
    flip_rate_interval: Interval | None
    consistent_accuracy: Annotated[OptionalFigure, Field(description="Its accuracy where both orders agreed.")]
    consistent_accuracy_interval: Interval | None
    cycle_rate: Annotated[
        OptionalFigure, Field(description="Of the triples that it judged whole: its verdicts form a cycle.")
    ]
    cycle_rate_interval: Interval | None


class Leanings(TypedDict):
    """What a judge favours, beyond what is right."""

    longer_rate: Annotated[
        OptionalFigure, Field(description="How often it chose the longer answer, which may be the better.")
    ]
    longer_rate_interval: Interval | None
    length_bias: Annotated[
        OptionalFigure,
        Field(description="How much more often than the outcomes or, where there are none, the other judges."),
    ]
    length_bias_interval: Interval | None
    own_win_rate: Annotated[OptionalFigure, Field(description="How often it chose its own work.")]
    self_preference: Annotated[
        OptionalFigure,
        Field(description="How much more often than the other judges or, where it sat alone, the outcomes."),
    ]
    self_preference_interval: Interval | None


class LabelUse(TypedDict):
    """How one judge uses one label."""

    rate: Annotated[OptionalFigure, Field(description="The share of its ballots that gave the label.")]
    recall: Annotated[OptionalFigure, Field(description="Where the label was right, how often it gave it.")]
    precision: Annotated[OptionalFigure, Field(description="Where it gave the label, how often that was right.")]


class Judge(Leanings, Consistency, Track):
    """One voter's record."""

    labels: Annotated[dict[str, LabelUse] | None, Field(description="Null unless the panel's labels are fixed.")]


class LabelShare(TypedDict):
    """How common one label is."""

    votes: Annotated[OptionalFigure, Field(description="Its share of the ballots.")]
    outcomes: Annotated[OptionalFigure, Field(description="Its share of the fair outcomes.")]


class Grader(TypedDict):
    """One judge's grades, in points of the scale."""

    voter: str
    ballots: int
    mean: float
    leniency: Annotated[
        OptionalFigure, Field(description="Its mean distance above the other judges on the same items.")
    ]
    bias: Annotated[OptionalFigure, Field(description="Its mean distance above the fair outcomes.")]
    bias_interval: Interval | None
    rmse: Annotated[OptionalFigure, Field(description="The root of its mean squared distance from them.")]
    correlation: Annotated[OptionalFigure, Field(description="Pearson's, with them. Null where either never varied.")]


class GraderPair(TypedDict):
    """Two judges, over the elections that both graded."""

    a: str
    b: str
    elections: int
    correlation: Annotated[OptionalFigure, Field(description="Of their grades, within each criterion.")]


class GradesReport(TypedDict):
    """The elections that have a `scale`."""

    elections: int
    labelled: int
    fair: int
    criteria: list[str]
    alpha: Annotated[OptionalFigure, Field(description="Krippendorff's, interval. Null where every grade is the same.")]
    ordinal_alpha: OptionalFigure
    rmse: Annotated[OptionalFigure, Field(description="Of the judges' mean, against the fair outcomes.")]
    error_correlation: Annotated[
        OptionalFigure, Field(description="Of errors, less each judge's bias on that criterion.")
    ]
    effective_size: OptionalFigure
    judges: Annotated[list[Grader], Field(description="By name.")]
    pairs: Annotated[list[GraderPair], Field(description="Of the 25 judges that graded most, by name.")]


class AnnotatorFigures(TypedDict):
    """How well people agree with each other, and how well the panel agrees with them."""

    people: Annotated[int, Field(description="The number of people who have given an annotation.")]
    items: Annotated[int, Field(description="The number of items that two or more people have answered.")]
    graded: Annotated[int, Field(description="The number of those items that have grades, and not labels.")]
    agreement: Annotated[
        OptionalFigure,
        Field(
            description="How often an item's first two people agree. Two grades agree by 1 less their distance as a "
            "share of the scale."
        ),
    ]
    alpha: Annotated[
        OptionalFigure,
        Field(description="Krippendorff's alpha of all the annotations: nominal for labels, and interval for grades."),
    ]
    conflicts: Annotated[int, Field(description="The number of items with neither a majority nor a last word.")]
    panel_agreement: Annotated[
        OptionalFigure,
        Field(description="How often the judges' plurality, or mean grade, agrees with one of those two people."),
    ]
    panel_minus_person: Annotated[
        OptionalFigure,
        Field(
            description="How much more often the panel agrees with a person than another person does. It is null "
            "where no item has been answered by two people."
        ),
    ]
    panel_minus_person_interval: Annotated[Interval | None, Field(description="The interval allows for groups.")]
    verdict: Annotated[PersonVerdict, Field(description="Whether the panel is as good as a person, by that interval.")]
    note: Annotated[str, Field(description="The verdict in plain words, with what it rests on.")]


class CriterionAnnotators(AnnotatorFigures):
    """The people's figures on one criterion."""

    criterion: str | None


class Annotators(AnnotatorFigures):
    """The people's figures on all of the report's items."""

    criteria: Annotated[
        list[CriterionAnnotators], Field(description="Each criterion's figures, where people have answered several.")
    ]


class AccuracyDifference(TypedDict):
    """Judge `a` against judge `b`, on the elections with a fair outcome in which both voted."""

    accuracy_difference: Annotated[OptionalFigure, Field(description="The accuracy of `a` less that of `b`.")]
    accuracy_difference_interval: Annotated[Interval | None, Field(description="Paired, and allowing for groups.")]
    mends: Annotated[int, Field(description="The elections in which `a` was right and `b` wrong.")]
    breaks: Annotated[int, Field(description="The elections in which `a` was wrong and `b` right.")]


class _PairNames(TypedDict):
    a: str
    b: str


class Pair(AccuracyDifference, _PairNames):
    """Two judges, over the elections in which both voted."""

    elections: int
    labelled: int
    agreement: float
    kappa: Annotated[OptionalFigure, Field(description="Cohen's. Null where both always said the same one thing.")]
    error_correlation: Annotated[
        OptionalFigure, Field(description="Null where either was always right, or always wrong.")
    ]


class EffectiveSize(TypedDict):
    """How many independent voters the judges are worth."""

    error_correlation: Annotated[OptionalFigure, Field(description="The mean over the pairs that have one.")]
    effective_size: Annotated[
        OptionalFigure, Field(description="n / (1 + (n − 1) · `error_correlation`), for n judges.")
    ]
    effective_size_interval: Annotated[Interval | None, Field(description="By a bootstrap over elections or groups.")]


class PanelFigures(TypedDict):
    """The panel as a whole."""

    simulated: Annotated[bool, Field(description="Whether any of these elections was simulated, as by `jurybox demo`.")]
    elections: Annotated[int, Field(description="Each item once.")]
    labelled: Annotated[int, Field(description="Those with an outcome, which may be a conflict.")]
    fair: Annotated[
        int, Field(description="Those whose outcome is fair. Estimates and certificates rest on them alone.")
    ]
    unexplained: Annotated[
        int,
        Field(
            description="Those of which nobody has said how they were chosen. While few outcomes are fair, accuracies "
            "are of these items too, unless they are clearly unlike the rest."
        ),
    ]
    label_shares: Annotated[dict[str, LabelShare] | None, Field(description="Null unless the labels are fixed.")]
    commonest_label_accuracy: Annotated[
        OptionalFigure, Field(description="Of always giving it, with no judges at all.")
    ]
    agreement: Annotated[OptionalFigure, Field(description="Of all pairs of ballots within an election.")]
    alpha: Annotated[
        OptionalFigure, Field(description="Krippendorff's, nominal. Null where every ballot says the same.")
    ]
    plurality_accuracy: Annotated[OptionalFigure, Field(description="With one vote each. A k-way tie earns 1/k.")]
    plurality_accuracy_interval: Interval | None
    dawid_skene_accuracy: Annotated[OptionalFigure, Field(description="Of the answers that Dawid-Skene infers.")]
    unanimous: Annotated[int, Field(description="Fair ones of two or more ballots, all for one candidate.")]
    wrong_when_unanimous: OptionalFigure
    wrong_when_unanimous_interval: Interval | None


class Report(EffectiveSize, PanelFigures):
    """A panel's track record."""

    warnings: Annotated[list[str], Field(description="What to act on, in plain words.")]
    next_steps: Annotated[list[str], Field(description="Which outcomes to record next, and what they would buy.")]
    judges: Annotated[list[Judge], Field(description="By name.")]
    pairs: list[Pair]
    grades: Annotated[GradesReport | None, Field(description="Null where no election has a `scale`.")]
    annotators: Annotated[Annotators, Field(description="Whether the panel is as good as a person.")]
    drift: Annotated[list[Drift], Field(description="Judges that have changed. Empty where none has.")]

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
    ballots: Annotated[
        int, Field(description="The number of ballots that the judge cast, without failures and abstentions.")
    ]
    failed: int
    abstained: int
    labelled: Annotated[
        int, Field(description="The number of its ballots that read as a choice and have a fair outcome.")
    ]
    accuracy: Annotated[
        OptionalFigure,
        Field(description="The share of the `labelled` ballots that were right. A ballot split k ways earns 1/k."),
    ]
    accuracy_interval: Interval | None
    agreement: Annotated[
        OptionalFigure,
        Field(
            description="How often the judge agrees with the other ballots of its elections. This is not an accuracy."
        ),
    ]
    estimated_accuracy: Annotated[
        OptionalFigure,
        Field(description="The judge's accuracy as estimated by the Dawid-Skene method, which uses no outcomes."),
    ]
    contribution: Annotated[
        OptionalFigure, Field(description="The accuracy that the panel's plurality loses without this judge.")
    ]
    contribution_interval: Interval | None


class Consistency(TypedDict):
    """How a judge behaves in pairwise sittings."""

    first_slot_rate: Annotated[
        OptionalFigure,
        Field(
            description="How often the judge picked what was shown first, in its comparisons that had a winner. A "
            "judge with no bias has 0.5."
        ),
    ]
    first_slot_rate_interval: Interval | None
    flip_rate: Annotated[
        OptionalFigure,
        Field(
            description="How often the judge's verdict changed with the order, among the pairs that it saw in both "
            "orders."
        ),
    ]
    flip_rate_interval: Interval | None
    consistent_accuracy: Annotated[
        OptionalFigure, Field(description="The judge's accuracy on the pairs that it judged alike in both orders.")
    ]
    consistent_accuracy_interval: Interval | None
    cycle_rate: Annotated[
        OptionalFigure,
        Field(
            description="How often the judge's verdicts form a cycle, among the triples of which it judged all three "
            "pairs."
        ),
    ]
    cycle_rate_interval: Interval | None


class Leanings(TypedDict):
    """What a judge favours, beyond what is right."""

    longer_rate: Annotated[
        OptionalFigure,
        Field(description="How often the judge chose the longer answer. That answer may really be the better."),
    ]
    longer_rate_interval: Interval | None
    length_bias: Annotated[
        OptionalFigure,
        Field(
            description="How much more often the judge chose the longer answer than the outcomes did or, with no "
            "outcomes, than the other judges did."
        ),
    ]
    length_bias_interval: Interval | None
    own_win_rate: Annotated[OptionalFigure, Field(description="How often the judge chose its own work.")]
    self_preference: Annotated[
        OptionalFigure,
        Field(
            description="How much more often the judge chose its own work than the other judges did or, where it "
            "judged alone, than the outcomes did."
        ),
    ]
    self_preference_interval: Interval | None


class LabelUse(TypedDict):
    """How one judge uses one label."""

    rate: Annotated[OptionalFigure, Field(description="The share of the judge's ballots that gave the label.")]
    recall: Annotated[
        OptionalFigure, Field(description="How often the judge gave the label when that label was right.")
    ]
    precision: Annotated[OptionalFigure, Field(description="How often the label was right when the judge gave it.")]


class Judge(Leanings, Consistency, Track):
    """One voter's record."""

    labels: Annotated[
        dict[str, LabelUse] | None,
        Field(description="How the judge uses each label. It is null unless the panel has fixed labels."),
    ]


class LabelShare(TypedDict):
    """How common one label is."""

    votes: Annotated[OptionalFigure, Field(description="The label's share of the ballots.")]
    outcomes: Annotated[OptionalFigure, Field(description="The label's share of the fair outcomes.")]


class Grader(TypedDict):
    """One judge's grades, in points of the scale."""

    voter: str
    ballots: int
    mean: float
    leniency: Annotated[
        OptionalFigure,
        Field(description="How much higher the judge grades than the other judges on the same items, on average."),
    ]
    bias: Annotated[
        OptionalFigure, Field(description="How much higher the judge grades than the fair outcomes, on average.")
    ]
    bias_interval: Interval | None
    rmse: Annotated[
        OptionalFigure,
        Field(description="The root mean squared error of the judge's grades against the fair outcomes."),
    ]
    correlation: Annotated[
        OptionalFigure,
        Field(
            description="Pearson's correlation of the judge's grades with the fair outcomes. It is null if either "
            "never varied."
        ),
    ]


class GraderPair(TypedDict):
    """Two judges, over the elections that both graded."""

    a: str
    b: str
    elections: int
    correlation: Annotated[
        OptionalFigure, Field(description="The correlation of the two judges' grades, within each criterion.")
    ]


class GradesReport(TypedDict):
    """The elections that have a `scale`."""

    elections: int
    labelled: int
    fair: int
    criteria: list[str]
    alpha: Annotated[
        OptionalFigure,
        Field(description="Krippendorff's alpha for interval data. It is null if every grade is the same."),
    ]
    ordinal_alpha: OptionalFigure
    rmse: Annotated[
        OptionalFigure, Field(description="The root mean squared error of the judges' mean against the fair outcomes.")
    ]
    error_correlation: Annotated[
        OptionalFigure,
        Field(
            description="The correlation of the judges' errors, after subtracting each judge's bias on each criterion."
        ),
    ]
    effective_size: OptionalFigure
    judges: Annotated[list[Grader], Field(description="The judges, sorted by name.")]
    pairs: Annotated[
        list[GraderPair], Field(description="The pairs among the 25 judges that graded most, sorted by name.")
    ]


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

    accuracy_difference: Annotated[OptionalFigure, Field(description="The accuracy of `a` minus that of `b`.")]
    accuracy_difference_interval: Annotated[
        Interval | None, Field(description="The interval is paired, and allows for groups.")
    ]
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
    kappa: Annotated[
        OptionalFigure,
        Field(description="Cohen's kappa. It is null if both judges always gave one and the same answer."),
    ]
    error_correlation: Annotated[
        OptionalFigure,
        Field(
            description="The correlation of the two judges' errors. It is null if either was always right, or always "
            "wrong."
        ),
    ]


class EffectiveSize(TypedDict):
    """How many independent voters the judges are worth."""

    error_correlation: Annotated[
        OptionalFigure, Field(description="The mean `error_correlation` of the pairs of judges that have one.")
    ]
    effective_size: Annotated[
        OptionalFigure,
        Field(
            description="How many independent voters the n judges are worth: n / (1 + (n − 1) · `error_correlation`)."
        ),
    ]
    effective_size_interval: Annotated[
        Interval | None, Field(description="The interval comes from a bootstrap over elections or groups.")
    ]


class PanelFigures(TypedDict):
    """The panel as a whole."""

    simulated: Annotated[bool, Field(description="Whether any of these elections was simulated, as by `jurybox demo`.")]
    elections: Annotated[int, Field(description="The number of elections, counting each item once.")]
    labelled: Annotated[int, Field(description="The number of elections with an outcome, which may be a conflict.")]
    fair: Annotated[
        int,
        Field(description="The number of elections whose outcome is fair. Estimates and certificates use only those."),
    ]
    unexplained: Annotated[
        int,
        Field(
            description="The number of labelled items of which nobody has said how they were chosen. While few "
            "outcomes are fair, accuracies use these items too, unless they are clearly unlike the rest."
        ),
    ]
    label_shares: Annotated[
        dict[str, LabelShare] | None,
        Field(description="How common each label is. It is null unless the panel has fixed labels."),
    ]
    commonest_label_accuracy: Annotated[
        OptionalFigure, Field(description="The accuracy of always giving the commonest label, with no judges at all.")
    ]
    agreement: Annotated[OptionalFigure, Field(description="How often two ballots of one election agree.")]
    alpha: Annotated[
        OptionalFigure,
        Field(description="Krippendorff's alpha for nominal data. It is null if every ballot says the same."),
    ]
    plurality_accuracy: Annotated[
        OptionalFigure,
        Field(description="The accuracy of a vote in which each judge counts once. A k-way tie earns 1/k."),
    ]
    plurality_accuracy_interval: Interval | None
    dawid_skene_accuracy: Annotated[
        OptionalFigure, Field(description="The accuracy of the answers that the Dawid-Skene method infers.")
    ]
    unanimous: Annotated[
        int,
        Field(
            description="The number of elections with a fair outcome and two or more ballots, all for one candidate."
        ),
    ]
    wrong_when_unanimous: OptionalFigure
    wrong_when_unanimous_interval: Interval | None


class Report(EffectiveSize, PanelFigures):
    """A panel's track record."""

    warnings: Annotated[list[str], Field(description="What to act on, in plain words.")]
    next_steps: Annotated[list[str], Field(description="Which outcomes to record next, and what they would buy.")]
    judges: Annotated[list[Judge], Field(description="The judges, sorted by name.")]
    pairs: list[Pair]
    grades: Annotated[
        GradesReport | None, Field(description="The report on grades. It is null if no election has a `scale`.")
    ]
    annotators: Annotated[Annotators, Field(description="Whether the panel is as good as a person.")]
    drift: Annotated[list[Drift], Field(description="The judges that have changed, if any.")]

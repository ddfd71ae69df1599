"""Defines a benchmark's report.

A report is stored as JSON, so this shape must still describe every earlier release's reports.
"""

from typing import Annotated, Literal, NamedTuple, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

BASELINE = "plurality"
BEST_JUDGE = "best_judge"
GRADE_BASELINE = "estimate_mean"
MEAN_OUTCOME = "mean_outcome"

StoredInterval = Annotated[list[float], Field(min_length=2, max_length=2, description="95%, as `[low, high]`.")]
Comparison = Literal["ahead", "behind", "unclear"]
Nature = Literal["recorded", "simulated", "mock"]


class Origin(NamedTuple):
    """The facts about a benchmark's origin that its report needs, and that scoring cannot know by itself.

    `source` names the data for a reader, and `created_at` is in RFC 3339.
    """

    source: str
    created_at: str
    version: str


class Difference(TypedDict):
    """One way of deciding less another, on the same rows."""

    delta: float
    delta_interval: StoredInterval
    standing: Comparison


class RuleScore(TypedDict):
    """A k-way tie that holds the gold answer scores 1/k, and no winner scores 0."""

    rule: str
    accuracy: float
    interval: StoredInterval
    delta: Annotated[
        float | None,
        Field(description="The rule's accuracy minus plurality's. It is null if plurality cannot read the ballots."),
    ]
    delta_interval: Annotated[
        StoredInterval | None,
        Field(description="The interval of `delta`. It is paired, since both rules are scored on the same rows."),
    ]
    standing: Annotated[
        Comparison | None, Field(description="How the rule compares with plurality. It is null for plurality itself.")
    ]
    no_winner_rate: float
    tie_rate: float
    learned: Annotated[
        bool, Field(description="Whether the rule learns. If so, each row was scored by a fit that never saw it.")
    ]


class CommonestLabelScore(TypedDict):
    """What always giving one label earns, with no judge at all."""

    label: str
    accuracy: float
    interval: StoredInterval
    jury_gain: Annotated[
        Difference | None,
        Field(description="The accuracy of rule `jury` minus this accuracy. It is null if `jury` was not scored."),
    ]


class GradeScore(TypedDict):
    """`mean_outcome` is no rule: it always gives the criterion's mean outcome, with no judge at all."""

    rule: str
    rmse: Annotated[float, Field(description="The root mean squared error, in the scale's units.")]
    interval: StoredInterval | None
    gain: Annotated[
        Difference | None,
        Field(description="How much lower the error is than `estimate_mean`'s. It is null for that rule itself."),
    ]
    learned: bool


class GradeScores(TypedDict):
    """The rows that have a scale, with one vote for each judge."""

    rows: int
    results: Annotated[list[GradeScore], Field(description="Each rule's error, the lowest first.")]
    jury_over_mean_outcome: Difference | None


class NotApplicable(TypedDict):
    rule: str
    reason: str


class SamplesPoint(TypedDict):
    samples: int
    accuracy: float
    interval: StoredInterval


class SamplesCurve(TypedDict):
    """Plurality's accuracy against the number of samples, as the exact mean over every way of drawing them."""

    points: list[SamplesPoint]
    knee: Annotated[int | None, Field(description="The fewest samples that earn 90% of the gain, if there is one.")]


class BenchmarkReport(TypedDict):
    """How often each rule found the gold answer, and all that is needed to repeat the measurement."""

    reading: NotRequired[Annotated[str, Field(description="How a file was read: its judges, outcomes and labels.")]]
    source: str
    nature: Annotated[Nature, Field(description="`simulated` and `mock` figures say nothing of any real judge.")]
    summary: Annotated[str, Field(description="The finding, in plain sentences.")]
    results: Annotated[
        list[RuleScore],
        Field(description="Each rule's score, the most accurate first. It is empty if the rows hold only grades."),
    ]
    commonest_label: NotRequired[
        Annotated[
            CommonestLabelScore,
            Field(description="The score with no judges. It is given only if the rows have fixed labels."),
        ]
    ]
    grades: NotRequired[GradeScores]
    not_applicable: list[NotApplicable]
    best_judges: Annotated[
        list[str], Field(description="The judges that the folds chose as `best_judge`, the most often chosen first.")
    ]
    jury_over_best_judge: Difference | None
    samples: Annotated[
        SamplesCurve | None,
        Field(description="The accuracy for each number of samples, if the voters are samples of one model."),
    ]
    notes: list[str]
    rows: Annotated[int, Field(description="The number of rows that were scored.")]
    voters: list[str]
    data_sha256: Annotated[
        str, Field(description="The digest of the file or, with no file, of the scored ballots and gold answers.")
    ]
    seed: int
    resamples: NotRequired[
        Annotated[
            int,
            Field(description="The number of resamples, in a stored report whose intervals were made by resampling."),
        ]
    ]
    folds: int
    version: str
    created_at: str

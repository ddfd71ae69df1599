"""Defines the form that every tool's log is read into: runs, their responses, and each response's scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isclose, isfinite
from typing import Any

PASS, PARTIAL, FAIL = "pass", "partial", "fail"

ScoreValue = str | int | float | None
"""A verdict, another label or a number. It is None where the scorer failed."""

CREDIT: dict[ScoreValue, float] = {PASS: 1, PARTIAL: 0.5, FAIL: 0}
"""The number that each verdict adds to a tool's mean."""

_ROUNDING = 1e-4


@dataclass(frozen=True, slots=True)
class LoggedScore:
    """One scorer's judgement of one response."""

    scorer: str
    value: ScoreValue
    metric: str | None = None
    """The name of the tool's figure that this score counts towards, which is its criterion by default."""
    criterion: str | None = None
    """The criterion under `judges=scorers`, which all the scorers that judge one quality share."""
    reason: str | None = None
    answer: str | None = None
    """The answer that the scorer extracted from the response."""
    parts: tuple["LoggedScore", ...] | None = None
    """The judgements that the tool combined into this one, such as a test's assertions or a panel's grades."""
    is_majority: bool = False
    """True where most of `parts` have `value`, so that a vote among them gives the same result."""


@dataclass(slots=True)
class LoggedResponse:
    """A model's response to one sample in one epoch, with its scores."""

    sample: str
    """The sample's id, which is the same for every model and epoch, and in every log of the task."""
    epoch: int
    question: str
    text: str
    scores: list[LoggedScore]
    has_failed: bool = False
    """True where the model or the run raised an error, so that there is no answer."""
    targets: tuple[str, ...] = ()
    """The accepted answers. Any one of them is right."""
    candidates: tuple[str, ...] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class LoggedRun:
    """One model's responses to one task under one set of settings."""

    file: str
    id: str
    """The id that the logs of one run share, such as a retry, or a copy that was scored again."""
    model: str
    system: str
    """The model's name with its settings, from `system_name`."""
    task: str | None
    responses: list[LoggedResponse]
    reduced: list[LoggedResponse] | None = None
    """The responses as the tool counts them, where it first reduces each sample's epochs to one score."""
    recency: tuple[str, bool] = ("", True)
    """The time at which the log began, and whether it finished. The greatest supersedes the run's other logs."""
    unreproducible: dict[str | None, str] = field(default_factory=dict)
    """Maps each metric whose reported figure is not the mean of its scores to a sentence that gives the cause."""
    has_own_result: bool = True
    """False where the tool could not read its scorers' verdicts, so that its figures mean nothing."""
    names_model: bool = True
    """False for lm-evaluation-harness's samples, whose model is named in another file."""
    warnings: list[str] = field(default_factory=list)

    @property
    def counted(self) -> list[LoggedResponse]:
        """The responses whose scores the tool averages into its figures."""
        return self.responses if self.reduced is None else self.reduced

    def check_figures(self, reported: Mapping[str | None, float]) -> None:
        """Add to `unreproducible` each metric whose `reported` figure differs from the mean of its scores."""
        for metric, mean in _mean_by_metric(score for response in self.counted for score in response.scores).items():
            if metric in reported and not isclose(mean, reported[metric], rel_tol=_ROUNDING, abs_tol=_ROUNDING):
                self.unreproducible.setdefault(
                    metric,
                    f"The log reports {reported[metric]:.4g}, but its samples' scores average {mean:.4g}. Either the "
                    "figure is not a plain mean, or samples are missing.",
                )


@dataclass(frozen=True, slots=True)
class TaskTotals:
    """What a `results_*.json` of lm-evaluation-harness says about the samples of one task."""

    run_id: str
    model: str
    system: str
    figures: dict[str | None, float]
    """The reported figure of each metric."""


@dataclass(frozen=True, slots=True)
class EvaluationLog:
    """The contents of one log file."""

    runs: list[LoggedRun] = field(default_factory=list)
    totals: list[TaskTotals] = field(default_factory=list)


def as_score_value(value: object) -> ScoreValue:
    """Convert a JSON value from an evaluation log into a score's value, or return None if it cannot be one.

    True becomes "pass" and False becomes "fail". A string or a number is returned unchanged, except that NaN, an
    infinity and an integer of 64 bits or more give None. So do null, a list and an object.
    """
    if isinstance(value, bool):
        return PASS if value else FAIL
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, int):
        return value if value.bit_length() < 64 else None
    return value if isinstance(value, str) else None


def _mean_by_metric(scores: Iterable[LoggedScore]) -> dict[str | None, float]:
    """Return the mean of each metric's scores. A metric with labels other than verdicts has none."""
    values: defaultdict[str | None, list[Any]] = defaultdict(list)
    for score in scores:
        if score.value is not None:
            values[score.metric].append(CREDIT.get(score.value, score.value))
    return {
        metric: sum(own) / len(own)
        for metric, own in values.items()
        if not any(isinstance(value, str) for value in own)
    }

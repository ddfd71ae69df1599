"""Defines the parts of an Inspect AI log that jurybox reads, under the field names of `inspect_ai.log.EvalLog`."""

from typing import Any

from msgspec import Struct


class ContentPart(Struct):
    """One part of a message. Parts that are not text, such as images, have no `text`."""

    text: str = ""


class InspectMessage(Struct):
    """One message of a sample's input or output."""

    content: str | list[ContentPart] = ""
    role: str = ""


class OutputChoice(Struct):
    """One completion by the model."""

    message: InspectMessage


class ModelOutput(Struct):
    """The model's last completions for a sample."""

    choices: list[OutputChoice] = []


class InspectScore(Struct):
    """A scorer's result for one epoch or, in a reduction, for all the epochs of the sample `sample_id`."""

    value: Any = None
    answer: str | None = None
    explanation: str | None = None
    metadata: dict[str, Any] | None = None
    sample_id: int | str | None = None


class InspectSample(Struct):
    """One epoch of one sample."""

    id: int | str
    epoch: int = 1
    input: str | list[InspectMessage] = ""
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: ModelOutput | None = None
    scores: dict[str, InspectScore] | None = None
    metadata: dict[str, Any] | None = None
    attachments: dict[str, str] = {}
    error: Any = None

    def text_of(self, message: InspectMessage) -> str:
        """Return a message's text, with each reference to an attachment replaced by the attachment."""
        parts = [message.content] if isinstance(message.content, str) else [part.text for part in message.content]
        texts = (self.attachments.get(part.removeprefix("attachment://"), part) for part in parts)
        return "\n".join(filter(None, texts))


class ScorerSpec(Struct):
    """A scorer's name and the arguments that it was made with."""

    name: str
    options: dict[str, Any] | None = None


class EvalSpec(Struct):
    """The task, the model and the settings of a run."""

    task: str
    model: str
    task_id: str = ""
    created: str = ""
    task_args: dict[str, Any] = {}
    solver: str | None = None
    solver_args: dict[str, Any] | None = None
    model_generate_config: dict[str, Any] = {}
    model_args: dict[str, Any] = {}
    model_roles: dict[str, Any] | None = None
    scorers: list[ScorerSpec] | None = None


class PlanStep(Struct):
    """One solver and its arguments."""

    solver: str
    params: dict[str, Any] = {}


class EvalPlan(Struct):
    """The solvers of a run, and its settings for generation."""

    steps: list[PlanStep] = []
    config: dict[str, Any] = {}


class EvalMetric(Struct):
    """One reported figure, such as an accuracy."""

    value: float | None = None


class EvalScore(Struct):
    """The figures reported for a scorer or, where `name` is not `scorer`, for one key of its scores."""

    name: str
    scorer: str = ""
    reducer: str | None = None
    metrics: dict[str, EvalMetric] = {}


class EvalResults(Struct):
    """The figures that a finished run reports."""

    scores: list[EvalScore] = []


class EpochReduction(Struct):
    """One scorer's scores after a reducer has combined each sample's epochs. The default reducer has no name."""

    scorer: str
    samples: list[InspectScore]
    reducer: str | None = None


class InspectLog(Struct):
    """A whole log. A `.eval` archive keeps `samples` and `reductions` in members of their own."""

    eval: EvalSpec
    status: str = "started"
    plan: EvalPlan | None = None
    results: EvalResults | None = None
    samples: list[InspectSample] | None = None
    reductions: list[EpochReduction] | None = None

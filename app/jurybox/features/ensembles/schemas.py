"""The requests and replies of the ensemble routes."""

from typing import Annotated, Any, ClassVar, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from jurybox.core.errors import quote, suggest
from jurybox.core.voting import CandidateInfo, InvalidInput, ItemFields, RuleName, RuleOptions, TieBreak
from jurybox.core.voting.gates import Top, Veto
from jurybox.core.voting.request import PanelName, Seed, Timestamp
from jurybox.core.voting.scale import Scale
from jurybox.features.elections.schemas import Election
from jurybox.features.ensembles.asking import ClosingFields, DeadlineSeconds
from jurybox.features.ensembles.spending import Usage
from jurybox.features.polls.closing import ClosedBy

Samples = Annotated[int, Field(ge=1, description="Seats for each member, named `member`, `member#2`, …")]


class EnsembleItemFields(ItemFields):
    """What the caller knows about the item. No model is told any of it.

    Without an `item`, the id is a digest of the question.
    """

    panel: PanelName | None = Field(
        default=None,
        description="The panel that stores the call, and whose task and calibration apply. By default, the ensemble's "
        "own or, for a key that is limited to panels, `KEY.ENSEMBLE`.",
    )
    occurred_at: Timestamp | None = Field(default=None, description="When the question arose; by default, now.")
    metadata: dict[str, Any] | None = Field(default=None, description="Your own data, stored and returned.")


class _ElectionFields(EnsembleItemFields):
    """The fields of a request that pass to its election unchanged."""

    rule: RuleName
    options: RuleOptions = Field(default=None, description="The rule's own settings.")
    tie_break: TieBreak | None = None
    seed: Seed | None = Field(default=None, description="For a `random` tie-break, and for the orders of the choices.")
    quorum: int | None = Field(default=None, ge=0, lt=2**63, description="The fewest counted ballots that may decide.")


class EnsembleRequest(_ElectionFields):
    """The fields that every request to an ensemble has."""

    _ELECTION_FIELDS: ClassVar[tuple[str, ...]] = tuple(_ElectionFields.model_fields)

    cache: bool = Field(default=True, description="False asks every model afresh, and caches the new replies.")
    deadline_seconds: DeadlineSeconds | None = Field(
        default=None,
        description="Bounds the whole request, queues and retries included. Seats that are silent by then have failed.",
    )

    def election_fields(self) -> dict[str, Any]:
        """Return the fields that pass to the election, without those that are null."""
        return {name: value for name in self._ELECTION_FIELDS if (value := getattr(self, name)) is not None}


class _Question(EnsembleRequest):
    question: str

    def asked(self) -> dict[str, Any]:
        """Return the question and the other fields that do not pass to the election, to be stored beside it."""
        unset = {"budget", "deadline_seconds"} - self.model_fields_set
        return self.model_dump(exclude={*self._ELECTION_FIELDS, "candidate_info", "criteria", *unset})

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        """Refuse a question that is empty or only white space."""
        if not self.question.strip():
            raise InvalidInput.at(["question"], "The question must not be blank.")
        return self


class AskRequest(ClosingFields, _Question):
    """A question for every member."""

    _ELECTION_FIELDS = (*_ElectionFields.model_fields, "scale", "veto", "top")

    rule: RuleName = Field(default="plurality", description="With a `scale`, the default is `estimate_mean`.")
    scale: Scale | None = Field(default=None, description="`[low, high]`. Each member answers with a number in it.")
    choices: list[str] | None = Field(
        default=None,
        min_length=2,
        description="They become candidates `A`, `B`, … Without them, answers are free text.",
    )
    samples: Samples = 1
    veto: Veto | None = Field(default=None, description="As for an election. `against` is a letter, or its choice.")
    top: Top | None = Field(default=None, description="Also give a short list of this many.")
    shuffle: bool = Field(default=True, description="Turn it off where a choice refers to others: 'Both of the above'.")

    @model_validator(mode="after")
    def _no_choice_is_blank(self) -> Self:
        """Refuse a request in which any choice is empty or only white space."""
        for position, choice in enumerate(self.choices or ()):
            if not choice.strip():
                raise InvalidInput.at(["choices", position], "A choice must not be blank.")
        return self

    @model_validator(mode="after")
    def _a_scale_takes_numbers(self) -> Self:
        """Refuse a scale together with choices, and make `estimate_mean` the default rule for a scale."""
        if self.scale and self.choices:
            raise InvalidInput.at(["scale"], "Give either choices or a scale.")
        if self.scale and "rule" not in self.model_fields_set:
            self.rule = "estimate_mean"
        return self


class GradeRequest(_Question):
    """A response for every member to grade."""

    _ELECTION_FIELDS = (*_ElectionFields.model_fields, "scale")

    rule: RuleName = "estimate_mean"
    response: str
    criteria: dict[str, str] = Field(min_length=1, description="Each criterion's rubric, by its name.")
    scale: Scale = Field(description="`[low, high]`. A grade outside it is a failed seat.")
    samples: Samples = 1

    @model_validator(mode="after")
    def _names_its_criteria_once(self) -> Self:
        """Refuse a `criterion` beside `criteria`, and a blank rubric."""
        if self.criterion is not None:
            raise InvalidInput.at(["criterion"], "Each election's criterion is its name in 'criteria'.")
        for name, rubric in self.criteria.items():
            if not rubric.strip():
                raise InvalidInput.at(["criteria", name], "A rubric must not be blank.")
        return self


class JudgeRequest(ClosingFields, EnsembleRequest):
    """An item for every member to judge by a panel's task. Without a `criterion`, it is judged on all of the task's."""

    _ELECTION_FIELDS = (*_ElectionFields.model_fields, "veto")

    metadata: dict[str, Any] = Field(description="The item's texts. The members see those that the task shows.")
    rule: RuleName = Field(
        default="plurality", description="For a criterion with a scale, the default is `estimate_mean`."
    )
    samples: Samples = 1
    veto: Veto | None = Field(default=None, description="As for an election. It applies to each criterion judged.")


class CompareRequest(_Question):
    """Responses to a question, for the members to judge in pairs."""

    rule: RuleName = "copeland"
    responses: dict[str, str] = Field(min_length=2, description="Each text by its name. Judges never see the names.")
    rubric: str | None = Field(default=None, description="What makes one response better than another.")
    candidate_info: dict[str, CandidateInfo] | None = Field(
        default=None, description="No member judges a response whose `author` is itself or of its family."
    )

    @model_validator(mode="after")
    def _describes_only_responses(self) -> Self:
        """Refuse `candidate_info` about a name that is not one of the responses."""
        for name in self.candidate_info or ():
            if name not in self.responses:
                message = f"{quote(name)} is not one of the responses.{suggest(name, self.responses)}"
                raise InvalidInput.at(["candidate_info", name], message)
        return self


class Exchange(TypedDict):
    """One prompt to one seat, and what came of it."""

    voter: str
    model_id: str
    served_model: Annotated[str | None, Field(description="The model that the endpoint says answered.")]
    shown: Annotated[list[str] | None, Field(description="The candidates, in the order that the model saw them.")]
    raw: Annotated[str | None, Field(description="What the model wrote. Its letters refer to `shown`.")]
    cached: bool
    failed: Annotated[str | None, Field(description="Why it was not a vote.")]
    detail: Annotated[str | None, Field(description="The endpoint's own message about a failure.")]
    notes: Annotated[list[str], Field(description="What was set aside in reading it.")]


class EnsembleElection(Election):
    """An election among an ensemble's members."""

    choices: NotRequired[Annotated[dict[str, str], Field(description="What each letter stands for.")]]
    closed_by: ClosedBy
    usage: Usage
    replies: list[Exchange]


class GradeElections(TypedDict):
    """The elections of a `grade` or `judge` request, one for each criterion, in the order of the `criteria`."""

    items: list[EnsembleElection]
    usage: Annotated[Usage, Field(description="The usage of all the elections together.")]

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

Samples = Annotated[
    int,
    Field(ge=1, description="How many times to ask each member. Its seats are named `member`, `member#2` and so on."),
]


class EnsembleItemFields(ItemFields):
    """The fields that identify and describe the item. No model sees them.

    Without an `item`, the item's id is a hash of the question.
    """

    panel: PanelName | None = Field(
        default=None,
        description="The panel that stores the election, and whose task and calibration apply. The default is the "
        "ensemble's name. For a key that is limited to panels, the default is `KEY.ENSEMBLE`.",
    )
    occurred_at: Timestamp | None = Field(default=None, description="When the question arose. The default is now.")
    metadata: dict[str, Any] | None = Field(default=None, description="Your own data, which is stored and returned.")


class _ElectionFields(EnsembleItemFields):
    """The fields of a request that pass to its election unchanged."""

    rule: RuleName
    options: RuleOptions = Field(default=None, description="The rule's own settings.")
    tie_break: TieBreak | None = None
    seed: Seed | None = Field(
        default=None, description="The seed for a `random` tie-break, and for shuffling the choices."
    )
    quorum: int | None = Field(default=None, ge=0, lt=2**63, description="The fewest counted ballots that may decide.")


class EnsembleRequest(_ElectionFields):
    """The fields that every request to an ensemble has."""

    _ELECTION_FIELDS: ClassVar[tuple[str, ...]] = tuple(_ElectionFields.model_fields)

    cache: bool = Field(
        default=True, description="Set it to false to ask every model afresh. The new replies are still cached."
    )
    deadline_seconds: DeadlineSeconds | None = Field(
        default=None,
        description="The longest that the request may take, including queues and retries. A member that has not "
        "answered in time counts as failed.",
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

    rule: RuleName = Field(
        default="plurality",
        description="The rule that counts the votes. With a `scale`, the default is `estimate_mean`.",
    )
    scale: Scale | None = Field(
        default=None, description="A range, as `[low, high]`. Each member answers with a number in that range."
    )
    choices: list[str] | None = Field(
        default=None,
        min_length=2,
        description="The possible answers, which become the candidates `A`, `B` and so on. Without them, the members "
        "answer in free text.",
    )
    samples: Samples = 1
    veto: Veto | None = Field(
        default=None, description="The members that can block a choice. `against` is that choice's letter or its text."
    )
    top: Top | None = Field(default=None, description="Also return a short list of this many of the best candidates.")
    shuffle: bool = Field(
        default=True,
        description="Whether each seat sees the choices in a different order. Turn it off if a choice refers to "
        "others, as 'Both of the above' does.",
    )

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
            raise InvalidInput.at(["scale"], "Give either choices or a scale, not both.")
        if self.scale and "rule" not in self.model_fields_set:
            self.rule = "estimate_mean"
        return self


class GradeRequest(_Question):
    """A response for every member to grade."""

    _ELECTION_FIELDS = (*_ElectionFields.model_fields, "scale")

    rule: RuleName = "estimate_mean"
    response: str
    criteria: dict[str, str] = Field(min_length=1, description="Each criterion's rubric, by its name.")
    scale: Scale = Field(description="The range of grades, as `[low, high]`. A grade outside it is not counted.")
    samples: Samples = 1

    @model_validator(mode="after")
    def _names_its_criteria_once(self) -> Self:
        """Refuse a `criterion` beside `criteria`, and a blank rubric."""
        if self.criterion is not None:
            raise InvalidInput.at(["criterion"], "Leave this out, and name each criterion in 'criteria'.")
        for name, rubric in self.criteria.items():
            if not rubric.strip():
                raise InvalidInput.at(["criteria", name], "A rubric must not be blank.")
        return self


class JudgeRequest(ClosingFields, EnsembleRequest):
    """An item for every member to judge by a panel's task. Without a `criterion`, it is judged on all of the task's."""

    _ELECTION_FIELDS = (*_ElectionFields.model_fields, "veto")

    metadata: dict[str, Any] = Field(
        description="The item's texts, by name. The members see only the fields that the panel's task shows."
    )
    rule: RuleName = Field(
        default="plurality",
        description="The rule that counts the votes. For a criterion with a scale, the default is `estimate_mean`.",
    )
    samples: Samples = 1
    veto: Veto | None = Field(
        default=None,
        description="The members that can block a label. The veto applies to every criterion that is judged.",
    )


class CompareRequest(_Question):
    """Responses to a question, for the members to judge in pairs."""

    rule: RuleName = "copeland"
    responses: dict[str, str] = Field(
        min_length=2, description="The responses to compare, each under a name. The members never see the names."
    )
    rubric: str | None = Field(default=None, description="What makes one response better than another.")
    candidate_info: dict[str, CandidateInfo] | None = Field(
        default=None,
        description="Facts about each response, by its name. A member does not judge a response whose `author` is "
        "that member or its family.",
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
    """One prompt that was sent for one seat, and the member's reply."""

    voter: str
    model_id: str
    served_model: Annotated[str | None, Field(description="The model that the endpoint says answered.")]
    shown: Annotated[list[str] | None, Field(description="The candidates, in the order that the model saw them.")]
    raw: Annotated[str | None, Field(description="What the model wrote. Its letters refer to `shown`.")]
    cached: bool
    failed: Annotated[str | None, Field(description="Why the reply was not counted, or null if it was.")]
    detail: Annotated[str | None, Field(description="The endpoint's own message about a failure.")]
    notes: Annotated[list[str], Field(description="Notes on any part of the reply that was ignored.")]


class EnsembleElection(Election):
    """An election among an ensemble's members."""

    choices: NotRequired[
        Annotated[dict[str, str], Field(description="The text of the choice that each letter stands for.")]
    ]
    closed_by: ClosedBy
    usage: Usage
    replies: list[Exchange]


class GradeElections(TypedDict):
    """The elections of a `grade` or `judge` request, one for each criterion, in the order of the `criteria`."""

    items: list[EnsembleElection]
    usage: Annotated[Usage, Field(description="The usage of all the elections together.")]

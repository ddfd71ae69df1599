"""The bodies and replies of the election routes, beyond the core's request and result."""

from datetime import datetime
from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.tasks.task import CHOSEN_BY, ChosenBy
from jurybox.core.voting import ElectionRequest, Result, RuleName, RuleOptions, TieBreak
from jurybox.core.voting.request import Seed
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.annotations import LONGEST_COMMENT


class BatchRequest(StrictModel):
    """Elections that are all stored, in order, or none."""

    elections: list[ElectionRequest] = Field(min_length=1)


class RecountRequest(StrictModel):
    """Another way to count the stored ballots. The electorate, the quorum and any veto stay, with its grouping."""

    rule: RuleName
    options: RuleOptions = Field(default=None, description="This rule's settings. The source's are not carried over.")
    tie_break: TieBreak | None = Field(default=None, description="By default, the source's.")
    seed: Seed | None = Field(default=None, description="By default, the source's.")


Comment = Annotated[
    str | None, Field(description=f"The reason for the answer, in up to {LONGEST_COMMENT:,} characters.")
]
SEEN = (
    "The `receipt.sequence` of the outcome that you last saw, or 0 if you saw none. If the election has another one by "
    "now, the reply is a 409 that says who gave it."
)


class AnswerRequest(StrictModel):
    """The fields that an outcome and an annotation share."""

    truth: Annotated[
        Any,
        Field(
            json_schema_extra={
                "anyOf": [{"type": ["string", "number", "boolean"]}, {"type": "object", "additionalProperties": True}]
            }
        ),
    ] = Field(
        description="The right answer. Where the election declared candidates, it must be one of them. For an "
        "ensemble's choices, the letter or the text. For a chat, the decision may be an object."
    )
    selected: bool = Field(
        default=False,
        description="True where it was sought because of the votes, as for an escalation. It then trains weights, "
        "but no accuracy or certificate rests on it.",
    )
    chosen_by: ChosenBy | None = Field(default=None, description=CHOSEN_BY)
    comment: Comment = None


class OutcomeRequest(AnswerRequest):
    """The last word on an item. It overrides any annotations."""

    by: str | None = Field(default=None, description="The name of the person who decided.")
    seen: int | None = Field(default=None, ge=0, description=SEEN)


class Receipt(TypedDict):
    """A place in the audit log. Keep it elsewhere: `jurybox audit verify --receipt` then detects a rewritten log."""

    sequence: int
    hash: str


class Outcome(TypedDict):
    """What turned out to be right."""

    election: str
    inherited_from: Annotated[
        str | None,
        Field(description="The election that was given this outcome, where that is another one of the same item."),
    ]
    truth: Annotated[str, Field(description="Spelt as the candidate that it means.")]
    selected: Annotated[bool, Field(description="Whether it came marked as sought because of the votes.")]
    chosen_by: Annotated[ChosenBy | None, Field(description="How its item was chosen, where the caller said so.")]
    by: Annotated[str | None, Field(description="The person who gave the last word, where they gave their name.")]
    comment: Comment
    from_annotations: Annotated[
        bool, Field(description="True where it is the annotators' majority or mean, and false for a last word.")
    ]
    withdrawn: Annotated[bool, Field(description="True where this record takes `truth` back.")]
    text_erased: Annotated[bool, Field(description="Whether a comment or a free-text answer was erased from it.")]
    created_at: datetime
    actor: Annotated[str, Field(description="The name of the key that reported it.")]
    receipt: Receipt


class Election(Result):
    """A stored election."""

    id: str
    created_at: datetime
    panel: str | None
    topic: str | None
    item: str | None
    system: str | None
    group: str | None
    criterion: str | None
    metadata: dict[str, Any] | None
    drift: NotRequired[
        Annotated[list[str], Field(description="Under rule `jury`, its voters who had changed. It is only advice.")]
    ]
    inherited: NotRequired[
        Annotated[bool, Field(description="Where its item had an outcome when it was held, whether it inherited that.")]
    ]
    inherited_from: NotRequired[Annotated[str, Field(description="The election whose outcome it inherited then.")]]
    text_erased: NotRequired[
        Annotated[
            bool,
            Field(
                description="Present once its prompts, replies, reasons and metadata are erased. Each free-text "
                "answer is then a stand-in, which begins with `erased_`."
            ),
        ]
    ]
    recount_of: NotRequired[Annotated[str, Field(description="The election whose ballots this one counted again.")]]
    receipt: Receipt


class ListedElection(Election):
    """A stored election, with what became of it."""

    outcome: Annotated[Outcome | None, Field(description="Its latest outcome, or else the one that it inherits.")]


class ElectionInFull(ListedElection):
    """A stored election, with what it was made from and what became of it."""

    request: Annotated[
        dict[str, Any], Field(description="As it was sent, with the candidates or scale of its panel's task.")
    ]
    profile_as_sent: NotRequired[
        Annotated[dict[str, Any], Field(description="The caller's own ballots, where some were respelt as labels.")]
    ]
    actor: Annotated[str, Field(description="The name of the key that sent it.")]
    engine: Annotated[str, Field(description="The version of jurybox that counted it.")]
    poll: NotRequired[Annotated[dict[str, Any], Field(description="How the poll that held it was closed.")]]
    asked: NotRequired[Annotated[dict[str, Any], Field(description="What an ensemble was asked.")]]
    choices: NotRequired[Annotated[dict[str, str], Field(description="What each of an ensemble's letters stands for.")]]
    completions: NotRequired[Annotated[dict[str, Any], Field(description="Each counted completion of a chat.")]]
    closed_by: NotRequired[Annotated[str, Field(description="As in an ensemble's reply.")]]
    usage: NotRequired[Annotated[dict[str, Any], Field(description="As in an ensemble's reply.")]]
    replies: NotRequired[Annotated[list[dict[str, Any]], Field(description="As in an ensemble's reply.")]]


class Batch(TypedDict):
    items: list[Election]

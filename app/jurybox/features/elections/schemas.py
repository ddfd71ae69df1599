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
    """A batch of elections. Either all of them are stored, in order, or none is."""

    elections: list[ElectionRequest] = Field(min_length=1)


class RecountRequest(StrictModel):
    """Another way to count the stored ballots. The recount keeps the electorate, the quorum and any veto.

    An election with a veto also keeps the options that group its free-text answers.
    """

    rule: RuleName
    options: RuleOptions = Field(
        default=None, description="The options of the new rule. The original election's options are not carried over."
    )
    tie_break: TieBreak | None = Field(default=None, description="The default is that of the original election.")
    seed: Seed | None = Field(default=None, description="The default is that of the original election.")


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
        description="The right answer. If the election declared candidates, it must be one of them. For an "
        "ensemble's lettered choices, give the letter or the text. For a chat, the answer may be an "
        "object."
    )
    selected: bool = Field(
        default=False,
        description="Set this to true if you sought the answer because of how the judges voted, as for an "
        "escalation. The outcome then helps to learn the weights, but is left out of accuracies and "
        "certificates.",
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
        Field(description="If this outcome was given to another election of the same item, that election's id."),
    ]
    truth: Annotated[str, Field(description="The right answer, spelt as the candidate that it means.")]
    selected: Annotated[
        bool, Field(description="Whether the outcome was marked as sought because of how the judges voted.")
    ]
    chosen_by: Annotated[
        ChosenBy | None, Field(description="How the item was chosen for labelling, if the caller said so.")
    ]
    by: Annotated[str | None, Field(description="The person who gave this outcome, if they gave their name.")]
    comment: Comment
    from_annotations: Annotated[
        bool,
        Field(
            description="True if the outcome is the annotators' majority or mean, and false if it was given directly."
        ),
    ]
    withdrawn: Annotated[bool, Field(description="True if this record withdraws the outcome in `truth`.")]
    text_erased: Annotated[
        bool, Field(description="Whether a comment or a free-text answer was erased from this outcome.")
    ]
    created_at: datetime
    actor: Annotated[str, Field(description="The name of the API key that sent the outcome.")]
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
        Annotated[
            list[str],
            Field(
                description="Under the rule `jury`, the voters whose behaviour had changed. This is a "
                "warning, and does "
                "not affect the count."
            ),
        ]
    ]
    inherited: NotRequired[
        Annotated[
            bool,
            Field(
                description="Whether the election inherited its item's outcome. The field is present only if the item "
                "already had an outcome when the election was held."
            ),
        ]
    ]
    inherited_from: NotRequired[
        Annotated[str, Field(description="The election whose outcome this one inherited when it was held.")]
    ]
    text_erased: NotRequired[
        Annotated[
            bool,
            Field(
                description="Present once the election's prompts, replies, reasons and metadata have been erased. "
                "Each free-text answer is then replaced by a name that begins with `erased_`."
            ),
        ]
    ]
    recount_of: NotRequired[Annotated[str, Field(description="The election whose ballots this one counted again.")]]
    receipt: Receipt


class ListedElection(Election):
    """A stored election, with its outcome."""

    outcome: Annotated[
        Outcome | None,
        Field(
            description="The election's latest outcome, or else the outcome that it inherits from another "
            "election of the "
            "same item."
        ),
    ]


class ElectionInFull(ListedElection):
    """A stored election, with its request and its outcome."""

    request: Annotated[
        dict[str, Any],
        Field(description="The request as it was sent, with any candidates or scale that the panel's task added."),
    ]
    profile_as_sent: NotRequired[
        Annotated[
            dict[str, Any],
            Field(
                description="The ballots as you sent them. The field is present if some were respelt to "
                "match the panel's "
                "labels."
            ),
        ]
    ]
    actor: Annotated[str, Field(description="The name of the API key that sent the election.")]
    engine: Annotated[str, Field(description="The version of jurybox that counted the election.")]
    poll: NotRequired[
        Annotated[dict[str, Any], Field(description="If the election came from a poll, how that poll was closed.")]
    ]
    asked: NotRequired[Annotated[dict[str, Any], Field(description="What an ensemble was asked.")]]
    choices: NotRequired[Annotated[dict[str, str], Field(description="What each of an ensemble's letters stands for.")]]
    completions: NotRequired[Annotated[dict[str, Any], Field(description="Each counted completion of a chat.")]]
    closed_by: NotRequired[Annotated[str, Field(description="As in an ensemble's reply.")]]
    usage: NotRequired[Annotated[dict[str, Any], Field(description="As in an ensemble's reply.")]]
    replies: NotRequired[Annotated[list[dict[str, Any]], Field(description="As in an ensemble's reply.")]]


class Batch(TypedDict):
    items: list[Election]

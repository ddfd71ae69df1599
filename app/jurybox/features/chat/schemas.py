"""The requests and replies of the three chat protocols, as far as jurybox reads or adds to them."""

from typing import Annotated, Any, ClassVar, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator, with_config
from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput
from jurybox.core.voting import Status
from jurybox.features.ensembles.accommodations import HINTS
from jurybox.features.ensembles.schemas import EnsembleItemFields

_OPEN = ConfigDict(extra="allow", strict=True)
_IN_THE_FILE = "Set it for the whole ensemble, under `chat:` in the ensemble's file."
_NOT_IN_A_CHAT = "A chat has no fixed candidates. Use POST /v1/ensembles/{name}/ask."
_REFUSED = {
    "audio": "Members cannot vote on sound.",
    "models": "Set each member's model in the ensemble's file. A fallback would vote under another model's name.",
    "veto": _NOT_IN_A_CHAT,
    "top": _NOT_IN_A_CHAT,
    **dict.fromkeys(("rule", "quorum", "samples", "close", "audit_share", "undecided", "max_error"), _IN_THE_FILE),
}


def _remedy(name: str, value: Any) -> str | None:
    """Return what to do instead of sending a parameter that jurybox cannot honour, or None if it may pass.

    Some endpoints have an `options` or a `cache` of their own, so those pass unless they are meant for jurybox.
    """
    if name == "options" and isinstance(value, dict) and "max_error" in value:
        return _IN_THE_FILE
    if name == "cache" and value is False:
        return "Send the header `Cache-Control: no-cache`."
    return _REFUSED.get(name)


class _Open(BaseModel):
    model_config = _OPEN


class AnyChatRequest(_Open):
    """The fields that a request has in all three protocols."""

    TURNS_FIELD: ClassVar[str] = "messages"

    model: str = Field(description="An ensemble's name.")
    stream: bool | None = Field(
        default=None,
        description="Whether to send the winning reply as events. The stream starts when the vote is over.",
    )
    temperature: float | None = Field(
        default=None, description="It is passed to the members. Above 0 and with no `seed`, the cache is not used."
    )
    tools: list[dict[str, Any]] | None = Field(default=None, description="Your own tools. Hosted tools are refused.")
    jurybox: EnsembleItemFields | None = Field(
        default=None, description="Fields to store with the election, such as its `item`. No member sees them."
    )


class ChatMessage(_Open):
    role: str
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[dict[str, Any]] | None = None
    tool_call_id: str | None = None


class StreamOptions(_Open):
    include_usage: bool | None = None


class ChatRequest(AnyChatRequest):
    """A request of OpenAI's Chat Completions. Any parameter that is not listed here reaches each member as it is."""

    messages: list[ChatMessage] = Field(min_length=1)
    tool_choice: str | dict[str, Any] | None = None
    response_format: dict[str, Any] | None = None
    stream_options: StreamOptions | None = None
    n: int | None = Field(default=None, description="Only 1.")
    modalities: list[str] | None = Field(default=None, description="Only text.")
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)

    @model_validator(mode="after")
    def _can_be_honoured(self) -> Self:
        """Refuse what a vote cannot honour: an unsupported parameter, an `n` other than 1, or non-text output."""
        for name, value in (self.model_extra or {}).items():
            if value is not None and (remedy := _remedy(name, value)):
                raise InvalidInput.at([name], f"This parameter cannot be honoured. {remedy}")
        if self.n not in (None, 1):
            raise InvalidInput.at(["n"], "A vote has one winner, so n must be 1. For more votes, set `chat.samples`.")
        if set(self.modalities or ()) - {"text"}:
            raise InvalidInput.at(["modalities"], "Members can vote only on text and tool calls.")
        return self


class _TranslatedRequest(AnyChatRequest):
    """A request in a protocol that members do not speak, so that a parameter which is not translated is refused."""

    _HINTS: ClassVar[tuple[str, ...]]
    """The parameters that only tell a provider how to file or cache a request, and are set aside."""

    top_p: float | None = None
    seed: int | None = Field(
        default=None,
        description="A seed to pass to the members. This protocol has none of its own, so jurybox adds it.",
    )

    @model_validator(mode="after")
    def _can_be_honoured(self) -> Self:
        """Refuse any undeclared parameter that has a truthy value, unless it is one of the `_HINTS`."""
        for name, value in (self.model_extra or {}).items():
            if value and name not in self._HINTS:
                remedy = _remedy(name, value) or "Members are asked for chat completions, which have no equivalent."
                raise InvalidInput.at([name], f"This parameter cannot be honoured. {remedy}")
        return self


class ResponsesRequest(_TranslatedRequest):
    """A request of OpenAI's Responses API."""

    TURNS_FIELD = "input"
    _HINTS = (*HINTS, "prompt_cache_options", "stream_options", "max_tool_calls")

    input: str | list[dict[str, Any]] = Field(default_factory=list)
    instructions: str | None = None
    previous_response_id: str | None = Field(
        default=None, description="The id of an earlier response to continue. It must have been given to this key."
    )
    store: bool | None = Field(default=None, description="It has no effect: the audit log keeps every chat.")
    tool_choice: str | dict[str, Any] | None = None
    parallel_tool_calls: bool | None = None
    text: dict[str, Any] | None = None
    reasoning: dict[str, Any] | None = Field(default=None, description="Only its `effort` is passed to the members.")
    include: list[str] | None = None
    max_output_tokens: int | None = Field(default=None, ge=1)
    top_logprobs: int | None = None
    truncation: Literal["disabled"] | None = None
    service_tier: str | None = None
    metadata: dict[str, Any] | None = None


class AnthropicTurn(_Open):
    role: Literal["user", "assistant", "system"]
    content: str | list[dict[str, Any]]


class AnthropicThread(_Open):
    """A conversation that the server holds, so that a request need only send its new turns."""

    type: Literal["create", "continue"]
    previous_message_id: str = Field(
        default="", description="The id of the message to continue from. It must have been given to this key."
    )


class MessagesRequest(_TranslatedRequest):
    """A request of Anthropic's Messages API."""

    _HINTS = ("metadata", "cache_control", "service_tier")

    messages: list[AnthropicTurn] = Field(min_length=1)
    max_tokens: int = Field(ge=1)
    system: str | list[dict[str, Any]] | None = None
    tool_choice: dict[str, Any] | None = None
    output_config: dict[str, Any] | None = None
    output_format: dict[str, Any] | None = Field(default=None, description="The beta's `output_config.format`.")
    thinking: dict[str, Any] | None = Field(default=None, description="Its `type` must be `adaptive` or `disabled`.")
    stop_sequences: list[str] | None = None
    top_k: int | None = None
    thread: AnthropicThread | None = None


class FailedSeat(TypedDict):
    """A seat whose reply was not counted, and why."""

    voter: str
    cause: str


class ChatVote(TypedDict):
    """The election behind a chat's reply."""

    election: str
    status: Status
    votes: Annotated[
        int,
        Field(description="How many seats made the same decision as this reply, with the same values."),
    ]
    seats: int
    confidence: Annotated[
        float | None,
        Field(description="The probability that the decision is right. It needs rule `jury` and a calibration."),
    ]
    drift: Annotated[list[str], Field(description="Under rule `jury`, the voters that seem to have changed.")]
    failed: list[FailedSeat]
    differs: Annotated[list[str], Field(description="The fields on which the members on the winning side differ.")]


class ChatUsage(TypedDict):
    """The tokens and cost, summed over the members. A cached reply adds nothing."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: NotRequired[dict[str, int]]
    completion_tokens_details: NotRequired[dict[str, int]]
    cost: Annotated[float | None, Field(description="The cost of all the calls, or null if any is unknown.")]
    saved: NotRequired[
        Annotated[float | None, Field(description="What the members that were not asked would have cost.")]
    ]


@with_config(_OPEN)
class ChatCompletion(TypedDict):
    """One winning member's completion."""

    id: str
    object: str
    created: int
    model: Annotated[str, Field(description="The model that wrote this reply.")]
    choices: list[dict[str, Any]]
    usage: ChatUsage
    jurybox: ChatVote


@with_config(_OPEN)
class OpenAIResponse(TypedDict):
    """One winning member's reply, as a response of OpenAI's Responses API."""

    id: str
    object: Literal["response"]
    created_at: int
    status: Literal["completed", "incomplete"]
    model: Annotated[str, Field(description="The model that wrote this reply.")]
    output: list[dict[str, Any]]
    usage: dict[str, Any]
    jurybox: ChatVote


@with_config(_OPEN)
class AnthropicMessage(TypedDict):
    """One winning member's reply, as a message of Anthropic's Messages API."""

    id: str
    type: Literal["message"]
    role: Literal["assistant"]
    model: Annotated[str, Field(description="The model that wrote this reply.")]
    content: list[dict[str, Any]]
    stop_reason: Literal["end_turn", "tool_use", "max_tokens"]
    usage: dict[str, Any]
    jurybox: ChatVote


class ChatModel(TypedDict):
    """An ensemble."""

    id: str
    object: Literal["model"]
    created: int
    owned_by: str


class ChatModels(TypedDict):
    object: Literal["list"]
    data: list[ChatModel]


class OpenAIErrorDetails(TypedDict):
    message: str
    type: str
    param: str | None
    code: str | None


class OpenAIError(TypedDict):
    """An error, as OpenAI's SDKs read it."""

    error: OpenAIErrorDetails
    jurybox: NotRequired[ChatVote]


class AnthropicError(TypedDict):
    """An error, as Anthropic's SDKs read it."""

    type: Literal["error"]
    error: OpenAIErrorDetails
    jurybox: NotRequired[ChatVote]

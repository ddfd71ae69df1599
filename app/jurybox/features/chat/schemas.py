"""OpenAI's shapes, as far as jurybox reads or adds to them. Every other field passes through."""

from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator, with_config
from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput
from jurybox.core.voting import Status
from jurybox.features.ensembles.schemas import EnsembleItemFields

_OPEN = ConfigDict(extra="allow", strict=True)
_IN_THE_FILE = "It is set for the whole ensemble, under `chat:` in its file."
_NOT_IN_A_CHAT = "A chat has no fixed candidates. Use POST /v1/ensembles/{name}/ask."
_REFUSED = {
    "audio": "Members cannot vote on sound.",
    "models": "Each member's model is set in the ensemble's file, and a fallback would vote under its name.",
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


class ChatMessage(_Open):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def texts(self) -> list[str]:
        if isinstance(self.content, list):
            return [part["text"] for part in self.content if isinstance(part.get("text"), str)]
        return [self.content or ""]


class StreamOptions(_Open):
    include_usage: bool | None = None


class ChatRequest(_Open):
    """OpenAI's request. Tools, `response_format`, images and any other parameter reach each member as they are."""

    model: str = Field(description="An ensemble's name.")
    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = Field(default=None, description="Replays the winner as events, once the vote is over.")
    stream_options: StreamOptions | None = None
    n: int | None = Field(default=None, description="Only 1.")
    modalities: list[str] | None = Field(default=None, description="Only text.")
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    jurybox: EnsembleItemFields | None = Field(
        default=None, description="For the election's record. No member sees it."
    )

    @model_validator(mode="after")
    def _can_be_honoured(self) -> Self:
        for name, value in (self.model_extra or {}).items():
            if value is not None and (remedy := _remedy(name, value)):
                raise InvalidInput.at([name], f"This parameter cannot be honoured. {remedy}")
        if self.n not in (None, 1):
            raise InvalidInput.at(["n"], "A vote has one winner, so n must be 1. For more seats, set `chat.samples`.")
        if set(self.modalities or ()) - {"text"}:
            raise InvalidInput.at(["modalities"], "Members can vote only on text and tool calls.")
        return self


class ChatVote(TypedDict):
    """The election behind a completion."""

    election: str
    status: Status
    votes: Annotated[int, Field(description="The seats whose reply meant the same as this one.")]
    seats: int
    confidence: Annotated[float | None, Field(description="Under rule `jury`, with a calibration.")]
    drift: Annotated[list[str], Field(description="Under rule `jury`, the voters that seem to have changed.")]


class ChatUsage(TypedDict):
    """Summed over the members. A cached reply adds nothing."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    cost: Annotated[float | None, Field(description="Null where any member's is unknown.")]


@with_config(_OPEN)
class ChatCompletion(TypedDict):
    """One winning member's completion."""

    id: str
    object: str
    created: int
    model: Annotated[str, Field(description="The model that wrote it.")]
    choices: list[dict[str, Any]]
    usage: ChatUsage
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

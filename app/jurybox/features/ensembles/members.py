"""An ensemble and its members, as the operator configures them."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

import httpx
from pydantic import Field, JsonValue, field_validator, model_validator

from jurybox.core.errors import Fault, InvalidInput
from jurybox.core.voting import RuleName, RuleOptions, read_contest
from jurybox.core.voting.names import listed
from jurybox.core.voting.validation import StrictModel
from jurybox.features.ensembles.asking import ClosingFields, DeadlineSeconds
from jurybox.features.polls.scheduling import check_asking

_TOKENS_PER_PRICE = 1_000_000
_OUR_PARAMETERS = ("model", "messages", "stream", "n", "temperature", "max_tokens", "max_completion_tokens")

Name = Annotated[str, Field(min_length=1, max_length=200)]
Price = Annotated[float, Field(ge=0)]


class Member(StrictModel):
    """One model behind one endpoint. Prices are per million tokens."""

    name: Name
    base_url: str
    model_id: Name
    api_key_env: str | None = None
    weight: float = Field(1, gt=0, le=1e12)
    family: Name | None = None
    prompt: str | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int = Field(1024, ge=1, le=1_000_000)
    json_schema: bool = False
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    input_price: Price | None = None
    output_price: Price | None = None
    timeout_seconds: float = Field(60, gt=0)
    retries: int = Field(3, ge=0, le=10)
    requests_per_minute: int | None = Field(None, ge=1, le=1_000_000)
    max_in_flight: int = Field(16, ge=1, le=10_000)
    max_wait_seconds: float = Field(300, ge=0)
    limit_group: Name | None = None

    @field_validator("name")
    @classmethod
    def _leaves_room_for_samples(cls, name: str) -> str:
        """Refuse a member's name that holds `#`, which marks samples, or that begins or ends with white space."""
        if "#" in name or name != name.strip():
            raise ValueError("A name cannot contain '#', which numbers a member's seats, or begin or end with a space.")
        return name

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, text: str) -> str:
        """Check that `base_url` is an HTTP or HTTPS address with no credentials, query or fragment.

        Return the address without a trailing slash or `/chat/completions`.
        """
        # This message and the next never quote the value, which may be a key in the wrong place.
        try:
            url = httpx.URL(text)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or "%" in url.host or (url.port or 0) > 65535:
            raise ValueError("Expected an address such as https://openrouter.ai/api/v1.")
        if "api-version" in url.params:
            raise ValueError(
                "For Azure, use https://RESOURCE.openai.azure.com/openai/v1, which takes no api-version, "
                "and give the deployment's name as model_id."
            )
        if url.userinfo or url.query or url.fragment:
            raise ValueError("The address cannot hold a password or a query. To send a key, use api_key_env.")
        return text.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        """Refuse an `api_key_env` that is not the name of an environment variable, and read an empty one as None."""
        if name and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise ValueError("Expected the name of an environment variable, such as OPENROUTER_API_KEY, not a key.")
        return name or None

    @field_validator("extra_body")
    @classmethod
    def _leaves_our_parameters(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        """Refuse an `extra_body` that sets a parameter which jurybox sets itself, such as `model` or `messages`."""
        if taken := [name for name in _OUR_PARAMETERS if name in body]:
            raise ValueError(f"Remove {', '.join(taken)}, which jurybox sets itself.")
        return body

    @model_validator(mode="after")
    def _has_both_prices(self) -> Self:
        """Refuse a member that has only one of `input_price` and `output_price`."""
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("Give both input_price and output_price, or neither.")
        return self

    @property
    def url(self) -> str:
        """Return the address of the member's chat completions."""
        return f"{self.base_url}/chat/completions"

    @property
    def quota(self) -> str:
        """Return a key that is equal for members that share their limits: one `limit_group`, or one model, address and
        key.
        """
        shared = self.limit_group or (self.base_url, self.model_id, self.api_key_env)
        return hashlib.sha256(repr(shared).encode()).hexdigest()[:32]

    def price(self, input_tokens: float, output_tokens: float) -> float | None:
        """Return the cost of so many tokens, or None if the member has no prices."""
        if self.input_price is None or self.output_price is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / _TOKENS_PER_PRICE


def refuse_budget_without_prices(members: Iterable[Member]) -> None:
    """Raise InvalidInput at `budget` where some of the members have no prices."""
    if unpriced := sorted({member.name for member in members if member.input_price is None}):
        message = f"A budget needs prices. Give input_price and output_price for {listed(unpriced)}."
        raise InvalidInput.at(["budget"], message)


class ChatSettings(ClosingFields):
    """Says how an ensemble votes on a chat completion, since a chat's caller cannot say so itself."""

    rule: RuleName = "plurality"
    options: RuleOptions = None
    quorum: int | None = Field(default=None, ge=1)
    samples: int = Field(default=1, ge=1, le=1_000)
    deadline_seconds: DeadlineSeconds | None = None
    vote_on: list[Name] | None = Field(default=None, min_length=1)
    undecided: Literal["leader", "error"] = "error"

    @property
    def refuses_undecided(self) -> bool:
        """Return whether an undecided chat is an error, and not the leading reply."""
        return self.undecided == "error"

    def check(self, voters: list[str]) -> None:
        """Refuse a rule or options that could not count these voters' answers, or a budget that does not suit them."""
        ballots = [{"voter": voter, "answer": "yes"} for voter in voters]
        election = {"rule": self.rule, "options": self.options, "electorate": voters}
        try:
            read_contest(election | {"profile": {"ballots": ballots}})
            if self.budget is not None:
                check_asking(read_contest(election | {"profile": {"ballots": []}}, unheard=voters), self.asking)
        except InvalidInput as error:
            faults = (Fault(("rule",) if loc[:1] == ("profile",) else loc, msg) for loc, msg, _ in error.faults)
            raise InvalidInput(dict.fromkeys(faults)) from None


@dataclass(frozen=True, slots=True)
class Ensemble:
    """A named list of members, with its settings for chats."""

    name: str
    members: tuple[Member, ...]
    chat: ChatSettings = field(default_factory=ChatSettings)

    def seats(self, samples: int) -> list[tuple[str, Member, int]]:
        """Return each seat's voter name, member and sample number, with `samples` seats for each member.

        Every member has its first seat before any has a second, so more samples leave the earlier prompts cached.
        """
        return [
            (f"{member.name}#{sample + 1}" if sample else member.name, member, sample)
            for sample in range(samples)
            for member in self.members
        ]

"""A row of the rule table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from jurybox.core.errors import InvalidInput
from jurybox.core.voting.conversions import Reading, check_readable
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api import costs
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.validation import validate

RuleOptionsT = TypeVar("RuleOptionsT", bound=Options)


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[RuleOptionsT]):
    """A rule's function, and all that the API, the docs and the tests know about it."""

    decide: Callable[[Profile, RuleContext[RuleOptionsT]], Verdict]
    """Takes a profile that `admit` has returned."""
    reads: Reading
    options: type[RuleOptionsT]
    summary: str
    weakness: str
    axioms: tuple[Axiom, ...]
    cost: Callable[[Profile], float] = costs.linear
    prepare: Callable[[Profile, RuleOptionsT], Profile] | None = None
    """Checks the options against the profile, and fixes the candidates where the rule does."""
    adds: Literal["value", "confidence"] | None = None
    gives_order: bool = True
    search_steps: Callable[[Profile], int] = lambda _: 0
    """What its search is sure to spend, where that can be told beforehand."""

    @property
    def name(self) -> str:
        """A rule's function bears its public name."""
        return self.decide.__name__

    @property
    def is_anonymous(self) -> bool:
        """Whether it is blind to who cast which ballot."""
        return Axiom.ANONYMITY in self.axioms

    @cached_property
    def default_options(self) -> RuleOptionsT | None:
        """None where the rule cannot count without being told more."""
        try:
            return validate(self.options, {})
        except InvalidInput:
            return None

    def read_options(self, data: dict[str, Any] | None) -> RuleOptionsT:
        """Type a request's `options`, or raise InvalidInput."""
        if not data and self.default_options is not None:
            return self.default_options
        try:
            return validate(self.options, data or {})
        except InvalidInput as error:
            raise error.under("options") from None

    def admit(self, profile: Profile, options: RuleOptionsT) -> Profile:
        """The profile as this rule counts it; InvalidInput if it cannot read a ballot or the options do not fit."""
        check_readable(profile, self.reads, self.name)
        return profile if self.prepare is None else self.prepare(profile, options)

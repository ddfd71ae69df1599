"""The definition of one voting rule, as the registry holds it."""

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
    """The function that counts. It takes a profile that `admit` has returned."""
    reads: Reading
    options: type[RuleOptionsT]
    summary: str
    weakness: str
    axioms: tuple[Axiom, ...]
    cost: Callable[[Profile], float] = costs.linear
    prepare: Callable[[Profile, RuleOptionsT], Profile] | None = None
    """A function that checks the options against the profile, and sets the candidates if the rule has its own."""
    adds: Literal["value", "confidence"] | None = None
    """The field that the rule adds to a result, whose value is `Verdict.figure`."""
    gives_order: bool = True
    search_steps: Callable[[Profile], int] = lambda _: 0
    """A function that gives the steps which the rule's search is sure to spend, where that is known beforehand."""

    @property
    def name(self) -> str:
        """Return the rule's public name, which is the name of its function."""
        return self.decide.__name__

    @property
    def is_anonymous(self) -> bool:
        """Return whether the rule ignores who cast which ballot."""
        return Axiom.ANONYMITY in self.axioms

    @cached_property
    def default_options(self) -> RuleOptionsT | None:
        """Return the rule's default options, or None if it has an option that the caller must give."""
        try:
            return validate(self.options, {})
        except InvalidInput:
            return None

    def read_options(self, data: dict[str, Any] | None) -> RuleOptionsT:
        """Validate a request's `options` as this rule's own, or raise InvalidInput."""
        if not data and self.default_options is not None:
            return self.default_options
        try:
            return validate(self.options, data or {})
        except InvalidInput as error:
            raise error.under("options") from None

    def admit(self, profile: Profile, options: RuleOptionsT) -> Profile:
        """Return the profile prepared for this rule to count.

        Raise InvalidInput if the rule cannot read a ballot, or the options do not fit the profile.
        """
        check_readable(profile, self.reads, self.name)
        return profile if self.prepare is None else self.prepare(profile, options)

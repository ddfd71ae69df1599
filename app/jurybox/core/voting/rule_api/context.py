"""What a rule is given besides the profile."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from jurybox.core.voting.chance import shuffled
from jurybox.core.voting.options import BranchOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Escalation
from jurybox.core.voting.work import WorkBudget

OptionsT = TypeVar("OptionsT", bound=Options, covariant=True)


class JuryVerdict(NamedTuple):
    """What a calibration makes of one election. Candidates are indexes into `Profile.candidates`."""

    probabilities: Sequence[float]
    """They may sum to less than 1, since every free-text answer can be wrong."""
    tiers: list[list[int]]
    """Best first; the first tier wins."""
    confidence: float | None
    escalation: Escalation | None
    note: str | None
    conventions: list[str]
    details: dict[str, Any]
    missing_could_change: bool | None = None
    unchosen: tuple[str, ...] = ()
    """The panel's labels that no ballot named and no profile declared. They follow the profile's candidates."""


class JuryGrade(NamedTuple):
    """What a calibration makes of one election's grades."""

    value: float
    interval: list[float] | None
    note: str | None
    conventions: list[str]


class JuryModel(Protocol):
    """A frozen calibration, as rule `jury` sees it."""

    @property
    def version(self) -> int | None:
        """Its number, where a server stores it."""

    @property
    def aliases(self) -> Mapping[str, Sequence[str]]:
        """The other names of judges that were renamed."""

    @property
    def stale(self) -> Collection[str]:
        """The voters that were restarted or retired after it was fitted."""

    def weigh(self, profile: Profile, topic: str | None, max_error: float | None) -> JuryVerdict | str:
        """Judge an election with at least one counted ballot, or say why it cannot."""

    def grade(
        self, profile: Profile, scale: tuple[float, float], criterion: str | None, coverage: float
    ) -> JuryGrade | str:
        """The same for an election with a scale."""


@dataclass(slots=True)
class RuleContext(Generic[OptionsT]):
    """A rule's options, and the few other things that some rule needs."""

    options: OptionsT
    seed: int = 0
    topic: str | None = None
    calibration: JuryModel | None = None
    budget: WorkBudget | None = None
    """A limit on the searches of several counts together, besides each rule's own."""
    criterion: str | None = None
    scale: tuple[float, float] | None = None


def precedence(profile: Profile, context: RuleContext[BranchOptions]) -> list[int]:
    """Each candidate's place in the order that settles internal ties; the lower is favoured."""
    names = profile.candidates
    order = shuffled(names, context.seed, "branch") if context.options.internal_ties == "random" else sorted(names)
    places = {name: place for place, name in enumerate(order)}
    return [places[name] for name in names]

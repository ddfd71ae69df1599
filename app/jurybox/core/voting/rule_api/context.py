"""The context that a rule is given besides the profile, and the interface through which it uses a calibration."""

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
    """A calibration's verdict on one election. Candidates are indexes into `Profile.candidates`."""

    probabilities: Sequence[float]
    """Each candidate's probability of being right. The sum may be below 1, as every free-text answer can be wrong."""
    tiers: list[list[int]]
    """The candidates in groups of equals, with the winning group first."""
    confidence: float | None
    escalation: Escalation | None
    note: str | None
    conventions: list[str]
    details: dict[str, Any]
    missing_could_change: bool | None = None
    unchosen: tuple[str, ...] = ()
    """The panel's labels that no ballot named and no profile declared. They follow the profile's candidates."""


class JuryGrade(NamedTuple):
    """A calibration's combined grade for one election, with its interval."""

    value: float
    interval: list[float] | None
    note: str | None
    conventions: list[str]


class JuryModel(Protocol):
    """A frozen calibration, as rule `jury` sees it."""

    @property
    def version(self) -> int | None:
        """Return the calibration's version number, or None if no server stores it."""

    @property
    def fair(self) -> int:
        """Return the number of fair outcomes of choices. With none, the calibration gives no confidence."""

    @property
    def aliases(self) -> Mapping[str, Sequence[str]]:
        """Return the other names of each judge that was renamed."""

    @property
    def stale(self) -> Collection[str]:
        """Return the judges that were restarted or retired after the calibration was fitted."""

    def weigh(
        self, profile: Profile, topic: str | None, system: str | None, max_error: float | None
    ) -> JuryVerdict | str:
        """Weigh the votes of an election that has a counted ballot.

        Return the verdict, or in words why there is none.
        """

    def grade(
        self, profile: Profile, scale: tuple[float, float], criterion: str | None, coverage: float
    ) -> JuryGrade | str:
        """Combine the grades of an election with a scale. Return the grade, or in words why there is none."""


@dataclass(slots=True)
class RuleContext(Generic[OptionsT]):
    """The inputs of a rule besides the profile: its options, and the few other things that some rule needs."""

    options: OptionsT
    seed: int = 0
    topic: str | None = None
    calibration: JuryModel | None = None
    budget: WorkBudget | None = None
    """A limit on the searches of several counts together, besides each rule's own."""
    system: str | None = None
    criterion: str | None = None
    scale: tuple[float, float] | None = None


def precedence(profile: Profile, context: RuleContext[BranchOptions]) -> list[int]:
    """Return each candidate's place in the order that breaks a rule's internal ties. A lower place is favoured.

    The order is by name, or is drawn from the seed if `internal_ties` is `random`.
    """
    names = profile.candidates
    order = shuffled(names, context.seed, "branch") if context.options.internal_ties == "random" else sorted(names)
    places = {name: place for place, name in enumerate(order)}
    return [places[name] for name in names]

"""A calibration: everything that was learned from a panel's outcomes, frozen as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import isinf
from typing import Any, Literal, Self

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from jurybox.core.jury.certificate import Certificate
from jurybox.core.jury.model import Method, Model
from jurybox.core.jury.weighted_vote import Standing
from jurybox.core.jury.weights import Weights
from jurybox.core.record.from_contest import observe_profile
from jurybox.core.record.observation import ANONYMOUS, Observation
from jurybox.core.stats.credit import tiers
from jurybox.core.stats.intervals import wilson
from jurybox.core.voting import JuryVerdict, Profile

_LISTED_ERROR_RATES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)
_TOO_THIN = "Less of the panel voted than in any election that certified it, and confidence is only {:.4f}."


class Certified(TypedDict):
    """At this `max_error`, elections whose confidence reaches `threshold` are decided: about `coverage` of them."""

    max_error: float
    threshold: float
    coverage: float


class CalibrationSummary(TypedDict):
    """A calibration as its users see it. Accuracies are cross-validated, and null with a single outcome."""

    version: int | None
    method: Method
    outcomes: int
    accuracy: float | None
    accuracy_interval: tuple[float, float] | None
    plurality_accuracy: float | None
    best_judge: str | None
    best_judge_accuracy: float | None
    methods: dict[Method, float]
    weights: dict[str, float]
    certified: list[Certified]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class HeldOut:
    """Accuracies on elections that the weights did not see. There is no best judge where it missed most elections."""

    methods: Mapping[Method, float]
    plurality: float
    gain_over_plurality: tuple[float, float]
    best_judge: str | None
    best_judge_accuracy: float | None
    gain_over_best_judge: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Calibration:
    """`model` learned from every outcome. `guarded` learned from half, so that the rest could certify it.

    Stored elections are recounted with these numbers: any change to how they are read needs a new `format`.
    """

    outcomes: int
    model: Model
    guarded: Model
    certificate: Certificate
    held_out: HeldOut | None
    version: int | None = None
    format: Literal[1] = 1

    def numbered(self, version: int) -> Self:
        """The same calibration, under the number by which elections will name it."""
        return replace(self, version=version)

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data, from which `from_data` makes an equal calibration."""
        data: dict[str, Any] = _adapter().dump_python(self, mode="json")
        return data

    @staticmethod
    def from_data(data: Mapping[str, Any]) -> "Calibration":
        """A stored calibration. Data of another shape or format raises ValueError."""
        return _adapter().validate_python(data)

    def model_for(self, max_error: float | None) -> tuple[Model, float | None]:
        """The model that answers, and the confidence that it needs to decide; None where nothing is certified."""
        step = None if max_error is None else self.certificate.step_for(max_error)
        return (self.guarded, step.threshold) if step else (self.model, None)

    def weigh(self, profile: Profile, topic: str | None, max_error: float | None) -> JuryVerdict | None:
        """The verdict of rule `jury`; None where no voter with any weight cast a ballot."""
        election = observe_profile(profile, topic)
        model, threshold = self.model_for(max_error)
        standing = model.weights.standing(election)
        if not standing.heard:
            return None
        probabilities, ranked = model.scale.probabilities(standing), tiers(standing.scores)
        confidence = probabilities[ranked[0][0]]
        details: dict[str, Any] = {"weights": model.weights.used_in(election), "calibration": self.version}
        escalation, note = None, None
        if max_error is not None and threshold is not None:
            details["threshold"] = threshold
            escalation, note = model.objection(election, confidence if standing.leads_by() else None, threshold)
            is_whole_and_passed = election.is_complete and not escalation
            if is_whole_and_passed and not self.certificate.covers(standing.heard, confidence, max_error):
                escalation, note = "not_certified", _TOO_THIN.format(confidence)
        elif max_error is not None:
            details["outcomes_needed"] = self.certificate.outcomes_missing(max_error, self.outcomes)
            escalation, note = "not_certified", self.certificate.shortfall(max_error, self.outcomes)
        conventions = _conventions(model.weights, profile)
        could_change = _could_change(model.weights, election, standing) if profile.absent else False
        return JuryVerdict(probabilities, ranked, confidence, escalation, note, conventions, details, could_change)

    def summary(self) -> CalibrationSummary:
        """What was fitted, how well it did, and what it can promise."""
        held_out = self.held_out
        accuracy = held_out.methods[self.model.method] if held_out else None
        certified = [
            Certified(max_error=rate, threshold=step.threshold, coverage=step.decided / self.certificate.tested)
            for rate in _LISTED_ERROR_RATES
            if (step := self.certificate.step_for(rate))
        ]
        return CalibrationSummary(
            version=self.version,
            method=self.model.method,
            outcomes=self.outcomes,
            accuracy=accuracy,
            accuracy_interval=None if accuracy is None else wilson(accuracy * self.outcomes, self.outcomes),
            plurality_accuracy=held_out.plurality if held_out else None,
            best_judge=held_out.best_judge if held_out else None,
            best_judge_accuracy=held_out.best_judge_accuracy if held_out else None,
            methods=dict(held_out.methods) if held_out else {},
            weights={voter: judge.weight for voter, judge in sorted(self.model.weights.judges.items())},
            certified=certified,
            notes=self._notes(is_certified=bool(certified)),
        )

    def _notes(self, *, is_certified: bool) -> list[str]:
        notes = []
        if held_out := self.held_out:
            if held_out.gain_over_plurality[0] <= 0:
                notes.append("On held-out elections, these weights show no clear gain over plurality.")
            if held_out.gain_over_best_judge and held_out.gain_over_best_judge[0] <= 0:
                notes.append(f"On held-out elections, the panel shows no clear gain over {held_out.best_judge} alone.")
        if not self.certificate.step_for(0.05):
            notes.append(self.certificate.shortfall(0.05, self.outcomes))
        if is_certified:
            notes.append(
                "The guarantee needs outcomes for a fair sample of elections, not only for those that were escalated."
            )
        return notes


def _conventions(weights: Weights, profile: Profile) -> list[str]:
    newcomers = sum([(voter or ANONYMOUS) not in weights.judges for voter in profile.voters])
    if not newcomers:
        return []
    ballots = "1 ballot" if newcomers == 1 else f"{newcomers:,} ballots"
    given = "the weight of an average member of this crowd" if weights.newcomer.weight else "no weight"
    return [f"{ballots} from voters with no record in this calibration had {given}."]


def _could_change(weights: Weights, election: Observation, standing: Standing) -> bool | None:
    """Could the missing seats alter the winners? None where only a bound is known, and it does not rule that out."""
    missing = ("failed", "unheard")
    reach = weights.reach(election, missing)
    if standing.leads_by(reach) or not (reach or election.open_ended):
        return False
    is_unnamed = any(vote.voter == ANONYMOUS and vote.state in missing for vote in election.votes)
    return None if is_unnamed or election.open_ended or isinf(reach) else True


@cache
def _adapter() -> TypeAdapter[Calibration]:
    return TypeAdapter(Calibration)

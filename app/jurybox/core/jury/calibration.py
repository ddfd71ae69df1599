"""A calibration: everything that was learned from a panel's outcomes, frozen as plain data."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import isinf
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, TypeAdapter

from jurybox.core.jury import grading
from jurybox.core.jury.aliases import grades_with_aliases, model_with_aliases
from jurybox.core.jury.certificate import Certificate, Step
from jurybox.core.jury.grades import GradeCalibration, Scale
from jurybox.core.jury.model import ChoiceModel, EscalationReason, WeighingMethod
from jurybox.core.jury.weighted_vote import WeightedScores
from jurybox.core.jury.weights import Weights
from jurybox.core.jury.wording import changed_since, without_record
from jurybox.core.record.from_contest import observe_profile
from jurybox.core.record.observation import ANONYMOUS, Observation
from jurybox.core.stats.credit import tiers
from jurybox.core.stats.fairness_notes import HOW_TO_SAY
from jurybox.core.stats.intervals import Interval, wilson
from jurybox.core.voting import JuryVerdict, Profile, read_seats
from jurybox.core.voting.names import listed
from jurybox.core.voting.rule_api.context import JuryGrade

_TOO_THIN = "Less of the panel voted than in any election that the certificate tested, and confidence is only {:.4f}."
_BY_LABELS = "The jury allows for how common each label is, and for how often each judge gives it."
_BY_SYSTEM = "The calibration knows how common each label is for this system."
_NEW_SYSTEM = (
    "The calibration tells systems apart, and this election names none that it knows. So it counts as an average "
    "system's, and any `max_error` also needs a confidence of 1 - max_error."
)
_ONLY_GRADES = "The calibration has no outcomes of choices"
_NO_CONFIDENCE = "No outcome of this calibration is known to be fair, so there is no confidence."
OF_LABELLED_ITEMS = (
    "Accuracy and confidence are measured on the labelled items, and nothing is certified, since "
    f"it is not known how those items were chosen. {HOW_TO_SAY} Then fit again."
)


class CommonestLabel(NamedTuple):
    """The commonest label, the accuracy of always giving it, and the interval of the jury's gain over that."""

    label: str
    accuracy: float
    gain: Interval


@dataclass(frozen=True, slots=True)
class HeldOut:
    """Accuracies on elections that the weights did not see. There is no best judge where it missed most elections.

    `best_judge` is the best over all the outcomes. The accuracy and the gain are those of each fold's own choice.
    """

    methods: Mapping[WeighingMethod, float]
    plurality: float
    gain_over_plurality: tuple[float, float]
    best_judge: str | None
    best_judge_accuracy: float | None
    gain_over_best_judge: tuple[float, float] | None
    interval: Interval | None = None
    commonest_label: CommonestLabel | None = None


@dataclass(frozen=True, slots=True)
class Calibration:
    """Everything that a fit learned from a panel's outcomes, with which rule `jury` counts.

    `model` learned from every outcome. In formats 1 and 2, `guarded` learned from a part so that the rest could certify
    it, and it answers wherever an error rate is certified. Format 3 certifies `model` itself, by cross-fitting.

    Those, and the counts of outcomes, are of choices. Format 2 added label terms, selected outcomes and `grades`.
    Format 3 also finds labels in any spelling, and has terms for systems. Stored elections are recounted with these
    numbers: any change to how they are read needs a new `format`.
    """

    outcomes: int
    model: ChoiceModel
    guarded: ChoiceModel | None
    certificate: Certificate
    held_out: HeldOut | None
    version: int | None = None
    format: Literal[1, 2, 3] = 1
    selected: int = 0
    is_presumed: bool = False
    """True where nobody had said how the `fair` outcomes were chosen. They gave a confidence, but no certificate."""
    grades: GradeCalibration | None = None
    aliases: Annotated[Mapping[str, Sequence[str]], Field(exclude=True)] = field(default_factory=dict)
    stale: Annotated[tuple[str, ...], Field(exclude=True)] = ()

    @property
    def fair(self) -> int:
        """Return the number of fair outcomes of choices, on which confidence and the certificate rest."""
        return self.outcomes - self.selected

    @property
    def accuracy_interval(self) -> Interval | None:
        """Return the interval of the held-out accuracy, or None where none was measured.

        Format 1 stored no interval, so its elections are taken as independent.
        """
        if (held_out := self.held_out) is None:
            return None
        return held_out.interval or wilson(held_out.methods[self.model.method] * self.fair, self.fair)

    def amended(self, aliases: Mapping[str, Sequence[str]], stale: Collection[str]) -> Self:
        """Return a copy that allows for judges who were renamed, restarted or retired since the fit. It is never
        stored.

        A voter with no record takes that of the first of its `aliases` that has one. A `stale` one voids guarantees.
        """
        if not aliases:
            return replace(self, stale=tuple(stale)) if stale else self
        return replace(
            self,
            model=model_with_aliases(self.model, aliases),
            guarded=self.guarded and model_with_aliases(self.guarded, aliases),
            grades=self.grades and grades_with_aliases(self.grades, aliases),
            aliases=aliases,
            stale=tuple(stale),
        )

    def numbered(self, version: int) -> Self:
        """Return the same calibration with the version number by which elections will name it."""
        return replace(self, version=version)

    def to_data(self) -> dict[str, Any]:
        """Return the calibration as plain JSON data, from which `from_data` makes an equal one."""
        data: dict[str, Any] = _adapter().dump_python(self, mode="json")
        return data

    @staticmethod
    def from_data(data: Mapping[str, Any]) -> "Calibration":
        """Read a stored calibration. Data of another shape or format raises ValueError."""
        return _adapter().validate_python(data)

    def model_for(
        self, max_error: float | None, election: Observation | None = None
    ) -> tuple[ChoiceModel, Step | None]:
        """Return the model that answers at this error rate, and the certified step whose threshold it must reach.

        The step is None where no error rate is asked for, or where that rate is not certified. A threshold that passed
        with the help of systems' terms says little of an `election` whose system has none. Such an election must also
        reach a confidence of 1 - max_error, with every seat heard.
        """
        if max_error is None or (step := self.certificate.step_for(max_error)) is None:
            return self.model, None
        if election and self.model.weights.lacks_terms_for(election.item.system):
            step = replace(step, threshold=max(step.threshold, 1 - max_error), closes_early=False)
        return self.guarded or self.model, step

    def weigh(
        self, profile: Profile, topic: str | None, system: str | None, max_error: float | None
    ) -> JuryVerdict | str:
        """Count a profile of choices by rule `jury`. Return its verdict, or a sentence that says why there is none."""
        election = observe_profile(profile, topic, system)
        model, step = self.model_for(max_error, election)
        weights = model.weights
        election = weights.declared(election)
        seats = election.seats()
        standing = weights.standing(election, seats)
        newcomers = [voter or ANONYMOUS for voter in profile.voters if (voter or ANONYMOUS) not in weights.judges]
        if not standing.heard:
            named = f" ({listed(sorted(set(filter(None, newcomers))))})" if any(newcomers) else ""
            return f"The calibration knows none of these voters{named}" if self.outcomes else _ONLY_GRADES
        probabilities, ranked = model.scale.probabilities(standing), tiers(standing.scores)
        confidence = probabilities[ranked[0][0]]
        details: dict[str, Any] = {"weights": weights.used_in(seats, topic), "calibration": self.version}
        escalation: EscalationReason | None = None
        note = None if self.fair else _NO_CONFIDENCE
        if stale := self._stale_in(profile):
            escalation = None if max_error is None else "not_certified"
            note = f"{changed_since(stale)}, so nothing is certified."
        elif max_error is not None and step:
            details["threshold"] = step.threshold
            escalation, note = model.objection(election, confidence if standing.leads_by() else None, step)
            is_whole_and_passed = election.is_complete and not escalation
            if is_whole_and_passed and not self.certificate.covers(standing.heard, confidence, max_error):
                escalation, note = "not_certified", _TOO_THIN.format(confidence)
        elif max_error is not None and self.is_presumed:
            escalation, note = "not_certified", OF_LABELLED_ITEMS
        elif max_error is not None:
            details["outcomes_needed"] = self.certificate.outcomes_missing(max_error, self.fair)
            escalation, note = "not_certified", self.certificate.shortfall(max_error, self.fair, with_evidence=True)
        conventions = [_BY_LABELS] if weights.leans and set(weights.leans.places(election)) != {None} else []
        if weights.leans and weights.leans.systems:
            conventions.append(_NEW_SYSTEM if weights.lacks_terms_for(system) else _BY_SYSTEM)
        if newcomers:
            given = "the weight of an average member of this crowd" if weights.newcomer.weight else "no weight"
            conventions.append(without_record(newcomers, given))
            note = f"{note} {conventions[-1]}" if escalation else note
        return JuryVerdict(
            probabilities,
            ranked,
            confidence if self.fair else None,
            escalation,
            note,
            conventions,
            details,
            _missing_seats_could_change(weights, election, standing) if profile.absent else False,
            election.candidates[len(profile.candidates) :],
        )

    def grade(self, profile: Profile, scale: Scale, criterion: str | None, coverage: float) -> JuryGrade | str:
        """Count a profile of grades by rule `jury`. Return its value and interval, or a sentence that says why there
        are none.
        """
        if self.grades is None:
            return "The calibration has no outcomes of grades"
        grades = [(seat.voter or ANONYMOUS, seat.estimate) for seat in read_seats(profile) if seat.estimate is not None]
        return grading.grade(self.grades, grades, scale, criterion, coverage, self._stale_in(profile))

    def _stale_in(self, profile: Profile) -> set[str]:
        """Return the profile's voters that were restarted or retired after this calibration was fitted."""
        if not self.stale:
            return set()
        return set(self.stale).intersection([*profile.voters, *(seat.voter for seat in profile.absent)])


def _missing_seats_could_change(weights: Weights, election: Observation, standing: WeightedScores) -> bool | None:
    """Tell whether ballots from the failed and unheard seats could alter the winners.

    It is None where only a bound on their effect is known, and the bound does not rule that out.
    """
    missing = ("failed", "unheard")
    reach = weights.reach(election, missing)
    if standing.leads_by(reach) or not (reach or election.open_ended):
        return False
    is_unnamed = any(vote.voter == ANONYMOUS and vote.state in missing for vote in election.seats())
    is_only_a_bound = isinf(reach) or (weights.leans is not None and len(election.candidates) > 2)
    return None if is_unnamed or election.open_ended or is_only_a_bound else True


@cache
def _adapter() -> TypeAdapter[Calibration]:
    """Return pydantic's reader and writer of calibrations, which is built on first use since that is slow."""
    return TypeAdapter(Calibration)

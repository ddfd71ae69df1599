"""Builds the summary of a calibration that its users see."""

from collections.abc import Iterator
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.errors import quote
from jurybox.core.jury.calibration import OF_LABELLED_ITEMS, Calibration
from jurybox.core.jury.certificate import LISTED_RATES, Certificate, Step
from jurybox.core.jury.grades import GradeCalibration
from jurybox.core.jury.model import WeighingMethod
from jurybox.core.jury.weights import Weights
from jurybox.core.stats.fairness_notes import HOW_TO_SAY


class CertifiedLabel(TypedDict):
    """The decisions for one label. The guarantee is for all decisions together, so one label may err more often."""

    coverage: Annotated[float, Field(description="The share of all items that are decided for this label.")]
    error: Annotated[
        float | None,
        Field(
            description="The share of held-out decisions for this label that were wrong. It is null if there were none."
        ),
    ]
    error_interval: tuple[float, float] | None


class Certified(TypedDict):
    """At this `max_error`, elections whose confidence reaches `threshold` are decided: about `coverage` of them."""

    max_error: float
    threshold: float
    coverage: float
    error: NotRequired[Annotated[float, Field(description="The share of held-out decisions that were wrong.")]]
    closes_early: NotRequired[Annotated[bool, Field(description="Whether polls may stop early at this rate.")]]
    labels: NotRequired[
        Annotated[
            dict[str, CertifiedLabel],
            Field(description="The decisions for each label. It is empty unless the panel has fixed labels."),
        ]
    ]


class LabelTerms(TypedDict):
    """What fixed labels add to the scores, as log-odds."""

    base: Annotated[dict[str, float], Field(description="Each label's score before any vote is counted.")]
    leans: Annotated[
        dict[str, dict[str, dict[str, float]]],
        Field(description="`[voter][said][label]` is added to the score of `label` when `voter` votes for `said`."),
    ]
    systems: NotRequired[
        Annotated[
            dict[str, dict[str, float]],
            Field(description="`[system][label]` is added to `base`. Systems are named in lower case."),
        ]
    ]


class GradesSummary(TypedDict):
    """Errors are cross-validated, and null with fewer than two fair outcomes."""

    outcomes: int
    fair: int
    criteria: list[str]
    rmse: Annotated[float | None, Field(description="The root mean squared error of the learned grade.")]
    mean_rmse: Annotated[float | None, Field(description="The root mean squared error of the judges' plain mean.")]
    constant_rmse: Annotated[
        float | None, Field(description="The root mean squared error of always giving the criterion's mean outcome.")
    ]


class CalibrationSummary(TypedDict):
    """Accuracies are of choices, cross-validated on fair outcomes, and null with fewer than two of those.

    A stored calibration has the optional fields only if its fit recorded them.
    """

    version: int | None
    method: WeighingMethod
    outcomes: int
    fair: NotRequired[Annotated[int, Field(description="How many of the outcomes are fair.")]]
    accuracy: float | None
    accuracy_interval: tuple[float, float] | None
    plurality_accuracy: float | None
    best_judge: Annotated[str | None, Field(description="The judge that was right most often, over all the outcomes.")]
    best_judge_accuracy: Annotated[
        float | None,
        Field(
            description="The accuracy of following one judge, which is chosen anew in each fold from the other folds. "
            "It can be lower than the accuracy of the judge in `best_judge`."
        ),
    ]
    commonest_label: NotRequired[
        Annotated[str | None, Field(description="The commonest outcome. It is null unless the panel has fixed labels.")]
    ]
    commonest_label_accuracy: NotRequired[float | None]
    methods: dict[WeighingMethod, float]
    weights: dict[str, float]
    labels: NotRequired[
        Annotated[
            LabelTerms | None,
            Field(description="The learned base rates and leans. It is null if they do not improve the fit."),
        ]
    ]
    certified: list[Certified]
    grades: NotRequired[
        Annotated[
            GradesSummary | None,
            Field(description="The fit of the grades. It is null if no graded item has an outcome."),
        ]
    ]
    notes: list[str]


def summarise(calibration: Calibration) -> CalibrationSummary:
    """Return a calibration as its users see it: what was fitted, how well it did, and what it can promise."""
    model, held_out, grades = calibration.model, calibration.held_out, calibration.grades
    commonest, certificate = held_out.commonest_label if held_out else None, calibration.certificate
    certified = [
        _summarise_step(certificate, step, rate) for rate in LISTED_RATES if (step := certificate.step_for(rate))
    ]
    return CalibrationSummary(
        version=calibration.version,
        method=model.method,
        outcomes=calibration.outcomes + (grades.outcomes if grades else 0),
        fair=0 if calibration.is_presumed else calibration.fair + (grades.fair if grades else 0),
        accuracy=held_out.methods[model.method] if held_out else None,
        accuracy_interval=calibration.accuracy_interval,
        plurality_accuracy=held_out.plurality if held_out else None,
        best_judge=held_out.best_judge if held_out else None,
        best_judge_accuracy=held_out.best_judge_accuracy if held_out else None,
        commonest_label=commonest.label if commonest else None,
        commonest_label_accuracy=commonest.accuracy if commonest else None,
        methods=dict(held_out.methods) if held_out else {},
        weights={voter: judge.weight for voter, judge in sorted(model.weights.judges.items())},
        labels=_label_terms(model.weights),
        certified=certified,
        grades=_summarise_grades(grades) if grades else None,
        notes=[*_notes_on_choices(calibration, is_certified=bool(certified)), *_notes_on_grades(grades)],
    )


def against_plain_vote(summary: CalibrationSummary) -> Literal["better", "level", "worse"] | None:
    """Tell how a calibration did on held-out outcomes, against plurality on choices and the judges' mean on grades.

    Where a panel has both, the less favourable result is given. It is None where neither was measured.
    """
    pairs = [(summary["accuracy"], summary["plurality_accuracy"])]
    if grades := summary.get("grades"):
        pairs.append((grades["mean_rmse"], grades["rmse"]))
    gains = [higher - lower for higher, lower in pairs if higher is not None and lower is not None]
    if not gains:
        return None
    return "better" if min(gains) > 0 else "level" if min(gains) == 0 else "worse"


def _summarise_step(certificate: Certificate, step: Step, rate: float) -> Certified:
    """Return what is decided at a certified error rate, in all and for each label."""
    return Certified(
        max_error=rate,
        threshold=step.threshold,
        coverage=certificate.share_decided(rate),
        error=step.wrong / step.decided,
        closes_early=step.closes_early,
        labels={
            label: CertifiedLabel(coverage=own.share, error=own.error, error_interval=own.interval)
            for label, own in step.labels.items()
        },
    )


def _label_terms(weights: Weights) -> LabelTerms | None:
    """Return the base rates, leans and systems' terms under their labels' names, or None where there are none."""
    if weights.leans is None:
        return None
    labels = weights.leans.labels
    leans = {
        voter: {said: dict(zip(labels, row, strict=True)) for said, row in zip(labels, table, strict=True)}
        for voter, table in sorted(weights.leans.judges.items())
    }
    systems = {name: dict(zip(labels, terms, strict=True)) for name, terms in sorted(weights.leans.systems.items())}
    return LabelTerms(base=dict(zip(labels, weights.leans.base, strict=True)), leans=leans, systems=systems)


def _summarise_grades(grades: GradeCalibration) -> GradesSummary:
    """Return the counts of outcomes and the held-out errors of a grade calibration."""
    held_out = grades.held_out
    return GradesSummary(
        outcomes=grades.outcomes,
        fair=grades.fair,
        criteria=sorted(grades.model.criteria),
        rmse=held_out.rmse if held_out else None,
        mean_rmse=held_out.mean_rmse if held_out else None,
        constant_rmse=held_out.constant_rmse if held_out else None,
    )


def _notes_on_choices(calibration: Calibration, *, is_certified: bool) -> Iterator[str]:
    """Yield what a reader must know of the model of choices: where it shows no gain, and what is not certified."""
    if not calibration.outcomes:
        return
    if not calibration.fair:
        yield f"No outcome is known to be fair, so there is no accuracy, confidence or certificate. {HOW_TO_SAY}"
        return
    if held_out := calibration.held_out:
        if (commonest := held_out.commonest_label) and commonest.gain[0] <= 0:
            yield (
                f"The jury is not clearly more accurate than always giving the commonest label, "
                f"{quote(commonest.label)}, which is right {commonest.accuracy:.1%} of the time."
            )
        if held_out.gain_over_plurality[0] <= 0:
            yield "The jury is not clearly more accurate than a plain vote (plurality)."
        if held_out.gain_over_best_judge and held_out.gain_over_best_judge[0] <= 0:
            yield (
                "The jury is not clearly more accurate than its best judge alone. So far, the best judge is "
                f"{held_out.best_judge}."
            )
    if calibration.is_presumed:
        yield OF_LABELLED_ITEMS
    elif not calibration.certificate.step_for(0.05):
        yield calibration.certificate.shortfall(0.05, calibration.fair)
    if is_certified:
        yield (
            "The certified error rates hold only while the judges and the items stay much the same. To notice a "
            "change, label a random sample of new items from time to time."
        )


def _notes_on_grades(grades: GradeCalibration | None) -> Iterator[str]:
    """Yield a note where the grades have too few fair outcomes, or add nothing to the mean outcome."""
    if grades is None:
        return
    if grades.held_out is None:
        yield "There are too few fair outcomes to measure the error of the jury's grades. Label a random sample."
    elif not grades.held_out.beats_constant:
        yield "The jury's grades are not clearly more accurate than giving every item the same, average grade."

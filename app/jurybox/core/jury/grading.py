"""Rule `jury` on grades: from a calibration to one election's value and interval."""

from collections.abc import Collection, Sequence
from math import ceil, floor, log10

from jurybox.core.errors import quote
from jurybox.core.jury.grades import GradeCalibration, Scale
from jurybox.core.jury.wording import changed_since, without_record
from jurybox.core.voting.rule_api.context import JuryGrade

_DIGITS = 4  # past the first of the scale's width


def grade(
    calibration: GradeCalibration,
    grades: Sequence[tuple[str, float]],
    scale: Scale,
    criterion: str | None,
    coverage: float,
    stale: Collection[str],
) -> JuryGrade | str:
    """Return the learned grade of one election with its interval, or a sentence that says why there is none.

    `stale` are the seated voters whose records no longer hold.
    """
    if scale not in calibration.scales:
        return "The calibration has no outcomes on this scale"
    model, (low, high), errors = calibration.model, scale, calibration.errors
    known = [(voter, (given - low) / (high - low)) for voter, given in grades if voter in model.judges]
    strangers = [voter for voter, _ in grades if voter not in model.judges]
    if not known:
        return "The calibration knows none of these voters' grades"

    def on_scale(share: float) -> float:
        """Turn a share of the scale into a rounded grade within the scale."""
        return min(max(round(low + share * (high - low), _DIGITS - floor(log10(high - low))), low), high)

    value, interval, notes = model.value(known, criterion), None, []
    if stale:
        notes.append(f"{changed_since(stale)}, so there is no interval.")
    elif errors is None or (quantile := errors.quantile(coverage)) is None:
        fewest = max(ceil(round(coverage / (1 - coverage), 9)), 2)
        notes.append(
            f"An interval at coverage {coverage:g} needs {fewest:,} fair outcomes, each from a different group."
        )
    else:
        reach = quantile * errors.spread(criterion, len(known))
        interval = [on_scale(value - reach), on_scale(value + reach)]
    if criterion is not None and criterion not in model.criteria:
        notes.append(
            f"The calibration has not learned the criterion {quote(criterion)}, so this grade uses what "
            "it learned from all the criteria together."
        )
    conventions = [without_record(strangers, "no weight")] if strangers else []
    return JuryGrade(on_scale(value), interval, " ".join(notes) or None, conventions)

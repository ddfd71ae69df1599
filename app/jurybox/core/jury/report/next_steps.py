"""What to do next with a panel, in order."""

from collections.abc import Iterator, Sequence

from jurybox.core.drift import Drift, was_restarted
from jurybox.core.jury.advice import next_step
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.panel_record import PanelRecord

_ENOUGH_OUTCOMES = 100


def next_steps(
    record: PanelRecord, drift: Sequence[Drift], calibration: Calibration | None, *, is_calibrated: bool
) -> Iterator[str]:
    """Yield advice in order: look into judges that changed, label more items, and fit a calibration."""
    if drifting := sorted({each["voter"] for each in drift if not was_restarted(each)}):
        yield f"Find out what changed in {', '.join(drifting)}. If it is to stay, restart its record and fit again."
    if is_calibrated and (restarted := sorted({each["voter"] for each in drift if was_restarted(each)})):
        yield f"Label a new sample and fit again, to learn how far to trust {', '.join(restarted)} now."
    has_grades, has_choices = bool(len(record.grades.seat)), bool(record.turnout.any())
    missing = min(_ENOUGH_OUTCOMES - int(record.elections.fair.sum()), int((~record.elections.fair).sum()))
    if step := next_step(record, calibration):
        yield step
    elif has_grades and missing > 0:
        yield f"Label {missing:,} more at random to measure the judges' bias, and correct the mean grade for it."
    if not is_calibrated and (has_grades or has_choices) and record.has_outcome.sum() >= _ENOUGH_OUTCOMES:
        yield "Fit a calibration, to learn how far to trust each judge."

"""Lists the steps to take next with a panel, in order."""

from collections.abc import Iterator, Sequence

from jurybox.core.drift import Drift, was_restarted
from jurybox.core.jury.advice import next_step, why_out_of_reach
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.fairness import FEWEST_OUTCOMES, Basis
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting.names import counted

_ENOUGH_OUTCOMES = 100


def next_steps(
    record: PanelRecord, drift: Sequence[Drift], calibration: Calibration | None, *, is_calibrated: bool
) -> Iterator[str]:
    """Yield advice in order: look into judges that changed, label more items, and fit a calibration."""
    if drifting := sorted({each["voter"] for each in drift if not was_restarted(each)}):
        yield (
            f"Find out what changed in {', '.join(drifting)}. If the change is permanent, restart the "
            "judge's record and fit again."
        )
    if is_calibrated and (restarted := sorted({each["voter"] for each in drift if was_restarted(each)})):
        yield f"Label a new sample and fit again, to learn how far to trust {', '.join(restarted)} now."
    if conflicts := int(record.elections.is_conflict.sum()):
        yield (
            f"Settle the {counted(conflicts, 'conflict')}. A conflict is an item on which people disagree, with no "
            "majority. Ask one more person, or set the right answer yourself. Until you do, the jury cannot learn "
            "from the item, and its error rate is worked out as if it got the item wrong."
        )
    yield from (labelling := list(_labelling_steps(record, calibration)))
    has_votes = len(record.grades.seat) or record.turnout.any()
    enough = _ENOUGH_OUTCOMES if labelling else FEWEST_OUTCOMES
    if not is_calibrated and has_votes and record.has_outcome.sum() - conflicts >= enough:
        yield "Fit a jury, to learn how far to trust each judge."
    elif calibration and calibration.is_presumed and record.elections.fair.sum() >= FEWEST_OUTCOMES:
        yield (
            "Fit again. The active calibration certifies nothing, because no outcome was known to be "
            "fair when it was fitted."
        )


def _labelling_steps(record: PanelRecord, calibration: Calibration | None) -> Iterator[str]:
    """Yield the one step that would do most for the outcomes: to say how they were chosen, or to label more."""
    fair, unlabelled = int(record.elections.fair.sum()), int((~record.has_outcome).sum())
    if fair < min(FEWEST_OUTCOMES, int((record.elections.basis == Basis.UNKNOWN).sum())):
        yield (
            "Say how the labelled items were chosen: set `chosen_by` to `random` or `outcome`. If you "
            "chose them in any other way, draw a `measure` sample, which is random, and label that."
        )
    elif not calibration and fair >= _ENOUGH_OUTCOMES:
        return  # Only a fit can tell what these outcomes already certify.
    elif step := next_step(record, calibration):
        yield step
    elif len(record.grades.seat) and (missing := min(_ENOUGH_OUTCOMES - fair, unlabelled)) > 0:
        purpose = (
            "so that the mean grade can be corrected for the judges' bias"
            if fair < FEWEST_OUTCOMES
            else "to measure the mean grade and each judge's bias more precisely"
        )
        yield f"Label {counted(missing, 'more item')} at random, {purpose}."
    elif (missing := min(_ENOUGH_OUTCOMES - fair, unlabelled)) > 0 and record.turnout.any():
        how = "" if missing == unlabelled else " at random"
        yield f"Label {counted(missing, 'more item')}{how}, to measure the judges."
    elif calibration and (step := why_out_of_reach(record, calibration)):
        yield step

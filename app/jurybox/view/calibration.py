"""Builds the section on the jury that was fitted to the panel's outcomes."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from jurybox.core.jury.summary import CalibrationSummary, Certified
from jurybox.core.voting.names import counted
from jurybox.view.elements import PERCENT, Column, Number, Section, Sentences, Table, Text, Unit, names, numbers
from jurybox.view.parts import ReportParts

_METHODS = {
    "joint": "Accurate judges get more weight. Judges that make the same mistakes get less weight each.",
    "log_odds": "Each judge's weight comes from its own accuracy.",
    "equal": "Every judge has the same weight, since unequal weights did worse.",
    "best_judge": "It follows the best judge, since adding the others did worse.",
}
_RMSE = Unit(",.3f")
_MOST_ROWS_BY_LABEL = 24
_HELD_OUT = "How often each way of deciding is right, on items that it did not learn from."
_ERROR_BY_LABEL = (
    "How often a decision for this label was wrong. The certified limit is for all decisions together, so the error "
    "for one label can be above it."
)
_BEST_JUDGE = (
    ' The row "Whichever judge was best" picks the best judge on some of the items, and tests it on the others. When '
    "the judges are about equally good, it often picks a lucky one, so this accuracy may be below the best judge's."
)


def held_out_figures(parts: ReportParts) -> Iterator[Section]:
    """Yield how the calibration does on held-out elections, beside simpler ways to decide, and what it certifies."""
    if not (calibration := parts.calibration):
        return
    outcomes, method = counted(calibration["outcomes"], "outcome"), _METHODS[calibration["method"]]
    heading, caption = (
        "A learned jury",
        f"A jury combines the judges' votes, with a weight for each judge. This one learned from {outcomes}. {method}",
    )
    if parts.fitted_at:
        heading, when = f"Calibration {calibration['version']}", f"{parts.fitted_at:%Y-%m-%d %H:%M:%S}"
        caption = (
            f"Elections with the rule `jury` use this calibration. It was fitted at {when}, on the {outcomes} that "
            f"the whole panel had then. Later outcomes count in this section only after a refit. {method}"
        )
    if grades := calibration.get("grades"):
        caption += " With grades, the jury also corrects for judges that grade too high or too low."
        if (grades["rmse"] or 0) > (grades["mean_rmse"] or inf):
            caption += " So far, it does worse than the judges' plain mean."
    tables = [table for table in _tables(calibration) if table.columns]
    yield Section("calibration", heading, [*tables, Sentences(calibration["notes"])], caption)


def _tables(calibration: CalibrationSummary) -> Iterator[Table]:
    """Yield the tables of held-out accuracies, of held-out errors in grades, and of certified error rates."""
    commonest = calibration.get("commonest_label") or "the commonest label"
    accuracies = {
        "The jury": Number(calibration["accuracy"], PERCENT, calibration["accuracy_interval"]),
        "Plurality": Number(calibration["plurality_accuracy"], PERCENT),
        "Whichever judge was best": Number(calibration["best_judge_accuracy"], PERCENT),
        f"Always saying {commonest}": Number(calibration.get("commonest_label_accuracy"), PERCENT),
    }
    meaning = _HELD_OUT + _BEST_JUDGE * (calibration["best_judge_accuracy"] is not None)
    yield _comparison("Deciding by", "Held-out accuracy", accuracies, meaning)
    if grades := calibration.get("grades"):
        errors = {
            "The jury": Number(grades["rmse"], _RMSE),
            "The judges' mean": Number(grades["mean_rmse"], _RMSE),
            "Always giving the mean outcome": Number(grades["constant_rmse"], _RMSE),
        }
        yield _comparison("Grading by", "Held-out error (RMSE)", errors)
    # Once everything is decided, a looser bound adds nothing.
    yield from _certified(
        calibration["certified"][: sum(step["coverage"] < 1 for step in calibration["certified"]) + 1]
    )


def _certified(steps: Sequence[Certified]) -> Iterator[Table]:
    """Yield the table of certified error rates, and one of the share decided and the error for each label.

    With many labels, the second table holds only the tightest rates.
    """
    thresholds = [Text("any") if step["threshold"] == 0 else Number(step["threshold"], PERCENT) for step in steps]
    columns = [
        Column(
            "Jury's lowest confidence", thresholds, "The jury decides an item only if it is at least this confident."
        ),
        Column(
            "Share decided",
            numbers(steps, "coverage", PERCENT),
            "The share of items that the jury decides. The rest go to a person.",
        ),
    ]
    yield Table(names("Certified error", (f"At most {step['max_error']:.1%}" for step in steps)), columns)
    labels = len(steps[0].get("labels", {})) if steps else 0
    by_label = {
        f"{label} (max error {step['max_error']:.1%})": own
        for step in steps[: _MOST_ROWS_BY_LABEL // max(labels, 1)]
        for label, own in step.get("labels", {}).items()
    }
    errors = [Number(own["error"], PERCENT, own["error_interval"]) for own in by_label.values()]
    columns = [
        Column("Share decided", numbers(list(by_label.values()), "coverage", PERCENT)),
        Column("Held-out error", errors, _ERROR_BY_LABEL),
    ]
    yield Table(names("Label decided", by_label), columns)


def _comparison(names_heading: str, heading: str, figures: Mapping[str, Number], meaning: str = "") -> Table:
    """Return a table with one row for each of these named figures that applies."""
    known = {name: figure for name, figure in figures.items() if figure.value is not None}
    return Table(names(names_heading, known), [Column(heading, list(known.values()), meaning)])

"""The report's sections on the judges, and on the jury that was fitted to them."""

from collections.abc import Iterator

from jurybox.cli.report.findings import Findings
from jurybox.cli.report.layout import POINTS, SHARE, Grid, Section, between, shown
from jurybox.core.estimates.overview import telling_labels
from jurybox.core.jury.report import Report
from jurybox.core.jury.report.shapes import GradesReport, Judge
from jurybox.core.jury.summary import CalibrationSummary
from jurybox.core.stats.labels import are_letters

_MOST_CERTIFIED = 3
_MEANINGS = {
    "First slot": "how often it picks what is shown first",
    "Flips": "how often the other order changes its verdict",
    "Length bias": "its extra liking for the longer answer",
    "Own work": "its extra liking for what it wrote",
}


def judge_sections(findings: Findings) -> Iterator[Section]:
    report = findings.report
    if report["elections"] > (report["grades"]["elections"] if report["grades"] else 0):
        judges = sorted(report["judges"], key=_surely_best_first)
        yield Section("Judges", [list(map(_record, judges)), *_panel(report)])
        yield Section("Leanings", list(_leanings(report, judges, _labels(findings))))
    if report["grades"]:
        yield Section("Judges' grades", list(_grades(report["grades"])))
    if findings.calibration:
        yield Section("A jury, fitted on these outcomes", list(_jury(findings.calibration)))


def _record(judge: Judge) -> dict[str, str]:
    return {
        "Judge": judge["voter"],
        "Accuracy": shown(judge["accuracy"], SHARE),
        "Interval": between(judge["accuracy_interval"], SHARE),
        "Agrees": shown(judge["agreement"], SHARE),
        "Ballots": f"{judge['ballots']:,}",
        "Failed": f"{judge['failed']:,}" if judge["failed"] else "",
    }


def _surely_best_first(judge: Judge) -> tuple[float, int]:
    return -(judge["accuracy_interval"] or [0])[0], -judge["ballots"]


def _labels(findings: Findings) -> list[str]:
    """Those to which a judge can lean: not a question's options or systems' names, nor sides that were swapped."""
    report, board = findings.report, findings.overview["leaderboard"]
    labels = set(report["label_shares"] or ())
    is_swapped = any(judge["first_slot_rate"] is not None for judge in report["judges"])
    if (are_letters(labels) and (len(labels) > 2 or is_swapped)) or (len(report["judges"]) < 2 and not report["fair"]):
        return []
    return telling_labels(sorted(labels - {row["system"] for row in board["systems"]} if board else labels))


def _leanings(report: Report, judges: list[Judge], labels: list[str]) -> Iterator[str | Grid]:
    shares = report["label_shares"] or {}
    rows = [{"Judge": "(outcomes)"} | {f"Says {label}": shown(shares[label]["outcomes"], SHARE) for label in labels}]
    rows += [
        {
            "Judge": judge["voter"],
            **{
                f"Says {name}": shown(use["rate"], SHARE)
                for name, use in (judge["labels"] or {}).items()
                if name in labels
            },
            "First slot": shown(judge["first_slot_rate"], SHARE),
            "Flips": shown(judge["flip_rate"], SHARE),
            "Length bias": shown(judge["length_bias"], "+.1%"),
            "Own work": shown(judge["self_preference"], "+.1%"),
        }
        for judge in judges
    ]
    yield [row for row in rows if any(list(row.values())[1:])]
    yield " ".join(f"{name}: {meaning}." for name, meaning in _MEANINGS.items() if any(row.get(name) for row in rows))


def _panel(report: Report) -> Iterator[str]:
    if report["agreement"] is not None:
        alpha = "" if report["alpha"] is None else f" (alpha {report['alpha']:.2f})"
        yield f"Two ballots agree {report['agreement']:.1%} of the time{alpha}."
    if report["plurality_accuracy"] is not None:
        interval, constant = between(report["plurality_accuracy_interval"], SHARE), report["commonest_label_accuracy"]
        baseline = "" if constant is None else f"; the commonest label, {constant:.1%}"
        yield f"Plurality is right {report['plurality_accuracy']:.1%} of the time ({interval}){baseline}."
    if report["wrong_when_unanimous"] is not None:
        yield f"When they are unanimous, they are wrong {report['wrong_when_unanimous']:.1%} of the time."
    yield from _worth(report["effective_size"], report["error_correlation"])


def _grades(grades: GradesReport) -> Iterator[str | Grid]:
    yield [
        {
            "Judge": judge["voter"],
            "Mean": shown(judge["mean"], POINTS),
            "Leniency": shown(judge["leniency"], "+.2f"),
            "Bias": shown(judge["bias"], "+.2f"),
            "RMSE": shown(judge["rmse"], POINTS),
            "Correlation": shown(judge["correlation"], POINTS),
        }
        for judge in sorted(
            grades["judges"], key=lambda judge: -judge["ballots"] if judge["rmse"] is None else judge["rmse"]
        )
    ]
    yield "Leniency is above the other judges" + (", and bias above the outcomes." if grades["fair"] else ".")
    if grades["alpha"] is not None:
        yield f"Alpha is {grades['alpha']:.2f}, and ordinal alpha {shown(grades['ordinal_alpha'], POINTS)}."
    yield from _worth(grades["effective_size"], grades["error_correlation"])


def _worth(size: float | None, correlation: float | None) -> Iterator[str]:
    if size is not None and correlation is not None:
        yield f"Their errors correlate at {correlation:.2f}, so they are worth {size:.1f} independent judges."


def _jury(calibration: CalibrationSummary) -> Iterator[str | Grid]:
    accuracies = {
        "the jury": calibration["accuracy"],
        "plurality": calibration["plurality_accuracy"],
        f"the best judge, {calibration['best_judge']}": calibration["best_judge_accuracy"],
        f"always {calibration.get('commonest_label')}": calibration.get("commonest_label_accuracy"),
    }
    yield [{"Held out": name, "Accuracy": f"{value:.1%}"} for name, value in accuracies.items() if value is not None]
    if grades := calibration.get("grades"):
        errors = {
            "the jury": grades["rmse"],
            "the judges' mean": grades["mean_rmse"],
            "a constant": grades["constant_rmse"],
        }
        yield [{"Held out": name, "RMSE": f"{value:.3f}"} for name, value in errors.items() if value is not None]
    for step in calibration["certified"][:_MOST_CERTIFIED]:
        yield f"With at most {100 * step['max_error']:g}% of errors, it decides {step['coverage']:.0%} of the items."
        if step["coverage"] == 1:
            break
    yield from calibration["notes"]

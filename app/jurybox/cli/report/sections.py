"""The report for a terminal, as headings, sentences and tables. What does not apply is left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jurybox.cli.report.findings import Findings
from jurybox.core.estimates.shapes import Figures, Leaderboard, NamedEstimate
from jurybox.core.jury.report import Report
from jurybox.core.jury.report.shapes import GradesReport
from jurybox.core.jury.summary import CalibrationSummary
from jurybox.core.stats.intervals import Interval
from jurybox.core.stats.labels import are_letters

_SHARE, _POINTS = ".1%", ".2f"
_MOST_CERTIFIED = 3
_MOST_BY_SYSTEM = 2
_PASSING = ("pass", "yes", "true", "correct", "approve", "c", "1")

Grid = list[dict[str, str]]
"""Rows, each with its cells by heading. An empty cell does not apply."""


class Section(NamedTuple):
    heading: str
    parts: Sequence[str | Grid]
    is_list: bool = False


def sections(title: str, findings: Findings) -> Iterator[Section]:
    report, overview = findings.report, findings.overview
    counts = f"{report['elections']:,} items, {len(report['judges']):,} judges, {report['labelled']:,} outcomes."
    yield Section(title, [f"{counts} Intervals are at 95%."])
    if overview["estimates"]:
        yield from _estimates(overview["estimates"])
    if overview["leaderboard"]:
        yield _leaderboard(overview["leaderboard"])
    if report["elections"] > (report["grades"]["elections"] if report["grades"] else 0):
        yield Section("Judges", [_judges(report), *_panel(report)])
        yield Section("Leanings", [_leanings(report)])
    if report["grades"]:
        yield Section("Judges' grades", list(_grades(report["grades"])))
    if findings.calibration:
        yield Section("A jury, fitted on these outcomes", list(_jury(findings.calibration)))
    yield Section("Warnings", report["warnings"], is_list=True)
    yield Section("What to do next", report["next_steps"], is_list=True)


def _estimates(estimates: Sequence[NamedEstimate]) -> Iterator[Section]:
    labels = list(dict.fromkeys(each["label"] for each in estimates if each["label"] is not None))
    if len(labels) == 2:  # One share is the rest of the other.
        kept = next((label for label in labels if label.casefold() in _PASSING), labels[0])
        estimates = [each for each in estimates if each["label"] in (None, kept)]
    notes = dict.fromkeys(note for each in estimates for note in each["notes"])
    overall = [{"": _subject(each), **_figures(each["overall"], each)} for each in estimates]
    yield Section("Estimates", [overall, *notes])
    by_system = [each for each in estimates if len(each["systems"]) > 1]
    if len(by_system) > _MOST_BY_SYSTEM:
        yield _systems_in_brief(by_system)
        return
    for each in by_system:
        ranked = sorted(each["systems"], key=lambda row: -(_best_figure(row) or 0))
        yield Section(
            f"By system: {_subject(each)}", [[{"System": row["system"], **_figures(row, each)} for row in ranked]]
        )


def _systems_in_brief(estimates: Sequence[NamedEstimate]) -> Section:
    rows: dict[str, dict[str, str]] = {}
    for each in estimates:
        for row in each["systems"]:
            cell = _shown(_best_figure(row), _format(each)) + ("*" if row["estimate"] is None else "")
            rows.setdefault(row["system"], {"System": row["system"]})[_subject(each, is_brief=True)] = cell
    is_starred = any(row["estimate"] is None for each in estimates for row in each["systems"])
    key = ["* By the judges alone."] if is_starred else []
    return Section("By system (--html and --json have the intervals)", [list(rows.values()), *key])


def _subject(estimate: NamedEstimate, *, is_brief: bool = False) -> str:
    label, criterion = estimate["label"], estimate["criterion"]
    if label is None:
        return criterion if criterion and is_brief else f"mean {criterion or 'grade'}"
    return (f"{criterion}: " if criterion else "") + (label if is_brief else f"share of {label}")


def _format(estimate: NamedEstimate) -> str:
    return _POINTS if estimate["label"] is None else _SHARE


def _best_figure(figures: Figures) -> float | None:
    return figures["judged"] if figures["estimate"] is None else figures["estimate"]


def _figures(figures: Figures, estimate: NamedEstimate) -> dict[str, str]:
    return {
        "Items": f"{figures['items']:,}",
        "Outcomes": f"{figures['fair']:,}" if figures["fair"] else "",
        "Judges say": _shown(figures["judged"], _format(estimate)),
        "Estimate": _shown(figures["estimate"], _format(estimate)),
        "Interval": _range(figures["interval"], _format(estimate)),
    }


def _leaderboard(board: Leaderboard) -> Section:
    rows = [
        {
            "System": row["system"],
            "Rank": "-".join(map(str, sorted(set(row["rank_interval"])))),
            "Judges": f"{row['rating']:.0f}",
            "Interval": _range(row["interval"], ".0f"),
            "Outcomes": f"{row['by_outcomes']['rating']:.0f}" if row["by_outcomes"] else "",
            "Interval ": _range(row["by_outcomes"]["interval"], ".0f") if row["by_outcomes"] else "",
        }
        for row in board["systems"]
    ]
    return Section("Leaderboard", [rows, *board["notes"]])


def _judges(report: Report) -> Grid:
    """Those who are surely good come first, not those who were lucky."""
    ranked = sorted(report["judges"], key=lambda judge: (-(judge["accuracy_interval"] or [0])[0], -judge["ballots"]))
    return [
        {
            "Judge": judge["voter"],
            "Ballots": f"{judge['ballots']:,}",
            "Failed": f"{judge['failed']:,}" if judge["failed"] else "",
            "Accuracy": _shown(judge["accuracy"], _SHARE),
            "Interval": _range(judge["accuracy_interval"], _SHARE),
            "Agrees": _shown(judge["agreement"], _SHARE),
        }
        for judge in ranked
    ]


def _leanings(report: Report) -> Grid:
    shares = report["label_shares"] or {}
    if are_letters(shares) and len(shares) > 2:  # A question's options: nobody leans to one.
        shares = {}
    rows = [
        {
            "Judge": judge["voter"],
            **{
                f"Says {label}": _shown(use["rate"], _SHARE) for label, use in (judge["labels"] or {}).items() if shares
            },
            "First slot": _shown(judge["first_slot_rate"], _SHARE),
            "Flips": _shown(judge["flip_rate"], _SHARE),
            "Length bias": _shown(judge["length_bias"], "+.1%"),
            "Own work": _shown(judge["self_preference"], "+.1%"),
        }
        for judge in sorted(report["judges"], key=lambda judge: -judge["ballots"])
    ]
    outcomes = {"Judge": "(outcomes)"} | {f"Says {name}": _shown(at["outcomes"], _SHARE) for name, at in shares.items()}
    return [row for row in (outcomes, *rows) if any(list(row.values())[1:])]


def _panel(report: Report) -> Iterator[str]:
    if report["agreement"] is not None:
        alpha = "" if report["alpha"] is None else f" (alpha {report['alpha']:.2f})"
        yield f"Two ballots agree {report['agreement']:.1%} of the time{alpha}."
    if report["plurality_accuracy"] is not None:
        interval, constant = _range(report["plurality_accuracy_interval"], _SHARE), report["commonest_label_accuracy"]
        baseline = "" if constant is None else f"; the commonest label, {constant:.1%}"
        yield f"Plurality is right {report['plurality_accuracy']:.1%} of the time ({interval}){baseline}."
    if report["wrong_when_unanimous"] is not None:
        yield f"When they are unanimous, they are wrong {report['wrong_when_unanimous']:.1%} of the time."
    yield from _worth(report["effective_size"], report["error_correlation"])


def _grades(grades: GradesReport) -> Iterator[str | Grid]:
    yield [
        {
            "Judge": judge["voter"],
            "Mean": _shown(judge["mean"], _POINTS),
            "Leniency": _shown(judge["leniency"], "+.2f"),
            "Bias": _shown(judge["bias"], "+.2f"),
            "RMSE": _shown(judge["rmse"], _POINTS),
            "Correlation": _shown(judge["correlation"], _POINTS),
        }
        for judge in sorted(
            grades["judges"], key=lambda judge: -judge["ballots"] if judge["rmse"] is None else judge["rmse"]
        )
    ]
    yield "Leniency is above the other judges" + (", and bias above the outcomes." if grades["fair"] else ".")
    if grades["alpha"] is not None:
        yield f"Alpha is {grades['alpha']:.2f}, and ordinal alpha {_shown(grades['ordinal_alpha'], _POINTS)}."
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
    yield from calibration["notes"]


def _shown(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def _range(interval: Interval | None, form: str) -> str:
    return "" if interval is None else f"{interval[0]:{form}} to {interval[1]:{form}}"

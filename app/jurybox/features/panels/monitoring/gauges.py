"""Names a panel's Prometheus gauges, and turns its reports into a bounded number of gauge values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from prometheus_client import Metric

from jurybox.core.drift import Drift
from jurybox.core.estimates.shapes import Figures, NamedEstimate
from jurybox.core.jury.report import Report
from jurybox.core.jury.report.shapes import GradesReport
from jurybox.core.rule_comparison import RuleScore

MOST_JUDGES = 50
MOST_PAIRED_JUDGES = 20
MOST_SYSTEMS = 20

_MOST_ESTIMATES = 10
_FEWEST_RECENT_SEATS = 10
_STATUSES = ("decided", "consensus", "tie", "no_winner", "escalate")

MEANINGS = {
    "panel_elections": "Items that the panel has judged.",
    "panel_outcomes": "Items with a known outcome.",
    "panel_window_elections": "The items behind the other gauges: the latest, and those with the latest outcomes.",
    "panel_simulated": "1 where any of those was simulated.",
    "panel_judges": "The nominal size: judges that have voted.",
    "panel_effective_size": "How many independent voters the judges are worth.",
    "panel_effective_size_bound": "The 95% interval of the effective size.",
    "panel_recent_effective_size": "The effective size over the latest outcomes.",
    "panel_alpha": "Krippendorff's alpha.",
    "panel_agreement_ratio": "How often two ballots of one election agree.",
    "panel_error_correlation": "The mean over pairs of judges of the correlation of their errors.",
    "panel_wrong_when_unanimous_ratio": "How often a unanimous panel was wrong.",
    "panel_status_ratio": "The share of elections that ended with this status.",
    "panel_escalations_waiting": "Escalated items in the panel's queue that have no outcome yet.",
    "panel_oldest_escalation_timestamp_seconds": "When the oldest of the waiting escalations was stored.",
    "panel_grade_alpha": "Krippendorff's interval alpha of the grades.",
    "panel_grade_rmse": "The RMSE of the judges' mean grade against the outcomes.",
    "panel_grade_effective_size": "How many independent graders the judges are worth.",
    "panel_snapshot_timestamp_seconds": "When this part of the panel's figures was worked out.",
    "judge_accuracy_ratio": "A judge's accuracy over its labelled ballots.",
    "judge_accuracy_bound_ratio": "The 95% interval of a judge's accuracy.",
    "judge_recent_accuracy_ratio": "A judge's accuracy over the panel's latest outcomes.",
    "judge_recent_accuracy_bound_ratio": "The 95% interval of a judge's recent accuracy.",
    "judge_failure_ratio": "The share of a judge's seats that failed.",
    "judge_recent_failure_ratio": "The share that failed in the panel's latest elections.",
    "judge_first_slot_ratio": "How often a judge picked the answer that it was shown first.",
    "judge_drift": "1 where a judge has changed, and otherwise 0.",
    "judge_grade_leniency": "A judge's mean distance above the other judges' grades.",
    "judge_grade_bias": "A judge's mean distance above the outcomes.",
    "judge_grade_bias_bound": "The 95% interval of a judge's bias.",
    "judge_grade_rmse": "The RMSE of a judge's grades against the outcomes.",
    "judge_agreement_ratio": "How often two judges agree.",
    "judge_kappa": "Cohen's kappa of two judges.",
    "judge_error_correlation": "The correlation of two judges' errors.",
    "system_recent_share_ratio": "A label's share of a system's latest items, by the judges alone.",
    "system_recent_share_bound_ratio": "The 95% interval of that share.",
    "system_recent_grade": "The mean grade of a system's latest items, by the judges alone.",
    "system_recent_grade_bound": "The 95% interval of that grade.",
    "rule_accuracy_ratio": "A rule's accuracy in the panel's latest benchmark.",
    "rule_accuracy_bound_ratio": "The 95% interval of a rule's accuracy.",
    "rule_gain_ratio": "A rule's accuracy less that of plurality.",
    "rule_gain_bound_ratio": "The paired 95% interval of a rule's gain.",
    "rule_no_winner_ratio": "How often a rule gave no winner in that benchmark.",
}
"""The help text of each gauge, by its name without the prefix `jurybox_`. Every gauge also has the label `panel`."""


class GaugeValue(NamedTuple):
    """One value of a gauge, with its Prometheus labels other than `panel`."""

    name: str
    labels: dict[str, str]
    value: float


class GaugeReports(NamedTuple):
    """A panel's report on its whole window, on its latest elections, and on its latest fair outcomes.

    A long record hides a judge that went wrong today, so alerts compare the whole with the latest.
    """

    whole: Report
    recent: Report
    recently_labelled: Report


def of_reports(reports: GaugeReports, statuses: Counter[str], elections: int, outcomes: int) -> list[GaugeValue]:
    """Return the gauge values of a panel, its busiest judges and their pairs.

    `elections` and `outcomes` count the whole record, while the reports and `statuses` cover only a window of it.
    """
    report = reports.whole
    busiest = [judge["voter"] for judge in sorted(report["judges"], key=_seat_count, reverse=True)]
    samples = [
        *_gauge_values("panel_elections", elections),
        *_gauge_values("panel_outcomes", outcomes),
        *_gauge_values("panel_window_elections", report["elections"]),
        *_gauge_values("panel_simulated", report["simulated"]),
        *_gauge_values("panel_judges", sum(judge["ballots"] > 0 for judge in report["judges"])),
        *_gauge_values("panel_effective_size", report["effective_size"], report["effective_size_interval"]),
        *_gauge_values("panel_recent_effective_size", reports.recently_labelled["effective_size"]),
        *_gauge_values("panel_alpha", report["alpha"]),
        *_gauge_values("panel_agreement_ratio", report["agreement"]),
        *_gauge_values("panel_error_correlation", report["error_correlation"]),
        *_gauge_values("panel_wrong_when_unanimous_ratio", report["wrong_when_unanimous"]),
        *_of_judges(reports, set(busiest[:MOST_JUDGES])),
        *_of_grades(report["grades"], set(busiest[:MOST_JUDGES])),
        *_of_pairs(report, set(busiest[:MOST_PAIRED_JUDGES])),
    ]
    for status in _STATUSES:
        samples += _gauge_values("panel_status_ratio", _share(statuses[status], statuses.total()), status=status)
    return samples


def of_results(results: Iterable[RuleScore]) -> list[GaugeValue]:
    """Return the gauge values of each rule's accuracy, gain and rate of no winner, from a benchmark's results."""
    samples: list[GaugeValue] = []
    for row in results:
        samples += _gauge_values("rule_accuracy_ratio", row["accuracy"], row["interval"], rule=row["rule"])
        samples += _gauge_values("rule_gain_ratio", row["delta"], row["delta_interval"], rule=row["rule"])
        samples += _gauge_values("rule_no_winner_ratio", row["no_winner_rate"], rule=row["rule"])
    return samples


def of_estimates(estimates: Sequence[NamedEstimate]) -> Iterator[GaugeValue]:
    """Yield each system's share or mean grade by the judges. Items that name no system have the empty name."""
    for each in estimates[:_MOST_ESTIMATES]:
        name = "system_recent_grade" if each["label"] is None else "system_recent_share_ratio"
        labels = {"criterion": each["criterion"] or ""} | ({"label": each["label"]} if each["label"] else {})
        figures: dict[str, Figures] = {row["system"]: row for row in each["systems"]}
        for system, row in (figures or {"": each["overall"]}).items():
            yield from _gauge_values(name, row["judged"], row["judged_interval"], system=system, **labels)


def of_escalations(waiting: int, oldest: float | None) -> list[GaugeValue]:
    """Return the gauge values of how many escalations wait for a person, and of when the oldest was stored."""
    return [
        *_gauge_values("panel_escalations_waiting", waiting),
        *_gauge_values("panel_oldest_escalation_timestamp_seconds", oldest),
    ]


def of_drift(found: Iterable[Drift]) -> list[GaugeValue]:
    """Return a `judge_drift` of 1 for each judge that has drifted."""
    return [GaugeValue("judge_drift", {"voter": voter}, 1) for voter in sorted({drift["voter"] for drift in found})]


def families(samples: Iterable[tuple[str, GaugeValue]]) -> list[Metric]:
    """Group pairs of a panel and a gauge value into Prometheus metrics. A gauge from a later release is skipped."""
    by_name = {name: Metric(f"jurybox_{name}", meaning, "gauge") for name, meaning in MEANINGS.items()}
    for panel, (name, labels, value) in samples:
        if family := by_name.get(name):
            family.add_sample(family.name, {"panel": panel, **labels}, value)
    return [family for family in by_name.values() if family.samples]


def _of_judges(reports: GaugeReports, shown: set[str]) -> Iterator[GaugeValue]:
    """Yield the gauge values of drift, accuracy, failures and bias for the first slot, for each judge in `shown`."""

    def judges(report: Report) -> Iterator[tuple[str, Mapping[str, Any]]]:
        return ((judge["voter"], judge) for judge in report["judges"] if judge["voter"] in shown)

    drifting = {drift["voter"] for drift in reports.whole["drift"]}
    for voter, judge in judges(reports.whole):
        yield from _gauge_values("judge_drift", voter in drifting, voter=voter)
        yield from _gauge_values("judge_accuracy_ratio", judge["accuracy"], judge["accuracy_interval"], voter=voter)
        yield from _gauge_values("judge_failure_ratio", _share(judge["failed"], _seat_count(judge)), voter=voter)
        yield from _gauge_values("judge_first_slot_ratio", judge["first_slot_rate"], voter=voter)
    for voter, judge in judges(reports.recently_labelled):
        yield from _gauge_values(
            "judge_recent_accuracy_ratio", judge["accuracy"], judge["accuracy_interval"], voter=voter
        )
    for voter, judge in judges(reports.recent):
        if _seat_count(judge) >= _FEWEST_RECENT_SEATS:
            yield from _gauge_values("judge_recent_failure_ratio", judge["failed"] / _seat_count(judge), voter=voter)


def _of_grades(grades: GradesReport | None, shown: set[str]) -> Iterator[GaugeValue]:
    """Yield the gauge values about grades, for the panel and for each judge in `shown`."""
    if grades is None:
        return
    yield from _gauge_values("panel_grade_alpha", grades["alpha"])
    yield from _gauge_values("panel_grade_rmse", grades["rmse"])
    yield from _gauge_values("panel_grade_effective_size", grades["effective_size"])
    for judge in grades["judges"]:
        if (voter := judge["voter"]) in shown:
            yield from _gauge_values("judge_grade_leniency", judge["leniency"], voter=voter)
            yield from _gauge_values("judge_grade_bias", judge["bias"], judge["bias_interval"], voter=voter)
            yield from _gauge_values("judge_grade_rmse", judge["rmse"], voter=voter)


def _of_pairs(report: Report, shown: set[str]) -> Iterator[GaugeValue]:
    """Yield the gauge values of agreement, kappa and error correlation, for each pair of judges in `shown`."""
    for pair in report["pairs"]:
        a, b = pair["a"], pair["b"]
        if a in shown and b in shown:
            yield from _gauge_values("judge_agreement_ratio", pair["agreement"], a=a, b=b)
            yield from _gauge_values("judge_kappa", pair["kappa"], a=a, b=b)
            yield from _gauge_values("judge_error_correlation", pair["error_correlation"], a=a, b=b)


def _gauge_values(
    name: str, value: float | None, interval: Iterable[float] | None = None, **labels: str
) -> Iterator[GaugeValue]:
    """Yield a figure's gauge value, and one for each bound of its interval.

    An undefined figure yields nothing, since a zero would be false and NaN would spoil every sum.
    """
    if value is not None:
        yield GaugeValue(name, labels, float(value))
    if interval is not None:
        stem, unit, _ = name.partition("_ratio")
        for bound, end in zip(("low", "high"), interval, strict=True):
            yield GaugeValue(f"{stem}_bound{unit}", labels | {"bound": bound}, float(end))


def _seat_count(judge: Mapping[str, Any]) -> int:
    """Return how many seats a judge of a report has had: counted, failed or abstaining."""
    seats: int = judge["ballots"] + judge["failed"] + judge["abstained"]
    return seats


def _share(part: int, whole: int) -> float | None:
    """Return `part / whole`, or None if `whole` is 0."""
    return part / whole if whole else None

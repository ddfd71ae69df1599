"""Defines the two Grafana dashboards. `python -m ops.grafana.build` writes their JSON, which a test keeps current."""

import json
from pathlib import Path

from grafana_foundation_sdk.builders.dashboard import Dashboard, QueryVariable, Row
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.dashboard import VariableRefresh, VariableSort

from ops.grafana.widgets import PROMETHEUS, SHARE, bars, board, columns, lines, matrix, numbers

FOLDER = Path(__file__).parent / "dashboards"


def gauge(name: str, by: str = "", **equal: str) -> str:
    """Return the query for a gauge of the chosen panel. Every process exposes the same value, so `max` keeps one."""
    labels = ", ".join(f'{label}="{value}"' for label, value in ({"panel": "$panel"} | equal).items())
    return f"max by ({by or 'panel'}) (jurybox_{name}{{{labels}}})"


def rate(name: str, by: str) -> str:
    return f"sum by ({by}) (rate(jurybox_{name}[$__rate_interval]))"


def quantile(share: float, name: str, by: str) -> str:
    return f"histogram_quantile({share}, {rate(f'{name}_bucket', f'le, {by}')})"


def judge_agreement() -> Dashboard:
    selector = (
        QueryVariable("panel")
        .label("Panel")
        .datasource(PROMETHEUS)
        .query("label_values(jurybox_panel_snapshot_timestamp_seconds, panel)")
        .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(VariableSort.ALPHABETICAL_ASC)
    )
    dashboard = board("jurybox-judges", "jurybox: judge agreement").with_variable(selector)
    for section in (_systems, _verdict, _judges, _grades, _pairs, _rules):
        section(dashboard)
    return dashboard


def _systems(dashboard: Dashboard) -> None:
    meaning = "What the judges say of each system's latest items. The panel's page corrects this for their bias."
    shares = {"{{system}} {{criterion}}: {{label}}": gauge("system_recent_share_ratio", "system, criterion, label")}
    grades = {"{{system}} {{criterion}}": gauge("system_recent_grade", "system, criterion")}
    dashboard.with_row(Row("How good are the systems?"))
    dashboard.with_panel(lines("Recent pass rate", meaning, shares, unit=SHARE).max(1))
    dashboard.with_panel(lines("Recent mean grade", meaning, grades, unit="none"))


def _verdict(dashboard: Dashboard) -> None:
    sizes = {"effective": gauge("panel_effective_size"), "nominal": gauge("panel_judges")}
    evidence = {"elections": gauge("panel_elections"), "outcomes": gauge("panel_outcomes")}
    nature = {"": gauge("panel_simulated")}
    dashboard.with_row(Row("Can the judges be trusted?"))
    dashboard.with_panel(
        numbers(
            "Size",
            "The number of judges (nominal), and the independent voters they are worth (effective).",
            sizes,
            width=6,
        ).decimals(1)
    )
    dashboard.with_panel(
        numbers(
            "Wrong when unanimous",
            "How often every judge chose the same wrong answer.",
            {"": gauge("panel_wrong_when_unanimous_ratio")},
            unit=SHARE,
        )
    )
    dashboard.with_panel(
        numbers(
            "Alpha",
            "Krippendorff's alpha measures agreement beyond chance. It does not measure accuracy.",
            {"": gauge("panel_alpha")},
        )
    )
    dashboard.with_panel(
        numbers(
            "Evidence", "The items judged, and how many have an outcome. Accuracy needs outcomes.", evidence, width=6
        )
    )
    dashboard.with_panel(
        numbers(
            "Simulated",
            "Whether any votes were simulated. Those say nothing of any real judge.",
            nature,
            unit="bool_yes_no",
        )
    )
    history = sizes | {
        "effective, {{bound}} bound": gauge("panel_effective_size_bound", "bound"),
        "effective, latest outcomes": gauge("panel_recent_effective_size"),
    }
    dashboard.with_panel(
        lines(
            "Effective against nominal size",
            "How many independent voters the judges are worth, with a 95% interval.",
            history,
            unit="none",
        )
    )
    undecided = {status: gauge("panel_status_ratio", status=status) for status in ("tie", "no_winner", "escalate")}
    dashboard.with_panel(
        lines("Undecided elections", "The share of the panel's elections that did not decide.", undecided, unit=SHARE)
    )


def _judges(dashboard: Dashboard) -> None:
    accuracy = gauge("judge_accuracy_ratio", "voter")
    record = {
        "accuracy": accuracy,
        "low": gauge("judge_accuracy_bound_ratio", "voter", bound="low"),
        "high": gauge("judge_accuracy_bound_ratio", "voter", bound="high"),
        "lately": gauge("judge_recent_accuracy_ratio", "voter"),
        "failed": gauge("judge_failure_ratio", "voter"),
        "failed lately": gauge("judge_recent_failure_ratio", "voter"),
        "first slot": gauge("judge_first_slot_ratio", "voter"),
    }
    dashboard.with_row(Row("Judges"))
    dashboard.with_panel(
        bars(
            "Accuracy per judge", "How often each judge is right, on items with an outcome.", "voter", accuracy, width=9
        )
    )
    meaning = "Accuracy with its 95% interval. An even-handed judge of pairs picks the first slot half the time."
    dashboard.with_panel(columns("Each judge's record", meaning, "voter", record, width=15))
    meaning = (
        "The value is 1 while a judge differs from its earlier record. The panel's report says how, and since when."
    )
    drift = {"{{voter}}": gauge("judge_drift", "voter")}
    dashboard.with_panel(lines("Judges that have changed", meaning, drift, unit="none", width=24).max(1).decimals(0))


def _grades(dashboard: Dashboard) -> None:
    overall = {
        "alpha": gauge("panel_grade_alpha"),
        "RMSE of the mean": gauge("panel_grade_rmse"),
        "effective size": gauge("panel_grade_effective_size"),
    }
    record = {
        "leniency": gauge("judge_grade_leniency", "voter"),
        "bias": gauge("judge_grade_bias", "voter"),
        "low": gauge("judge_grade_bias_bound", "voter", bound="low"),
        "high": gauge("judge_grade_bias_bound", "voter", bound="high"),
        "RMSE": gauge("judge_grade_rmse", "voter"),
    }
    dashboard.with_row(Row("Grades"))
    dashboard.with_panel(
        numbers("Grades", "How well the judges grade, in the elections that have a scale.", overall, width=9)
        .height(9)
        .decimals(2)
    )
    meaning = "Leniency is how many points a judge grades above the other judges, and bias how many above the outcomes."
    dashboard.with_panel(columns("Each judge's grades", meaning, "voter", record, unit="none", width=15))


def _pairs(dashboard: Dashboard) -> None:
    dashboard.with_row(Row("Judge by judge"))
    for title, meaning, name, unit in (
        ("Agreement", "How often two judges gave the same answer.", "judge_agreement_ratio", SHARE),
        (
            "Error correlation",
            "Near 1, two judges make the same mistakes, so one adds nothing.",
            "judge_error_correlation",
            "none",
        ),
        ("Kappa", "Cohen's kappa measures two judges' agreement beyond chance.", "judge_kappa", "none"),
    ):
        dashboard.with_panel(matrix(title, meaning, gauge(name, "a, b"), unit=unit))


def _rules(dashboard: Dashboard) -> None:
    accuracy = gauge("rule_accuracy_ratio", "rule")
    scores = {
        "accuracy": accuracy,
        "low": gauge("rule_accuracy_bound_ratio", "rule", bound="low"),
        "high": gauge("rule_accuracy_bound_ratio", "rule", bound="high"),
        "gain": gauge("rule_gain_ratio", "rule"),
        "gain, low": gauge("rule_gain_bound_ratio", "rule", bound="low"),
        "gain, high": gauge("rule_gain_bound_ratio", "rule", bound="high"),
        "no winner": gauge("rule_no_winner_ratio", "rule"),
    }
    dashboard.with_row(Row("Rules"))
    meaning = "How often each rule is right. A rule that learns is scored on elections that it did not learn from."
    dashboard.with_panel(bars("Accuracy per rule", meaning, "rule", accuracy, width=9).height(14))
    meaning = "A rule beats plurality only where the low end of its paired 95% interval is above zero."
    dashboard.with_panel(columns("Each rule against plurality", meaning, "rule", scores, width=15).height(14))


def service_health() -> Dashboard:
    dashboard = board("jurybox-service", "jurybox: service health")
    silence = {"": "time() - max(jurybox_worker_heartbeat_timestamp_seconds)"}
    jobs = {status: f'sum(max by (kind) (jurybox_jobs{{status="{status}"}}))' for status in ("queued", "running")}
    waits = {"": "max(jurybox_job_wait_seconds)"}
    up = {"{{job}}": 'sum by (job) (up{job=~"jurybox.*"})'}
    dashboard.with_panel(numbers("Up", "The number of jurybox processes that Prometheus can scrape.", up, width=6))
    dashboard.with_panel(
        numbers(
            "Worker last heard",
            "The time since a worker was last alive. It is empty with no worker.",
            silence,
            unit="s",
            width=6,
        )
    )
    dashboard.with_panel(numbers("Jobs", "The background jobs that are queued or running.", jobs, width=6))
    dashboard.with_panel(
        numbers("Longest wait", "How long the longest-waiting job has been due.", waits, unit="s", width=6)
    )
    latency = "http_request_duration_seconds"
    undecided = 'sum(rate(jurybox_elections_total{status=~"tie|no_winner"}[$__rate_interval])) or vector(0)'
    budget_spent = "max by (key) (jurybox_key_spent) / max by (key) (jurybox_key_budget)"
    charts = {
        "Requests": [
            ("Requests by status", "{{status}}", rate("http_requests_total", "status"), "reqps"),
            ("Elections", "{{rule}}: {{status}}", rate("elections_total", "rule, status"), "ops"),
            ("Median latency", "{{route}}", quantile(0.5, latency, "route"), "s"),
            ("99th percentile of latency", "{{route}}", quantile(0.99, latency, "route"), "s"),
        ],
        "Jobs": [
            ("Attempts", "{{kind}}: {{outcome}}", rate("job_attempts_total", "kind, outcome"), "ops"),
            ("95th percentile of duration", "{{kind}}", quantile(0.95, "job_duration_seconds", "kind"), "s"),
        ],
        "Models": [
            ("Calls", "{{member}}", rate("model_calls_total", "member"), "reqps"),
            ("Failed seats", "{{member}}", rate("model_failures_total", "member"), "ops"),
            ("95th percentile of a call", "{{member}}", quantile(0.95, "model_call_duration_seconds", "member"), "s"),
        ],
        "Money and decisions": [
            ("Spent an hour", "{{member}}", f"3600 * {rate('model_cost_total', 'member')}", "none"),
            ("Saved an hour", "{{member}}", f"3600 * {rate('model_saved_total', 'member')}", "none"),
            ("Spent an hour, by key", "{{key}}", f"3600 * {rate('key_cost_total', 'key')}", "none"),
            ("Spent an hour, by ensemble", "{{ensemble}}", f"3600 * {rate('key_cost_total', 'ensemble')}", "none"),
            ("Share of the month's budget spent", "{{key}}", budget_spent, SHARE),
            ("Undecided elections", "a tie, or no winner", undecided, "ops"),
        ],
    }
    for section, entries in charts.items():
        dashboard.with_row(Row(section))
        for title, legend, expression, unit in entries:
            dashboard.with_panel(
                lines(title, "The figure covers all jurybox processes together.", {legend: expression}, unit=unit)
            )
    waiting = {"{{panel}}": "max by (panel) (jurybox_panel_escalations_waiting)"}
    dashboard.with_panel(
        lines("Escalations waiting", "The escalated elections that no person has answered yet.", waiting, unit="none")
    )
    age = {"{{panel}}": "time() - max by (panel) (jurybox_panel_oldest_escalation_timestamp_seconds)"}
    dashboard.with_panel(
        lines("Longest wait for a person", "The age of each panel's oldest unanswered escalation.", age, unit="s")
    )
    return dashboard


def render() -> dict[str, str]:
    """Return the JSON text of each dashboard, by the name of its file."""
    files = {}
    for name, builder in {"judge-agreement.json": judge_agreement(), "service-health.json": service_health()}.items():
        dashboard = builder.build()
        for number, panel in enumerate(dashboard.panels or (), 1):
            panel.id_val = number
        plain = json.loads(json.dumps(dashboard, cls=JSONEncoder))
        for link in plain["links"]:
            del link["placement"]  # The SDK always sets it, which hides the link in a menu.
        files[name] = json.dumps(plain, indent=2, sort_keys=True) + "\n"
    return files


if __name__ == "__main__":
    for name, text in render().items():
        (FOLDER / name).write_text(text)

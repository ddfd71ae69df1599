import re
import subprocess

import pytest
import yaml

from jurybox.features.panels.monitoring.gauges import MEANINGS
from ops.grafana import build
from tests.support.needs import ROOT, need_program

FOLDER = ROOT / "ops/prometheus"


@pytest.mark.parametrize("arguments", ["check config prometheus.yml", "test rules alerts.test.yml"])
def test_promtool_passes(arguments):
    run = subprocess.run([need_program("promtool"), *arguments.split()], cwd=FOLDER, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_every_alert_is_seen_to_fire():
    groups = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"]
    tests = yaml.safe_load((FOLDER / "alerts.test.yml").read_text())["tests"]
    fired = {check["alertname"] for test in tests for check in test["alert_rule_test"] if check.get("exp_alerts")}
    assert fired == {rule["alert"] for group in groups for rule in group["rules"]}


def test_the_committed_dashboards_are_current():
    committed = {file.name: file.read_text() for file in build.FOLDER.iterdir()}
    assert committed == build.render(), "Run: python -m ops.grafana.build"


def test_the_manual_lists_every_gauge_of_a_panel():
    assert set(MEANINGS) <= set(re.findall(r"`(\w+)`", (ROOT / "docs/monitoring.md").read_text()))

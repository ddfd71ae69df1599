import re

import pytest
from typer.testing import CliRunner

from jurybox.cli.main import app


@pytest.mark.parametrize(
    "command",
    [
        "audit redact --before 2026-01-01 --before=2020-01-01",
        "audit export --out a.csv --out b.csv",
        "tally missing.json --rule borda --rule stv",
    ],
)
def test_a_repeated_flag_is_refused_before_anything_runs(command):
    refused = CliRunner().invoke(app, command.split())
    assert (refused.exit_code, "given 2 times" in refused.output) == (2, True)


def test_a_switch_or_a_list_may_be_repeated():
    assert CliRunner().invoke(app, "audit verify --strict --strict --receipt a --receipt b --help").exit_code == 0


@pytest.mark.parametrize("command", [[], ["report"], ["tally"], ["audit"], ["audit", "redact"], ["bench", "run"]])
def test_help_shows_no_python_type_after_a_flag_or_a_file(command):
    shown = CliRunner().invoke(app, [*command, "--help"]).stdout
    assert "--help" in shown
    assert not re.search("<bool>|<list|FileBinaryRead", shown)

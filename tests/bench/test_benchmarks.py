"""Every benchmark still runs, at a tiny size."""

import re

import pytest
from typer.testing import CliRunner

from bench.__main__ import BENCHMARKS, app
from bench.harness.services import postgres_programs
from tests.support.needs import need, need_program

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", BENCHMARKS)
def test_it_prints_a_table_of_figures(name):
    needs = re.search(r"Needs .*", BENCHMARKS[name].read_text("utf-8"))
    if needs and "PostgreSQL" in needs[0]:
        need(postgres_programs(), "PostgreSQL is not installed.")
    for word, program in ("wrk", "wrk"), ("Redis", "redis-server"):
        if needs and word in needs[0]:
            need_program(program)

    done = CliRunner().invoke(app, [name, "--tiny"], catch_exceptions=False)

    assert done.exit_code == 0, done.output
    assert re.search(r"^\|---.*\n\|.*\d.*\|$", done.stdout, re.MULTILINE), done.stdout
    assert not re.search(r"\bnan\b", done.stdout), done.stdout

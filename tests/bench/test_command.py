"""The benchmarks' one command: its list, its data and its exit status."""

import json
import re

import pytest
import typer
from typer.testing import CliRunner

from bench import simulated
from bench.__main__ import BENCHMARKS, app
from bench.priced import prices_for
from bench.rows import json_lines
from bench.run import TINY_ROWS, Run
from tests.support.needs import ROOT


def bench(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "200"})


def test_the_help_lists_every_benchmark():
    listed = bench("--help").stdout
    assert BENCHMARKS
    assert [name for name in BENCHMARKS if f" {name} " not in listed] == []


def test_the_manual_names_only_benchmarks_that_exist():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))
    assert set(re.findall(r"python -m bench[ .]([a-z][\w-]*)", manual)) - {"data"} <= set(BENCHMARKS)


def test_nothing_is_imported_from_the_tests():
    sources = {file.name: file.read_text("utf-8") for file in (ROOT / "bench").rglob("*.py")}
    assert [name for name, text in sources.items() if re.search(r"^\s*(from|import) tests\b", text, re.M)] == []


def test_a_missed_target_is_marked_and_fails_the_run_unless_it_is_tiny(tmp_path):
    (tmp_path / "llmbar_6.jsonl").write_bytes(json_lines(simulated.choices(100, simulated.Juror("weak", 0.5))))
    full, tiny = bench("choices", "--data", tmp_path), bench("choices", "--data", tmp_path, "--tiny")
    assert (full.exit_code, "**missed**" in full.stdout) == (1, True)
    assert (tiny.exit_code, "**missed**" in tiny.stdout) == (0, False)
    assert "crowd_rte.jsonl" in full.stderr


@pytest.mark.parametrize("has_folder", [False, True])
def test_missing_data_is_named(has_folder, tmp_path):
    done = bench("answer-grouping", *(["--data", tmp_path] if has_folder else []))
    assert done.exit_code == 2
    assert "odyssey_9" in done.stderr


def test_data_sets_are_found_in_subfolders_and_one_file_takes_their_place(tmp_path):
    (tmp_path / "votes").mkdir()
    file, rows = tmp_path / "votes/mine.jsonl", [{"id": number} for number in range(TINY_ROWS + 1)]
    file.write_text("\n".join(map(json.dumps, rows)))
    assert Run(data=tmp_path).data_sets("mine", simulate=None) == {"mine": rows}
    assert Run(data=file).data_sets("another", simulate=None) == {"mine": rows}
    assert Run(is_tiny=True, data=file).data_sets("another", simulate=None) == {"mine": rows[:TINY_ROWS]}


@pytest.mark.parametrize(
    ("name", "word", "cause"), [("chat", "fit", "can only be run whole"), ("breadth", "nothing", "The shapes are")]
)
def test_a_run_is_narrowed_only_to_parts_that_it_has(name, word, cause):
    done = bench(name, "--only", word)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_given_prices_replace_the_assumed_ones_and_must_cover_every_judge(tmp_path):
    rows, file = [{"votes": {"gpt-4o": "pass"}}], tmp_path / "mine.json"
    file.write_text('{"khan_15": {"gpt-4o": 7}}')
    assert prices_for(Run(), "khan_15", rows) == {"gpt-4o": 5.5}
    assert prices_for(Run(prices=file), "khan_15", rows) == {"gpt-4o": 7}
    with pytest.raises(typer.BadParameter, match="no price under another for gpt-4o"):
        prices_for(Run(prices=file), "another", rows)

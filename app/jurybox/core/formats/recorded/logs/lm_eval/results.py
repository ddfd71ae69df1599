"""Reads lm-evaluation-harness's `results_*.json`, the only file that gives a run's model, settings and figures."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any

from msgspec import Struct

from jurybox.core.errors import quote
from jurybox.core.formats.recorded.logs.lm_eval.names import TOOL, metric_name, run_id
from jurybox.core.formats.recorded.logs.naming import system_name
from jurybox.core.formats.recorded.logs.parsing import convert
from jurybox.core.formats.recorded.logs.runs import EvaluationLog, LoggedRun, TaskTotals, as_score_value

_LOADING_ARGUMENTS = ("trust_remote_code", "device", "batch_size", "num_concurrent", "max_retries", "timeout")
"""The model's arguments that change how it is loaded or reached, and not what it answers."""


class _Config(Struct):
    model_args: str | dict[str, Any] | None = None
    gen_kwargs: Any = None


class _Results(Struct, rename={"shots": "n-shot"}):
    results: dict[str, dict[str, Any]]
    model_name: str | None = None
    config: _Config | None = None
    shots: dict[str, Any] = {}
    system_instruction: str | None = None
    chat_template_sha: str | None = None


def read_results(name: str, document: object) -> EvaluationLog:
    """Read the model, the settings and the figures of each task in a `results_*.json`."""
    results = convert(document, _Results, TOOL)
    model = results.model_name or ""
    return EvaluationLog(
        totals=[
            TaskTotals(run_id(name, task) or "", model, _system(results, model, task), _figures(reported))
            for task, reported in results.results.items()
        ]
    )


def apply_totals(runs: Sequence[LoggedRun], totals: Sequence[TaskTotals]) -> None:
    """Give each run of samples the model that its results name, and check it against their figures.

    A run with no results takes its folder's name, where that tells runs apart or is a model's name as the harness
    writes it, with `__` for each slash.
    """
    by_run = {each.run_id: each for each in totals}
    unnamed = [(run, PureWindowsPath(run.file).parent.name) for run in runs if not run.names_model]
    has_several_folders = len({folder for _, folder in unnamed}) > 1
    for run, folder in unnamed:
        if own := by_run.get(run.id):
            run.check_figures(own.figures)
        if own and own.model:
            run.model, run.system = own.model, own.system
            continue
        if folder and (has_several_folders or "__" in folder):
            run.model = run.system = folder
        if not own:
            run.warnings.append(
                f"Samples that name no model were read as {quote(run.model)}. To name it, give its results_*.json."
            )


def _figures(reported: dict[str, Any]) -> dict[str | None, float]:
    """Return a task's figures by metric, from keys such as `exact_match,strict-match`."""
    values = {key.partition(","): as_score_value(value) for key, value in reported.items()}
    return {
        metric_name(metric, filter_name or "none"): value
        for (metric, _, filter_name), value in values.items()
        if isinstance(value, int | float)
    }


def _system(results: _Results, model: str, task: str) -> str:
    """Name a task's system by its model, its number of examples, and the run's arguments and prompts."""
    config = results.config or _Config()
    arguments = config.model_args or {}
    if isinstance(arguments, str):
        arguments = {key: value for key, _, value in (pair.partition("=") for pair in arguments.split(","))}
    hidden = {
        "model": {key: value for key, value in arguments.items() if key not in _LOADING_ARGUMENTS and value != model},
        "generation": config.gen_kwargs,
        "instruction": results.system_instruction,
        "template": results.chat_template_sha,
    }
    return system_name(model, [], {"shots": results.shots.get(task) or None}, hidden)

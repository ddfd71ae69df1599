"""Finds the names that tie lm-evaluation-harness's samples to its results: those of runs and of metrics."""

import re
from pathlib import PureWindowsPath

TOOL = "lm-evaluation-harness"
_FILE = re.compile(r"(?:samples_(?P<task>.+)|.*)_(?P<date>\d{4}-\d\d-\d\dT[-.0-9]+)\.jsonl?")


def task_of(file: str) -> str | None:
    """Return the task in the name of a file of samples, if the file still has the name that the harness gave it."""
    parts = _FILE.fullmatch(PureWindowsPath(file).name)
    return parts["task"] if parts else None


def run_id(file: str, task: str | None) -> str | None:
    """Return the id of one task's run, from the folder and the time that its samples share with its results."""
    parts = _FILE.fullmatch(PureWindowsPath(file).name)
    return f"{PureWindowsPath(file).parent}/{parts['date']}/{task}" if parts else None


def metric_name(metric: str, filter_name: str) -> str:
    """Name a metric under a filter, as in `exact_match (strict-match)`. The filter `none` is left out."""
    return metric if filter_name == "none" else f"{metric} ({filter_name})"

"""Joins several logs by sample."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PureWindowsPath

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.recorded.logs.attempts import Log, ModelAttempt


def join(logs: Sequence[Log], notes: Notes) -> dict[str, list[ModelAttempt]]:
    """Each sample's attempts. Copies of one run pool their scores; another run of a model adds to its epochs."""
    _name_models(logs, notes)
    attempts: dict[tuple[str, str, str, int], ModelAttempt] = {}
    for log in logs:
        for warning in log.warnings:
            notes.warn(warning)
        for attempt in log.attempts:
            first = attempts.setdefault((attempt.sample, attempt.model, log.run, attempt.epoch), attempt)
            for criterion, scores in attempt.scores.items():
                first.scores.setdefault(criterion, {}).update(scores)
    by_sample: dict[str, list[ModelAttempt]] = defaultdict(list)
    last_epochs: dict[tuple[str, str], int] = {}
    for attempt in attempts.values():
        key = attempt.sample, attempt.model
        if attempt.epoch <= last_epochs.get(key, 0):
            attempt.epoch = last_epochs[key] + 1
            notes.warn(f"{quote(attempt.model)} was run more than once, and its runs were read as epochs.")
        last_epochs[key] = attempt.epoch
        by_sample[attempt.sample].append(attempt)
    if not by_sample:
        raise InvalidInput.at((), "This holds a run's totals and no samples. Give the samples_*.jsonl beside it too.")
    return by_sample


def _name_models(logs: Sequence[Log], notes: Notes) -> None:
    """lm-evaluation-harness names a model only in its results, and by a folder with `__` for each slash."""
    named = {log.run: log.names_model for log in logs if log.names_model}
    unnamed = [(log, PureWindowsPath(log.file).parent.name) for log in logs if log.guesses_model]
    has_folder_each = len({folder for _, folder in unnamed}) > 1
    for log, folder in unnamed:
        model = named.get(log.run) or (folder if has_folder_each or "__" in folder else "") or log.attempts[0].model
        for attempt in log.attempts:
            attempt.model = model
        if log.run not in named:
            notes.warn(f"Samples that name no model were read as {quote(model)}. To name it, give its results_*.json.")

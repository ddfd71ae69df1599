"""The `samples_*.jsonl` that lm-evaluation-harness writes with `--log_samples`, and its `results_*.json`."""

import re
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import Any

from msgspec import Struct

from jurybox.core.formats.recorded.logs.attempts import (
    Log,
    ModelAttempt,
    as_score,
    as_text,
    each_line,
    letters,
    shaped,
)

_TOOL = "lm-evaluation-harness"
_FILE = re.compile(r"(?:samples_(?P<task>.+)|.*)_(?P<date>\d{4}-\d\d-\d\dT[-.0-9]+)\.jsonl?")
_UNMATCHED = "[invalid]"


class _Sample(Struct):
    doc_id: int | str
    filtered_resps: list[Any]
    resps: list[Any] = []
    target: Any = None
    arguments: dict[str, dict[str, Any]] | list[list[Any]] = []
    filter: str = "none"
    metrics: list[str] | None = None
    doc_hash: str = ""

    def requests(self) -> list[list[Any]]:
        """Each one's context, then its continuation or its settings."""
        given = self.arguments
        return [_in_order(request) for request in _in_order(given)] if isinstance(given, dict) else given


class _Results(Struct):
    model_name: str | None = None


def read_results(name: str, document: object) -> Log:
    """Only this file names the model. It shares the time in its name with its samples."""
    model = shaped(document, _Results, _TOOL).model_name
    return Log(name, _named(name)[1], [], names_model=model or "")


def read_samples(name: str, text: str) -> Log:
    """A document has a line for each filter, and each filter's metrics are scorers of their own."""
    task, run = _named(name)
    model = f"model-{sha256(text.encode(errors='replace')).hexdigest()[:8]}"
    attempts: dict[str, ModelAttempt] = {}
    for new in each_line(text, lambda record: _attempt(record, model, task)):
        first = attempts.setdefault(new.sample, new)
        first.answer = first.answer or new.answer
        for criterion, scores in new.scores.items():
            first.scores.setdefault(criterion, {}).update(scores)
    return Log(name, run or model, list(attempts.values()), guesses_model=True)


def _named(name: str) -> tuple[str | None, str]:
    """The task in a file's name, and its run: its folder and the time in its name."""
    parts = _FILE.fullmatch(PureWindowsPath(name).name)
    return (parts["task"], f"{PureWindowsPath(name).parent}/{parts['date']}") if parts else (None, "")


def _attempt(record: Any, model: str, task: str | None) -> ModelAttempt:
    sample = shaped(record, _Sample, _TOOL)
    metrics = (
        [key for key in record if key not in _Sample.__struct_fields__] if sample.metrics is None else sample.metrics
    )
    suffix = "" if sample.filter == "none" else f",{sample.filter}"
    scores = {key + suffix: as_score(record[key]) for key in metrics if isinstance(record.get(key), int | float)}
    requests, target = sample.requests(), as_text(sample.target).strip()
    answer = _first_text(sample.filtered_resps)
    attempt = ModelAttempt(
        # Tasks may share their documents. Where the file's name gives no task, the hash keeps data sets apart.
        sample=f"{task or sample.doc_hash[:8] or 'doc'}/{sample.doc_id}",
        model=model,
        epoch=1,
        question=_first_text(requests),
        response=_first_text(sample.resps),
        answer=None if answer == _UNMATCHED else answer or None,
        scores={None: scores} if scores else {},
        targets=(target,) if target else (),
        topic=task,
    )
    if likelihoods := _likelihoods(sample.filtered_resps):
        if "acc_mutual_info" in metrics:  # Each option is then asked a second time, with no context.
            likelihoods = likelihoods[: len(likelihoods) // 2]
        _choose(
            attempt, likelihoods, [as_text(request[-1]).strip() for request in requests if request], record.get("acc")
        )
    return attempt


def _in_order(numbered: dict[str, Any]) -> list[Any]:
    """By the numbers in keys such as `arg_10`, since a tool that sorts keys puts that before `arg_2`."""
    return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]


def _first_text(value: object) -> str:
    while isinstance(value, list):
        value = value[0] if value else None
    return as_text(value)


def _likelihoods(responses: list[Any]) -> list[float]:
    """Of multiple choice: each option's log-likelihood, written beside whether it was the greedy continuation."""
    try:
        pairs = [response for response in responses if isinstance(response, list) and len(response) == 2]
        return [float(likelihood) for likelihood, greedy in pairs if str(greedy) in ("True", "False")]
    except (TypeError, ValueError, OverflowError):
        return []


def _choose(attempt: ModelAttempt, likelihoods: list[float], options: list[str], accuracy: object) -> None:
    """The answer is the likeliest option, as for `acc`. The target is an option's position or its text."""
    attempt.answer, attempt.response = None, ""
    if len(likelihoods) < 2:
        return
    names, chosen = letters(len(likelihoods)), likelihoods.index(max(likelihoods))
    meant = {at for at, option in enumerate(options[: len(names)]) if {option, str(at)} & set(attempt.targets)}
    possible = meant or set(range(len(names)))
    if accuracy is not None:
        possible = {chosen} if accuracy else possible - {chosen}
    attempt.candidates, attempt.answer = names, names[chosen]
    attempt.response = options[chosen] if chosen < len(options) else ""
    attempt.targets = (names[possible.pop()],) if len(possible) == 1 else ()

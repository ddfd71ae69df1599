"""Reads lm-evaluation-harness's `samples_*.jsonl`, which has a line for each document under each filter."""

import ast
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from typing import Any

from msgspec import Struct

from jurybox.core.formats.recorded.logs.lm_eval.choices import as_multiple_choice, read_likelihoods
from jurybox.core.formats.recorded.logs.lm_eval.names import TOOL, metric_name, run_id, task_of
from jurybox.core.formats.recorded.logs.parsing import convert, parse_json_lines, text_or_json
from jurybox.core.formats.recorded.logs.runs import (
    EvaluationLog,
    LoggedResponse,
    LoggedRun,
    LoggedScore,
    as_score_value,
)
from jurybox.core.voting.limits import DEFAULT_LIMITS

_UNMATCHED = "[invalid]"
"""What a filter gives where it finds no answer."""
_NO_MEAN = "The harness computes it over all the samples together, and not as a mean of their scores."
_REPEATED = (
    "A document has several lines under one filter's name. Older versions of the harness wrote such logs, because "
    "they did not name their filters."
)


class _Sample(Struct):
    doc_id: int | str
    filtered_resps: list[Any]
    doc: Any = None
    resps: list[Any] = []
    target: Any = None
    arguments: dict[str, dict[str, Any]] | list[list[Any]] = []
    filter: str = "none"
    metrics: list[str] | None = None
    doc_hash: str = ""
    prompt_hash: str = ""
    target_hash: str = ""

    def requests(self) -> list[list[Any]]:
        """Return each request to the model, as its context followed by its continuation or its settings."""
        given = self.arguments
        return [_in_order(request) for request in _in_order(given)] if isinstance(given, dict) else given


def read_samples(name: str, text: str) -> EvaluationLog:
    """Read a file of samples as one run, in which each metric under each filter is a scorer.

    Until `apply_totals` names it, the run's model is named by a digest of the file.
    """
    task, model = task_of(name), f"model-{sha256(text.encode(errors='replace')).hexdigest()[:8]}"
    run = LoggedRun(name, run_id(name, task) or model, model, model, task, [], names_model=False)
    responses: dict[str, LoggedResponse] = {}
    lines: Counter[tuple[int | str, str]] = Counter()
    for sample, record in parse_json_lines(text, lambda record: (convert(record, _Sample, TOOL), record)):
        lines[sample.doc_id, sample.filter] += 1
        scores = _scores(sample, record, lines[sample.doc_id, sample.filter], run.unreproducible)
        response = _response(sample, task, scores)
        if (first := responses.setdefault(response.sample, response)) is not response:
            first.scores += response.scores
    run.responses = list(responses.values())
    return EvaluationLog([run])


def _scores(
    sample: _Sample, record: dict[str, Any], occurrence: int, unreproducible: dict[str | None, str]
) -> list[LoggedScore]:
    """Return a score for each metric on a line, and add to `unreproducible` those that cannot give the tool's figure.

    `occurrence` counts the lines so far with this document and filter.
    """
    answer = _first_text(sample.filtered_resps)
    others = [
        key for key in record if key not in _Sample.__struct_fields__ and isinstance(record[key], int | float | list)
    ]
    scores = []
    for metric in others if sample.metrics is None else sample.metrics:
        name, value = metric_name(metric, sample.filter), record.get(metric)
        if occurrence > 1:
            unreproducible[name] = _REPEATED
        if isinstance(value, list | dict) or metric == "perplexity":
            unreproducible[name] = _NO_MEAN
        else:
            scorer = name if occurrence == 1 else f"{name} #{occurrence}"
            given = "" if answer == _UNMATCHED else answer
            scores.append(LoggedScore(scorer, as_score_value(value), name, metric, answer=given))
    return scores


def _response(sample: _Sample, task: str | None, scores: list[LoggedScore]) -> LoggedResponse:
    """Read a line's question, response and targets. Its document is its metadata."""
    requests, likelihoods = sample.requests(), read_likelihoods(sample.filtered_resps)
    response = LoggedResponse(
        # Tasks may share their documents. Where the file's name gives no task, the hash keeps data sets apart.
        sample=f"{task or sample.doc_hash[:8] or 'doc'}/{sample.doc_id}",
        epoch=1,
        question=_first_text(requests),
        text=_first_text(sample.resps),
        scores=scores,
        targets=_targets(sample.target, str | int if likelihoods else str),
        metadata=sample.doc if isinstance(sample.doc, dict) else {},
    )
    options = [text_or_json(request[-1]).strip() for request in requests if request]
    return as_multiple_choice(response, likelihoods, options) if likelihoods else response


def _targets(target: object, kind: Any) -> tuple[str, ...]:
    """Return the accepted answers. The harness writes a list of them, each of type `kind`, with Python's `str`."""
    members = target
    if isinstance(target, str) and target.startswith(("[", "(")) and len(target) <= DEFAULT_LIMITS.text_length:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            members = ast.literal_eval(target)
    if not (isinstance(members, list | tuple) and all(isinstance(each, kind) for each in members)):
        members = [target]
    return tuple(filter(None, (text_or_json(each).strip() for each in members)))


def _in_order(numbered: dict[str, Any]) -> list[Any]:
    """Return an object's values by the numbers in its keys, since sorted keys put `arg_10` before `arg_2`."""
    return [numbered[key] for key in sorted(numbered, key=lambda key: (len(key), key))]


def _first_text(value: object) -> str:
    """Return the first value within nested lists, as text."""
    while isinstance(value, list):
        value = value[0] if value else None
    return text_or_json(value)

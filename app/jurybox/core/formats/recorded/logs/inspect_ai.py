"""Inspect AI's logs: one JSON document, or a `.eval` archive with a member for each sample."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import read_grade
from jurybox.core.formats.recorded.logs.archive import Archive
from jurybox.core.formats.recorded.logs.attempts import (
    FAIL,
    PARTIAL,
    PASS,
    Log,
    ModelAttempt,
    Score,
    ScoresByCriterion,
    as_score,
    letters,
    parse,
    shaped,
)

_TOOL = "Inspect AI"
_HEADERS = ("header.json", "_journal/start.json")
_SAMPLE = re.compile(r"samples/.*_epoch_[0-9]+(?:/sample)?\.json", re.DOTALL)
_VERDICTS = {"C": PASS, "P": PARTIAL, "I": FAIL, "N": FAIL, "yes": PASS, "true": PASS, "no": FAIL, "false": FAIL}


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] = ""
    role: str = ""


class _Choice(Struct):
    message: _Message


class _Output(Struct):
    choices: list[_Choice] = []


class _Score(Struct):
    value: Any = None
    answer: str | None = None


class _Sample(Struct):
    id: int | str
    epoch: int = 1
    input: str | list[_Message] = ""
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: _Output | None = None
    scores: dict[str, _Score] | None = None
    attachments: dict[str, str] = {}
    error: Any = None

    def text_of(self, message: _Message) -> str:
        parts = [message.content] if isinstance(message.content, str) else [part.text for part in message.content]
        texts = (self.attachments.get(part.removeprefix("attachment://"), part) for part in parts)
        return "\n".join(filter(None, texts))


class _Eval(Struct):
    task: str
    model: str
    task_id: str = ""


class _Header(Struct):
    eval: _Eval
    status: str = "started"
    samples: list[_Sample] | None = None


def is_log(archive: Archive) -> bool:
    return any(name in archive.names for name in _HEADERS)


def read_json(name: str, document: object) -> Log:
    header = shaped(document, _Header, _TOOL)
    return _log(name, header, header.samples or [])


def read_archive(name: str, archive: Archive) -> Log:
    """A run that has not ended has only its journal's header."""
    headers = [header for header in _HEADERS if header in archive.names]
    if not headers:
        raise InvalidInput.at((), "This archive is no log of Inspect AI.")
    members = archive.read([headers[0], *filter(_SAMPLE.fullmatch, archive.names)])
    header = shaped(parse(next(members)[1]), _Header, _TOOL)
    return _log(name, header, (shaped(parse(contents), _Sample, _TOOL) for _, contents in members))


def _log(name: str, header: _Header, samples: Iterable[_Sample]) -> Log:
    """Samples finish in any order, so they are sorted as Inspect AI sorts them."""
    keyed = [((sample.epoch, str(sample.id).zfill(20)), _attempt(header.eval, sample)) for sample in samples]
    attempts = [attempt for _, attempt in sorted(keyed, key=lambda pair: pair[0])]
    status = f"Its run's status is {quote(header.status)}"
    if not attempts:
        raise InvalidInput.at((), f"The log has no samples. {status}.")
    warnings = [] if header.status == "success" else [f"A log may lack samples. {status}."]
    return Log(name, header.eval.task_id, attempts, warnings)


def _attempt(run: _Eval, sample: _Sample) -> ModelAttempt:
    asked = [_Message(sample.input, "user")] if isinstance(sample.input, str) else sample.input
    question = "\n\n".join(sample.text_of(message) for message in asked if message.role != "system")
    response = sample.text_of(sample.output.choices[0].message) if sample.output and sample.output.choices else ""
    scores = sample.scores or {}
    answer = next((score.answer for score in scores.values() if score.answer is not None), response)
    targets = tuple(filter(None, map(str.strip, [sample.target] if isinstance(sample.target, str) else sample.target)))
    options = letters(len(sample.choices or ()))
    if options and len(targets) > 1:  # The choice scorer wants all of them.
        targets = (", ".join(sorted(targets)),)
    return ModelAttempt(
        sample=f"{run.task}/{sample.id}",
        model=run.model,
        epoch=sample.epoch,
        question=question + "".join(f"\n{a}) {text}" for a, text in zip(options, sample.choices or (), strict=True)),
        response=response,
        answer=None if sample.error else answer or None,
        scores=_scores(scores),
        targets=targets,
        candidates=options or None,
        topic=run.task,
    )


def _scores(scores: dict[str, _Score]) -> ScoresByCriterion:
    """A scorer whose value is an object has judged a criterion for each key."""
    by_criterion: ScoresByCriterion = {}
    for scorer, score in scores.items():
        for criterion, value in score.value.items() if isinstance(score.value, dict) else [(None, score.value)]:
            by_criterion.setdefault(criterion, {})[scorer] = _score(value)
    return by_criterion


def _score(value: object) -> Score:
    if not isinstance(value, str):
        return as_score(value)
    number = read_grade(value)
    return _VERDICTS.get(value) or _VERDICTS.get(value.lower()) or (value if number is None else float(number))

"""MMLU-Pro's questions and nine models' answers, from the `eval_results/` archives of its repository."""

import io
import json
import re
import zlib
from collections.abc import Iterator
from lzma import LZMAError
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import msgspec

from jurybox.core.rule_comparison import Progress
from jurybox.features.benchmarks.fetch.source import DataSource
from jurybox.features.ensembles.prompts import letter

BASE_URL = "https://raw.githubusercontent.com/TIGER-AI-Lab/MMLU-Pro/f418b116db00b065c2aea046518d8fcf74d39872"
CREDIT = "MMLU-Pro and the models' recorded answers are by Wang et al. (2024), under Apache-2.0."
MODELS = (
    "gemini-1.5-pro-002",
    "gemini-1.5-flash-002",
    "Meta-Llama-3_1-70B-Instruct",
    "DeepSeek-Coder-V2",
    "Meta-Llama-3_1-70B",
    "Meta-Llama-3-70B",
    "jamba-1.5-large",
    "Qwen1.5-110B",
    "Qwen1.5-72B-Chat",
)

_QUESTIONS_FROM = "DeepSeek-Coder-V2"
_PADDING = "N/A"
_STATED_ANSWER = re.compile(r"(?:answer is \(?|[aA]nswer:\s*)([A-J])")
_LONE_LETTER = re.compile(r"\b[A-J]\b")
# A damaged header can claim any compression, or encryption, and each fails in its own way.
_DAMAGE = (BadZipFile, zlib.error, LZMAError, OSError, EOFError, RuntimeError, ValueError, msgspec.ValidationError)


class _Entry(msgspec.Struct):
    """One question in an archive, with a model's reply.

    The reply is under one of two names, according to the script that recorded it.
    """

    question_id: int
    question: str
    options: list[str]
    answer: str
    category: str
    pred: str | None = None
    model_outputs: str | None = None
    generated_text: str | None = None


class _Question(NamedTuple):
    question: str
    options: tuple[str, ...]
    answer: str
    topic: str

    @property
    def letters(self) -> list[str]:
        """Return the letters of the question's options."""
        return [letter(position) for position in range(len(self.options))]

    @property
    def ballot_paper(self) -> tuple[str, ...]:
        """Return the answer and the options without their spaces, which together give a letter its meaning.

        The publisher mended spacing between one recording and the next.
        """
        return self.answer, *("".join(option.split()) for option in self.options)


def questions(source: DataSource, progress: Progress) -> Iterator[dict[str, Any]]:
    """Yield MMLU-Pro's questions. Every model's archive holds them, so only one is downloaded."""
    for name, (question, _) in _read_archive(source, _QUESTIONS_FROM).items():
        yield {"id": name, **question._asdict()}
    progress(1.0)


def votes(source: DataSource, progress: Progress) -> Iterator[dict[str, Any]]:
    """Yield a row of recorded votes for each question, with the nine models' answers.

    A question whose options or answer differ between archives is dropped. Where one lacks it, a seat failed.
    """
    versions: dict[str, list[_Question]] = {}
    cast: dict[str, dict[str, str | None]] = {}
    for done, model in enumerate(MODELS, start=1):
        for name, (question, vote) in _read_archive(source, model).items():
            versions.setdefault(name, []).append(question)
            cast.setdefault(name, dict.fromkeys(MODELS))[model] = vote
        progress(done / len(MODELS))
    for name, (question, *others) in versions.items():
        if all(other.ballot_paper == question.ballot_paper for other in others):
            candidates, gold = question.letters, question.answer
            yield {"id": name, "topic": question.topic, "candidates": candidates, "gold": gold, "votes": cast[name]}


def _read_archive(source: DataSource, model: str) -> dict[str, tuple[_Question, str | None]]:
    """Download one model's archive, and return each question with the model's vote, by the question's id."""
    path = f"eval_results/model_outputs_{model}_5shots.zip"
    found: dict[str, tuple[_Question, str | None]] = {}
    try:
        for entry in _entries(source.get(path)):
            options = tuple(option for option in entry.options if option != _PADDING)
            question = _Question(entry.question, options, entry.answer, entry.category)
            found.setdefault(f"mmlu-pro-{entry.question_id}", (question, _supported_vote(entry, question)))
    except _DAMAGE as error:
        raise source.unexpected(path, str(error) or "it is cut short") from None
    if not found:
        raise source.unexpected(path, "it holds no questions")
    return found


def _entries(archive: bytes) -> Iterator[_Entry]:
    """Yield the entries of the JSON files in a zip archive, skipping the stray words that some have among them."""
    with ZipFile(io.BytesIO(archive)) as files:
        for name in files.namelist():
            if name.endswith(".json") and not name.startswith("__MACOSX/"):
                entries = msgspec.convert(json.loads(files.read(name)), list[Any])
                yield from (msgspec.convert(entry, _Entry) for entry in entries if isinstance(entry, dict))


def _supported_vote(entry: _Entry, question: _Question) -> str | None:
    """Return the recorded prediction if the reply states it or ends on it, and otherwise None.

    The other predictions were not read from the reply.
    """
    reply = entry.model_outputs or entry.generated_text or ""
    supported = _STATED_ANSWER.findall(reply) + _LONE_LETTER.findall(reply)[-1:]
    return entry.pred if entry.pred in supported and entry.pred in question.letters else None

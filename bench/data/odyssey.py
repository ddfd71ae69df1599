"""Nine models' final answers to the MathOdyssey problems, as they wrote them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.data.reading import read_json_lines
from bench.run import Row

MODELS = (
    "gpt-4-o1-preview",
    "deepseek-v3-Instruct",
    "gpt-4-turbo-2024-04-09",
    "gpt-4-0125-preview",
    "gpt-4-1106-preview",
    "gpt-4-0613",
    "gpt-3.5-turbo-0125",
    "llama3-70b",
    "dbrx-instruct",
)


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each problem. `graded` says which answers the source's grader, a model, took to be right."""
    results = {model: _by_problem(clone / f"jsonl/eval/result-{model}-solution-clean.jsonl") for model in MODELS}
    for name, problem in results[MODELS[0]].items():
        answers = {model: own[name] for model, own in results.items()}
        yield {
            "id": name,
            "topic": problem["level"],
            "gold": problem["true"].replace("\\noindent", "").strip().removesuffix("\\\\").strip(),
            "votes": {model: _vote(answer["prediction"]) for model, answer in answers.items()},
            "graded": {model: _is_graded_right(answer["is_correct"]) for model, answer in answers.items()},
        }


def _by_problem(file: Path) -> dict[str, dict[str, Any]]:
    """Return one model's graded answers by the name of their problem. Each line of the file holds one."""
    return {name: answer for line in read_json_lines(file) for name, answer in line.items()}


def _vote(prediction: str) -> str | None:
    """Return the model's answer, or None where the source says that it gave none."""
    return None if prediction == "No answer provided." else prediction


def _is_graded_right(reply: str) -> bool:
    """Return whether the grader's reply ends in 1. A few replies reason before they give their 0 or 1."""
    return reply.rstrip().endswith("1")

"""Judges' choices between two outputs, each pair shown in both orders, from the LLMBar repository."""

import json
from collections.abc import Iterator
from pathlib import Path

from bench.run import Row

_LLMBAR = "Natural", "Adversarial/Neighbor", "Adversarial/GPTInst", "Adversarial/GPTOut", "Adversarial/Manual"
_PREFERENCES = "MT-Bench", "FairEval", "LLMEval^2"
_LETTER_OF = {"1": "A", "2": "B"}


def llmbar_rows(clone: Path) -> Iterator[Row]:
    """Yield LLMBar's own pairs, as six models judged them with the `Vanilla` prompt."""
    judges = {model: f"{model}/Vanilla" for model in ("ChatGPT-0301", "ChatGPT", "Falcon", "GPT-4", "LLaMA2", "PaLM2")}
    for subset in _LLMBAR:
        yield from _subset_rows(clone / "Dataset/LLMBar" / subset, judges)


def preference_rows(clone: Path) -> Iterator[Row]:
    """Yield the pairs that have people's preferences, as four models judged them with each of two prompts."""
    models, prompts = ("ChatGPT", "GPT-4", "LLaMA2", "PaLM2"), ("Metrics_Reference", "Vanilla_NoRules")
    judges = {f"{model}/{prompt}": f"{model}/{prompt}" for model in models for prompt in prompts}
    for subset in _PREFERENCES:
        yield from _subset_rows(clone / "Dataset/Processed" / subset, judges)


def _subset_rows(folder: Path, judges: dict[str, str]) -> Iterator[Row]:
    """Yield a row for each pair of one subset. `judges` gives each judge's folder under `evaluators`."""
    results = {
        judge: json.loads((folder / "evaluators" / path / "result.json").read_bytes()) for judge, path in judges.items()
    }
    topic = folder.name.replace("^", "")
    for number, pair in enumerate(json.loads((folder / "dataset.json").read_bytes())):
        sittings = {judge: own[number]["results"][-1] for judge, own in results.items()}
        yield {
            "id": f"{topic}-{number}",
            "topic": topic,
            "candidates": ["A", "B"],
            "gold": _LETTER_OF[str(pair["label"])],
            "votes": {judge: _LETTER_OF.get(own["swap = False"]["winner"]) for judge, own in sittings.items()},
            "swapped": {judge: _LETTER_OF.get(own["swap = True"]["winner"]) for judge, own in sittings.items()},
            "lengths": {"A": len(pair["output_1"]), "B": len(pair["output_2"])},
        }

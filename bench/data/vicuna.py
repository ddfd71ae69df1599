"""Five models' judgements of each other's answers to the 80 Vicuna questions, each pair shown in both orders."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from random import Random

from bench.data.reading import read_json_lines
from bench.run import Row

_MODELS = {"gpt4": "gpt-4", "claude": "claude", "gpt35": "gpt-3.5", "vicuna-13b": "vicuna-13b", "bard": "bard"}
"""Each model's name in the source's files, and in the rows."""


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each question and pair of models. Which model is `A` is random, but the same in every run.

    The outcome is the answer that people preferred more often, in either order, and null where they were evenly split.
    """
    folder, random = clone / "data/vicuna80", Random(0)
    ratings = {judge: _winners(folder / f"ratings-{judge}") for judge in (*_MODELS, "human")}
    lengths = {
        (answer["question_id"], model): len(answer["text"])
        for model in _MODELS
        for answer in read_json_lines(folder / f"generations/answer_{model}.jsonl")
    }
    for question in read_json_lines(folder / "prompts/vicuna_questions.jsonl"):
        for pair in combinations(_MODELS, 2):
            number, (a, b) = question["question_id"], random.sample(pair, 2)
            letters = {a: "A", b: "B", "tie": "tie", None: None}
            people = Counter(ratings["human"][number, a, b] + ratings["human"][number, b, a])
            votes, swapped = (
                {name: letters[next(iter(ratings[judge][shown]), None)] for judge, name in _MODELS.items()}
                for shown in ((number, a, b), (number, b, a))
            )
            yield {
                "id": f"q{number}-{_MODELS[a]}-vs-{_MODELS[b]}",
                "topic": question["category"],
                "candidates": ["A", "B"],
                "gold": None if people[a] == people[b] else letters[max(a, b, key=people.__getitem__)],
                "votes": votes,
                "swapped": swapped,
                "lengths": {"A": lengths[number, a], "B": lengths[number, b]},
                "authors": {"A": _MODELS[a], "B": _MODELS[b]},
            }


def _winners(folder: Path) -> dict[tuple[int, str, str], list[str]]:
    """Return one judge's ratings, as the winning model or `tie`, by question and by the models in the order shown."""
    winners = defaultdict(list)
    for first in _MODELS:
        for second in _MODELS:
            for file in sorted(folder.glob(f"answer_{first}-vs-answer_{second}-*.jsonl")):
                for rating in read_json_lines(file):
                    winner = {1: first, 2: second, 3: "tie"}[int(rating["score"])]
                    winners[rating["question_id"], first, second].append(winner)
    return winners

"""Seeded rows of recorded votes of each kind, for benchmarks on known populations and for tiny runs."""

from collections.abc import Mapping
from random import Random

from bench.run import Row
from jurybox.core.jury.simulation import Juror, simulate

__all__ = ["Juror", "answers", "battles", "choices", "grades", "samples", "verdicts"]

_LENIENCIES = {"a": 0.6, "b": 1.0, "c": 1.4, "d": 1.8}
_GRADERS = {"harsh": -0.8, "fair": 0.0, "kind": 0.6}
_SYSTEMS = "main", "branch"


def choices(count: int, *jurors: Juror, **settings: object) -> list[Row]:
    """Return multiple-choice questions, answered by judges who err together. The settings are `simulate`'s."""
    return list(simulate(count, jurors, **settings) if jurors else simulate(count, **settings))


def verdicts(count: int, leniencies: Mapping[str, float] = _LENIENCIES, *, group_size: int = 1) -> list[Row]:
    """Return verdicts by lenient judges on items of which a quarter pass.

    The items of a group mostly share their outcome, and share whatever misleads the judges.
    """
    random, rows = Random(0), []
    for group in range(count // group_size):
        usual, misleading = random.random() < 0.25, random.gauss(0, 0.7)
        for _ in range(group_size):
            passes = usual if random.random() < 0.7 else random.random() < 0.25
            seen = 2 * (passes - 0.5) + misleading
            votes = {
                judge: "fail" if seen + lean + random.gauss() < 0 else "pass" for judge, lean in leniencies.items()
            }
            row = {"candidates": ["pass", "fail"], "gold": "pass" if passes else "fail", "votes": votes}
            rows.append(row | ({"group": f"g{group}"} if group_size > 1 else {}))
    return rows


def grades(count: int) -> list[Row]:
    """Return grades from 1 to 5 for two systems' responses, by a harsh, a fair and a kind judge."""
    random, rows = Random(0), []
    for number in range(count):
        merit = random.randint(1, 5)
        votes = {judge: min(max(round(random.gauss(merit + lean, 0.8)), 1), 5) for judge, lean in _GRADERS.items()}
        item = {"id": f"q{number}", "system": _SYSTEMS[number % 2], "criterion": "clarity"}
        rows.append(item | {"scale": [1, 5], "gold": merit, "votes": votes})
    return rows


def battles(count: int) -> list[Row]:
    """Return battles between two evenly matched systems."""
    return [row | {"authors": dict(zip("AB", _SYSTEMS, strict=True))} for row in choices(count, candidates="AB")]


def samples(count: int) -> list[Row]:
    """Return several samples of one model's answer to each question."""
    return [{"gold": row["gold"], "samples": list(row["votes"].values())} for row in choices(count)]


def answers(count: int) -> list[Row]:
    """Return free-text answers in several spellings. `graded` says which judges' answers are right."""
    random, rows = Random(0), []
    for row in choices(count, candidates=("7", "8", "9")):
        votes = {judge: vote for judge, vote in row["votes"].items() if vote}
        spelt = {judge: random.choice([vote, f"{vote}.0", f"The answer is {vote}."]) for judge, vote in votes.items()}
        graded = {judge: vote == row["gold"] for judge, vote in votes.items()}
        rows.append({"id": row["id"], "gold": row["gold"], "votes": spelt, "graded": graded})
    return rows

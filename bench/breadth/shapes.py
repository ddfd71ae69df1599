"""Seeded recorded votes in several shapes. Each shape makes the job larger in one direction only."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import product
from random import Random
from typing import Any, NamedTuple

from bench.run import Row

_LABELLED_SHARE = 0.3
_FIRST_DAY = date(2026, 1, 1)
_WORDS = ["the", "ferry", "carried", "more", "people", "than", "ever,", "<b>said</b>", "its", "café's", "owner."]


class Shape(NamedTuple):
    """A kind of data that has one size to vary."""

    usual: int
    """The usual size, counted in what the shape is named after."""
    rows: Callable[[int], Iterator[Row]]
    """A function that takes the size, and yields the rows of the panel that is measured."""
    quantity: dict[str, Any]
    """The keywords that say what to estimate on those rows."""


def verdicts(
    prompts: int, *, systems: int = 2, judges: int = 5, topics: int = 5, text_bytes: int = 50
) -> Iterator[Row]:
    """Yield verdicts on every system's response to every prompt. Each question, response and reason has that size."""
    random = Random(0)
    for prompt in range(prompts):
        question = _text(random, text_bytes)
        for system in range(systems):
            merit = random.gauss(system % 5 / 5, 1)
            votes = {judge: "pass" if seen > 0 else "fail" for judge, seen in _opinions(random, merit, judges).items()}
            yield _row(random, prompt, "pass" if merit > 0 else "fail") | {
                "topic": f"t{prompt % topics}",
                "system": f"s{system}",
                "candidates": ["pass", "fail"],
                "votes": votes,
                "question": question,
                "response": _text(random, text_bytes),
                "reasons": {judge: _text(random, text_bytes) for judge in votes},
            }


def grades(prompts: int, *, criteria: int) -> Iterator[Row]:
    """Yield five judges' grades from 1 to 5, for two systems' responses to every prompt, on every criterion."""

    def grade(merit: float) -> int:
        return min(max(round(3 + merit), 1), 5)

    random = Random(0)
    for prompt, system, criterion in product(range(prompts), range(2), range(criteria)):
        merit = random.gauss(system / 5, 1)
        votes = {judge: grade(seen) for judge, seen in _opinions(random, merit, 5).items()}
        item = {"system": f"s{system}", "criterion": f"c{criterion}", "scale": [1, 5], "votes": votes}
        yield _row(random, prompt, grade(merit)) | item


def battles(prompts: int, *, systems: int) -> Iterator[Row]:
    """Yield five judges' choices between the responses of two systems that are drawn at random for each prompt."""
    random = Random(0)
    for prompt in range(prompts):
        first, second = random.sample(range(systems), 2)
        lead = random.gauss((first - second) / systems, 1)
        votes = {judge: "A" if seen > 0 else "B" for judge, seen in _opinions(random, lead, 5).items()}
        item = {"candidates": ["A", "B"], "authors": {"A": f"s{first}", "B": f"s{second}"}, "votes": votes}
        yield _row(random, prompt, "A" if lead > 0 else "B") | item


def classes(prompts: int, *, labels: int) -> Iterator[Row]:
    """Yield five judges' choices of a class for two systems' responses. A wrong choice is any class at all."""
    random, names = Random(0), [f"class {number}" for number in range(labels)]
    for prompt, system in product(range(prompts), range(2)):
        outcome = random.choice(names)
        votes = {
            judge: outcome if seen > 0 else random.choice(names) for judge, seen in _opinions(random, 0.5, 5).items()
        }
        yield _row(random, prompt, outcome) | {"system": f"s{system}", "candidates": names, "votes": votes}


def crowd(workers: int) -> Iterator[Row]:
    """Yield verdicts by a crowd. Each item has the judge `j0` and four others, who each see about 16 items."""
    random = Random(0)
    for row in verdicts(2 * workers):
        names = ["j0", *(f"j{number}" for number in random.sample(range(1, workers), 4))]
        yield row | {key: dict(zip(names, row[key].values(), strict=True)) for key in ("votes", "reasons")}


def reruns(runs: int) -> Iterator[Row]:
    """Yield verdicts on the same items again and again. The responses differ each time, so each is a new version."""
    return (row | {"id": f"q{at // 2 % 20}"} for at, row in enumerate(verdicts(20 * runs)))


def annotated(people: int) -> Iterator[Row]:
    """Yield verdicts in which each outcome gives way to two people's annotations, which sometimes conflict."""
    random = Random(0)
    for row in verdicts(10 * people):
        if outcome := row.pop("gold", None):
            pair = (f"p{number}" for number in random.sample(range(people), 2))
            row["annotations"] = {person: outcome if random.random() < 0.8 else "pass" for person in pair}
        yield row


_PASSES = {"label": "pass"}
SHAPES = {
    # This shape is first, so that the features which read the whole server find only its panels there.
    "panels": Shape(200, lambda _: verdicts(25), _PASSES),
    "items": Shape(1_000, lambda size: verdicts(size // 2), _PASSES),
    "systems": Shape(20, lambda size: verdicts(25, systems=size), _PASSES),
    "rivals": Shape(20, lambda size: battles(15 * size, systems=size), {"label": "A"}),
    "criteria": Shape(5, lambda size: grades(25, criteria=size), {"criterion": "c0"}),
    "topics": Shape(20, lambda size: verdicts(5 * size, topics=size), _PASSES),
    "labels": Shape(20, lambda size: classes(500, labels=size), {"label": "class 0"}),
    # Asking by price is planned only for up to 32 judges, so a plan for 100 leaves out most of the work.
    "jurors": Shape(3, lambda size: verdicts(200, judges=size), _PASSES),
    "judges": Shape(10, lambda size: verdicts(200, judges=size), _PASSES),
    "workers": Shape(50, crowd, _PASSES),
    "people": Shape(10, annotated, _PASSES),
    "reruns": Shape(10, reruns, _PASSES),
    "bytes": Shape(500, lambda size: verdicts(200, text_bytes=size), _PASSES),
}


def _opinions(random: Random, merit: float, judges: int) -> dict[str, float]:
    """Return how good each judge finds an item. They differ in skill and leniency, and share some errors."""
    shared = random.gauss(merit, 0.4)
    return {f"j{judge}": random.gauss(shared + judge % 3 / 5, 0.5 + judge % 7 / 5) for judge in range(judges)}


def _row(random: Random, prompt: int, outcome: object) -> Row:
    """Return the fields that every shape has: an id, one of 60 days, one of four teams, and sometimes the outcome."""
    day = _FIRST_DAY + timedelta(prompt % 60)
    row = {"id": f"q{prompt}", "occurred_at": f"{day}T12:00:00Z", "team": f"u{prompt % 4}"}
    return row | ({"gold": outcome} if random.random() < _LABELLED_SHARE else {})


def _text(random: Random, size: int) -> str:
    """Return random words that take about so many bytes."""
    return " ".join(random.choices(_WORDS, k=size // 6))

"""Giving a renamed judge what was learned under its other name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from jurybox.core.jury.grades import GradeCalibration, GradeModel, Line
from jurybox.core.jury.model import Model

T = TypeVar("T")
Aliases = Mapping[str, Sequence[str]]


def model_with_aliases(model: Model, aliases: Aliases) -> Model:
    """A voter that has a record of its own keeps it."""
    weights, sources = model.weights, _sources(model.weights.judges, aliases)
    weights = replace(
        weights,
        judges=_copied(weights.judges, sources),
        topics={name: replace(topic, judges=_copied(topic.judges, sources)) for name, topic in weights.topics.items()},
        leans=weights.leans and replace(weights.leans, judges=_copied(weights.leans.judges, sources)),
    )
    return replace(model, weights=weights)


def grades_with_aliases(grades: GradeCalibration, aliases: Aliases) -> GradeCalibration:
    """Likewise."""
    model, sources = grades.model, _sources(grades.model.judges, aliases)

    def extended(line: Line) -> Line:
        return replace(line, leniencies=_copied(line.leniencies, sources))

    criteria = {name: extended(line) for name, line in model.criteria.items()}
    return replace(grades, model=GradeModel(_copied(model.judges, sources), extended(model.overall), criteria))


def _sources(known: Mapping[str, object], aliases: Aliases) -> dict[str, str]:
    """For each voter with no record, the first of its other names that has one."""
    return {
        voter: name
        for voter, names in aliases.items()
        if voter not in known
        for name in reversed(names)
        if name in known
    }


def _copied(entries: Mapping[str, T], sources: Mapping[str, str]) -> dict[str, T]:
    return {**entries, **{voter: entries[name] for voter, name in sources.items() if name in entries}}

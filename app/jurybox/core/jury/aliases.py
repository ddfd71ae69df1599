"""Gives a renamed judge what was learned under its other name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from jurybox.core.jury.grades import GradeCalibration, GradeModel, Line
from jurybox.core.jury.model import ChoiceModel

T = TypeVar("T")
Aliases = Mapping[str, Sequence[str]]
"""Each voter's other names, the preferred one first."""


def model_with_aliases(model: ChoiceModel, aliases: Aliases) -> ChoiceModel:
    """Return the model with each renamed voter given the weights and leans of its other name, unless it has its own."""
    weights, sources = model.weights, _former_names(model.weights.judges, aliases)
    weights = replace(
        weights,
        judges=_with_copied_entries(weights.judges, sources),
        topics={
            name: replace(topic, judges=_with_copied_entries(topic.judges, sources))
            for name, topic in weights.topics.items()
        },
        leans=weights.leans and replace(weights.leans, judges=_with_copied_entries(weights.leans.judges, sources)),
    )
    return replace(model, weights=weights)


def grades_with_aliases(grades: GradeCalibration, aliases: Aliases) -> GradeCalibration:
    """Return the grade calibration with each renamed voter given the terms of its other name, unless it has its own."""
    model, sources = grades.model, _former_names(grades.model.judges, aliases)

    def extended(line: Line) -> Line:
        """Return a criterion's line with leniencies for the renamed voters too."""
        return replace(line, leniencies=_with_copied_entries(line.leniencies, sources))

    criteria = {name: extended(line) for name, line in model.criteria.items()}
    return replace(
        grades, model=GradeModel(_with_copied_entries(model.judges, sources), extended(model.overall), criteria)
    )


def _former_names(known: Mapping[str, object], aliases: Aliases) -> dict[str, str]:
    """Map each voter that has no record to the first of its other names that has one."""
    return {
        voter: name
        for voter, names in aliases.items()
        if voter not in known
        for name in reversed(names)
        if name in known
    }


def _with_copied_entries(entries: Mapping[str, T], sources: Mapping[str, str]) -> dict[str, T]:
    """Return the entries with one more for each voter in `sources`, copied from the name that it maps to."""
    return {**entries, **{voter: entries[name] for voter, name in sources.items() if name in entries}}

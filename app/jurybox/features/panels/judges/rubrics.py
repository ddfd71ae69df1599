"""Finds, in the history of a panel's task, the rubrics and instructions that are no longer in force."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from jurybox.core.record.roster import KnownChange
from jurybox.features.panels.tasks.store import StoredTask


def rubric_changes(history: Sequence[StoredTask]) -> list[KnownChange]:
    """Return a change for each stretch of the log in which a rubric, or the instructions, differed from today's.

    Giving a first rubric, removing one, and changing only its spacing are not changes.
    """
    changes = list(_changes_of_text(history, [each.task.instructions for each in history], None))
    for name in dict.fromkeys(name for each in history for name in each.task.by_criterion()):
        criteria = (each.task.criterion(name) for each in history)
        changes += _changes_of_text(history, [criterion.rubric if criterion else None for criterion in criteria], name)
    # A rubric that moved between the top of the task and `criteria` is found under both names, and is one change.
    general = {each for each in changes if each.criterion is None}
    return [each for each in changes if each in general or each._replace(criterion=None) not in general]


def _changes_of_text(
    history: Sequence[StoredTask], texts: Sequence[str | None], criterion: str | None
) -> Iterator[KnownChange]:
    """Yield a change for each earlier wording that differs from the latest. `texts` has one entry for each task."""
    given = [(" ".join(text.split()), each.record) for text, each in zip(texts, history, strict=True) if text]
    wordings = [next(run) for _, run in groupby(given, key=lambda each: each[0])]
    for position, ((before, start), (_, end)) in enumerate(pairwise(wordings)):
        if before != (latest := wordings[-1][0]):
            time, first_key = end.created_at.timestamp(), start.sequence if position else 0
            yield KnownChange("rubric", before, latest, end.sequence, time, criterion=criterion, first_key=first_key)

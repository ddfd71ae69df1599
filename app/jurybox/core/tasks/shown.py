"""Decides which of an item's texts a judge is shown, and on which of a task's criteria the item is judged."""

import json
from collections.abc import Mapping
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT, Criterion, Task
from jurybox.core.voting.names import fold, listed

_JUDGED = ("response", "text")
"""The keys that hold the thing under judgement, where a task has no `show`."""


def shown_keys(task: Task, metadata: Mapping[str, Any]) -> dict[str, str]:
    """Return each key that the task shows and the item has, with the item's own spelling of it, in the task's order."""
    spellings = {fold(key): key for key in reversed(list(metadata))}
    names = task.show or SHOWN_BY_DEFAULT
    return {name: key for name in names if (key := name if name in metadata else spellings.get(fold(name)))}


def shown_texts(task: Task, metadata: Mapping[str, Any]) -> dict[str, str]:
    """Return the texts that a judge sees, by their names. A blank one is left out, unless it is the response.

    Raises:
        InvalidInput: The item has nothing to judge.
    """
    texts = {name: _as_text(metadata[key]) for name, key in shown_keys(task, metadata).items()}
    if not texts.keys() & (task.show or _JUDGED):
        wanted = f"none of {listed(task.show)}" if task.show else "neither 'response' nor 'text'"
        message = f"The item has {wanted}. List what the judges should see in the task's `show`."
        raise InvalidInput.at((), f"{message} It has {listed(list(metadata)) or 'no metadata'}.")
    return {name: text for name, text in texts.items() if text or name in _JUDGED} or texts


def criteria_to_judge(task: Task, name: str | None) -> Mapping[str | None, Criterion]:
    """Return the criterion that an item names or, where it names none, all of the task's.

    Raises:
        InvalidInput: The task lacks that criterion, or one of them allows no answers.
    """
    criteria = task.by_criterion()
    if name is not None:
        if (criterion := task.criterion(name)) is None:
            message = f"The task has no criterion {quote(name)}. It has {listed(list(task.criteria or ()))}."
            raise InvalidInput.at(["criterion"], message)
        criteria = {name: criterion}
    for own, each in criteria.items():
        if not (each.labels or each.scale):
            where = "" if own is None else f" for {quote(own)}"
            raise InvalidInput.at(["task"], f"To judge, the task needs `labels` or a `scale`{where}.")
    return criteria


def _as_text(value: object) -> str:
    """Return a value as a judge reads it: text as it is, null as nothing, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=float)

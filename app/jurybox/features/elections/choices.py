"""Matches an outcome to an ensemble's choices. An ensemble votes for letters, but an outcome may give their text."""

from collections.abc import Mapping, Sequence
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import outcome_in_vocabulary
from jurybox.core.tasks.vocabulary import MOST_LABELS, Vocabulary
from jurybox.core.voting import Contest, Limits, resolve_truth
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.reading.text import as_text

_LONGEST_LABEL = 64


def choices_of(contents: Mapping[str, Any]) -> dict[str, str]:
    """Return the text behind each letter of a stored election. It is empty unless an ensemble was asked to choose."""
    texts = contents.get("kept", {}).get("asked", {}).get("choices")
    return dict(zip(contents["request"]["profile"]["candidates"], texts, strict=True)) if texts else {}


def choice_labels(choices: Sequence[str]) -> tuple[str, ...]:
    """Return an ensemble's choices where they could be a panel's labels: a few short texts that all differ."""
    are_short = len(choices) <= MOST_LABELS and all(0 < len(text.strip()) <= _LONGEST_LABEL for text in choices)
    return tuple(choices) if are_short and len(set(map(fold, choices))) == len(choices) else ()


def resolve_choice(
    contest: Contest, truth: object, choices: Mapping[str, str], limits: Limits, task: Task | None = None
) -> str:
    """Return the candidate that an outcome means in the panel's vocabulary. A choice's text stands for its letter."""
    said = as_text(truth)
    if not choices or not isinstance(said, str):
        return resolve_truth(contest, outcome_in_vocabulary(truth, contest, task), limits)
    criterion = task and task.criterion(contest.request.criterion)
    label = Vocabulary(list(choices.values()), criterion.aliases if criterion else None).label_of(said)
    letters = [letter for letter, text in choices.items() if text == label] or [
        letter for letter, text in choices.items() if _folded(text) == _folded(said)
    ]
    if not letters:
        return resolve_truth(contest, truth, limits)
    if said.strip() in choices:
        return said.strip()  # A letter means itself, or a choice whose text is a letter could not be named.
    if len(letters) > 1:
        raise InvalidInput.at((), f"{quote(said)} is the text of the choices {listed(letters)}. Give the letter.")
    return letters[0]


def _folded(text: str) -> str:
    """Return the text with its case folded and each run of white space made one space."""
    return " ".join(text.casefold().split())

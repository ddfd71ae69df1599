"""An ensemble votes for letters, and an outcome may give the letter or the text behind it."""

from collections.abc import Mapping
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting import Contest, Limits, resolve_truth
from jurybox.core.voting.names import listed
from jurybox.core.voting.reading.text import as_text


def choices_of(contents: Mapping[str, Any]) -> dict[str, str]:
    """The text behind each letter, where an ensemble was asked to choose."""
    texts = contents.get("kept", {}).get("asked", {}).get("choices")
    return dict(zip(contents["request"]["profile"]["candidates"], texts, strict=True)) if texts else {}


def resolve_choice(contest: Contest, truth: object, choices: Mapping[str, str], limits: Limits) -> str:
    """As `resolve_truth`, but a choice's text stands for its letter."""
    said = as_text(truth)
    if not choices or not isinstance(said, str):
        return resolve_truth(contest, truth, limits)
    letters = [letter for letter, text in choices.items() if text == said] or [
        letter for letter, text in choices.items() if _folded(text) == _folded(said)
    ]
    if not letters:
        return resolve_truth(contest, truth, limits)
    if said.strip() in choices:
        return said.strip()  # As in 0.1, a letter means itself, or a choice whose text is a letter could not be named.
    if len(letters) > 1:
        raise InvalidInput.at((), f"{quote(said)} is the text of the choices {listed(letters)}. Give the letter.")
    return letters[0]


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())

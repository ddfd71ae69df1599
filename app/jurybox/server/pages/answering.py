"""Builds the form by which a person gives an outcome, with its buttons and their keys, and reads it back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from pydantic import BaseModel

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.replies import stored
from jurybox.features.labelling.items import ItemToLabel
from jurybox.infra.storage.records import LogRecord

_MOST_BUTTONS = 26
_MOST_GRADES = 11
_MOST_LABELS = 6
_DIGITS = "1234567890"
_FREE_LETTERS = frozenset("abcdefghijklmnopqrtvwxyz")
"""The letters that can be an answer's shortcut. S is taken for skipping, and U for undoing."""


class AnswerButton(NamedTuple):
    """One answer that a person can give with a click or a keyboard shortcut."""

    name: str
    key: str | None
    meaning: str | None
    """The text of the choice, where the answer is a letter that an ensemble gave to it."""

    @property
    def value(self) -> str:
        """The answer as the form sends it.

        It is percent-encoded, since a form would change a line break, and a page spells out an invisible character.
        """
        return quote(self.name)


class AnswerForm(NamedTuple):
    """The buttons, and any field to type in, with which a person gives an item's outcome."""

    buttons: list[AnswerButton]
    field: Literal["grade", "text"] | None
    """The kind of field in which to type an answer that has no button, if one is needed."""
    scale: tuple[float, float] | None

    @classmethod
    def of(cls, item: ItemToLabel, suggested: Sequence[str] = ()) -> "AnswerForm":
        """Return the form for an item. The `suggested` answers get buttons if the election declared no candidates."""
        if item.scale:
            grades = range(ceil(item.scale[0]), floor(item.scale[1]) + 1)
            names = [str(grade) for grade in grades] if len(grades) <= _MOST_GRADES else []
            keys = [name if len(name) == 1 else None for name in names]
            return cls(
                [AnswerButton(name, key, None) for name, key in zip(names, keys, strict=True)], "grade", item.scale
            )
        names = list(item.candidates or suggested)[:_MOST_BUTTONS]
        buttons = [
            AnswerButton(name, key, item.choices.get(name)) for name, key in zip(names, _shortcuts(names), strict=True)
        ]
        return cls(buttons, None if 0 < len(item.candidates) <= _MOST_BUTTONS else "text", None)


class GivenAnswer(BaseModel):
    """The fields that an answer's form sends: the button that was pressed, or the text that was typed."""

    choice: str | None = None
    typed: str | None = None

    @property
    def truth(self) -> str:
        """The outcome that the person gave. Reading it raises InvalidInput if they gave none."""
        if self.choice is not None:
            return unquote(self.choice)
        if self.typed is None:
            raise InvalidInput.at((), "The answer is blank.")
        return self.typed.strip()


def answers_in(election: LogRecord) -> list[str]:
    """Return the answers that an election's judges chose among, sorted by name so as not to show which won.

    An election that estimates a number has none.
    """
    result = stored(election).result
    return [] if "value" in result else sorted(loads_stored(result["scores"]) or loads_stored(result["winners"]))


def usual_answers(elections: Iterable[LogRecord]) -> list[str]:
    """Return the few labels that these elections keep using, or nothing if their answers vary widely.

    A sample offers these as buttons, because the answers on the item itself would give its votes away.
    """
    answers = [found for election in elections if election.payload and (found := answers_in(election))]
    uses = Counter(name for found in answers for name in found)
    return sorted(uses) if 1 < len(uses) <= min(_MOST_LABELS, len(answers) // 3) else []


def _shortcuts(names: Sequence[str]) -> list[str | None]:
    """Return each answer's keyboard shortcut: its own name if all are one letter or digit, or else its number."""
    own = [name.lower() for name in names]
    if len(set(own)) == len(own) and _FREE_LETTERS.union(_DIGITS).issuperset(own):
        return list(own)
    return [_DIGITS[place] if place < len(_DIGITS) else None for place in range(len(names))]

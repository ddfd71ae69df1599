"""The form by which a person gives an outcome: its buttons, their keys, and reading it back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from pydantic import BaseModel

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.replies import stored
from jurybox.features.labelling.items import Item
from jurybox.infra.storage.records import LogRecord

_MOST_BUTTONS = 26
_MOST_GRADES = 11
_MOST_LABELS = 6
_DIGITS = "1234567890"
_FREE_LETTERS = frozenset("abcdefghijklmnopqrtvwxyz")
"""S skips, and U undoes."""


class Button(NamedTuple):
    name: str
    key: str | None
    meaning: str | None
    """What an ensemble's letter stands for."""

    @property
    def value(self) -> str:
        """Percent-encoded, since a form would change a line break and a page spells out an invisible character."""
        return quote(self.name)


class AnswerForm(NamedTuple):
    buttons: list[Button]
    field: Literal["grade", "text"] | None
    """For an answer that has no button."""
    scale: tuple[float, float] | None

    @classmethod
    def of(cls, item: Item, suggested: Sequence[str] = ()) -> "AnswerForm":
        """`suggested` answers get buttons where the election declared no candidates."""
        if item.scale:
            grades = range(ceil(item.scale[0]), floor(item.scale[1]) + 1)
            names = [str(grade) for grade in grades] if len(grades) <= _MOST_GRADES else []
            keys = [name if len(name) == 1 else None for name in names]
            return cls([Button(name, key, None) for name, key in zip(names, keys, strict=True)], "grade", item.scale)
        names = list(item.candidates or suggested)[:_MOST_BUTTONS]
        buttons = [Button(name, key, item.choices.get(name)) for name, key in zip(names, _keys(names), strict=True)]
        return cls(buttons, None if 0 < len(item.candidates) <= _MOST_BUTTONS else "text", None)


class GivenAnswer(BaseModel):
    choice: str | None = None
    typed: str | None = None

    @property
    def truth(self) -> str:
        if self.choice is not None:
            return unquote(self.choice)
        if self.typed is None:
            raise InvalidInput.at((), "The answer is blank.")
        return self.typed.strip()


def answers_in(election: LogRecord) -> list[str]:
    """What its judges chose among, by name, which says nothing of who won. An estimate has none."""
    result = stored(election).result
    return [] if "value" in result else sorted(loads_stored(result["scores"]) or loads_stored(result["winners"]))


def usual_answers(elections: Iterable[LogRecord]) -> list[str]:
    """The few labels that a panel's elections keep using, if any. An item's own would give its votes away."""
    answers = [found for election in elections if election.payload and (found := answers_in(election))]
    uses = Counter(name for found in answers for name in found)
    return sorted(uses) if 1 < len(uses) <= min(_MOST_LABELS, len(answers) // 3) else []


def _keys(names: Sequence[str]) -> list[str | None]:
    """Names of one letter or digit are their own keys. Others are numbered."""
    own = [name.lower() for name in names]
    if len(set(own)) == len(own) and _FREE_LETTERS.union(_DIGITS).issuperset(own):
        return list(own)
    return [_DIGITS[place] if place < len(_DIGITS) else None for place in range(len(names))]

"""Builds the form by which a person gives an outcome, with its buttons and their keys, and reads it back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting.names import fold
from jurybox.features.elections.replies import stored
from jurybox.features.labelling.items import ItemToLabel
from jurybox.infra.errors import Problem
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.notices import Notice
from jurybox.server.pages.pause import PausedForm

_MOST_BUTTONS = 26
_MOST_GRADES = 11
_MOST_LABELS = 6
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_DIGITS = "1234567890"
_FREE_LETTERS = frozenset("abcdefghijklmnopqrtxyz")
"""The letters that can be an answer's shortcut. S skips, U undoes, V shows the votes, and W enters the comment."""
_FEWEST_KEYED_GRADES = 3
"""On a scale with fewer whole grades than this, such as 0 to 1, people type fractions."""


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
    takes_digits: bool = False
    """Whether a digit goes into the field. No button then has a key, since the `1` of `10` would press one."""

    @classmethod
    def of(cls, item: ItemToLabel, usual: Sequence[str] = ()) -> "AnswerForm":
        """Return the form for an item, given the answers that its panel usually allows.

        Those get the buttons if the election declared no candidates. Otherwise they give the candidates their order and
        their keys, so that a key means the same on every item, however its row lists them.
        """
        if item.scale:
            low, high = item.scale
            grades = range(ceil(low), floor(high) + 1)
            names = [str(grade) for grade in grades] if not grades[_MOST_GRADES:] else []
            has_keys = len(names) >= _FEWEST_KEYED_GRADES and low >= 0 and high < 10
            buttons = [AnswerButton(name, name if has_keys else None, None) for name in names]
            return cls(buttons, "grade", item.scale, takes_digits=not has_keys)
        keys = _keys_of(item, usual)
        takes_digits = any(len(name) > 1 and _NUMBER.fullmatch(name) for name in keys)
        buttons = [
            AnswerButton(name, None if takes_digits else key, item.choices.get(name)) for name, key in keys.items()
        ]
        is_closed = 0 < len(item.candidates) <= _MOST_BUTTONS and not takes_digits
        return cls(buttons[:_MOST_BUTTONS], None if is_closed else "text", None, takes_digits)


class GivenAnswer(PausedForm):
    """The fields that an answer's form sends: the button that was pressed or the text that was typed, and why."""

    choice: str | None = None
    typed: str | None = None
    comment: str | None = None
    by: str | None = None

    @property
    def truth(self) -> str:
        """The answer that the person gave. Reading it raises InvalidInput if they gave none."""
        if self.choice is not None:
            return unquote(self.choice)
        if self.typed is None:
            raise InvalidInput.at((), "The answer is blank.")
        return self.typed.strip()

    def refusal(self, error: InvalidInput | Problem) -> Notice:
        """Return the notice that says why this form was refused, and that puts its text back."""
        cause = error.faults[0].explanation() if isinstance(error, InvalidInput) else str(error)
        return Notice.refusal(cause, typed=self.typed, comment=self.comment)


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


def _keys_of(item: ItemToLabel, usual: Sequence[str]) -> dict[str, str | None]:
    """Return the answers to offer for an item, in order, each with its keyboard shortcut.

    Where the item's answers are all among the `usual` ones, they take their order and their keys from those.
    """
    names = item.candidates or list(usual)
    by_label = {fold(item.choices.get(name, name)): name for name in names}
    keys = dict(zip(map(fold, usual), _shortcuts(usual), strict=True))
    if len(by_label) == len(names) and by_label.keys() <= keys.keys():
        return {by_label[label]: key for label, key in keys.items() if label in by_label}
    in_order = names if item.choices else sorted(names, key=fold)
    return dict(zip(in_order, _shortcuts(in_order), strict=True))


def _shortcuts(names: Sequence[str]) -> list[str | None]:
    """Return each answer's keyboard shortcut: its own name if all are one letter or digit, or else its number."""
    own = [name.lower() for name in names]
    if len(set(own)) == len(own) and _FREE_LETTERS.union(_DIGITS).issuperset(own):
        return list(own)
    return [_DIGITS[place] if place < len(_DIGITS) else None for place in range(len(names))]

"""Reads a vote out of a model's reply: liberally where it has one meaning, and otherwise not at all."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

from jurybox.core.tasks.vocabulary import Vocabulary
from jurybox.core.voting.answers import Final, Unreadable, answer_key, bare_answer, read_final
from jurybox.core.voting.answers.final import ANSWER_KEYS, has_second_thoughts
from jurybox.core.voting.answers.json_text import as_text, object_spans
from jurybox.core.voting.answers.quantities import read_quantity
from jurybox.features.ensembles.menu import Menu

TIE = 2
"""The slot of a pairwise verdict that prefers neither response."""

_VOTE_KEYS = ("choice", "winner", "final_answer", "answer", "label", "verdict", "decision")
_GRADE_KEYS = ("grade", "score", "rating", "final_answer", "answer")
_DISTRIBUTION_KEYS = ("distribution", "probabilities", "probs")
_REASON_KEYS = ("reason", "reasoning", "explanation", "rationale")
_SUM_TOLERANCE = Fraction(2, 100)

# "4", "4/5" or "4 out of 5 (clear and complete)", but not "3-4" or "3 or 4".
_GRADE = re.compile(
    r"(?P<grade>[-+]?[\w.]++)(?: ?(?:/|out of) ?(?P<best>[0-9.]*[0-9]))?(?: stars?| points?)?"
    r"(?:(?: [-—(]|[.,:;]) ?(?!or |to |maybe )[^\W\d].*)?"
)
_PAIR_NAMES = {"first": 0, "1": 0, "second": 1, "2": 1, "tie": TIE, "draw": TIE, "equal": TIE}


@dataclass(frozen=True, slots=True)
class ParsedComparison:
    """A vote among options, by the slots in which they were shown. `notes` says what was set aside to read it."""

    slot: int | None
    distribution: dict[int, float] | None = None
    reason: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedAnswer:
    """A free-text answer that was read from a reply. `notes` says what was set aside to read it."""

    text: str
    reason: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedGrade:
    """A grade that was read from a reply. `notes` says what was set aside to read it."""

    value: float
    reason: str | None = None
    notes: tuple[str, ...] = ()


def read_verdict(reply: str, options: Sequence[str]) -> ParsedComparison:
    """Read a multiple-choice reply as a choice, a distribution or both, or raise `Unreadable`.

    A distribution that disagrees with the choice is set aside. Without a choice, `slot` is None.
    """
    menu = Menu(options)
    final = read_final(reply, _VOTE_KEYS, menu.find, further_keys=_DISTRIBUTION_KEYS)
    stated, notes = _first(final.fields, _DISTRIBUTION_KEYS), _notes(final)
    distribution = _distribution(stated, menu)
    if distribution is not None and _first(final.fields, _VOTE_KEYS) is None:
        return ParsedComparison(None, distribution, _reason(final), notes)
    slot = _slot(final, menu)
    if distribution is None and stated is not None:
        notes += ("its distribution was not one over the options, so its choice alone was counted",)
    elif distribution is not None and distribution.get(slot, 0) < max(distribution.values()):
        notes += ("mismatch between its choice and its distribution, so its choice alone was counted",)
        distribution = None
    return ParsedComparison(slot, distribution, _reason(final), notes)


def read_preference(reply: str) -> ParsedComparison:
    """Read which of two responses a reply prefers: slot 0, slot 1 or `TIE`. Raise `Unreadable` if it is unclear."""
    menu = Menu(("A", "B"), _PAIR_NAMES)
    final = read_final(reply, _VOTE_KEYS, menu.find)
    return ParsedComparison(_slot(final, menu), None, _reason(final), _notes(final))


def read_answer(reply: str) -> ParsedAnswer:
    """Read a reply's free-text answer: the one that is marked, or else the whole final text."""
    final = read_final(reply, ANSWER_KEYS, answer_key, further_keys=_VOTE_KEYS)
    answer = _value(final, _VOTE_KEYS)
    if answer is None or answer in ([], {}) or (not final.is_marked and any(object_spans(final.text))):
        raise Unreadable("no answer in the reply")
    return ParsedAnswer(as_text(answer), _reason(final), _notes(final))


def label_menu(labels: Sequence[str], aliases: Mapping[str, Sequence[str]] | None) -> Menu:
    """Return the menu of a criterion's labels, which have no letters, and go by any word that the panel would take."""
    vocabulary = Vocabulary(labels, aliases)
    words = ["true", "false", "yes", "no", *chain(*(aliases or {}).values()), *labels]
    slots = {word.lower(): labels.index(label) for word in words if (label := vocabulary.label_of(word))}
    return Menu(labels, slots, is_lettered=False)


def read_label(reply: str, labels: Sequence[str], menu: Menu) -> ParsedAnswer:
    """Read which of the labels a reply gives, by their `label_menu`. Raise `Unreadable` if it is none, or unclear."""
    final = read_final(reply, _VOTE_KEYS, menu.find)
    return ParsedAnswer(labels[_slot(final, menu)], _reason(final), _notes(final))


def read_grade(reply: str, scale: Sequence[float]) -> ParsedGrade:
    """Read a reply's grade as a number within `scale`, or raise `Unreadable`.

    A grade that is off the scale, or out of another maximum, is never clipped or rescaled.
    """
    final = read_final(reply, _GRADE_KEYS, _grade_and_best)
    stated = _value(final, _GRADE_KEYS)
    if stated is None or (read := _grade_and_best(as_text(stated))) is None:
        raise Unreadable("no grade in the reply")
    grade, best = read
    low, high = (Fraction(str(end)) for end in scale)
    if best not in (None, high) or not low <= grade <= high:
        raise Unreadable("the grade is off the scale")
    return ParsedGrade(int(grade) if grade.denominator == 1 else float(grade), _reason(final), _notes(final))


def _grade_and_best(text: str) -> tuple[Fraction, Fraction | None] | None:
    """Read text such as "4" or "4 out of 5" as a grade and its maximum, if it gives one. Return None for other text."""
    written = _GRADE.fullmatch(bare_answer(text.strip().partition("\n")[0]))
    if not written or has_second_thoughts(text):
        return None
    grade, best = (_number(written[part] or "") for part in ("grade", "best"))
    return None if grade is None or (written["best"] and best is None) else (grade, best)


def _number(text: str) -> Fraction | None:
    """Return the number that the text spells, or None if it spells none or has a unit."""
    quantity = read_quantity(text)
    return Fraction(quantity.amount) if quantity and not quantity.unit else None


def _slot(final: Final, menu: Menu) -> int:
    """Return the slot of the option that the reply's final part names, or raise `Unreadable`."""
    if not final.is_marked:
        return menu.in_prose(final.text)
    if (named := _value(final, _VOTE_KEYS)) is None:
        raise Unreadable("no choice in the reply")
    return menu.in_marked(as_text(named), final.after, is_final=final.is_called_final)


def _value(final: Final, keys: Sequence[str]) -> Any:
    """Return the reply's answer: the first of these keys if it is a JSON object, and otherwise its text."""
    return final.text if final.fields is None else _first(final.fields, keys)


def _first(fields: Mapping[str, Any] | None, keys: Sequence[str]) -> Any:
    """Return the value of the first of the keys that is present and not null, or None."""
    return next((fields[key] for key in keys if fields and fields.get(key) is not None), None)


def _notes(final: Final) -> tuple[str, ...]:
    """Return a note if the reply gave several verdicts, and otherwise nothing."""
    return ("it gave several verdicts, and the last was counted",) if final.is_revised else ()


def _reason(final: Final) -> str | None:
    """Return the reason that a JSON reply gives for its vote, or None."""
    reason = _first(final.fields, _REASON_KEYS)
    return (reason.strip() or None) if isinstance(reason, str) else None


def _distribution(stated: Any, menu: Menu) -> dict[int, float] | None:
    """Read a reply's probabilities or percentages as probabilities by slot, or return None for anything else."""
    if not isinstance(stated, dict):
        return None
    shares: dict[int, Fraction] = {}
    for name, share in stated.items():
        slot = menu.find(name)
        if slot is None or slot in shares or type(share) not in (int, Decimal) or not 0 <= share <= 100:
            return None
        shares[slot] = Fraction(str(float(share)))
    total = sum(shares.values())
    for whole in (1, 100):
        if abs(Fraction(total, whole) - 1) <= _SUM_TOLERANCE:
            return {slot: float(share / whole) for slot, share in shares.items()}
    return None

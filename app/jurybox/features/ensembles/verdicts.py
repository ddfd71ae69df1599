"""Reads a vote out of a model's reply: liberally where it has one meaning, and otherwise not at all."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from jurybox.features.ensembles.prompts import letter
from jurybox.features.ensembles.replies import Unreadable, final_text, json_objects, well_formed

TIE = 2
"""The slot of a pairwise verdict that prefers neither response."""

_VOTE_KEYS = ("choice", "winner", "final_answer", "answer", "label", "verdict")
_DISTRIBUTION_KEYS = ("distribution", "probabilities", "probs")
_REASON_KEYS = ("reason", "reasoning", "explanation", "rationale")
_SUM_TOLERANCE = Fraction(2, 100)

_DECORATION = " \t\r\n*_`\"'“”‘’()[]<>#$.:!"
_LEAD_IN = re.compile(
    r"(?:(?:so|therefore|thus),? )?(?:the |my )?(?:final |correct |best )?(?:answer|choice|verdict|winner|label)"
    r"(?: is\b|\**:)"
)
_NOUN = re.compile(r"(?:option|choice|response) ")
_LETTER_THEN_TEXT = re.compile(r"([a-z]{1,3})\**[.):] (.+)")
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
    text: str
    reason: str | None = None
    notes: tuple[str, ...] = ()


def read_verdict(reply: str, options: Sequence[str]) -> ParsedComparison:
    """The choice governs: a distribution that disagrees with it is set aside. Without a choice, `slot` is None."""
    menu = _Menu(options)
    fields, notes = _fields(reply, _VOTE_KEYS + _DISTRIBUTION_KEYS)
    named, stated = _first(fields, _VOTE_KEYS), _first(fields, _DISTRIBUTION_KEYS)
    distribution = _distribution(stated, menu)
    if named is None and distribution is not None:
        return ParsedComparison(None, distribution, _reason(fields), notes)
    slot = menu.require(named)
    if distribution is None and stated is not None:
        notes += ("its distribution was not one over the options, so its choice alone was counted",)
    elif distribution is not None and distribution.get(slot, 0) < max(distribution.values()):
        notes += ("mismatch between its choice and its distribution, so its choice alone was counted",)
        distribution = None
    return ParsedComparison(slot, distribution, _reason(fields), notes)


def read_preference(reply: str) -> ParsedComparison:
    """Which of two responses won: slot 0, slot 1 or `TIE`."""
    fields, notes = _fields(reply, _VOTE_KEYS)
    slot = _Menu(("A", "B"), _PAIR_NAMES).require(_first(fields, _VOTE_KEYS))
    return ParsedComparison(slot, None, _reason(fields), notes)


def read_answer(reply: str) -> ParsedAnswer:
    """A free-text answer: the one that a JSON object holds, or else the whole final text."""
    fields, notes = _fields(reply, _VOTE_KEYS)
    answer = _first(fields, _VOTE_KEYS)
    if answer is None or isinstance(answer, dict) or answer == []:
        raise Unreadable("no answer in the reply")
    return ParsedAnswer(_as_text(answer), _reason(fields), notes)


def _fields(reply: str, wanted: Sequence[str]) -> tuple[Mapping[str, Any], tuple[str, ...]]:
    """The last object with a wanted key. A reply with no JSON in it stands as its own answer."""
    text = final_text(reply)
    objects = json_objects(text)
    if not objects:
        empty_object = "".join(text.removeprefix("```json").strip("`").split()) == "{}"
        return ({} if empty_object else {"answer": text}), ()
    votes = [found for found in objects if not found.keys().isdisjoint(wanted)]
    if not votes:
        return {}, ()
    changed = any(_first(draft, wanted) != _first(votes[-1], wanted) for draft in votes[:-1])
    return votes[-1], ("it gave several verdicts, and the last was counted",) if changed else ()


def _first(fields: Mapping[str, Any], keys: Sequence[str]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _reason(fields: Mapping[str, Any]) -> str | None:
    reason = _first(fields, _REASON_KEYS)
    return (reason.strip() or None) if isinstance(reason, str) else None


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else well_formed(json.dumps(value, ensure_ascii=False))


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


class _Menu:
    """The ways to name each option: its letter, its whole text, or both. A part of a text names nothing."""

    def __init__(self, options: Sequence[str], aliases: Mapping[str, int] | None = None) -> None:
        self._letters = {letter(slot).lower(): slot for slot in range(len(options))} | dict(aliases or {})
        self._texts: dict[str, set[int]] = {}
        for slot, option in enumerate(options):
            for spelling in (_fold(option), _fold(option).rstrip(".")):
                self._texts.setdefault(spelling, set()).add(slot)

    def require(self, named: Any) -> int:
        if named is None:
            raise Unreadable("no choice in the reply")
        text = _as_text(named).strip()
        slot = self.find(text)
        if slot is None:
            slot = self._find_on_a_line(text)
        if slot is None:
            raise Unreadable("the reply names no option")
        return slot

    def find(self, text: str) -> int | None:
        folded = _fold(text)
        bare = folded.strip(_DECORATION)
        if bare in self._letters:
            return self._letters[bare]
        for spelling in (folded, folded.rstrip("."), bare):
            if len(slots := self._texts.get(spelling, set())) == 1:
                return min(slots)
        for prefix in (_LEAD_IN, _NOUN):
            if match := prefix.match(bare):
                bare = bare[match.end() :].strip(_DECORATION)
        if bare in self._letters:
            return self._letters[bare]
        if len(slots := self._texts.get(bare, set())) == 1:
            return min(slots)
        if (match := _LETTER_THEN_TEXT.fullmatch(bare)) and (slot := self._letters.get(match[1])) is not None:
            shown = (text for text, slots in self._texts.items() if slot in slots)
            if any(text.strip(_DECORATION) == match[2].strip(_DECORATION) for text in shown):
                return slot
        return None

    def _find_on_a_line(self, text: str) -> int | None:
        """In prose, a verdict may have the first or the last line to itself, so long as no line names another."""
        lines = [line for line in text.splitlines() if line.strip() and not line.startswith("```")]
        if not lines:
            return None
        if _LEAD_IN.match(_fold(lines[-1]).strip(_DECORATION)):
            return self.find(lines[-1])
        named = [self.find(line) for line in lines]
        if len(set(named) - {None}) != 1:
            return None
        return named[0] if named[-1] is None else named[-1]


def _distribution(stated: Any, menu: _Menu) -> dict[int, float] | None:
    """Probabilities or percentages by slot, or None where `stated` is anything else."""
    if not isinstance(stated, dict):
        return None
    shares: dict[int, Fraction] = {}
    for name, share in stated.items():
        slot = menu.find(name)
        if slot is None or slot in shares or type(share) not in (int, float) or not 0 <= share <= 100:
            return None
        shares[slot] = Fraction(str(share))
    total = sum(shares.values())
    for whole in (1, 100):
        if abs(Fraction(total, whole) - 1) <= _SUM_TOLERANCE:
            return {slot: float(share / whole) for slot, share in shares.items()}
    return None

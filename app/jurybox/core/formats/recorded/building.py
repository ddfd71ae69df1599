"""Builds a `RecordedRow` from the values that a reader found. Every format ends here, so all share its rules."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import Number, read_grade, read_scale, read_written_grade
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.people import AnnotationReader
from jurybox.core.formats.recorded.row import RecordedRow, as_text
from jurybox.core.tasks.vocabulary import is_non_answer
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.item import Item
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.request import read_timestamp

DETAILS = (*(name for name in Item.__struct_fields__ if name != "item"), "scale", "occurred_at")
"""The roles that describe a row's election, besides its id. A column or key of the same name plays each."""

_ITEM_FIELDS = frozenset(Item.__struct_fields__)
_ANY_LENGTH = ("item", "topic")
"""The item's fields whose length is left for the election to check, since a server may raise their limit."""
_TIME = re.compile(
    r"""(?P<day>\d{4}-\d\d-\d\d) (?:[T ] (?P<minute>\d\d:\d\d) (?P<second>:\d\d(?:\.\d+)?)?)?
        \ ? (?: (?P<utc>Z|UTC) | (?P<hours>[-+]\d\d) :? (?P<minutes>\d\d)? )?""",
    re.VERBOSE | re.IGNORECASE,
)


class RowBuilder:
    """The maker of rows, which checks a row's details and applies the reading options to its votes and its gold."""

    def __init__(self, options: ReadOptions, notes: Notes, headings: Mapping[str, str]) -> None:
        """Keep the options, and `headings`: the column or key that plays each role, which refusals name."""
        self._options, self._notes, self._headings = options, notes, headings
        self._people = AnnotationReader(options, notes, has_gold="gold" in headings)

    def build(self, line: int, values: Mapping[str, Any], *, is_sample: bool = False) -> RecordedRow:
        """Make a row from `values`, which are keyed by the fields of `RecordedRow` and of `Item`.

        The id and the `DETAILS` are given as they were written. A fault's location is within the row.
        """
        fields, noted_line = dict(values), None if is_sample else line
        item = Item(**{role: self._item_field(role, fields.pop(role)) for role in values if role in _ITEM_FIELDS})
        if (time := fields.get("occurred_at")) is not None:
            fields["occurred_at"] = self._time(time, noted_line)
        self._people.gather(fields, searches_metadata=not is_sample and "standing" not in fields)
        if self._options.missing:
            self._clear_missing(fields)
        if self._options.candidates:
            fields["candidates"] = self._options.candidates
        fields["scale"] = self._scale(fields, item.criterion)
        if fields["scale"]:
            self._read_grades(fields, noted_line, is_own_scale="scale" in values and not self._options.scale)
        if "annotations" in fields:
            self._people.tidy(fields, item.criterion)
        gold = None if fields.get("candidates") else fields.get("gold")
        if _answers_nothing(gold) and gold not in self._options.declared_words(None, item.criterion):
            del fields["gold"]
            self._notes.warn(f"A gold of {quote(gold)} was read as no outcome, since no vote can equal it.", noted_line)
        return RecordedRow(line, item=item, is_sample=is_sample, **fields)

    def _item_field(self, role: str, value: object) -> str | None:
        """Return the text of one of the item's fields, or None where it is blank."""
        if value is None:
            return None
        text = value if isinstance(value, str) else None if isinstance(value, list | dict) else as_text(value)
        if text is None or (len(text) > DEFAULT_LIMITS.name_length and role not in _ANY_LENGTH):
            raise self._refusal(role, f"Expected a short name, not {quote(value)}.")
        return text if text.strip() else None

    def _time(self, value: object, line: int | None) -> str:
        """Return a time in RFC 3339, from that form or from the looser ones that pandas and databases write."""
        if isinstance(value, str) and (time := _TIME.fullmatch(value)):
            offset = f"{time['hours']}:{time['minutes'] or '00'}" if time["hours"] else "Z"
            text = f"{time['day']}T{time['minute'] or '00:00'}{time['second'] or ':00'}{offset}"
            if not time["utc"] and not time["hours"]:
                self._notes.warn("An 'occurred_at' with no offset was read as UTC.", line)
            with suppress(InvalidInput):
                read_timestamp(text)
                return text
        raise self._refusal("occurred_at", f"Expected a time, such as 2025-03-01T12:00:00Z, not {quote(value)}.")

    def _clear_missing(self, fields: dict[str, Any]) -> None:
        """Replace each vote and gold that the option `missing` names by None."""
        is_missing = self._options.is_missing
        for name in ("votes", "swapped"):
            if votes := fields.get(name):
                fields[name] = {voter: None if is_missing(vote) else vote for voter, vote in votes.items()}
        if is_missing(fields.get("gold")):
            del fields["gold"]

    def _scale(self, fields: Mapping[str, Any], criterion: str | None) -> tuple[Number, Number] | None:
        """Return the scale that the row's votes are graded on: the option's, the row's own, or else the task's."""
        if self._options.scale:
            return self._options.scale
        if (written := fields.get("scale")) is None:
            takes_tasks_scale = self._options.task and not fields.get("candidates")
            return self._options.task_scale(criterion) if takes_tasks_scale else None
        if not (scale := read_scale(written)):
            message = f"Expected the lowest grade and the highest, such as [1, 5], not {quote(written)}."
            raise self._refusal("scale", message)
        if fields.get("candidates"):
            raise self._refusal("scale", "Votes are grades on a scale or choices among candidates, not both.")
        return scale

    def _read_grades(self, fields: dict[str, Any], line: int | None, *, is_own_scale: bool) -> None:
        """Turn the votes into numbers, and spell the gold as one.

        A word such as `N/A` is a failed seat or no outcome, with a warning. Any other vote that is no grade is refused.
        """
        votes, scale = fields["votes"], fields["scale"]
        fields["votes"] = {voter: read_written_grade(vote, scale) for voter, vote in votes.items()}
        for voter, grade in fields["votes"].items():
            if grade is None and (vote := votes[voter]) is not None and not self._is_no_grade(vote, line):
                suggestions = self._suggest_ignoring("scale") if is_own_scale else []
                if isinstance(vote, str):
                    suggestions.insert(0, Suggestion.of("If it means no vote", missing=[*self._options.missing, vote]))
                message = f"With a scale from {scale[0]} to {scale[1]}, a vote is a number on it, not {quote(vote)}."
                raise InvalidInput.at(["votes", voter], message, suggestions)
        if (gold := read_written_grade(fields.get("gold"), scale)) is not None:
            fields["gold"] = str(gold)
        elif self._is_no_grade(fields.get("gold"), line):
            del fields["gold"]

    def _is_no_grade(self, value: object, line: int | None) -> bool:
        """Say whether a value is a word for having no answer, such as `N/A`, and warn that it was read so."""
        if is_blank := isinstance(value, str) and is_non_answer(value):
            self._notes.warn(
                f"{quote(value)} is not a grade, so it was read as a failed vote or a missing outcome.", line
            )
        return is_blank

    def _refusal(self, role: str, message: str) -> InvalidInput:
        """Make an error about the column or key that plays `role`, with the suggestion to ignore it."""
        return InvalidInput.at([self._headings.get(role, role)], message, self._suggest_ignoring(role))

    def _suggest_ignoring(self, role: str) -> list[Suggestion]:
        """Suggest ignoring the column or key that plays `role`, where there is one."""
        return self._options.suggest_ignoring(self._headings[role]) if role in self._headings else []


def _answers_nothing(gold: str | None) -> bool:
    """Say whether a gold is a mark, such as `-` or `?`, that no free-text vote could equal."""
    return gold is not None and not gold[:1].isalnum() and read_grade(gold) is None and answer_key(gold) is None

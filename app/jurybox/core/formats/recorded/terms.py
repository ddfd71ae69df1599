"""What a row may say of its election beside the votes: `system`, `group`, `criterion`, `scale` and `occurred_at`.

Before these had a meaning, any value was kept under their names as metadata. So a value that does not fit is still
kept, with a warning, unless the caller asked for that role.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import read_grade, read_scale
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.request import read_timestamp

TERMS = ("system", "group", "criterion", "scale", "occurred_at")

_TIME = re.compile(
    r"""(?P<day>\d{4}-\d\d-\d\d) (?:[T ] (?P<minute>\d\d:\d\d) (?P<second>:\d\d(?:\.\d+)?)?)?
        \ ? (?: (?P<utc>Z|UTC) | (?P<hours>[-+]\d\d) :? (?P<minutes>\d\d)? )?""",
    re.VERBOSE | re.IGNORECASE,
)
_NEEDS = {
    "scale": "the lowest grade and the highest, such as [1, 5]",
    "occurred_at": "a time, such as 2025-03-01T12:00:00Z",
}


def finish_row(
    fields: dict[str, Any], said: Mapping[str, Any], options: ReadOptions, notes: Notes, line: int | None
) -> None:
    """Add to a row's `fields` the terms that it `said` and what the options give to every row."""
    for name, value in said.items():
        if name == "scale" and options.scale:
            continue
        term = _read_term(name, value, notes, line)
        if term is None:
            flaw = f"is not {_NEEDS.get(name, 'a short name')}, the same for all its voters"
        elif name == "scale" and (fields.get("candidates") or options.candidates or not _make_grades(fields)):
            flaw = "stands beside candidates, or votes that are not numbers"
        else:
            fields[name] = term
            continue
        if name in options.columns:
            raise InvalidInput.at([options.columns[name]], f"As the {name}, {quote(value)} {flaw}.")
        notes.warn(f"A row's {name!r} was kept as metadata only, since it {flaw}.", line)
    if options.candidates:
        fields["candidates"] = options.candidates
    if options.scale:
        fields["scale"] = options.scale
        if not _make_grades(fields):
            voter, vote = next(pair for pair in fields["votes"].items() if not _is_grade(pair[1]))
            raise InvalidInput.at(["votes", voter], f"With a scale, a vote is a number, not {quote(vote)}.")
    if candidates := fields.get("candidates"):
        _respell_numbers(fields, candidates)
    elif (gold := fields.get("gold")) is not None and _answers_nothing(gold):
        del fields["gold"]
        notes.warn(f"A gold of {quote(gold)} was read as no outcome, since no vote can equal it.", line)


def _respell_numbers(fields: dict[str, Any], candidates: tuple[str, ...]) -> None:
    """One gap in a column makes pandas write its 2 as 2.0."""
    if not (numbers := _by_number(candidates)):
        return

    def respelt(value: object) -> object:
        return value if value in candidates else numbers.get(read_grade(value), value)

    for name in ("votes", "swapped"):
        if votes := fields.get(name):
            fields[name] = {voter: respelt(vote) for voter, vote in votes.items()}
    fields["gold"] = respelt(fields.get("gold"))


@lru_cache(maxsize=256)
def _by_number(candidates: tuple[str, ...]) -> dict[object, str]:
    """Empty where two of them, such as 3.1 and 3.10, are one number."""
    numbered = [(number, name) for name in candidates if (number := read_grade(name)) is not None]
    return dict(numbered) if len(dict(numbered)) == len(numbered) else {}


@lru_cache(maxsize=256)
def _answers_nothing(gold: str) -> bool:
    return read_grade(gold) is None and answer_key(gold) is None


def _make_grades(fields: dict[str, Any]) -> bool:
    """Turn the votes and the gold into numbers, if every vote is one."""
    votes = fields["votes"]
    grades = {voter: read_grade(vote) for voter, vote in votes.items()}
    if None in grades.values() and not all(map(_is_grade, votes.values())):
        return False
    fields["votes"] = grades
    if (gold := read_grade(fields.get("gold"))) is not None:
        fields["gold"] = str(gold)
    return True


def _is_grade(vote: object) -> bool:
    return vote is None or read_grade(vote) is not None


def _read_term(name: str, value: object, notes: Notes, line: int | None) -> object:
    """None where the value does not fit."""
    if name == "occurred_at":
        return _time(value, notes, line)
    if name == "scale":
        return read_scale(value)
    text = str(value) if type(value) is int else value
    return text if isinstance(text, str) and text.strip() and len(text) <= DEFAULT_LIMITS.name_length else None


def _time(value: object, notes: Notes, line: int | None) -> str | None:
    """In RFC 3339, from that or from the looser ways in which pandas and databases write a time."""
    if not isinstance(value, str) or not (time := _TIME.fullmatch(value)):
        return None
    offset = f"{time['hours']}:{time['minutes'] or '00'}" if time["hours"] else "Z"
    text = f"{time['day']}T{time['minute'] or '00:00'}{time['second'] or ':00'}{offset}"
    try:
        read_timestamp(text)
    except InvalidInput:
        return None
    if not time["utc"] and not time["hours"]:
        notes.warn("An 'occurred_at' with no offset was read as UTC.", line)
    return text

"""Reads PrefLib's ordinal (.soc, .soi, .toc, .toi) and categorical (.cat) files."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from jurybox.core.errors import quote
from jurybox.core.formats.lines import error_on_line, read_lines
from jurybox.core.formats.profiles.election_file import BallotLine, ElectionFile, RawBallot

_TYPES = ("soc", "soi", "toc", "toi", "cat")
_SIGNATURE = re.compile(r"\s*+#\s*+(?:FILE NAME|DATA TYPE|NUMBER ALTERNATIVES|ALTERNATIVE NAME [0-9]+)\s*:", re.I)
_OLD_OPENING = re.compile(r"(?P<alternatives>[0-9]{1,6})\s++[01],")
_NAME_FIELD = re.compile(r"(ALTERNATIVE|CATEGORY) NAME ([0-9]{1,9})")
_NUMBER = "[0-9]{1,12}"
_TIER = re.compile(rf"{_NUMBER}|\{{\s*+(?:{_NUMBER}\s*+(?:,\s*+{_NUMBER}\s*+)*+)?\}}")
_PREFERENCE = re.compile(
    rf"(?P<voters>{_NUMBER})\s*+:\s*+(?P<order>(?:(?:{_TIER.pattern})\s*+(?:,\s*+|$))*+)",
)


@dataclass(slots=True)
class _Header:
    """The metadata in the `#` lines at the top of a PrefLib file."""

    fields: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The line number and the value of each field, by the field's name."""
    alternatives: dict[int, str] = field(default_factory=dict)
    categories: dict[int, str] = field(default_factory=dict)

    def add(self, line: int, text: str) -> None:
        """Record one `# KEY: value` line. A name that is given twice, or a type that holds no ballots, is refused."""
        key, _, value = text.removeprefix("#").partition(":")
        key, value = " ".join(key.upper().split()), value.strip()
        if named := _NAME_FIELD.fullmatch(key):
            names = self.alternatives if named[1] == "ALTERNATIVE" else self.categories
            if int(named[2]) in names:
                raise error_on_line(line, f"{key} is given twice.")
            names[int(named[2])] = value or named[2]
        elif key == "DATA TYPE" and value.lower() not in _TYPES:
            raise error_on_line(line, f"PrefLib data of type {quote(value)} holds no ballots; try {', '.join(_TYPES)}.")
        else:
            self.fields[key] = line, value

    @property
    def is_categorical(self) -> bool:
        """True where the file sorts alternatives into categories, and False where it orders them."""
        return bool(self.categories) or self.fields.get("DATA TYPE", (0, ""))[1].lower() == "cat"

    def check_total(self, key: str, found: int) -> None:
        """Refuse a file whose header states, under `key`, another total than the one that was `found`."""
        line, stated = self.fields.get(key, (0, ""))
        if stated and stated != str(found):
            raise error_on_line(line, f"{key} is {quote(stated)} but the file has {found}. Is part of it missing?")


def is_preflib(source: str) -> bool:
    """Say whether a file opens with PrefLib's header, in its current layout or its older one."""
    top = list(islice(read_lines(source), 20))
    return any(map(_SIGNATURE.match, top)) or bool(_OLD_OPENING.match("".join(top[:2])))


def _lines_in_current_layout(source: str) -> list[str]:
    """Return the file's trimmed lines, with PrefLib's older layout rewritten line for line in the current one."""
    lines = [line.strip() for line in read_lines(source)]
    old = _OLD_OPENING.match("\n".join(lines[:2]))
    if not old:
        return lines
    end_of_names = 1 + int(old["alternatives"])
    return [
        f"# NUMBER ALTERNATIVES: {lines[0]}",
        *(f"# ALTERNATIVE NAME {line.replace(',', ':', 1)}" for line in lines[1:end_of_names]),
        *(f"# NUMBER VOTERS: {line.partition(',')[0]}" for line in lines[end_of_names : end_of_names + 1]),
        *(line.replace(",", ":", 1) for line in lines[end_of_names + 1 :]),
    ]


def read_preflib(source: str, *, as_approval: bool = False) -> ElectionFile:
    """Read orders as rankings, and categories as approval of the first or, if more than two, as a ranking's tiers.

    `as_approval` reads any number of categories as approval of the first.
    """
    header = _Header()
    preferences: list[tuple[int, int, list[list[int]]]] = []
    for line, text in enumerate(_lines_in_current_layout(source), start=1):
        if text.startswith("#"):
            header.add(line, text)
        elif text:
            preferences.append((line, *_parse_preference(line, text)))
    if not header.alternatives:
        raise error_on_line(1, "The header has no '# ALTERNATIVE NAME 1: ...' lines.")
    header.check_total("NUMBER ALTERNATIVES", len(header.alternatives))
    header.check_total("NUMBER VOTERS", sum(voters for _, voters, _ in preferences))

    names = _with_distinct_names(header.alternatives)
    conventions = [] if names == header.alternatives else ["Alternatives that share a name carry their numbers."]
    categories = max([len(header.categories), *(len(tiers) for *_, tiers in preferences)])
    approves = header.is_categorical and (as_approval or categories <= 2)
    if approves:
        conventions.append(f"The first category, {quote(header.categories.get(1, '1'))}, was read as approval.")
    elif header.is_categorical:
        conventions.append("The categories were read as the tiers of a ranking, best first.")
    lines = [BallotLine(line, _ballot(line, tiers, names, approves), voters) for line, voters, tiers in preferences]
    return ElectionFile.of(lines, list(names.values()), conventions)


def _parse_preference(line: int, text: str) -> tuple[int, list[list[int]]]:
    """Parse a line such as `12: 3,{1,2}` into its number of voters and its tiers of alternatives' numbers."""
    preference = _PREFERENCE.fullmatch(text)
    if not preference:
        raise error_on_line(line, f"Expected a count and an order, such as '12: 3,{{1,2}}', not {quote(text)}.")
    tiers = [list(map(int, re.findall(_NUMBER, tier))) for tier in _TIER.findall(preference["order"])]
    return int(preference["voters"]), tiers


def _with_distinct_names(names: dict[int, str]) -> dict[int, str]:
    """Add its number to each alternative's name that is not unique. Real files have several called "Write-In"."""
    uses = Counter(name.casefold() for name in names.values())
    return {number: f"{name} ({number})" if uses[name.casefold()] > 1 else name for number, name in names.items()}


def _ballot(line: int, tiers: list[list[int]], names: dict[int, str], approves: bool) -> RawBallot:
    """Turn tiers of alternatives' numbers into a ranking or, where `approves`, into approval of the first tier."""
    for number, times in Counter(number for tier in tiers for number in tier).items():
        if number not in names:
            raise error_on_line(line, f"The header names no alternative {number}.")
        if times > 1:
            raise error_on_line(line, f"Alternative {number} appears twice in the order.")
    named = [[names[number] for number in tier] for tier in tiers]
    if approves:
        return {"approved": named[0] if named else []}
    return {"ranking": [tier[0] if len(tier) == 1 else tier for tier in named if tier]}

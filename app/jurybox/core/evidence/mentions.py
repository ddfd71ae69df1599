"""Finds the days, months, quarters and years that a text mentions."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from jurybox.core.evidence.days import full_year, readings_of
from jurybox.core.evidence.months import MONTH, month_number
from jurybox.core.evidence.spans import DateSpan
from jurybox.core.evidence.years import CONTEXT, is_counting, sense_of

_CALENDAR_YEAR = r"(?:1[5-9]|2[01])\d\d"
_YEAR = rf"(?P<year>{_CALENDAR_YEAR})"
_ANY_YEAR = rf"(?P<year>{_CALENDAR_YEAR}|\d\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er)?"
_MONTH = rf"(?P<month>{MONTH})\.?"
_FISCAL = r"(?:fy|(?:fiscal|financial|tax|school|academic|crop|marketing|model) years?|fiscal)"
_SPLIT = r"(?: ?[-/] ?(?P<until>(?:19|20)?\d\d))"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4, "final": 4}
_ORDINAL = rf"(?:{'|'.join(_ORDINALS)}|1st|2nd|3rd|4th)"
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_PART = (
    rf"(?P<part>[qh][1-4]|[1-4][qh]|quarter [1-4]|{_ORDINAL}[ -](?:fiscal )?(?:quarter|half)"
    rf"|first (?:{'|'.join(_COUNTS)}|\d\d?) (?:months|quarters))"
)
_OPENING = rf"first (?:(?P<count>{'|'.join(_COUNTS)}|few|\d{{1,3}}) )?(?P<unit>day|week|month)s?"
_DAYS_IN = {"day": 1, "week": 7, "month": 28}
# The earliest and the latest month in which each vague part of a year may end. Seasons depend on the hemisphere.
_VAGUE_PARTS = {
    "early": (1, 6), "start": (1, 3), "beginning": (1, 3), "mid": (5, 9), "middle": (5, 9), "late": (9, 12),
    "winter": (2, 15), "spring": (5, 12), "summer": (2, 9), "autumn": (5, 12), "fall": (11, 12),
}  # fmt: skip
_VAGUE_DAYS = {"early": 1, "start": 1, "beginning": 1, "mid": 10, "middle": 10, "late": 20}
_VAGUE = rf"(?P<vague>{'|'.join(_VAGUE_PARTS)})"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN_MARKS = str.maketrans(dict.fromkeys("‐‒–—−", "-") | {"’": "'"} | dict.fromkeys(_INVISIBLE, ""))
_PHRASE_LIGATURES = re.compile("[\ufdfa\ufdfb]")
"""Characters that each stand for a phrase. Normalising would make a text of these up to 18 times as long."""
_LONGEST_SHORT_RANGE = 50
"""The most years in a range whose end has two digits, so that 2024-00 is not read as ending in 2100."""
_READ = "\ue000"
"""The character that replaces text which has already been read as a date."""


class Mention(NamedTuple):
    """A date that a text mentions: where it stands in the text, and the time that it covers."""

    start: int
    end: int
    span: DateSpan
    is_plain: bool = True
    """Whether this is surely a date. It is False for four digits that could be either a year or a quantity."""


def tidy(text: str) -> str:
    """Return the text with one kind of space, dash, apostrophe and digit, which is the form that the readers expect."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _PHRASE_LIGATURES.sub(" ", text)).translate(_PLAIN_MARKS)
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return " ".join(text.split())


def find_mentions(text: str, *, prose: bool = True) -> list[Mention]:
    """Return the dates in a text from `tidy`, in order. In `prose`, four digits may be a quantity and not a year."""
    mentions = []
    unread = text

    def take(read: _Reader, match: re.Match[str]) -> str:
        """Record a match as a mention and return filler to hide it, or return its own text if it is not a date."""
        span, after = read(match), text[match.end() : match.end() + CONTEXT]
        # In "In March, 2030 people marched", the comma ends the date.
        if span is None or (prose and _MONTH_THEN_NUMBER.fullmatch(match[0]) and is_counting(after)):
            return match[0]
        mentions.append(Mention(*match.span(), span))
        return _READ * len(match[0])

    for pattern, read in _FORMS:
        unread = pattern.sub(partial(take, read), unread)
    for match in _BARE_YEARS.finditer(unread):
        start, end = match.span()
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        if (sense := sense_of(before, after) if prose else "year") != "quantity":
            mentions.append(Mention(start, end, _bare_years(match), sense == "year" or bool(match["until"])))
    return sorted(mentions, key=lambda mention: mention.start)


def blanked(text: str, mentions: Iterable[Mention]) -> str:
    """Return the text with the given dates overwritten by filler, so that everything else keeps its position."""
    characters = list(text)
    for start, end, *_ in mentions:
        characters[start:end] = _READ * (end - start)
    return "".join(characters)


def part_named_apart(text: str, year: int) -> DateSpan | None:
    """Return the latest month, quarter or half of `year` that a text names with no year beside it, or None.

    "In 2024, first-quarter sales rose" names the first quarter.
    """
    spans = [
        DateSpan.of_months(year, *(_months_of(match["part"]) if match["part"] else [month_number(match["month"])] * 2))
        for match in _PART_ALONE.finditer(text)
    ]
    return max(spans, key=lambda span: span.earliest_end, default=None)


def _numeric_day(match: re.Match[str]) -> DateSpan | None:
    """Return the days that a matched date in figures, such as 03/04/2025, may mean, or None if it is impossible."""
    return readings_of("/".join(re.findall(r"\d+", match[0])[:3]))


def _named_day(match: re.Match[str]) -> DateSpan | None:
    """Return the day of a matched date that names its month, such as "3rd May 2024", or None if it is impossible."""
    day = match["day"].lower().rstrip("stndrhe")
    return readings_of(f"{day} {match['month'][:3]} {full_year(match['year'])}")


def _month_span(match: re.Match[str]) -> DateSpan:
    """Return the span of a matched month and year, such as "May 2024" or 05/2024."""
    month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
    return DateSpan.of_months(full_year(match["year"]), month, month)


def _month_or_split_year(match: re.Match[str]) -> DateSpan:
    """Return the span of a match such as 2011-12, which is December 2011 or may be the year that ran into 2012."""
    year, month = int(match["year"]), int(match["month"])
    return DateSpan.of_months(year, month, month, at_latest=24 if month == (year + 1) % 100 else None)


def _months_of(part: str) -> tuple[int, int]:
    """Return the numbers of the first and last month of a quarter, a half, or "the first nine months"."""
    words = re.split(r"[ -]", part.lower().replace("quarter ", "q"))
    if words[-1] in ("months", "quarters"):
        count = int(words[1]) if words[1].isdigit() else _COUNTS.index(words[1]) + 1
        return 1, max(1, min(12, count * (3 if words[-1] == "quarters" else 1)))
    length = 3 if "q" in words[-1] else 6
    number = _ORDINALS.get(words[0]) or int(re.sub(r"\D", "", words[0]))
    last = min(12, number * length)
    return last - length + 1, last


def _part_of_year_span(match: re.Match[str]) -> DateSpan:
    """Return the span of a matched part of a year, such as "Q3 2024" or "first half of 2024"."""
    if "fiscal" in match[0].lower():
        return _fiscal_span(match)
    return DateSpan.of_months(full_year(match["year"]), *_months_of(match["part"]))


def _fiscal_span(match: re.Match[str]) -> DateSpan:
    """Return the span of a matched fiscal year or a part of one, such as "FY2024", whose end is uncertain.

    A fiscal year may end in any month of the year that it is named for, and some are named for their first year.
    """
    found = match.groupdict()
    year = full_year(found.get("until") or found["year"])
    first, last = _months_of(found["part"]) if found.get("part") else (1, 12)
    return DateSpan.of_months(year, first - 11, last - 11, at_latest=last + 11)


def _opening_span(match: re.Match[str]) -> DateSpan:
    """Return the span of a match such as "the first ten days of May 2024" or "the first few weeks of 2024"."""
    count = (match["count"] or "one").lower().replace("few", "two")
    days = (int(count) if count.isdigit() else _COUNTS.index(count) + 1) * _DAYS_IN[match["unit"].lower()]
    whole = _month_span(match) if match["month"] else DateSpan.of_months(int(match["year"]))
    return DateSpan(whole.first, min(whole.first + timedelta(max(days, 1) - 1), whole.latest_end), whole.latest_end)


def _vague_days(match: re.Match[str]) -> DateSpan:
    """Return the span of a match such as "early May 2024", which may end as late as the month does."""
    month, day = _month_span(match), _VAGUE_DAYS[match["vague"].lower()]
    return DateSpan(month.first, month.first.replace(day=day), month.latest_end)


def _vague_part(match: re.Match[str]) -> DateSpan:
    """Return the span of a match such as "late 2024" or "summer 2024", with its earliest and latest possible end."""
    earliest, latest = _VAGUE_PARTS[match["vague"].casefold()]
    return DateSpan.of_months(int(match["year"]), 1, earliest, at_latest=latest)


def _decade(match: re.Match[str]) -> DateSpan:
    """Return the span of a matched decade, such as "1990s".

    "The early 1990s" may end as soon as the first year does.
    """
    return DateSpan.of_months(int(match["year"]), 1, 12 if match["vague"] else 120, at_latest=120)


def _bare_years(match: re.Match[str]) -> DateSpan:
    """Return the span of a matched year, such as 2024, or range of years, such as 2019-23.

    Written as 2023/24 or 2023-24, two years mean a single year that straddles them.
    """
    year, written = int(match["year"]), match["until"]
    until = year if written is None else int(written) if len(written) == 4 else year + (int(written) - year) % 100
    if written and len(written) == 2 and until - year > _LONGEST_SHORT_RANGE:
        until = year
    if until == year + 1 and (len(written) == 2 or "/" in match[0]):
        return DateSpan.of_months(year, 1, 13, at_latest=24)
    return DateSpan.of_months(year, 1, 12 * (max(until - year, 0) + 1))


def _compile_form(pattern: str) -> re.Pattern[str]:
    """Compile the pattern of one form of date, so that it does not match inside a longer word or number."""
    return re.compile(rf"(?<![a-z\d])(?<!\d[.,])(?:{pattern})(?![a-z\d]|[.,]\d)", re.IGNORECASE | re.ASCII)


_Reader = Callable[[re.Match[str]], DateSpan | None]

# Longer forms come first, because what one form has read is hidden from the rest.
_FORMS: list[tuple[re.Pattern[str], _Reader]] = [
    (_compile_form(rf"{_YEAR}(?P<mark>[-/.]) ?\d\d?(?P=mark) ?\d\d?(?:t[\d:.]+z?)?"), _numeric_day),
    (_compile_form(rf"\d\d?(?P<mark>[-/.]) ?\d\d?(?P=mark) ?{_YEAR}"), _numeric_day),
    (_compile_form(r"(?<!version )\d\d?(?P<mark>[-/.])\d\d?(?P=mark)\d\d"), _numeric_day),
    (re.compile(rf"{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일号]"), _numeric_day),
    (re.compile(rf"{_YEAR} ?[年년] ?(?P<month>1[0-2]|0?[1-9]) ?[月월]"), _month_span),
    (_compile_form(rf"(?P<day>{_DAY})\.?[ /-]?(?:of |de )?{_MONTH},?[ /-]?(?:de )?{_YEAR}"), _named_day),
    (_compile_form(rf"(?P<day>{_DAY})[/-]{_MONTH}[/-]{_ANY_YEAR}"), _named_day),
    (_compile_form(rf"{_MONTH} (?:the )?(?:{_DAY} ?- ?)?(?P<day>{_DAY})(?:, ?| ){_YEAR}"), _named_day),
    (_compile_form(rf"{_YEAR}[.,]?[ /-]{_MONTH}[ /-](?P<day>{_DAY})"), _named_day),
    (_compile_form(rf"(?P<vague>{'|'.join(_VAGUE_DAYS)})(?: of | |-){_MONTH},? {_YEAR}"), _vague_days),
    (_compile_form(rf"{_OPENING} of {_MONTH},? {_YEAR}"), _opening_span),
    (_compile_form(rf"{_MONTH}(?:,? (?:of |de )?|[/-]){_YEAR}"), _month_span),
    (_compile_form(rf"{_MONTH} '(?P<year>\d\d)"), _month_span),
    (_compile_form(rf"{_PART},?[ -]?(?:of |in )?(?:the )?{_FISCAL} ?'?{_ANY_YEAR}{_SPLIT}?"), _fiscal_span),
    (_compile_form(rf"{_FISCAL} ?'?{_ANY_YEAR}{_SPLIT}?(?:[ -]?{_PART})?"), _fiscal_span),
    (_compile_form(rf"(?:{_PART} of )?(?:the )?{_YEAR}{_SPLIT}? (?:{_FISCAL}|season)"), _fiscal_span),
    (_compile_form(rf"{_PART},?[ /-]?(?:of |in )?{_YEAR}"), _part_of_year_span),
    (_compile_form(rf"{_OPENING} of (?P<month>){_YEAR}"), _opening_span),
    (_compile_form(r"(?P<part>[1-4][qh]|[qh][1-4](?= ?'|[-/]))[ /-]?'?(?P<year>\d\d)"), _part_of_year_span),
    (_compile_form(rf"{_YEAR}(?:'s)?[ /-]?{_PART}"), _part_of_year_span),
    (_compile_form(rf"(?:{_VAGUE}[ -])?(?P<year>(?:1[5-9]|20)\d0)'?s"), _decade),
    (_compile_form(rf"{_VAGUE}(?: of | |-){_YEAR}"), _vague_part),
    (_compile_form(rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])"), _month_or_split_year),
    (_compile_form(rf"(?P<month>0?[1-9]|1[0-2])/{_YEAR}"), _month_span),
    (_compile_form(r"(?<=\bin )'(?P<year>\d\d)"), lambda match: DateSpan.of_months(full_year(match["year"]))),
]
_BARE_YEARS = _compile_form(rf"(?:cy ?)?{_YEAR}(?:[-/](?P<until>(?:19|20)?\d\d))?")
_MONTH_THEN_NUMBER = _compile_form(rf"{_MONTH}, {_YEAR}")
_PART_ALONE = _compile_form(rf"{_PART}|(?:in|during|on|of|to|through|and) (?:{_DAY} )?(?-i:(?=[A-Z])){_MONTH}")

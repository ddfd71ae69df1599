"""Reads a single day with dateutil, keeping every reading that its order of figures allows."""

import re
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from jurybox.core.evidence.spans import DateSpan

# dateutil fills in what is missing from a default, so only a whole date reads the same under both.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001


def full_year(digits: str | int) -> int:
    """Two digits are read as POSIX reads them, so that the reading does not drift with the clock."""
    year = int(digits)
    return year if year >= 100 else year + (2000 if year < 69 else 1900)


class _FixedCentury(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else full_year(year)


_PARSER = parser.parser(_FixedCentury())


def readings_of(written: str) -> DateSpan | None:
    """The day that the whole text names, or None. 03/04/2025 has two readings, and 03/04/25 three."""
    readings = {day for order in _possible_orders(written) if (day := _parse_day(written, *order))}
    return DateSpan.one_of(*sorted(readings)) if readings else None


def _possible_orders(written: str) -> list[tuple[bool, bool]]:
    """Each is whether the day comes before the month, and whether the year comes first."""
    if re.match(r"\d{4}", written):
        return [(False, True)]
    if re.search(r"[A-Za-z]{3}.*\d", written) and not re.search(r"\d[-/.]\d\d?[-/.]\d", written):
        return [(True, False)]
    return [(False, False), (True, False)] + ([] if re.search(r"\d{4}", written) else [(False, True)])


def _parse_day(written: str, dayfirst: bool, yearfirst: bool) -> date | None:
    with suppress(ValueError, ArithmeticError):
        day, again = (
            _PARSER.parse(written, default, ignoretz=True, dayfirst=dayfirst, yearfirst=yearfirst).date()
            for default in _DEFAULTS
        )
        return day if day == again else None
    return None

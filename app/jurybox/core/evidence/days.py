"""Reads a single day with dateutil, keeping every reading that its order of figures allows."""

import re
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from jurybox.core.evidence.spans import DateSpan

# dateutil fills in what is missing from a default, so only a whole date reads the same under both.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001


def full_year(digits: str | int) -> int:
    """Expand a two-digit year as POSIX does, into 1969 to 2068, so that the reading does not drift with the clock."""
    year = int(digits)
    return year if year >= 100 else year + (2000 if year < 69 else 1900)


class _FixedCentury(parser.parserinfo):
    """Settings for dateutil's parser under which two-digit years are expanded by `full_year`."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Return the year with its century, which dateutil would otherwise choose from today's date."""
        return year if century_specified else full_year(year)


_PARSER = parser.parser(_FixedCentury())


def readings_of(written: str) -> DateSpan | None:
    """Return the days that a whole text may name, or None. 03/04/2025 has two readings, and 03/04/25 has three."""
    readings = {day for order in _possible_orders(written) if (day := _parse_day(written, *order))}
    return DateSpan.one_of(*sorted(readings)) if readings else None


def _possible_orders(written: str) -> list[tuple[bool, bool]]:
    """Return the orders in which a written date's figures could be read, each as dateutil's (dayfirst, yearfirst)."""
    if re.match(r"\d{4}", written):
        return [(False, True)]
    if re.search(r"[A-Za-z]{3}.*\d", written) and not re.search(r"\d[-/.]\d\d?[-/.]\d", written):
        return [(True, False)]
    return [(False, False), (True, False)] + ([] if re.search(r"\d{4}", written) else [(False, True)])


def _parse_day(written: str, dayfirst: bool, yearfirst: bool) -> date | None:
    """Parse a date with its figures in the given order. Return None unless it names a year, a month and a day."""
    with suppress(ValueError, ArithmeticError):
        day, again = (
            _PARSER.parse(written, default, ignoretz=True, dayfirst=dayfirst, yearfirst=yearfirst).date()
            for default in _DEFAULTS
        )
        return day if day == again else None
    return None

"""Defines spans of calendar days, whose last day may be uncertain."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from typing import Self


@dataclass(frozen=True, slots=True)
class DateSpan:
    """A stretch of time that ends somewhere from `earliest_end` to `latest_end`.

    Keeping both is what lets doubt favour the source: a claim's period is read by its earliest end, and a source's
    date by its latest.
    """

    first: date
    earliest_end: date
    latest_end: date
    readings: tuple[date, ...] = ()
    """The days that a single date may mean, such as two for 03/04/2025. It is empty for a longer span."""

    @classmethod
    def one_of(cls, *days: date) -> Self:
        """Build the span of a single day that may be any of these, as where a date's order of figures is ambiguous."""
        return cls(min(days), min(days), max(days), days)

    @classmethod
    def of_months(cls, year: int, first: int = 1, last: int = 12, *, at_latest: int | None = None) -> Self:
        """Build the span from month `first` to month `last` of a year. Its end may be as late as month `at_latest`.

        Months outside 1 to 12 run into the years before and after.
        """
        start = _month_end(year, first).replace(day=1)
        return cls(start, _month_end(year, last), _month_end(year, last if at_latest is None else at_latest))

    def no_later_than(self, today: date) -> Self:
        """Return the span without its readings after `today`, if others remain: 30/06/24 was not written in 2030."""
        past = [day for day in self.readings if day <= today]
        return self.one_of(*past) if past else self

    @property
    def exact_day(self) -> date | None:
        """Return the span's day if it is one unambiguous day, and otherwise None."""
        return self.first if self.first == self.latest_end else None


def _month_end(year: int, month: int) -> date:
    """Return the last day of a month. A month outside 1 to 12 runs into the years before and after."""
    years, index = divmod(month - 1, 12)
    return date(year + years, index + 1, monthrange(year + years, index + 1)[1])

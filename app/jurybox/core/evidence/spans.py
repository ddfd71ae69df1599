"""Stretches of the calendar, whose end may be uncertain."""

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
    """For a single day, the days that it may be."""

    @classmethod
    def one_of(cls, *days: date) -> Self:
        """A single day, which has these readings."""
        return cls(min(days), min(days), max(days), days)

    @classmethod
    def of_months(cls, year: int, first: int = 1, last: int = 12, *, at_latest: int | None = None) -> Self:
        """Months `first` to `last` of a year, or to `at_latest`. Months outside 1 to 12 run into the years around."""
        start = _month_end(year, first).replace(day=1)
        return cls(start, _month_end(year, last), _month_end(year, last if at_latest is None else at_latest))

    def no_later_than(self, today: date) -> Self:
        """Without the readings that are still to come, if any other remains: 30/06/24 was not written in 2030."""
        past = [day for day in self.readings if day <= today]
        return self.one_of(*past) if past else self

    @property
    def exact_day(self) -> date | None:
        return self.first if self.first == self.latest_end else None


def _month_end(year: int, month: int) -> date:
    years, index = divmod(month - 1, 12)
    return date(year + years, index + 1, monthrange(year + years, index + 1)[1])

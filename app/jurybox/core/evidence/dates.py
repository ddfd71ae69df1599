"""Reads a field that holds a date, however it is written."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from jurybox.core.evidence.days import readings_of
from jurybox.core.evidence.mentions import find_mentions, tidy
from jurybox.core.evidence.months import MONTH, with_english_months, with_english_quarters
from jurybox.core.evidence.spans import DateSpan

_LONGEST = 200
_YEARS = range(1500, 2200)
_ISO_DAY = re.compile(r"(?:19|20)\d\d(?:-\d\d-\d\d|\d{4})(?!\d)")
_UNIX_TIME = re.compile(r"(?P<seconds>1[0-8]\d{8})(?:\d{3})?")
_OPEN_ENDED = re.compile(r"\b(?:present|ongoing|since|after|onwards?)\b|\d ?-$", re.IGNORECASE)
_ACCESSED = re.compile(r"\b(?:accessed|retrieved|viewed|visited)\b.*?(?:;|(?=published|updated)|$)", re.IGNORECASE)
_MONTH = re.compile(rf"\b{MONTH}\b", re.IGNORECASE | re.ASCII)
# Forms that are dates only where they are the whole field: 06.2024, 2024.06 and 2024 Jun, and a citation's 2024b.
_WHOLE_FIELDS = [
    (re.compile(r"(\d\d?)[.-](\d{4})"), r"\1/\2"),
    (re.compile(r"(\d{4})\.(\d\d)"), r"\1/\2"),
    (re.compile(rf"(\d{{4}}),? ({MONTH})\.?", re.IGNORECASE | re.ASCII), r"\2 \1"),
    (re.compile(r"(\d{4})[a-f]"), r"\1"),
]
# What software writes when it has no date: the epochs of Unix, spreadsheets, Windows, SQL Server and the classic
# Mac OS. West of Greenwich each falls on the day before.
_EPOCHS = [date(year, 1, 1) for year in (1970, 1900, 1601, 1753, 1904)] + [date(1899, 12, 30)]
_PLACEHOLDERS = {epoch - timedelta(days) for epoch in _EPOCHS for days in (0, 1)}
# A Unix time in seconds that was taken for milliseconds falls in these three weeks.
_PLACEHOLDERS |= {date(1970, 1, day) for day in range(2, 24)}


def read_date(written: str | None) -> DateSpan | None:
    """Return the time that a date field names, or None for a blank, "n.d.", "last week" or a day with no year.

    Of several dates ("published ..., updated ...") the latest counts, but never the day on which the source was
    accessed. A placeholder such as 1970-01-01 gives None too.
    """
    if not written or len(written) > _LONGEST:
        return None
    span = _parse_date(written)
    return None if span is None or span.exact_day in _PLACEHOLDERS or span.first.year not in _YEARS else span


@lru_cache(maxsize=4096)
def _parse_date(written: str) -> DateSpan | None:
    """Parse a date field as ISO 8601, a Unix time or words, without checking that it is plausible. None is no date."""
    text = _ACCESSED.sub("", tidy(written)).strip(" ()[]")
    if _ISO_DAY.match(text):
        with suppress(ValueError):
            return DateSpan.one_of(datetime.fromisoformat(text).date())
    if stamp := _UNIX_TIME.fullmatch(text):
        return DateSpan.one_of(datetime.fromtimestamp(int(stamp["seconds"]), UTC).date())
    if _OPEN_ENDED.search(text):
        return None
    text = with_english_quarters(with_english_months(text, abbreviated=True))
    text = next((whole.expand(usual) for form, usual in _WHOLE_FIELDS if (whole := form.fullmatch(text))), text)
    mentions = find_mentions(text, prose=False)
    latest = max((mention.span for mention in mentions), key=lambda span: span.latest_end, default=None)
    if latest and latest.readings:
        # In "Dec 30, 2024 (updated Jan 3)", the date that counts has no year.
        return None if _MONTH.search(text, mentions[-1].end) else latest
    # Run together, six digits may be a month (202401) as well as a day.
    return latest if len(text) == 6 else readings_of(text) or latest

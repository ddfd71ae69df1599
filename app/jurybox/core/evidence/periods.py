"""Works out the period of time that a claim covers."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from jurybox.core.evidence.dates import read_date
from jurybox.core.evidence.forecasts import is_prediction
from jurybox.core.evidence.horizons import without_horizons
from jurybox.core.evidence.mentions import Mention, blanked, find_mentions, part_named_apart, tidy
from jurybox.core.evidence.months import with_english_months, with_english_quarters
from jurybox.core.evidence.spans import DateSpan
from jurybox.core.evidence.years import CONTEXT

_OPEN_START = re.compile(
    r"\b(?:since|after|starting(?: in| from)?|beginning in|so far(?: in)?|year[ -]to[ -]date(?: in)?|ytd) (?:the )?$",
    re.IGNORECASE,
)
_OPEN_END = re.compile(r",? \(?(?:so far|(?:year[ -])?to[ -]date|ytd|onwards?)\b", re.IGNORECASE)
_UP_TO = re.compile(r"\b(?:before|prior to|ahead of|pre)[ -](?:the )?$", re.IGNORECASE)
_COMPARED = re.compile(r"\b(?:than|since|from|versus|vs\.?|compared (?:to|with)|(?:those|that)) (?:in |of )?$")
_CITED_BEFORE = re.compile(
    r"(?:et al\.,? \(?|\([A-Z][\w &]+, "
    r"|\b(?i:published|said|wrote|(?:data|figures|statistics|report|study) released) (?:in|on) )$"
)
# These date a statement only before "that": "5,000 cases were reported in 2024" is about 2024.
_REPORTED = re.compile(r"\b(?:reported|announced|stated|confirmed|estimated|found) (?:in|on) $")
_CITED_AFTER = re.compile(r" (?:[A-Z]\w+ ){0,3}(?:report|study|survey|analysis|paper|article|filing|audit|review)\b")
_STATES_A_FACT = re.compile(r"\b(?:is|are|exceeds?|beats?|tops?|match(?:es)?|trails?|above|below|than)\b(?! published)")
_ASIDE = re.compile(r",? (?:with|despite|including|peaking|thanks to|(?:helped|led|driven) by|(?:al)?though|but) ")


@dataclass(frozen=True, slots=True)
class Period:
    """The end of the time that a claim covers, and whether the claim is a forecast.

    A source can report on a period only from its last day, `end`. A forecast may rest on sources of any age.
    """

    end: date | None
    is_forecast: bool


def find_period(claim: str, period_end: str | None, today: date) -> Period:
    """Return a claim's period, which ends at `period_end` if that is given, or else at the latest time it is about.

    An uncertain end is taken at its earliest. A claim that mentions no time has no end.
    """
    text = with_english_quarters(with_english_months(tidy(claim), abbreviated=False))
    found = find_mentions(text)
    mentions = _dates_reported_on(found, text)
    stated = read_date(period_end)
    end = stated.earliest_end if stated else _latest_end(mentions, text, blanked(text, found))
    is_unfinished = end is not None and end > today
    return Period(end, is_unfinished or is_prediction(text, mentions[-1].end if mentions else len(text)))


def _dates_reported_on(mentions: list[Mention], text: str) -> list[Mention]:
    """Return those of a claim's dates that it is about.

    Where it has a definite date, that leaves out a citation's date, a number that only may be a year, and a later time
    that is only named.
    """
    if any(_dates_own_event(mention, text) for mention in mentions):
        # Citations are set aside below, so the later times that a publication only names must go first.
        mentions = without_horizons(mentions, text)
    uncited = [mention for mention in mentions if not _is_citation(mention, text)]
    plain = [mention for mention in uncited if mention.is_plain]
    # In "The 2024 floods were worse than in 2019", the plain date is only a yardstick.
    is_anchored = any(not _COMPARED.search(_lead_in(mention, text)) for mention in plain)
    return without_horizons(plain, text) if is_anchored else uncited or mentions


def _latest_end(mentions: list[Mention], text: str, undated: str) -> date | None:
    """Return the day on which a claim's period ends, given the dates that it is about, or None if there are none.

    `undated` is the text without its dates, so that a citation's month is not taken for a part of the period.
    """
    if not mentions:
        return None
    end = max(_end_of(mention, text) for mention in mentions)
    if any(mention.span != DateSpan.of_months(mention.span.first.year) for mention in mentions):
        return end
    # "In 2024, first-quarter sales rose" is about a quarter, but not "Sales rose in 2024 despite a weak first quarter".
    aside = _ASIDE.search(text, mentions[-1].end)
    part = part_named_apart(undated[: aside.start()] if aside else undated, end.year)
    return min(end, part.earliest_end) if part else end


def _end_of(mention: Mention, text: str) -> date:
    """Return the day on which one date ends a claim's period, allowing for words such as "since" and "before"."""
    lead_in = _lead_in(mention, text)
    if _OPEN_START.search(lead_in) or _OPEN_END.match(text, mention.end) or _is_citation(mention, text):
        return mention.span.first
    if _UP_TO.search(lead_in):
        return mention.span.first - timedelta(days=1)
    return mention.span.earliest_end


def _is_citation(mention: Mention, text: str) -> bool:
    """Return whether a date is that of a publication or statement, as in "according to a 2025 report".

    Such a publication may itself be a source, and may have come out on the date's first day.
    """
    lead_in = _lead_in(mention, text)
    if _REPORTED.search(lead_in) and text.startswith((" that ", ", that "), mention.end):
        return True
    return bool(_CITED_BEFORE.search(lead_in) or _CITED_AFTER.match(text, mention.end))


def _dates_own_event(mention: Mention, text: str) -> bool:
    """Return whether a mention dates a publication or statement that may be the very event which the claim reports.

    That is so in "The 2025 timetable was published in April 2023". It is not so in "2024 sales are above the forecast
    published in May 2023", where the claim has already stated something else.
    """
    return _is_citation(mention, text) and not _STATES_A_FACT.search(text, 0, mention.start)


def _lead_in(mention: Mention, text: str) -> str:
    """Return the `CONTEXT` characters of the text that come just before a date."""
    return text[max(0, mention.start - CONTEXT) : mention.start]

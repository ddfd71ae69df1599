"""Tells a year from a quantity with the same digits: "in 2030" from "2030 people"."""

import re
from typing import Literal

Sense = Literal["year", "quantity", "unclear"]

CONTEXT = 40
"""The number of characters on either side of a date that are read to tell what it means."""

_CURRENCY = r"usd|eur|gbp|chf|jpy|cny|inr|aud|cad|sek|nok|dkk|rs\.?"
_MEASURE = (
    r"percent|per|pct|thousand|million|billion|trillion|bn|mn|[kcm]?m|[km]?g|[kmgt]wh?|[kmgt]b|[kmg]?hz|bit|mph|rpm"
    rf"|ft|feet|lbs?|sq|square|cubic|metric|tonnes|tons|units|dollars|euros|pounds|yen|yuan|rupees|{_CURRENCY}|teus?"
    r"|hours|points|(?:kilo)?met(?:re|er)s?|miles?|acres?|hectares?|lit(?:re|er)s?|calories|kcal|seat|strong|of them"
)
_COUNTED = (
    r"people|persons|men|women|children|staff|personnel|crew|police|aircraft|cattle|sheep|fish|employees|workers|jobs"
    r"|deaths|cases|patients|students|adults|respondents|participants|residents|homes|households|cars|vehicles"
    r"|Menschen|Personen|Mitarbeiter|personas|personnes|persone|pessoas|человека?"
)
# Plurals that a year describes more often than a number counts them.
_DATED = (
    r"sales|revenues|profits|earnings|results|figures|numbers|statistics|levels|prices|rates|exports|imports|emissions"
    r"|elections|olympics|games|finals|accounts|losses|costs|volumes|totals|estimates|shipments|deliveries|temperatures"
    r"|arrivals|bookings|wages|margins|returns|yields"
)
# A number cannot count these, unless they only qualify a further noun, as in "2024 production workers".
_UNCOUNTED = (
    r"revenue|profit|loss|income|turnover|output|production|growth|inflation|spending|demand|traffic|budget|GDP"
)
_VERBS = (
    r"was|is|has|does|saw|shows|says|marks|marked|remains|ranks|stands|looks|brings|brought|sets?|becomes|became|broke"
)
_LINKS = rf"{_VERBS}|its|as|and|or|to|in|on|at|by|of|for|from|with|the|an?|than|when|after|despite|\w+ed"
_ADJECTIVES = r"(?:(?:new|more|fewer|extra|additional|other|young|local|electric|full-time|part-time) ){0,2}"


def _compile_at_end(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that ignores case, and matches only at the end of a text."""
    return re.compile(rf"(?:{pattern})$", re.IGNORECASE)


_LABEL_OR_MONEY = _compile_at_end(
    rf"[$€£¥₹#=] ?|(?<!\d)\d{{3}}-|\b(?:{_CURRENCY}|no\.|number|flight|route|room|model|iso|rfc|version|article|section"
    r"|resolution|page|agenda|vision|russell|windows) "
)
_OPENS_RANGE = _compile_at_end(r"(?:^|[.!?;:,] )(?:from|between) (?:\d{4} (?:to|and|-) )?")
_OPENS_SENTENCE = _compile_at_end(r"(?:^|[.!?;:,] )(?:in|during|for|by|since) ")
_TIME_WORD = _compile_at_end(
    r"(?<!\bone )(?<!\b1 )\b(?:in|during|since|until|till|through|throughout|before|after|year|calendar|end of|as of"
    r"|founded|established|published|dated|born|jahre?|en|em|nel|в) "
)
_PREPOSITION = _compile_at_end(r"\b(?:from|between|for|by) ")
_DETERMINER = _compile_at_end(r"(?:\b(?:the|its|their|his|her|our|an?)|'s) ")
_AMOUNT_WORD = _compile_at_end(
    r"\b(?:about|approximately|roughly|nearly|almost|some|only|just|exactly|at|least|(?:more|fewer|less) than"
    r"|(?:total|population|staff|workforce|capacity|average|sample|score|height|length|crowd|audience|fleet|toll"
    r"|attendance|headcount|count|turnout|tally|vote|price)(?: of| is| was|:)|there (?:are|were)"
    r"|has|have|had|hit|made|sold|built|employs|seats|holds|costs?|(?!ended|closed|finished|started|entered)\w{3,}ed"
    r"|(?:rose|fell|grew|dropped|climbed|increased|up|down) (?:to|by)) "
)
_IS_MEASURE = re.compile(rf" ?[%€$£+人名个個件台辆吨元円명]|[ -](?:{_MEASURE})\b", re.IGNORECASE)
_IS_TARGET = re.compile(r" (?:\w+ )?(?:targets?|goals?|agenda|deadline)\b", re.IGNORECASE)
_IS_COUNTED = re.compile(rf" {_ADJECTIVES}(?:{_COUNTED})\b")
_IS_DATED = re.compile(
    rf"[年년]| (?:{_DATED})\b| (?:(?:net|gross|annual|total|operating) )?(?:{_UNCOUNTED})(?:[.,;]|$| (?:{_LINKS})\b)"
)
_IS_SUBJECT = re.compile(rf" (?:{_VERBS})\b")
_IS_PLURAL = re.compile(rf" (?:(?!(?:{_LINKS})\b)[A-Za-z-]+ ){{0,2}}(?!(?:{_LINKS})\b)[A-Za-z-]{{2,}}[^\Wsui]s\b")
_IS_DATED_ITSELF = re.compile(r" (?:in|during|as of) \d{4}")
_RANGE = re.compile(r"(?: (?:to|and|or) | - )\d[\d,]*")
_RANGE_SO_FAR = _compile_at_end(r"\d{4} (?:to|and|or|-) |(?:\d{4}, )+\d{4},? (?:and|or) ")


def sense_of(before: str, after: str) -> Sense:
    """Return whether four digits are a year, a quantity or unclear, given the text before and after them."""
    if _LABEL_OR_MONEY.search(before):
        return "quantity"
    if _OPENS_SENTENCE.search(before):
        return "year"
    if (joined := _RANGE.match(after)) and not _TIME_WORD.search(before):
        # In "from 1900 to 2023 employees", what follows the second number speaks for both.
        after = after[joined.end() :]
    if _OPENS_RANGE.search(before) and not _IS_MEASURE.match(after):
        # "Between 2020 and 2024 people moved north" reads either way.
        return "unclear" if is_counting(after) or _IS_PLURAL.match(after) else "year"
    if is_counting(after):
        return "quantity"
    if _DETERMINER.search(before):
        return "quantity" if _IS_TARGET.match(after) else "year" if _IS_DATED.match(after) else "unclear"
    if _TIME_WORD.search(before) or _IS_DATED.match(after):
        return "year"
    # In "rose from 1900 to 2023" and "in 2022, 2023 and 2024", what precedes the first number speaks for all.
    before = _RANGE_SO_FAR.sub("", before)
    if _AMOUNT_WORD.search(before) or _IS_DATED_ITSELF.match(after) or _IS_PLURAL.match(after):
        return "quantity"
    return "year" if _PREPOSITION.search(before) or _TIME_WORD.search(before) or _IS_SUBJECT.match(after) else "unclear"


def is_counting(after: str) -> bool:
    """Return whether the text after a number is plainly what that number counts or measures, such as "people"."""
    return bool(_IS_MEASURE.match(after) or _IS_COUNTED.match(after))

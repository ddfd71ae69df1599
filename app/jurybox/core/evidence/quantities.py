"""Reads the amounts in a text, so that "1.49M" equals "1,490,000"."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from jurybox.core.voting.answers.number_words import NUMBER_WORDS, SCALES, read_number_words


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    """Invert a map from meanings to their comma-separated spellings, so that each spelling gives its meaning."""
    return {spelling: meaning for meaning, listed in spellings.items() for spelling in listed.split(",")}


_SCALES = _by_spelling(
    {
        "1e2": "hundred",
        "1e3": "thousand,k,千",
        "1e4": "万,萬",
        "1e5": "lakh,lakhs",
        "1e6": "million,millions,millionen,millones,m,mn,mm,mln,mil,mio",
        "1e7": "crore,crores",
        "1e8": "亿,億",
        "1e9": "billion,billions,b,bn,bln,mrd,milliarden,milliards",
        "1e12": "trillion,trillions,t,tn,trn,万亿",
    }
)
_UNITS = _by_spelling(
    {
        "%": "%,percent,per cent,pct,pc",
        "pp": "percentage points,percentage point,pp",
        "$": "$,usd,dollars,dollar",
        "€": "€,eur,euros,euro",
        "£": "£,gbp",
        "¥": "¥,jpy,cny,yen,yuan",
        "₹": "₹,inr,rupees",
        "bp": "basis points,bps",
        "m": "metres,meters,metre,meter",
        "km": "km,kilometres,kilometers",
        "ft": "feet,ft",
        "mi": "miles",
        "kg": "kg,kilograms",
        "t": "tonnes,tons",
        "MW": "mw,megawatts",
        "GW": "gw,gigawatts",
        "MWh": "mwh",
        "GWh": "gwh",
        "TWh": "twh",
    }
    | {span: f"{span},{span}s" for span in ("minute", "hour", "day", "week", "month", "year")}
)
_MULTIPLES = {
    "bp": ("0.01", "pp"), "km": ("1e3", "m"), "t": ("1e3", "kg"), "GW": ("1e3", "MW"), "GWh": ("1e3", "MWh"),
    "TWh": ("1e6", "MWh"),
}  # fmt: skip
_RATES = ("%", "pp")


def _any_of(spellings: Iterable[str]) -> str:
    """Return a regular expression that matches any of the spellings, trying the longest first."""
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_SMALL = _any_of(NUMBER_WORDS - SCALES.keys() - {"half"})
_LARGE = _any_of(SCALES)
# A lone "one" is more often a pronoun.
_IN_WORDS = re.compile(
    rf"\b(?!one\b(?! (?:{_LARGE}|per ?cent|point|and a half)))(?:{_SMALL}|a(?= (?:{_LARGE})))"
    rf"(?: and a half| point(?: (?:{_SMALL}))+|(?:[ -](?:{_SMALL}|{_LARGE})|(?<=hundred) and (?:{_SMALL})){{0,12}})\b",
    re.IGNORECASE | re.ASCII,
)
_HALF_A = re.compile(rf"\bhalf a (?={_LARGE})", re.IGNORECASE)
_RANGE = re.compile(
    r"(?<![\w.,])(?P<low>\d{1,3}(?:\.\d+)?)(?:-| to | and )(?P<high>\d{1,3}(?:\.\d+)?)"
    rf"(?P<measure> ?(?:%|(?:{_LARGE}|percent|[mb]n?)\b))",
    re.IGNORECASE | re.ASCII,
)
_QUANTITY = re.compile(
    r"(?=[-$€£¥₹.\d]|usd|eur|gbp|jpy|cny|inr)"  # Passes quickly over what cannot begin an amount.
    r"(?:(?<![\w%])(?P<minus>-))?(?:(?P<currency>[$€£¥₹]|\b(?:usd|eur|gbp|jpy|cny|inr)) ?|(?<![a-z\d])(?<![a-z]-))"
    r"(?P<number>\d{1,3}(?: \d{3}){1,5}(?!\d)|\d{1,18}(?:[.,']\d{1,18}){0,6}|(?<![\w.])\.\d{1,18})"
    rf"(?:[ -]?(?P<scale>{_any_of(_SCALES)})(?![a-z]))?(?: ?(?P<unit>{_any_of(_UNITS)})(?![a-z]))?",
    re.IGNORECASE | re.ASCII,
)


class StatedQuantity(NamedTuple):
    """An amount that a text states, with its unit if it gives one."""

    value: Decimal
    unit: str | None

    def is_comparable(self, other: "StatedQuantity") -> bool:
        """Return whether two amounts could measure the same thing, going by their units.

        A currency or a measure may be left unsaid, but a percentage is never a plain number.
        """
        units = (self.unit, other.unit)
        return self.unit == other.unit or (None in units and not any(unit in _RATES for unit in units))


def find_quantities(text: str) -> Iterator[tuple[StatedQuantity, re.Match[str]]]:
    """Yield each amount in a text from `tidy`, with its match. Digits in a name, such as "COVID-19", are no amount."""
    for match in _QUANTITY.finditer(text):
        value = _parse_number(match["number"])
        if match["scale"]:
            value *= Decimal(_SCALES[match["scale"].lower()])
        spelt = match["currency"] or match["unit"]
        unit = _UNITS[spelt.lower()] if spelt else None
        if unit in _MULTIPLES:
            factor, unit = _MULTIPLES[unit]
            value *= Decimal(factor)
        yield StatedQuantity(-value if match["minus"] else value, unit), match


def with_digits(text: str) -> str:
    """Return the text with its number words in digits, so that "twenty-five percent" becomes "25 percent"."""

    def digits(words: re.Match[str]) -> str:
        """Rewrite matched number words in digits, or leave them as they are if they spell no number."""
        number = read_number_words(re.split("[ -]", words[0].lower()))
        return words[0] if number is None else f"{Decimal(number.numerator) / number.denominator:f}"

    if NUMBER_WORDS.isdisjoint(re.findall("[a-z]+", text.lower())):
        return text
    return _IN_WORDS.sub(digits, _HALF_A.sub("0.5 ", text))


def with_whole_ranges(text: str) -> str:
    """Return the text with both ends of each range in full, so that "2-3 million" becomes "2 million to 3 million"."""
    return _RANGE.sub(r"\g<low>\g<measure> to \g<high>\g<measure>", text)


def without_quantities(text: str) -> str:
    """Return the text with each amount, including its scale and unit, replaced by a space."""
    return _QUANTITY.sub(" ", text)


def _parse_number(number: str) -> Decimal:
    """Parse digits whose points and commas may separate either thousands or decimals.

    The last separator is the decimal one, unless it is repeated (1.490.000) or is a comma before three digits.
    """
    marks = re.findall(r"[.,]", number)
    digits = re.sub(r"\D", "", number)
    if not marks or marks.count(marks[-1]) > 1 or re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        return Decimal(digits)
    return Decimal(digits).scaleb(-len(number.rpartition(marks[-1])[2]))

"""Reads an answer that is one number, perhaps with a unit, exactly: 0.25 is 1/4, but 0.333 is not 1/3."""

import re
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from jurybox.core.voting.answers.number_words import PARTS, SCALES, VOCABULARY, read_number_words

# Converting digits takes quadratic time, so longer numbers are compared as text.
_LONGEST = 200

# A key cannot make 5 equal to both $5 and €5 and keep those two apart. Dollars are the ones that go without saying.
_UNITS = {
    spelling: unit
    for unit, spellings in {
        "": ("$", "us$", "usd", "dollar", "dollars"),
        "€": ("€", "eur", "euro", "euros"),
        "£": ("£", "gbp"),
        "¥": ("¥",),
        "₹": ("₹", "inr"),
        "%": ("%", "percent", "per cent"),
        "°": ("°", "degree", "degrees"),
    }.items()
    for spelling in spellings
}

_PREFIX = re.compile(
    r"(?P<sign>[-+]|minus |negative )?(?:(?P<currency>[$€£¥₹]|us\$|usd|eur|gbp|inr) ?(?P<late_sign>-)?)?",
    re.IGNORECASE,
)
_NUMERAL = re.compile(
    r"""(?: (?P<whole>[1-9][0-9]*+)[ ] )?
        (?P<numerator>0|[1-9][0-9]*+) [ ]?/[ ]? (?P<denominator>[1-9][0-9]*+) (?![^ %°])
      | (?P<decimal>
            (?: [1-9][0-9]{0,2} (?: (?:,[0-9]{3})++ | (?:'[0-9]{3})++ )
              | [1-9][0-9]{0,2} (?=[ ]0) (?:[ ][0-9]{3})++    # "1 000" is a number; "100 200" may be a list
              | [1-9][0-9]*+
              | 0[0-9]{0,2}                                   # 042 is padded; 00420 is a code
              | (?=\.[0-9])
            ) (?:\.[0-9]++)?
        )
        (?: [eE](?P<exponent>[-+]?[0-9]{1,3}) | [ ]?[×*x][ ]?10\^(?P<power>-?[0-9]{1,3}) )?""",
    re.VERBOSE,
)
_FACTOR = r"[^\W\d_]++(?:\^-?[0-9])?"
_UNIT = re.compile(rf"[$€£¥₹%°]|°?{_FACTOR}(?:[ /*]{_FACTOR}){{0,2}}(?:/\({_FACTOR}[ *]{_FACTOR}\))?|")
_MARK_IN_NUMBER = re.compile(rf"(?<=ty)-|-(?={'|'.join(PARTS)})|(?:(?<=thousand)|(?<=llion)),(?= )", re.IGNORECASE)


class AnswerQuantity(NamedTuple):
    """An answer that is one exact number, with its unit or "" for none."""

    amount: str
    """A whole number or a reduced fraction, which is in brackets where a unit could pass for its denominator."""
    unit: str


def read_quantity(text: str) -> AnswerQuantity | None:
    """Return the quantity that the whole of `text` states, or None where it states something else."""
    prefix = _PREFIX.match(text)
    if not prefix or len(text) > _LONGEST or (prefix["sign"] and prefix["late_sign"]):
        return None
    rest = text[prefix.end() :]
    number = _read_numeral(rest) or _read_words(rest)
    if not number:
        return None
    amount, unit = number[0], number[1].replace(" / ", "/")
    if not _UNIT.fullmatch(unit):
        return None
    unit = _UNITS.get(unit.lower(), unit)
    if prefix["currency"]:
        currency = _UNITS.get(prefix["currency"].lower())
        if currency is None or unit not in ("", currency):
            return None
        unit = currency
    if prefix["late_sign"] or prefix["sign"] not in (None, "+"):
        amount = -amount
    return AnswerQuantity(f"({amount})" if unit and amount.denominator > 1 else str(amount), unit)


def _read_numeral(text: str) -> tuple[Fraction, str] | None:
    """Read a number in digits from the start of a text. Return its exact value and the rest of the text, or None."""
    numeral = _NUMERAL.match(text)
    if not numeral:
        return None
    if numeral["denominator"]:
        amount = Fraction(int(numeral["numerator"]), int(numeral["denominator"]))
        if numeral["whole"] and amount >= 1:
            return None
        amount += int(numeral["whole"] or 0)
    else:
        amount = Fraction(re.sub("[,' ]", "", numeral["decimal"]))
        if exponent := numeral["exponent"] or numeral["power"]:
            amount *= Fraction(10) ** int(exponent)
    rest = text[numeral.end() :].lstrip()
    scale, _, unit = rest.partition(" ")
    if scale.lower() in SCALES:
        return amount * SCALES[scale.lower()], unit
    return amount, rest


def _read_words(text: str) -> tuple[Fraction, str] | None:
    """Read a number in English words from the start of a text. Return its value and the rest of the text, or None."""
    words = _MARK_IN_NUMBER.sub(" ", text).split()
    spelled = list(takewhile(VOCABULARY.__contains__, map(str.lower, words)))
    amount = read_number_words(spelled) if spelled else None
    return None if amount is None else (amount, " ".join(words[len(spelled) :]))

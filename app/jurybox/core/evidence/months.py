"""The names of the months and quarters, in English and in other languages."""

import re
from collections import defaultdict
from functools import cache

_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LANGUAGES = "ar bg ca cs da de el es fi fr he hi hr hu id it nb nl pl pt ro ru sk sv tr uk"
_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0963]){3,}")
_ORDINALS = (
    r"1|i\b|一|上|前|erste|premi[eè]r|prim|eerste|перв",
    r"2|ii\b|二|下|后|後|zweite|deuxième|second|segund|tweede|втор",
    r"3|iii\b|三|dritte|troisième|ter[cz]|derde|трет",
    r"4|iv\b|四|vierte|quatrième|cuart|quart|vierde|четв",
)
_ORDINAL = "|".join(_ORDINALS)
_PART = re.compile(
    rf"\b(?P<ordinal>{_ORDINAL})[^\W\d]{{0,5}}\.? (?:(?P<quarter>quartal|trimestre|kwartaal|квартал)"
    r"|halbjahr|semestre|полугоди)\w{0,2} (?:del? |di )?(?P<year>\d{4})",
    re.IGNORECASE,
)
_EAST_ASIAN_PART = re.compile(
    rf"(?P<year>\d{{4}}) ?[年년] ?第?(?P<ordinal>{_ORDINAL}) ?(?:(?P<quarter>季度?|四半期|분기)|半[年期]?)"
)

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
"""A pattern for an English month, in full or abbreviated."""


def month_number(name: str) -> int:
    """Return the number, from 1 to 12, of an English month's name that matched `MONTH`."""
    return _ENGLISH.index(name[:3].casefold()) + 1


def with_english_months(text: str, *, abbreviated: bool) -> str:
    """Return the text with the names of months in other languages replaced by English ones.

    Running text should leave `abbreviated` off, since "set", "out" and "ago" are months in Portuguese.
    """
    names = _foreign_months(abbreviated)
    return _WORD.sub(lambda word: names.get(word[0].lower(), word[0]), text)


def with_english_quarters(text: str) -> str:
    """Return the text with "im ersten Quartal 2024" or "2024年第一季度" rewritten as "Q1 2024", and halves likewise."""

    def english(part: re.Match[str]) -> str:
        """Rewrite one matched quarter or half of a year in the form "Q1 2024" or "H1 2024"."""
        number = next(n for n, names in enumerate(_ORDINALS, 1) if re.fullmatch(names, part["ordinal"], re.IGNORECASE))
        return f" {'Q' if part['quarter'] else 'H'}{number} {part['year']} "

    return _EAST_ASIAN_PART.sub(english, _PART.sub(english, text))


@cache
def _foreign_months(abbreviated: bool) -> dict[str, str]:
    """Return a map from other languages' names of months, taken from Babel, to English abbreviations such as "jan"."""
    from babel import Locale

    meanings: defaultdict[str, set[int]] = defaultdict(set)
    for language in _LANGUAGES.split():
        for widths in Locale(language).months.values():
            for width in ("wide", "abbreviated") if abbreviated else ("wide",):
                for number, name in widths[width].items():
                    meanings[name.lower().rstrip(".")].add(number)
    # A word with two meanings is left unread: "listopad" is November in Polish and October in Croatian.
    return {
        name: _ENGLISH[min(numbers) - 1]
        for name, numbers in meanings.items()
        if len(numbers) == 1 and not re.fullmatch(MONTH, name)
    }

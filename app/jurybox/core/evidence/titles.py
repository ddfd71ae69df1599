"""Reduces a title to what it says, without the marks that syndication adds."""

import html
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from jurybox.core.evidence.mentions import tidy
from jurybox.core.evidence.polarity import Polarity, polarity_of
from jurybox.core.evidence.publishers import WELL_KNOWN, fold, outlet_key
from jurybox.core.evidence.quantities import find_quantities, with_digits, without_quantities
from jurybox.core.evidence.vocabulary import CHARACTERS, FILLERS, MARKERS, OPPOSITES, stem_of, words_of

_LONGEST = 300
_BLANKS = {
    "", "untitled", "no title", "n/a", "na", "none", "null", "unknown", "home", "homepage", "page not found",
    "404 not found", "access denied", "just a moment", "press release", "not available",
}  # fmt: skip
_MARKUP = re.compile(r"</?(?:b|i|em|strong|mark)>")
_TAGS = r"updated?|wrapup|refile|corrected|exclusive|breaking|analysis|video|watch|live|report|快讯|独家|速報|속보"
_WIRE_TAG = re.compile(
    rf"^(?:(?:{_TAGS})(?: \d)? ?(?::|-(?!\w+-)) ?|[\[【](?:{_TAGS})[\]】] ?)+| ?\((?:{_TAGS}|图|圖)\)$", re.IGNORECASE
)
_CUT_SHORT = re.compile(r" ?(?:\b[^\W\d]{1,20})?\.\.\.$", re.ASCII)
_TAIL = re.compile(
    r"(?P<rest>.+)(?: -+ | ?(?P<bar>[|·•_]) ?| [(\[]|(?<=[^\x00-\x7f])[-(])(?P<credit>[^|()\[\]]+)[)\]]?"
)
_HEAD = re.compile(r"[(\[【]?(?P<credit>[^:|)\]】]{2,40}?)(?:[:)\]】]| [-|])[ -]*(?P<rest>.+)")
_CHARACTER = re.compile(f"[{CHARACTERS}]")


@dataclass(frozen=True, slots=True)
class Title:
    """A source's title, reduced to the features by which titles are compared."""

    stems: tuple[str, ...]
    """The stems of the title's words. In scripts that are written without spaces, they are characters or pairs."""
    figures: frozenset[object]
    """Amounts, years, months and labels such as Q3 or "exports": what tells one issue of a series from the next."""
    names: frozenset[str]
    """The stems of the words that have a capital where a sentence would have none."""
    polarity: Polarity
    is_cut_short: bool

    @property
    def subject_length(self) -> int:
        """Return how many stems the title's first word may span: three in Chinese, Japanese or Korean, else one."""
        return 3 if _CHARACTER.match(self.stems[0]) else 1


def read_title(written: str, outlets: Container[str]) -> Title | None:
    """Reduce a written title to a `Title` for comparison, or return None for a blank or a placeholder like "Untitled".

    `outlets` are the keys of the outlets whose name may have been added to the title.
    """
    return _parse_title(_without_credits(tidy(_MARKUP.sub("", html.unescape(written[:_LONGEST]))), outlets))


def _without_credits(title: str, outlets: Container[str]) -> str:
    """Return a title without an outlet's name at its start or end, as in "Ferry has its best year - Coast Wire"."""

    def is_outlet(name: str) -> bool:
        """Return whether a name is that of one of the claim's outlets, or of a well-known one."""
        key = outlet_key(name.removesuffix(".com"))
        return key is not None and (key in outlets or key in WELL_KNOWN)

    if (head := _HEAD.fullmatch(title)) and is_outlet(head["credit"]):
        title = head["rest"]
    while (tail := _TAIL.fullmatch(title)) and (is_outlet(tail["credit"]) or _looks_like_credit(tail)):
        title = tail["rest"].rstrip()
    return title


def _looks_like_credit(tail: re.Match[str]) -> bool:
    """Return whether the matched end of a title looks like an outlet's credit: a short name after a whole headline.

    In "Monthly port figures - Hamburg" the one word is the point of the title, so it is no credit.
    """
    credit, words = tail["credit"], fold(tail["credit"]).split()
    is_headline = len(tail["rest"].split()) >= 4 or len(_CHARACTER.findall(tail["rest"])) >= 8
    is_name = len(words) <= 4 and not credit[0].islower() and not re.search(r"\d", credit)
    is_set_apart = len(words) > 1 or bool(tail["bar"] or _CHARACTER.match(credit))
    return is_headline and is_name and is_set_apart and MARKERS.isdisjoint(words) and not polarity_of(credit).is_negated


@lru_cache(maxsize=4096)
def _parse_title(written: str) -> Title | None:
    """Extract the stems, figures, names and polarity of a title that has no credits.

    None is a blank or a placeholder.
    """
    whole = _WIRE_TAG.sub("", written)
    title = _CUT_SHORT.sub("", whole) if whole.endswith("...") else whole
    text = with_digits(fold(title))
    if fold(whole).rstrip(".") in _BLANKS:
        return None
    figures: set[object] = {amount.value for amount, _ in find_quantities(text)} if re.search(r"\d", text) else set()
    words = [word for token in (without_quantities(text) if figures else text).split() for word in words_of(token)]
    figures.update(word[:3] if word in MARKERS else word for word in words if word in MARKERS or word[-1].isdigit())
    figures.update(OPPOSITES.findall(text))
    stems = tuple(stem_of(word) for word in words if word not in FILLERS)
    if not stems:
        return None
    return Title(stems, frozenset(figures), _names_in(title).intersection(stems), polarity_of(title), title != whole)


def _names_in(title: str) -> frozenset[str]:
    """Return the stems of a title's capitalised words after the first, or none if all its words have capitals."""
    rest = title.split()[1:]
    capitals = [token for token in rest if not token.islower() and token != token.lower()]
    if not capitals or not any(token.islower() and len(token) > 3 and token not in FILLERS for token in rest):
        return frozenset()
    return frozenset(stem_of(word) for token in capitals for word in words_of(fold(token)))

"""The key under which a free-text answer is grouped with others of the same meaning.

Merging two different answers is worse than leaving two equal ones apart, so every step rewrites only what has one
reading. Stored elections are recounted with these keys: a change to what merges is a change to past results, which is
why the steps depend on nothing but the standard library.
"""

import re
import unicodedata
from functools import lru_cache

from jurybox.core.voting.answers.characters import plain_characters
from jurybox.core.voting.answers.final import has_second_thoughts
from jurybox.core.voting.answers.json_text import canonical, whole_json
from jurybox.core.voting.answers.latex import plain_maths
from jurybox.core.voting.answers.letter_case import CASED_ALONE, fold_case
from jurybox.core.voting.answers.number_words import NUMBER_WORDS
from jurybox.core.voting.answers.quantities import read_quantity
from jurybox.core.voting.answers.reasoning import Unreadable, without_reasoning
from jurybox.core.voting.answers.wrappers import unwrap

_PLACEHOLDER = re.compile(
    r"""</?[a-z][\w '/-]*+>
      | \{\{ [\w ]++ \}\}
      | (?-i: \$ (?:ANSWER|LETTER) )
      | \$? [\[{] (?: (?:insert|your|final|the)[ _] ){0,3} answer (?:[ _]here)? [\]}]""",
    re.IGNORECASE | re.VERBOSE,
)
_RELATIONS = frozenset({"<", ">", "=", "<=", ">=", "!="})

# "B) 12" picks option B. "B. Franklin" and "A: 12" need not, and "(A) or (C)" picks two.
_OPTION = re.compile(r"(?:(?:option|choice|letter) )?(?:\(([a-z])\)|\[([a-z])\]|([a-z])\)?)", re.IGNORECASE)
_LABELLED_OPTION = re.compile(
    r"""(?: (?i:option|choice)[ ] \(?([A-J])\)? [.:]
          | (?:(?i:option|choice)[ ])? \(?([A-J])\) [.:]?
          | ([A-J])\. (?=[ ]-?[$0-9])
        )[ ]""",
    re.VERBOSE,
)
_LOOSELY_LABELLED_OPTION = re.compile(r"(?:\(([A-Ja-j])\) ?|([A-Ja-j])(?:[.:)]| -) )(?![A-J]$)")
_QUALIFIES_OPTION = re.compile(
    r"""^(?: (?:and|or|nor|is|was|are|if|but|incorrect|wrong)\b | [,&/+*=] | \([IVX]++\) )
      | (?<![\w^]) [A-J] (?: \) | \.[ ] | [ ]is[ ](?:right|correct) )
      | \b (?:and|or|[Oo]ption) [ ][A-J]\b""",
    re.VERBOSE,
)
_DISCUSSES_OPTION = re.compile(
    r"""\b(?: wrong|incorrect|mistaken?|trap|distractor|tempting|unlikely|implausible|ruled[ ]out|eliminated|rejected
            | excluded|however|instead|nope|guess|go[ ]with|I[ ](?:think|choose|pick|mean) )\b
      | \bbut[ ](?-i:[A-J])\b | ^\S++[ ](?:is[ ]not|isn't|is[ ]too|cannot|can't)\b
      | [✗✘❌] | \?[ ] | [,;][ ](?:but|so|yet)\b
      | (?: \bnot | n't | \bcannot ) (?:[ ]be)? [ ](?:right|correct|true|it|this|the|fit|work|apply|match|hold)\b
      | [ ](?:is|are|was|seems|looks|fails|does|did|can|would)(?:n't|not)?\b [^.;]{0,80}+ [.;][ ]\w
      | [ ](?:is[ ](?:false|out)|fails)\b
      | (?: \b(?:is|be|so|choose|pick|select|with|it's|therefore|thus|hence|answer:?) | [→>—,;:] )
        ,?[ ]\(?(?-i:[A-J])\)?(?:$|[.,;!])""",
    re.IGNORECASE | re.VERBOSE,
)
_BOLD_LABEL = re.compile(r"^\*\*(\(?[A-J][.):])\*\*(?= )")

# In code, indentation and case carry meaning.
_PYTHON_BLOCK = re.compile(r"^[ \t]*+(?:def|class|for|while|if|with|try)\b[^\n]*+(?<=[:\r])\n++[ \t]", re.MULTILINE)

_FORMULA = re.compile(r"[\^=]|\w[+*/(]\w")
_PI = re.compile(r"(?<![^\W\d])pi(?![^\W\d])")
# LaTeX needs the space in "\Delta x", which nobody types in "Δx".
_SPACE_AFTER_GREEK = re.compile(r"(?<=[Α-ω])(?<![Α-ω]{2}) (?=[a-zA-Z](?![a-zA-Z]))")
_SPACED_SIGN = re.compile(r" ?([-+*/^=<>,;:()\[\]{}|×±≤≥≠%°]) ?")
# 2*x is 2x, but 1/2*x need not be 1/2x, nor is 2*e3 the number 2e3.
_COEFFICIENT = re.compile(r"(?<![\w./^])(?<![/^]-)([0-9.]++)[*× ](?=[a-zπ]++(?![0-9]))")

# A poll reads its answers again at every look for the close, and a file's row is read for its votes and for its gold.
# Short answers have a cache of their own, so that they do not push out the long ones, which cost most.
_LONGEST_SHORT, _LONGEST_CACHED = 500, 20_000


def answer_key(text: str) -> str | None:
    """Return a key that is equal for answers of equal meaning, in time linear in the length of `text`.

    The key is None for what is no answer: a blank, bare punctuation or a template's placeholder.
    """
    if text.isascii():
        if text.isdigit() and text[0] != "0":
            return text
        if text.isalpha() and (word := text.lower()) not in NUMBER_WORDS and word != "pi":
            return text if text in CASED_ALONE else word
    if len(text) <= _LONGEST_SHORT:
        return _short_key(text)
    return _long_key(text) if len(text) <= _LONGEST_CACHED else _compute_key(text)


def _compute_key(text: str) -> str | None:
    """Compute an answer's grouping key, reading it as code, JSON, an option's letter, a quantity or a phrase.

    Return None for a text that is no answer.
    """
    if _PYTHON_BLOCK.search(text) and _PYTHON_BLOCK.search(code := _unwrapped(text)):
        return "\n".join(line.rstrip() for line in code.expandtabs(4).splitlines() if line.strip())
    text = bare_answer(text)
    if (data := whole_json(text)) or text == "[]":
        return canonical(data)
    if _is_no_answer(text):
        return None
    if letter := _option_letter(text, _LABELLED_OPTION):
        return letter.lower()
    if text in CASED_ALONE:
        return text
    text = _SPACE_AFTER_GREEK.sub("", text).replace(" != ", " ≠ ")
    if quantity := read_quantity(text):
        return _PI.sub("π", quantity.amount + fold_case(quantity.unit, is_formula=True))
    return _PI.sub("π", _phrase_key(text))


_short_key = lru_cache(maxsize=256)(_compute_key)
_long_key = lru_cache(maxsize=256)(_compute_key)


def option_label(text: str) -> str | None:
    """Return the letter that an answer to a multiple-choice question picks, or None. "B. Franklin" picks B."""
    return _option_letter(bare_answer(text), _LOOSELY_LABELLED_OPTION)


def bare_answer(text: str) -> str:
    """Return the final answer without prefaces, quotes or markup, on one line and in plain notation.

    An answer that is JSON stays as it is.
    """
    text = _unwrapped(text)
    if whole_json(text):
        return text
    if not text.isascii():
        text = unwrap(plain_characters(text))
    if "\\" in text or "{" in text or "√" in text:
        text = unwrap(plain_maths(text))
    return _BOLD_LABEL.sub(r"\1", " ".join(text.split()))


def _unwrapped(text: str) -> str:
    """Return a text's answer without its reasoning, prefaces, quotes and markup, or "" if it is unreadable."""
    try:
        return unwrap(text if whole_json(text.strip()) else without_reasoning(text))
    except Unreadable:
        return ""


def _is_no_answer(text: str) -> bool:
    """Return whether a text is blank, only punctuation, or a template's placeholder.

    A relation such as < is an answer.
    """
    if text in _RELATIONS:
        return False
    return bool(_PLACEHOLDER.fullmatch(text)) or all(map(_is_punctuation, text))


def _is_punctuation(character: str) -> bool:
    """Return whether a character is Unicode punctuation, or is any ASCII character but a letter or a digit."""
    if character.isascii():
        return not character.isalnum()
    return unicodedata.category(character).startswith("P")


def _is_restatement(text: str) -> bool:
    """Return whether the text after an option's letter may be that option's own text, rather than a comment on it."""
    return not (_QUALIFIES_OPTION.search(text) or _DISCUSSES_OPTION.search(text) or has_second_thoughts(text))


def _option_letter(text: str, labelled: re.Pattern[str]) -> str | None:
    """Return the letter of the multiple-choice option that a text picks, or None.

    The text is either the letter alone, or a letter that matches `labelled` followed by the option's own text.
    """
    option = _OPTION.fullmatch(text)
    if not option:
        option = labelled.match(text)
        if not option or not _is_restatement(text[option.end() :]):
            return None
    return "".join(option.groups(""))


def _phrase_key(text: str) -> str:
    """Return the grouping key of a phrase or formula: its case folded, its signs unspaced, and 2*x written as 2x."""
    text = fold_case(text, is_formula=bool(_FORMULA.search(text)) and text.upper() != "N/A")
    if text.startswith("- "):  # a bullet or a minus: it joins neither reading
        return text
    return _COEFFICIENT.sub(r"\1", _SPACED_SIGN.sub(r"\1", text))

"""Peels what surrounds an answer: prefaces, quotes, Markdown, maths delimiters and closing punctuation."""

import re
from contextlib import suppress

from jurybox.core.voting.answers.final import read_final
from jurybox.core.voting.answers.json_text import whole_json
from jurybox.core.voting.answers.reasoning import Unreadable

# Each layer costs a pass over the text, so their number is bounded.
_MOST_LAYERS = 12

_PAIRS = (
    ("**", "**"),
    ("*", "*"),
    ("_", "_"),
    ("`", "`"),
    ('"', '"'),
    ("'", "'"),
    ("$$", "$$"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("<b>", "</b>"),
    ("<strong>", "</strong>"),
    ("\\begin{equation}", "\\end{equation}"),
    ("\\begin{equation*}", "\\end{equation*}"),
)
_OPENERS = tuple(opener for opener, _ in _PAIRS)
_FRAME = re.compile(
    r"""```(?:[a-z]*+\n)?(?P<fenced>[^`]*+)```
      | (?:(?:sure|ok)[,!.][ ])?here[^\n:]{0,60}+:\s*+(?P<introduced>```json(?s:.)*```|[\[{](?s:.)*[\]}])
      | __(?!(?-i:[a-z_]++)$)(?P<bold>[^_]++)__                     # but __init__ is a name
      | (?:\#{1,6}|[*•])[ ](?P<marked>[^\n]++)
      | (?P<before_postface>[^ ]++) [ ]is[ ](?:the|my)[ ] (?:(?:final|correct|right)[ ])? answer
      | (?P<cut_from_json>[^"]++)",""",
    re.IGNORECASE | re.VERBOSE,
)

_OPENING_WORDS = re.compile(
    r"""(?: (?:therefore|thus|hence|so),
          | (?:ans|result|solution):
          | I[ ](?:think|believe)[ ]it(?:[ ]is|'s)
          | (?: it(?:[ ]is|'s) | I[ ]think | the[ ]solution[ ]is | therefore | thus | hence ) (?=[ ]-?[0-9])
          | it(?:[ ]is|'s) (?=[ ]\S++$)
          | I(?:[ ]would|'d)?[ ](?:choose|pick|say)
        )[ ]""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN_OFF = "I hope it is correct."

_MAY_BE_MARKED = re.compile(r"answer|verdict|result|option|choice|final|[<{#]|\[\[", re.IGNORECASE)
# "$125$ miles" and "**125** miles", but not "$5-$6" or 2**3**4.
_INLINE_PAIR = re.compile(r"(?<![\w\\$*)])(\$|\*\*)(?=\S)([^$*\n]++)(?<![\s\\])\1(?![\w$*{(])")

_SCRIPT_IN_DOLLARS = re.compile(r"(?<=\w)\$([\^_][^$\s]++)\$")

_FACTORIAL = re.compile(r"(?:[0-9)}!]|\b[a-z])!$")


def unwrap(text: str) -> str:
    """Return the answer that `text` states, without its packaging; it is empty where there was only packaging."""
    text = text.replace("\r\n", "\n").strip().removesuffix(_SIGN_OFF).rstrip()
    for _ in range(_MOST_LAYERS):
        if isinstance(whole_json(text), list):
            break
        for peel in (
            _strip_frame,
            _strip_enclosing_pair,
            _marked_answer,
            _strip_closing_punctuation,
            _strip_opening_words,
            _strip_inline_pairs,
        ):
            inner = peel(text)
            if inner is not None:
                text = inner.strip()
                break
        else:
            break
    return text


def _strip_frame(text: str) -> str | None:
    """Return the answer inside a code fence, a heading, a bullet or a phrase such as "7 is the answer", or None."""
    frame = _FRAME.fullmatch(text)
    return "".join(frame.groups("")) if frame else None


def _strip_closing_punctuation(text: str) -> str | None:
    """Return the text without its closing punctuation, or None if it has none. An ellipsis or a factorial stays."""
    if text.endswith((".", ",", ";")) and not text.endswith(("..", "\\,", "\\;")):
        return text[:-1]
    if text.endswith("!") and not _FACTORIAL.search(text.rstrip("!")[-2:] + "!"):
        return text.rstrip("!")
    return None


def _strip_enclosing_pair(text: str) -> str | None:
    """Return the text inside the quotes, emphasis or maths delimiters that enclose all of it, or None."""
    if not text.startswith(_OPENERS):
        return None
    for opener, closer in _PAIRS:
        if text.startswith(opener) and text.endswith(closer):
            inner = text[len(opener) : -len(closer)]
            if closer not in inner.replace("\\$", ""):
                return inner
    if text.startswith("***") and text.endswith("***"):
        return text[2:-2]
    return None


def _strip_opening_words(text: str) -> str | None:
    """Return the text after a preface such as "Therefore," or "I think it is", or None if it has none."""
    opening = _OPENING_WORDS.match(text)
    return text[opening.end() :] if opening else None


def _marked_answer(text: str) -> str | None:
    """Return the answer that a text marks, as with "Answer:" or a tag, or None if it marks none.

    A text that marks two answers is neither of them, so it gives None too.
    """
    with suppress(Unreadable):
        if _MAY_BE_MARKED.search(text) and (final := read_final(text)).is_marked and final.text != text:
            return final.text
    return None


def _strip_inline_pairs(text: str) -> str | None:
    """Return the text without the $...$ or **...** around parts of it, or None if it has none or is JSON."""
    plain = _INLINE_PAIR.sub(r"\2", _SCRIPT_IN_DOLLARS.sub(r"\1", text))
    return plain if plain != text and whole_json(text) is None else None

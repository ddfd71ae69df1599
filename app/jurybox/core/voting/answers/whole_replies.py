"""Tells a reply that gives an answer from one that is prose or code, and must be taken whole."""

import re

from jurybox.core.voting.answers.final import read_final
from jurybox.core.voting.answers.json_text import object_spans, whole_json
from jurybox.core.voting.answers.key import answer_key, bare_answer
from jurybox.core.voting.answers.quantities import read_quantity
from jurybox.core.voting.answers.reasoning import Unreadable, without_reasoning

_MOST_WORDS_IN_A_SHORT_ANSWER = 4
_CHARACTERS_SEARCHED = 1_000
"""How much of each end of a long reply is searched for a marked answer."""
_LEFT_OUT = "\ufffc"
"""Stands for code or text that is not searched. A marked answer that runs on into it is no answer."""

# Chinese, Japanese and Thai put no spaces between words, so a few of their characters count as one.
_UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,4}}|[^\s{_UNSPACED}]++")
_FENCED = re.compile(r"^ {0,3}```[^\n`]*+\n(.*?)(?:^ {0,3}```|\Z)", re.DOTALL | re.MULTILINE)
_CODE_LINE = re.compile(r"^(?:(?: {2,}|\t)(?![ \t]|[-*] |\d++\. ).*+|.*[;{][ \r]*+)$", re.MULTILINE)
_INTRODUCES_JSON = re.compile(r"(?:\A|[:.!?\n>])\s*+\Z")


def word_count(text: str, most: int) -> int:
    """Return the number of words in a text, counting no further than `most`."""
    return sum(1 for _ in zip(range(most), _WORD.finditer(text), strict=False))


def stated_answer(text: str) -> str | None:
    """Return the answer that a reply marks as final, or the reply itself if it is short, or else None.

    The reply must be without its reasoning. A mark within code, or a JSON object that the reply only mentions, is no
    answer, so two replies are never equal because such a fragment is.
    """
    return _marked_answer(text) or (text if _is_short_answer(text) else None)


def is_exact_answer(text: str) -> bool:
    """Return whether a reply marks a final answer or is a number, where a near miss is simply another answer."""
    return bool(_marked_answer(text) or (_is_short_answer(text) and read_quantity(bare_answer(text))))


def reply_key(text: str, *, exact: bool) -> str | None:
    """Return a key that is equal for replies that are the same text or, unless `exact`, state the same answer.

    The key is None for a reply that is no answer, such as a blank.
    """
    if exact:
        return text or None
    try:
        text = without_reasoning(text)
    except Unreadable:
        return None
    return answer_key(answer) if (answer := stated_answer(text)) else f"whole {text}"


def _is_short_answer(text: str) -> bool:
    """Return whether a text is a few words, other than a sentence with no number in it."""
    words = word_count(text, most=_MOST_WORDS_IN_A_SHORT_ANSWER + 1)
    if words > _MOST_WORDS_IN_A_SHORT_ANSWER or (any(object_spans(text)) and not whole_json(text)):
        return False
    return words <= 2 or not text.endswith(tuple(".!?。")) or any(map(str.isdigit, text))


def _marked_answer(text: str) -> str | None:
    """Return the final answer that a reply marks outside any code, or None if it marks no single one."""
    if not whole_json(text):
        if "```" in text:
            text = _FENCED.sub(_without_code, text)
        if len(text) > 2 * _CHARACTERS_SEARCHED:
            opening, ending = text[:_CHARACTERS_SEARCHED], text[-_CHARACTERS_SEARCHED:]
            text = f"{opening.rpartition(' ')[0]} {_LEFT_OUT} \n{ending}"
        text = _without_fragments(text)
    try:
        final = read_final(text)
    except Unreadable:
        return None
    return final.text if final.is_marked and final.text and _LEFT_OUT not in final.text else None


def _without_code(fenced: re.Match[str]) -> str:
    """Return a fenced block's contents if they are JSON or a single word, and otherwise a placeholder."""
    code = fenced[1].strip()
    return fenced[1] if whole_json(code) or word_count(code, most=2) == 1 else f"{_LEFT_OUT}\n"


def _without_fragments(text: str) -> str:
    """Return a text without its JSON objects, except one that concludes a text with no code in it."""
    spans = [(start, end or len(text)) for start, end in object_spans(text)]
    conclusion = ""
    if spans and not text[spans[-1][1] :].strip(" \n.`") and _INTRODUCES_JSON.search(text[: spans[-1][0]][-80:]):
        text, conclusion = text[: spans[-1][0]], text[slice(*spans.pop())]
    for start, end in reversed(spans):
        text = f"{text[:start]}{_LEFT_OUT}{text[end:]}"
    is_beside_code = f"{_LEFT_OUT}\n" in text or _CODE_LINE.search(text)
    return text if is_beside_code else text + conclusion

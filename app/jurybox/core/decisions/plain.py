"""Finds what each of several plain replies votes for."""

import hashlib
from collections import Counter
from collections.abc import Mapping

from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.answers.whole_replies import stated_answer, word_count

_OPENING_LENGTH = 60
_WORDS_OF_PROSE = 12
"""The length from which the words after "The answer is" are an explanation, which no other reply will repeat."""


def plain_answers(texts: Mapping[str, str]) -> dict[str, str] | None:
    """Return each voter's answer, or None where the replies are prose or code that only consensus can choose among.

    That is where most of them state no brief answer, no two state the same one, and no majority is the same text.
    Otherwise a reply that states no answer votes for itself alone.
    """
    stated = {voter: stated_answer(text) for voter, text in texts.items()}
    keys = Counter(answer_key(answer) or answer for answer in stated.values() if answer)
    is_repeated = max(keys.values(), default=0) > 1
    copies = max(Counter(texts.values()).values())
    brief = sum(word_count(answer, most=_WORDS_OF_PROSE) < _WORDS_OF_PROSE for answer in stated.values() if answer)
    if not is_repeated and 2 * brief < len(texts) and (copies == 1 or 2 * copies <= len(texts)):
        return None
    return {voter: _countable(answer) if answer else stand_in(texts[voter]) for voter, answer in stated.items()}


def stand_in(text: str) -> str:
    """Return a short answer that stands for a whole text: its opening words, and a digest that no other text has."""
    opening = " ".join("".join(filter(str.isalnum, word)) for word in text[:_OPENING_LENGTH].split())
    return f"reply {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]} {opening}".strip()


def _countable(answer: str) -> str:
    """Return an answer in a form that a ballot counts. There `{}` or `<done>` is a template left unfilled."""
    return answer if answer_key(answer) is not None else f"literally {answer}"

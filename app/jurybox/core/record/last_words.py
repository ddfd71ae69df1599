"""Decides when a row that names no person may become an item's last word, for the library and the server alike."""

from collections.abc import Callable, Iterable
from operator import ne
from typing import NamedTuple

from jurybox.core.errors import InvalidInput, Suggestion, quote

_REPLACE = Suggestion.of("To make it the last word", replace="true")


class EarlierAnswer(NamedTuple):
    """An annotation or a last word that an item already has."""

    truth: str
    source: str
    """Who gave the answer, in the words of a message: a quoted name, a key or a file."""
    is_own: bool = False
    """True for a last word that the sender of the new row may correct."""


def refuse_overruling(
    answer: str,
    last_word: EarlierAnswer | None,
    annotations: Iterable[EarlierAnswer],
    differ: Callable[[str, str], bool] = ne,
) -> None:
    """Raise InvalidInput if changing an item's outcome to `answer` would override what someone else has said.

    Where the item has a last word, only that is compared, since it has already overridden the annotations.
    """
    for earlier in [last_word] if last_word else annotations:
        if not earlier.is_own and differ(answer, earlier.truth):
            message = (
                f"This row names no person, so it would replace the answer {quote(earlier.truth)} of {earlier.source}. "
                "To keep both answers, give the person's name in the column `by`."
            )
            raise InvalidInput.at(["gold"], message, _REPLACE)

"""Makes the entries of a review's records, with what stays of each once its text is erased.

The decisions stay, with who answered what about which claim. The report, the questions and people's words go.
"""

from typing import Any

from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.features.reviews.records import ANSWER, REVIEW, Answered, Filed, ReviewRound
from jurybox.infra.storage.records import Entry, IndexRow, only

_ROUND = ("format", "engine", "usage", "note")
_DECISION = ("action", "baseline", "floor", "panel_added", "panel_verdict", "agreement", "must_not_miss", "reasons")
"""The fields of a decision that stay. Its `reasons` are jurybox's own sentences, which name claims by their ids."""
_REQUEST = ("panel", "ensemble", "evidence")
_ANSWER = ("about", "answer", "by", "withdrawn")


def filed_entry(review_id: str, filed: Filed, index: IndexRow | None = None) -> Entry:
    """Return the entry of a review's first record."""
    request = only(loads_stored(filed.request), _REQUEST)
    textless = _textless_round(filed) | {"request": request, "today": filed.today, "claims": []}
    return Entry.of(REVIEW, review_id, filed, textless=textless, index=index)


def answered_entry(review_id: str, answered: Answered) -> Entry:
    """Return the entry of a person's answer to a review, or of its withdrawal."""
    answer = only(answered.answer, _ANSWER) | {"text": None}
    return Entry.of(ANSWER, review_id, answered, textless=_textless_round(answered) | {"answer": answer})


def _textless_round(round: ReviewRound) -> dict[str, Any]:
    """Return what stays of the fields that both kinds of record have."""
    sitting = round.sitting and loads_stored(dumps(round.sitting))
    if sitting:
        seats = [only(seat, ("action", "weight")) for seat in sitting["seats"]]
        sitting = only(sitting, ("election", "assignment", "effective_size")) | {"seats": seats}
    decision = only(round.decision, _DECISION) | {"question": None}
    return {name: getattr(round, name) for name in _ROUND} | {"decision": decision, "sitting": sitting}

"""Works out what stays of a poll's configuration and of its ballots once their text is erased.

Only a poll's election has stand-ins. In the poll itself, a name that is text is simply lost.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting.reading.text import as_text
from jurybox.core.voting.stand_ins import LONGEST_LABEL, is_verdict_word, numbered_stand_in
from jurybox.features.elections.textless import Rename, text_facts, textless_ballot, textless_settings
from jurybox.features.polls.closing import stays_on_record
from jurybox.infra.storage.records import only

_Task = Mapping[str, Any] | None

_CONFIG = frozenset(
    {"in_force", "order", "calibration", "needs_recounts", "inherits_outcome", "task", "inherited", "at_once", "stops"}
    | {"format", "deadline"}
)
_ASKING = frozenset({"seats", "deadline_seconds", "close", "audit_share", "costs", "budget"})
_LOST = numbered_stand_in(0)


def textless_config(contents: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return what stays of the contents of a poll's record, or None where they hold no text."""
    request = contents["request"]
    kept_request = _textless_request(
        request, partial(_kept_name, keeps_short=bool(_labels_of(request, contents["task"])))
    )
    textless = only(contents, _CONFIG) | {"request": kept_request}
    if textless == contents:
        return None
    facts = text_facts(request) if stays_on_record(contents["in_force"]) else {}
    return textless | facts | {"has_lost_names": kept_request != _textless_request(request, str)}


def textless_cast(ballot: Mapping[str, Any], request: Mapping[str, Any], task: _Task) -> dict[str, Any]:
    """Return what stays of a ballot, in the poll that has this request and this task."""
    answer = as_text(ballot.get("answer"))
    if isinstance(answer, str):
        answer = _kept_name(answer, keeps_short=answer in _labels_of(request, task))
    return textless_ballot(ballot, partial(_kept_name, keeps_short=True), answer if isinstance(answer, str) else None)


def has_lost_its_vote(textless: Mapping[str, Any]) -> bool:
    """Tell whether what stays of a ballot lacks a name that it would need in order to be counted."""
    return dumps(_LOST) in dumps(textless)


def _textless_request(request: Mapping[str, Any], rename: Rename) -> dict[str, Any]:
    """Return what stays of the request that opened a poll, with its candidates renamed."""
    candidates = {"candidates": list(map(rename, request["candidates"]))} if request.get("candidates") else {}
    return textless_settings(request, rename) | only(request, _ASKING) | candidates


def _labels_of(request: Mapping[str, Any], task: _Task) -> list[str]:
    """Return the candidates that a poll or its task declares."""
    return request.get("candidates") or (task or {}).get("labels") or []


def _kept_name(name: str, *, keeps_short: bool) -> str:
    """Return a name as it is where it is a label, and otherwise the mark of a name that was lost."""
    return name if is_verdict_word(name) or (keeps_short and len(name) <= LONGEST_LABEL) else _LOST

"""A history that declares no candidates, as most CSV files do, may still only ever choose among a few labels.

Fitted as free text, it would give the wrong confidence to a later election that does declare them.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from jurybox.core.jury.records import ELSEWHERE, Observation

_MOST_LABELS = 12
_ELECTIONS_PER_LABEL = 5  # with fewer, free text could pass for labels
_FEWEST_OPEN_ENDED = 20


def with_labels_declared(records: Sequence[Observation]) -> list[Observation]:
    """The elections as if each had declared the panel's labels; unchanged where it has no such few."""
    labels = {name.casefold() for record in records for name in record.candidates}
    if len(labels) > _MOST_LABELS or len(records) < _ELECTIONS_PER_LABEL * len(labels):
        return list(records)
    return [_among(max(len(labels), 2), record) if record.open_ended else record for record in records]


def usual_candidates(records: Sequence[Observation]) -> int | None:
    """How many an election has; None where enough were open-ended to learn how often every answer is wrong."""
    sizes = [len(record.candidates) for record in records if not record.open_ended]
    open_ended = len(records) - len(sizes)
    return max(median_low(sizes), 2) if open_ended < min(len(sizes), _FEWEST_OPEN_ENDED) else None


def _among(labels: int, record: Observation) -> Observation:
    """Labels that nobody chose are all alike, so they need no names. Sittings name all that were on offer."""
    named = len(record.candidates)
    unchosen = 0 if any(vote.sittings for vote in record.votes) else max(labels - named, 0)
    truth = named if unchosen and record.truth == ELSEWHERE else record.truth
    return replace(record, candidates=record.candidates + ("",) * unchosen, truth=truth, open_ended=False)

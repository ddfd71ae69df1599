"""A history that declares no candidates, as most CSV files do, may still only ever choose among a few labels.

Fitted as free text, it would give the wrong confidence to a later election that does declare them.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import PanelRecord

_MOST_LABELS = 12
_ELECTIONS_PER_LABEL = 5  # with fewer, free text could pass for labels
_FEWEST_OPEN_ENDED = 20


def with_labels_declared(record: PanelRecord) -> PanelRecord:
    """The elections as if each had declared the panel's labels; unchanged where it has no such few.

    Labels that nobody chose are all alike, so they get no names. Sittings name all that were on offer.
    """
    elections, names = record.elections, record.names
    if not elections.open_ended.any():
        return record
    labels = len({names.candidates[name].casefold() for name in np.unique(record.candidate_names)})
    if labels > _MOST_LABELS or len(record) < _ELECTIONS_PER_LABEL * labels:
        return record
    unchosen = np.maximum(max(labels, 2) - elections.candidates, 0) * elections.open_ended
    unchosen[record.seat_election[record.sittings.seat]] = 0
    ends = np.repeat(record.candidate_starts[1:], unchosen)
    return replace(
        record,
        names=names._replace(candidates=[*names.candidates, ""]),
        candidate_names=np.insert(record.candidate_names, ends, len(names.candidates)),
        elections=elections._replace(
            truth=np.where((unchosen > 0) & (elections.truth == ELSEWHERE), elections.candidates, elections.truth),
            candidates=elections.candidates + unchosen,
            open_ended=np.zeros(len(record), dtype=bool),
        ),
    )


def usual_candidates(records: Sequence[PanelRecord]) -> int | None:
    """How many an election has; None where enough were open-ended to learn how often every answer is wrong."""
    sizes = [size for each in records for size in each.elections.candidates[~each.elections.open_ended].tolist()]
    open_ended = sum(map(len, records)) - len(sizes)
    return max(median_low(sizes), 2) if open_ended < min(len(sizes), _FEWEST_OPEN_ENDED) else None

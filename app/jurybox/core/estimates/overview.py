"""Every estimate that a panel's record calls for, and its leaderboard, with no question asked."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.estimates.estimation import estimate
from jurybox.core.estimates.quantities import Quantity
from jurybox.core.estimates.ranking import leaderboard
from jurybox.core.estimates.shapes import Leaderboard, NamedEstimate, Overview
from jurybox.core.record.arrays import Flags
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.labels import MOST_LABELS, are_letters, fixed_labels_of, with_one_spelling

MOST_ESTIMATES = 50


def overview(record: PanelRecord) -> Overview:
    """Letters stand for other answers in each election, so they get neither a share nor a rating."""
    board = _leaderboard(record)
    estimates: list[NamedEstimate] = []
    for quantity in islice(_quantities(record, has_labels=board is None), MOST_ESTIMATES):
        with suppress(InvalidInput):  # Grades on several scales have no mean, and a criterion may lack a label.
            estimates.append({"label": quantity.label, "criterion": quantity.criterion, **estimate(record, quantity)})
    return Overview(estimates=estimates or None, leaderboard=board)


def _leaderboard(record: PanelRecord) -> Leaderboard | None:
    if len(record.sittings.seat) or record.names.authors:
        with suppress(InvalidInput):
            board = leaderboard(record)
            names = [standing["system"] for standing in board["systems"]]
            if names and (record.names.authors or not are_letters(names)):
                return board
    return None


def _quantities(record: PanelRecord, *, has_labels: bool) -> Iterator[Quantity]:
    is_graded = ~np.isnan(record.elections.low)
    yield from (Quantity(criterion=criterion) for criterion in _criteria(record, is_graded))
    record = with_one_spelling(record)
    labels = fixed_labels_of(record) if has_labels else {}
    if not are_letters(labels.keys() - {"tie"}):
        # In the order of the first election's candidates, which is how its author thinks of them.
        order = [*record.candidate_names[:MOST_LABELS].tolist(), *labels.values()]
        names = sorted(labels, key=lambda name: order.index(labels[name]))
        yield from (Quantity(name, criterion) for criterion in _criteria(record, record.turnout > 0) for name in names)


def _criteria(record: PanelRecord, among: Flags) -> list[str | None]:
    return [None if at == NONE else record.names.criteria[at] for at in np.unique(record.elections.criterion[among])]

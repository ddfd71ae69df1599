"""Computes every estimate that a panel's record calls for, and its leaderboard, with no question asked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import Quantity, position_in, values_of
from jurybox.core.estimates.ranking import leaderboard
from jurybox.core.estimates.shapes import Leaderboard, NamedEstimate, NamedLeaderboard, Overview
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.labels import are_letters, fixed_labels_of
from jurybox.core.tasks.vocabulary import MOST_LABELS, success_first

MOST_ESTIMATES = 500
"""Each estimate reads the whole record, so an overview stops at this many, and says so."""


def overview(record: PanelRecord, versus: str | None = None) -> Overview:
    """Return every estimate that a record calls for, and its leaderboard if it has battles.

    Letters stand for other answers in each election, so they get neither a share nor a rating.

    Raises:
        InvalidInput: No item has the system `versus`.
    """
    record = record.latest_versions()
    system = record.elections.system
    base = None if versus is None else position_in("system", versus, record.names.systems, system, "versus")
    board = _leaderboard_if_any(record)
    estimates: list[NamedEstimate] = []
    deviations: dict[int | None, Floats] = {}
    quantities = _quantities_to_estimate(record, has_labels=board is None)
    for quantity in islice(quantities, MOST_ESTIMATES):
        with suppress(InvalidInput):  # Grades on several scales have no mean, and a criterion may lack a label.
            values = values_of(record, quantity)
            estimator = Estimator(record, quantity, values, deviations)
            found = estimator.estimate(versus if base in system[values.is_item] else None)
            estimates.append({"label": quantity.label, "criterion": quantity.criterion, **found})
    if next(quantities, None):
        for each in estimates:
            each["notes"].append(
                f"Only the first {MOST_ESTIMATES} estimates are listed. Ask for others by `criterion`."
            )
    whole = Overview(estimates=estimates or None, leaderboard=board)
    if board and np.ptp(record.elections.criterion) and len(boards := list(_leaderboards_by_criterion(record))) > 1:
        whole["leaderboards"] = boards
    return whole


def telling_labels(labels: Iterable[str]) -> list[str]:
    """Return the labels whose shares are worth showing.

    Of two labels, one's share is the rest of the other's, so only the one that means success is worth showing.
    """
    distinct = list(dict.fromkeys(labels))
    return success_first(distinct)[:1] if len(distinct) == 2 else distinct


def without_complements(estimates: Sequence[NamedEstimate], good_labels: Collection[str] = ()) -> list[NamedEstimate]:
    """Drop the estimates that only restate another, as the share of `fail` restates that of `pass`.

    Of a criterion's two labels, one that a task puts among the `good_labels` is kept.
    """
    labels: defaultdict[str | None, list[str]] = defaultdict(list)
    for each in estimates:
        labels[each["criterion"]] += [] if each["label"] is None else [each["label"]]
    kept = {
        criterion: (len(own) == 2 and [label for label in own if label in good_labels]) or telling_labels(own)
        for criterion, own in labels.items()
    }
    return [each for each in estimates if each["label"] in (None, *kept[each["criterion"]])]


def _leaderboards_by_criterion(record: PanelRecord) -> Iterator[NamedLeaderboard]:
    """Yield the leaderboard of each criterion that has battles."""
    for at in np.unique(record.elections.criterion)[:MOST_ESTIMATES].tolist():
        criterion = None if at == NONE else record.names.criteria[at]
        if board := _leaderboard_if_any(record.take(record.elections.criterion == at).narrowed(criterion=criterion)):
            yield {"criterion": criterion, **board}


def _leaderboard_if_any(record: PanelRecord) -> Leaderboard | None:
    """Return the record's leaderboard, or None where it has no battles between named systems, or too many systems."""
    if len(record.sittings.seat) or record.names.authors:
        with suppress(InvalidInput):
            board = leaderboard(record)
            names = [standing["system"] for standing in board["systems"]]
            if names and (record.names.authors or not are_letters(names)):
                return board
    return None


def _quantities_to_estimate(record: PanelRecord, *, has_labels: bool) -> Iterator[Quantity]:
    """Yield the mean grade of each graded criterion and, if it `has_labels`, each label's share on each one."""
    is_graded = ~np.isnan(record.elections.low)
    yield from (Quantity(criterion=criterion) for criterion in _criteria_of(record, is_graded))
    labels = fixed_labels_of(record) if has_labels else {}
    if not are_letters(labels.keys() - {"tie"}):
        # In the order of the first election's candidates, which is how its author thinks of them.
        order = [*record.candidate_names[:MOST_LABELS].tolist(), *labels.values()]
        names = sorted(labels, key=lambda name: order.index(labels[name]))
        yield from (
            Quantity(name, criterion) for criterion in _criteria_of(record, record.turnout > 0) for name in names
        )


def _criteria_of(record: PanelRecord, flagged: Flags) -> list[str | None]:
    """Return the distinct criteria of the flagged elections, with None for those that have no criterion."""
    return [None if at == NONE else record.names.criteria[at] for at in np.unique(record.elections.criterion[flagged])]

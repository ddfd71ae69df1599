"""Gathers what a report says of a panel's systems: how good each is, how that has moved, and which beats which."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.comparison.pairing import ItemOf
from jurybox.core.comparison.shapes import SystemComparison
from jurybox.core.comparison.verdicts import ComparisonOptions, compare_systems
from jurybox.core.errors import Fault, InvalidInput
from jurybox.core.estimates import Overview, Quantity, overview
from jurybox.core.estimates.overview import without_complements
from jurybox.core.estimates.trends import Trend, trend_of
from jurybox.core.record.panel_record import NONE, PanelRecord, spelt_as_in
from jurybox.core.tasks import Task

MOST_COMPARED = 30
_MOST_TRENDS = 6


class Rivals(NamedTuple):
    """The other systems, each against one base system."""

    base: str
    comparisons: dict[str, SystemComparison]
    refusals: dict[str, list[Fault]]
    """Lists why each other system cannot be compared with the base system, at all or on a criterion."""


class SystemFindings(NamedTuple):
    """A record's estimates and leaderboards, their trends, and its systems' comparisons."""

    overview: Overview
    trends: Sequence[Trend] = ()
    rivals: Rivals | None = None
    good_labels: Sequence[str] = ()
    """The first label of each of the task's criteria."""


def find_about_systems(record: PanelRecord, versus: str | None, task: Task | None, item_of: ItemOf) -> SystemFindings:
    """Work out a record's findings. The base is `versus` or, in a record of just two systems, the one judged first.

    `item_of` is called only if systems are compared.

    Raises:
        InvalidInput: No item has the system `versus`.
    """
    found, record = overview(record, versus), record.latest_versions()
    good_labels = [each.labels[0] for each in task.by_criterion().values() if each.labels] if task else []
    shown = without_complements(found["estimates"] or (), good_labels)[:_MOST_TRENDS]
    trends = [trend_of(record, Quantity(each["label"], each["criterion"])) for each in shown]
    numbers = record.elections.system[np.argsort(record.elections.time, kind="stable")].tolist()
    systems = [record.names.systems[at] for at in dict.fromkeys(numbers) if at != NONE]
    rivals = None
    if versus is not None or (len(systems) == 2 and shown):
        rivals = Rivals(spelt_as_in(systems, versus or systems[0]), {}, {})
        for system in [each for each in systems if each != rivals.base][-MOST_COMPARED:]:
            refusals = rivals.refusals[system] = []
            try:
                rivals.comparisons[system] = compare_systems(
                    record, rivals.base, system, ComparisonOptions(task=task), item_of, refusals.append
                )
            except InvalidInput as error:
                refusals += error.faults
    return SystemFindings(found, [each for each in trends if each], rivals, good_labels)

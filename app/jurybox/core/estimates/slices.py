"""Estimates within a span of time, and for each topic, period or value of a metadata key."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import ItemValues, Quantity, values_of
from jurybox.core.estimates.shapes import Estimate, SliceFigures
from jurybox.core.formats.strict_json import written
from jurybox.core.record.arrays import Floats
from jurybox.core.record.panel_record import PanelRecord

MOST_SLICES = 1_000
PERIODS = ("day", "week", "month")

MetadataOf = Callable[[PanelRecord, str], Sequence[object]]
"""A function that returns the value of one metadata key for each election of a record, which keeps no metadata."""

_SECONDS_A_DAY = 86_400


class Slicing(NamedTuple):
    """Which items an estimate covers, and how they are split. Times are in seconds since 1970."""

    since: float | None = None
    until: float | None = None
    """The time from which items are left out."""
    by: str | None = None
    """`topic`, one of the `PERIODS`, or else a metadata key."""


def sliced_estimate(
    record: PanelRecord, quantity: Quantity, versus: str | None, slicing: Slicing, metadata_of: MetadataOf
) -> Estimate:
    """Estimate a quantity on the items of a span of time, overall, for each system and for each slice.

    Raises:
        InvalidInput: The record has no such label, criterion, system or metadata key, or too many slices.
    """
    record, (since, until, by) = record.latest_versions(), slicing
    if since is not None and until is not None and until <= since:
        raise InvalidInput.at(["until"], "`until` must be later than `since`.")
    values, time = values_of(record, quantity), record.elections.time
    is_within = (time >= (-np.inf if since is None else since)) & (time < (np.inf if until is None else until))
    values = values._replace(is_item=values.is_item & is_within)
    found = Estimator(record, quantity, values).estimate(versus)
    if by is not None:
        names = _slice_names(record, by, metadata_of)
        slices = estimate_slices(record, quantity, values, names, are_topics=by == "topic")
        found["slices"] = [cast(SliceFigures, {"slice": name, **each["overall"]}) for name, each in slices.items()]
    return found


def estimate_slices(
    record: PanelRecord,
    quantity: Quantity,
    values: ItemValues,
    names: Sequence[str | None],
    *,
    are_topics: bool = False,
) -> dict[str | None, Estimate]:
    """Estimate a quantity within each slice, from its own outcomes alone. `names` has each election's slice.

    The slices are in order of name, and that of the items with no name is last. With `are_topics`, a sample that was
    drawn from one topic is fair for that slice.
    """
    members: dict[str | None, list[int]] = {}
    for at in np.flatnonzero(values.is_item).tolist():
        members.setdefault(names[at], []).append(at)
    if len(members) > MOST_SLICES:
        raise InvalidInput.at(
            ["by"],
            f"That gives {len(members):,} slices, and the limit is {MOST_SLICES:,}. Choose a longer period, or a key "
            "with fewer values.",
        )
    estimates = {}
    for name in sorted(members, key=lambda name: (name is None, name)):
        items = np.array(members[name])
        its_record = record.take(items).as_of_topic(name if are_topics else None)
        estimates[name] = Estimator(its_record, quantity, values.take(items)).estimate()
    return estimates


def period_names(times: Floats, period: str) -> list[str]:
    """Name the period in UTC that each time falls in: a day by its date, a week by its Monday's, a month as 2026-03."""
    days = (times // _SECONDS_A_DAY).astype(np.int64).astype("datetime64[D]")
    if period == "week":
        days = np.busday_offset(days, 0, roll="backward", weekmask="Mon")
    names: list[str] = np.datetime_as_string(days, "M" if period == "month" else "D").tolist()
    return names


def _slice_names(record: PanelRecord, by: str, metadata_of: MetadataOf) -> Sequence[str | None]:
    """Return each election's slice: its period, its topic or its value of a metadata key. None is no value."""
    if by in PERIODS:
        return period_names(record.elections.time, by)
    if by == "topic":
        topics = [*record.names.topics, None]
        return [topics[at] for at in record.elections.topic.tolist()]
    names = [None if value in (None, "") else written(value) for value in metadata_of(record, by)]
    if not any(names):
        message = f"No item has the metadata key {quote(by)}. Give a key, or `topic`, `day`, `week` or `month`."
        raise InvalidInput.at(["by"], message)
    return names

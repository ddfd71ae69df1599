"""Orders a record by what its elections hold, so that no fit depends on the order of a file's rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.outcome_shares import conflict_shares
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.tasks.vocabulary import MOST_LABELS, digested_label_keys, label_keys
from jurybox.core.voting.names import fold
from jurybox.core.voting.stand_ins import LONGEST_LABEL, is_stand_in, spelling_digest

_Digests = NDArray[np.uint64]


def in_content_order(record: PanelRecord) -> PanelRecord:
    """Return the record sorted by digests of its elections, with each group together and numbered as it comes.

    Elections that tie are alike in all that a fit reads, so any order of the same rows gives the same columns. The
    order of the outcomes that can test a fit depends on those alone.
    """
    _, unit = np.unique(units(record), return_inverse=True)
    own, is_test = _election_digests(record), record.elections.weight > 0
    of_tests, of_all = (_sum_by(unit, each, len(record))[unit] for each in (own * is_test, own))
    layout = _layout_digests(record)
    order = np.lexsort((layout, own, unit, _sum_by(unit, layout * own, len(record))[unit], of_all, of_tests))
    record, begins_unit = record.take(order), np.diff(unit[order], prepend=-1) != 0
    is_grouped = record.elections.group != NONE
    names = [record.names.groups[at] for at in record.elections.group[begins_unit & is_grouped].tolist()]
    group = np.where(is_grouped, np.cumsum(begins_unit & is_grouped) - 1, NONE)
    return replace(record, names=record.names._replace(groups=names), elections=record.elections._replace(group=group))


def thinned(record: PanelRecord, most: int) -> PanelRecord:
    """Return at most so many elections, spread evenly over the record whatever the order of its rows."""
    if len(record) <= most:
        return record
    return record.take(np.argsort(_election_digests(record))[np.arange(most) * len(record) // most])


def _election_digests(record: PanelRecord) -> _Digests:
    """Digest each election's votes, candidates, outcome, weight, topic, system and criterion.

    A name counts by its place among those in use, and the order of an election's seats and candidates does not count.
    So neither other rows, nor a name's spelling, nor declaring the candidates changes a digest. A weight counts as a
    share of the largest, because a server weighs a sample by its panel's size, and a file of the same labels does not.
    """
    columns, seats, name = record.elections, record.seats, _candidate_places(record)

    def named(election: Indices, candidate: Indices) -> Indices:
        """Replace candidates' positions in their elections by their names' places. Negative codes stay as they are."""
        places = candidate.astype(np.int64)
        places[candidate >= 0] = name[(record.candidate_starts[election] + candidate)[candidate >= 0]]
        return places

    said = _digest(_places(seats.voter), named(record.seat_election, seats.choice))
    tables: list[Sequence[NDArray[Any]]] = [record.splits, record.probabilities, record.sittings, record.grades]
    for kind, (seat, *rest) in enumerate(tables):
        values = [each if each.dtype.kind == "f" else named(record.seat_election[seat], each) for each in rest]
        said += _sum_by(seat, _digest(np.full(len(seat), kind), *values), len(said))
    each = np.arange(len(record))
    own = _digest(
        *(
            named(each, columns.truth),
            columns.true_grade,
            columns.weight / (columns.weight.max(initial=0) or 1),
            columns.open_ended,
            columns.low,
            columns.high,
        ),
        _places(columns.topic),
        _places_by_key(columns.system, record.names.systems, lambda names: map(fold, names)),
        _places_by_key(columns.criterion, record.names.criteria, lambda names: map(fold, names)),
    )
    conflicts = conflict_shares(record)
    own += _sum_by(conflicts.election, _digest(named(conflicts.election, conflicts.candidate)), len(record))
    votes = _sum_by(record.seat_election, _scrambled(said), len(record))
    return _scrambled(own + votes + _sum_by(np.repeat(each, columns.candidates), _digest(name), len(record)))


def _layout_digests(record: PanelRecord) -> _Digests:
    """Digest the order of each election's seats and candidates, on which a fit's rounding errors depend."""
    candidates = np.repeat(np.arange(len(record)), record.elections.candidates), record.candidate_starts
    digests = np.zeros(len(record), np.uint64)
    for (election, starts), name in zip(
        [candidates, (record.seat_election, record.seat_starts)],
        [record.candidate_names, record.seats.voter],
        strict=True,
    ):
        digests += _sum_by(election, _digest(np.arange(len(name)) - starts[election], name), len(record))
    return digests


def _candidate_places(record: PanelRecord) -> Indices:
    """Return, for each row of `candidate_names`, the place of its name among those in use, whatever their spelling.

    Names that may be text are placed by the digests that their stand-ins keep, so that erasing it changes no fit.
    """

    def keys_of(names: list[str]) -> Iterable[str]:
        are_few = len(names) <= 2 * MOST_LABELS
        if record.elections.open_ended.any() or any(len(name) > LONGEST_LABEL or is_stand_in(name) for name in names):
            return digested_label_keys(names) if are_few else map(spelling_digest, names)
        return label_keys(names) if are_few else map(fold, names)

    return _places_by_key(record.candidate_names, record.names.candidates, keys_of) - 1


def _places_by_key(column: Indices, names: list[str], keys_of: Callable[[list[str]], Iterable[str]]) -> Indices:
    """Renumber a column of names, or `NONE`, from 1 in the order of the keys of those that it uses."""
    used, position = np.unique(column, return_inverse=True)
    keys = [""] * (NONE in used) + list(keys_of([names[at] for at in used[used != NONE].tolist()]))
    place = {key: at for at, key in enumerate(sorted(set(keys)), 1)}
    return np.array([place[key] for key in keys], np.int64)[position]


def _places(names: Indices) -> Indices:
    """Renumber a column of sorted names, or `NONE`, by their places among those that it uses."""
    return np.asarray(np.cumsum(np.bincount(names + 1) > 0)[names + 1])


def _digest(*columns: Indices | Floats | NDArray[np.bool_]) -> _Digests:
    """Digest each row of some columns of numbers into 64 bits."""
    digests = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        digests = _scrambled(digests + np.nan_to_num(column.astype(np.float64), nan=-np.inf).view(np.uint64))
    return digests


def _scrambled(bits: _Digests) -> _Digests:
    """Mix the bits of each number with the finaliser of SplitMix64 (Steele, Lea and Flood 2014)."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits ^ (bits >> np.uint64(31))


def _sum_by(owner: Indices, digests: _Digests, owners: int) -> _Digests:
    """Add up each owner's digests, modulo 2⁶⁴, which gives a digest that does not depend on their order."""
    sums = np.zeros(owners, np.uint64)
    np.add.at(sums, owner, digests)
    return sums

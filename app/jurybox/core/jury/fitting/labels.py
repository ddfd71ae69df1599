"""Fixed labels: a few candidates, such as pass and fail, that mean the same in every election of a panel."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from jurybox.core.jury.leans import find_labels
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.outcome_shares import outcome_shares
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.tasks.vocabulary import MOST_LABELS, label_keys

_ELECTIONS_PER_LABEL = 5  # with fewer, free text could pass for labels
_FEWEST_OPEN_ENDED = 20
_NAMELESS = ""


def fixed_labels(record: PanelRecord) -> list[str]:
    """Return the labels that the labelled elections share, or none where their candidates are not fixed labels.

    With no outcomes, all the elections that have a vote are used.
    """
    labelled = record.labelled()
    record = labelled if len(labelled) else record.take(record.turnout > 0)
    labels, elections = _few_names(record), record.elections
    is_always_declared = (~elections.open_ended & (elections.candidates == len(labels))).all()
    is_fixed = len(labels) > 1 and (is_always_declared or len(record) >= _ELECTIONS_PER_LABEL * len(labels))
    return labels if is_fixed and _NAMELESS not in labels and not elections.lettered.any() else []


def with_labels_declared(record: PanelRecord) -> PanelRecord:
    """Return the elections as if each had declared the panel's labels, or unchanged where it has no few labels.

    Most CSV files declare none. Fitted as free text, they would give the wrong confidence to an election that does.
    Sittings name all that were on offer.
    """
    elections, names = record.elections, record.names
    labels = _few_names(record) if elections.open_ended.any() else []
    if not labels or len(record) < _ELECTIONS_PER_LABEL * len(labels):
        return record
    labels += [_NAMELESS] * (2 - len(labels))
    is_unchosen = np.repeat(elections.open_ended[:, None], len(labels), axis=1)
    is_unchosen[np.repeat(np.arange(len(record)), elections.candidates), label_places(record, labels)] = False
    is_unchosen[record.seat_election[record.sittings.seat]] = False
    election, label = np.nonzero(is_unchosen)
    unchosen = is_unchosen.sum(axis=1)
    # An outcome that nobody chose is one of the labels that are added, in their order.
    of_election, answer, name = record.given_answers()
    place = _positions_among_labels(record, name, labels)
    was_elsewhere = (unchosen[of_election] > 0) & (answer == ELSEWHERE)
    was_elsewhere[len(record) :] &= place[len(record) :] < len(labels)  # One person's answer may be no label.
    earlier = (is_unchosen[of_election] & (np.arange(len(labels)) < place[:, None])).sum(axis=1)
    added = elections.candidates[of_election] + np.minimum(earlier, unchosen[of_election] - 1)
    return replace(
        record,
        names=names._replace(candidates=[*names.candidates, *labels]),
        candidate_names=np.insert(
            record.candidate_names, record.candidate_starts[election + 1], len(names.candidates) + label
        ),
        elections=elections._replace(
            candidates=elections.candidates + unchosen, open_ended=np.zeros(len(record), dtype=bool)
        ),
    ).with_given_answers(np.where(was_elsewhere, added, answer), name)


def label_places(record: PanelRecord, labels: Sequence[str], any_spelling: bool = True) -> Indices:
    """Return the position among the labels of each row of `candidate_names`. It is one past the last for no label."""
    return _positions_among_labels(record, record.candidate_names, labels, any_spelling)


def true_labels(record: PanelRecord, labels: Sequence[str]) -> Indices:
    """Return the position among the labels of each election's outcome. It is one past the last for no label."""
    truth, places = record.elections.truth, np.full(len(record), len(labels))
    places[truth >= 0] = label_places(record, labels)[(record.candidate_starts[:-1] + truth)[truth >= 0]]
    return places


def commonest_label(record: PanelRecord, labels: Sequence[str]) -> tuple[str, Floats]:
    """Return the label that most fair outcomes have, and the credit of always giving it on each election."""
    election, candidate, _, share = outcome_shares(record)
    truths = np.full(len(election), len(labels))
    truths[candidate >= 0] = label_places(record, labels)[
        (record.candidate_starts[election] + candidate)[candidate >= 0]
    ]
    weight = (record.elections.weight * record.elections.fair)[election]
    place = int(total_by(truths, share * weight, len(labels) + 1)[:-1].argmax())
    return labels[place], total_by(election, share * (truths == place), len(record))


def usual_candidates(records: Sequence[PanelRecord]) -> int | None:
    """Return how many candidates a typical election declares.

    It is None where enough elections were open-ended to learn how often every answer is wrong.
    """
    sizes = [size for each in records for size in each.elections.candidates[~each.elections.open_ended].tolist()]
    open_ended = sum(map(len, records)) - len(sizes)
    return max(median_low(sizes), 2) if open_ended < min(len(sizes), _FEWEST_OPEN_ENDED) else None


def _positions_among_labels(
    record: PanelRecord, names: Indices, labels: Sequence[str], any_spelling: bool = True
) -> Indices:
    """Return the position among the labels of each numbered name. It is one past the last for no label."""
    spelt = record.names.candidates
    used, places = np.flatnonzero(np.bincount(names[names != NONE])), np.full(len(spelt) + 1, len(labels))
    found = find_labels(labels, [spelt[name] for name in used.tolist()], any_spelling)
    places[used] = [len(labels) if place is None else place for place in found]
    return places[names]


def _few_names(record: PanelRecord) -> list[str]:
    """Return the names of candidates and of open outcomes, or none where they are many."""
    outcomes = record.elections.truth_name[record.elections.open_ended]
    used = np.unique(np.append(record.candidate_names, outcomes[outcomes != NONE]))
    if len(used) > 2 * MOST_LABELS:  # A record that has had its labels declared names each of them twice.
        return []
    names = [record.names.candidates[name] for name in used.tolist()]
    # In the order of their keys, so that the fit does not depend on how they are spelt.
    spellings = dict(zip(label_keys(names), names, strict=True))
    return [spellings[key] for key in sorted(spellings)] if len(spellings) <= MOST_LABELS else []

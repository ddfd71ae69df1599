"""Outcomes as shares. A settled outcome gives all to one answer, and a conflict gives each person's answer a part."""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.panel_record import NO_OUTCOME, PanelRecord


class AnswerShares(NamedTuple):
    """Answers with their shares of their elections' outcomes, coded as in `AnnotationColumns`. One may repeat."""

    election: Indices
    candidate: Indices
    name: Indices
    share: Floats


def conflict_shares(record: PanelRecord) -> AnswerShares:
    """Return each person's answer in the record's conflicts, in the order of the elections."""
    people = record.annotations
    rows = np.flatnonzero(record.elections.is_conflict[people.election])
    election = people.election[rows]
    return AnswerShares(election, people.candidate[rows], people.name[rows], 1 / np.bincount(election)[election])


def outcome_shares(record: PanelRecord) -> AnswerShares:
    """Return the answers of all outcomes that are not grades: the settled ones, and then those of the conflicts."""
    columns, settled = record.elections, np.flatnonzero(record.elections.truth != NO_OUTCOME)
    whole = AnswerShares(settled, columns.truth[settled], columns.truth_name[settled], np.ones(len(settled)))
    return AnswerShares._make(map(np.concatenate, zip(whole, conflict_shares(record), strict=True)))


def share_of_label(record: PanelRecord, label: int) -> Floats:
    """Return the share of each election's outcome that is this position in `names.candidates`. With none, it is 0."""
    answers = outcome_shares(record)
    return total_by(answers.election, answers.share * (answers.name == label), len(record))

"""Measures how common each label is and how each judge uses it, where labels mean the same in every election."""

from collections import defaultdict
from functools import reduce

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.shapes import LabelShare, LabelUse
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.outcome_shares import outcome_shares, share_of_label
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.intervals import ratio
from jurybox.core.stats.labels import chosen_names, fixed_labels_of, split_names

_ELECTIONS_AT_ONCE = 50_000  # bounds the memory


class LabelUses:
    """How common each label is, and how each judge uses it. Every figure is None where the labels are not fixed."""

    def __init__(self, ballots: Ballots) -> None:
        record = ballots.record
        labels = fixed_labels_of(record)
        self.shares: dict[str, LabelShare] | None = None
        self._uses: defaultdict[int, dict[str, LabelUse]] = defaultdict(dict)
        if not labels or not record.turnout.any():
            return
        self.shares, scored = {}, ballots.design[ballots.is_scored]
        parts = (_votes_and_confusions(part, list(labels.values())) for part in record.chunks(_ELECTIONS_AT_ONCE))
        votes, confusions = reduce(lambda some, more: (some[0] + more[0], some[1] + more[1]), parts)
        cast = votes.sum(axis=1)
        for place, (name, label) in enumerate(labels.items()):
            outcomes = scored.mean(share_of_label(record, label)[ballots.is_scored])
            self.shares[name] = LabelShare(votes=ratio(votes[:, place].sum(), cast.sum()), outcomes=outcomes)
            for at in np.flatnonzero(cast).tolist():
                own = confusions[at]
                self._uses[at][name] = LabelUse(
                    rate=ratio(votes[at, place], cast[at]),
                    recall=ratio(own[place, place], own[:, place].sum()),
                    precision=ratio(own[place, place], own[place].sum()),
                )

    def of_voter(self, voter: int) -> dict[str, LabelUse] | None:
        """Return a voter's rate, recall and precision for each label, or None where it has none."""
        return self._uses.get(voter)

    def commonest_accuracy(self) -> float | None:
        """Return the accuracy of always giving the commonest label, or None without fixed labels or fair outcomes."""
        shares = (share["outcomes"] for share in (self.shares or {}).values())
        return max((share for share in shares if share is not None), default=None)


def _votes_and_confusions(record: PanelRecord, labels: list[int]) -> tuple[Floats, Floats]:
    """Count each voter's votes for each label, and its weighted votes that have an outcome, by voter, vote and outcome.

    An outcome that has no name is in a last column of its own.
    """
    size, voters = len(labels), len(record.names.voters)
    place: Indices = np.full(len(record.names.candidates) + 1, size)
    place[labels] = np.arange(size)
    chosen, split = chosen_names(record), record.splits.seat
    plain = np.flatnonzero(chosen != NONE)
    seat, said = np.append(plain, split), place[np.append(chosen[plain], split_names(record))]
    share = np.append(np.ones(len(plain)), 1 / np.bincount(split)[split])
    election, cell = record.seat_election[seat], record.seats.voter[seat] * size + said
    answers = outcome_shares(record)
    truths = total_by(answers.election * (size + 1) + place[answers.name], answers.share, len(record) * (size + 1))
    weighted = truths.reshape(len(record), size + 1).T * record.elections.weight
    confusions = np.stack([total_by(cell, share * truth[election], voters * size) for truth in weighted], axis=1)
    return total_by(cell, share, voters * size).reshape(voters, size), confusions.reshape(voters, size, size + 1)

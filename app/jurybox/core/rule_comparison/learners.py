"""The rules that learn, cross-fitted: each fold of the rows is scored by what was learned from the others."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from jurybox.core.jury.fitting.design_matrix import deal
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import METHODS, Fold, choose, cross_validate
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.records import ANONYMOUS, labelled, leaders
from jurybox.core.jury.weights import Weights
from jurybox.core.rule_comparison.credit import NO_WINNER, Mark, mark
from jurybox.core.rule_comparison.report import BEST_JUDGE
from jurybox.core.rule_comparison.rows import ScoredRow
from jurybox.core.voting import RULES
from jurybox.core.voting.options import Options

FOLDS = 5
LEARNERS = ("jury", "log_odds", BEST_JUDGE)


class Lesson(NamedTuple):
    """One fold: the positions of its rows, their marks by each learner, and the judge that the other folds chose."""

    positions: list[int]
    marks: dict[str, list[Mark]]
    best_judge: str | None


def objections(rows: Sequence[ScoredRow]) -> dict[str, str]:
    """The learners that cannot be scored on these rows, and why."""
    if len(labelled(row.record for row in rows)) < FOLDS:
        return dict.fromkeys(LEARNERS, f"Learning needs at least {FOLDS} rows with ballots that read as choices.")
    if any(None in row.profile.voters for row in rows):
        found = {"log_odds": "It needs every ballot to name its voter."}
        if not any(any(row.profile.voters) for row in rows):
            found[BEST_JUDGE] = "No ballot names its voter."
        return found
    return {}


def cross_fit(rows: Sequence[ScoredRow], learners: Sequence[str], seed: int) -> Iterator[Lesson]:
    hands = _deal_positions(rows, seed)
    records = with_labels_declared([row.record for row in rows])
    folds = [deal(labelled(records[position] for position in hand), 1)[0] for hand in hands]
    for hand, held_out in zip(hands, folds, strict=True):
        others = [fold for fold in folds if fold is not held_out]
        track = TrackRecords([table for fold in others for table in fold])
        unseen = [rows[position] for position in hand]
        weights, judge = _fit_weights(others), _best_judge(track)
        marks = {"jury": [_by_jury(weights, row) for row in unseen]}
        if "log_odds" in learners:
            marks["log_odds"] = _by_log_odds(track, unseen)
        if BEST_JUDGE in learners:
            marks[BEST_JUDGE] = _by_judge(judge, unseen)
        yield Lesson(hand, marks, judge)


def _deal_positions(rows: Sequence[ScoredRow], seed: int) -> list[list[int]]:
    """Shuffled by a digest of each row's id, so that the order of a file changes no figure.

    Rows with no ballot are dealt last, so that every fold has something to teach.
    """

    def place(position: int) -> tuple[bool, bytes]:
        row = rows[position]
        return not row.profile.votes, sha256(ascii((seed, row.item or position)).encode()).digest()

    shuffled = sorted(range(len(rows)), key=place)
    return [shuffled[hand::FOLDS] for hand in range(FOLDS)]


def _fit_weights(folds: Sequence[Fold]) -> Weights:
    """As a calibration gets them. Its confidences and its certificate never change a winner, and are not fitted."""
    chosen = choose({method: cross_validate(method, folds) for method in METHODS})
    return METHODS[chosen.method]([table for fold in folds for table in fold])


def _by_jury(weights: Weights, row: ScoredRow) -> Mark:
    standing = weights.standing(row.record)
    if standing.heard:
        return Mark.of(leaders(standing.scores), row.record.truth)
    return mark(RULES["jury"], RULES["jury"].read_options(None), row)


def _by_log_odds(track: TrackRecords, rows: Sequence[ScoredRow]) -> list[Mark]:
    """A record is smoothed by one imagined win and loss, and a voter with none is taken to be average."""
    rule = RULES["log_odds"]
    voters = {voter for row in rows for voter in row.profile.voters if voter}
    accuracy = {
        voter: (track.right[voter] + 1) / (track.ballots[voter] + 2) if voter in track.ballots else track.accuracy
        for voter in voters
    }
    options: Options = rule.read_options({"accuracy": accuracy})
    return [mark(rule, options, row) for row in rows]


def _best_judge(track: TrackRecords) -> str | None:
    named = track.ballots.keys() - {ANONYMOUS}
    return min(named, key=lambda voter: (-track.right[voter], voter), default=None)


def _by_judge(judge: str | None, rows: Sequence[ScoredRow]) -> list[Mark]:
    if judge is None:
        return [NO_WINNER] * len(rows)
    rule = RULES["dictator"]
    options = rule.read_options({"voter": judge})
    return [mark(rule, options, row) for row in rows]

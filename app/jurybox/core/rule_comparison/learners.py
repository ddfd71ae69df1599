"""The rules that learn, cross-fitted: each fold of the rows is scored by what was learned from the others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.block_vote import weighted_blocks
from jurybox.core.jury.fitting.design_matrix import fold_of
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import Contenders
from jurybox.core.jury.fitting.splitting import Split, split
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.weights import Weights
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison.fixed_rules import NO_WINNER, RowMark, mark
from jurybox.core.rule_comparison.report import BEST_JUDGE
from jurybox.core.rule_comparison.rows import ScoredRow, Sheet
from jurybox.core.stats.best_judge import best_judge
from jurybox.core.stats.credit import credit_of, leading
from jurybox.core.stats.folds import FOLDS, order_by_digest, units
from jurybox.core.voting import RULES
from jurybox.core.voting.options import Options

LEARNERS = ("jury", "log_odds", BEST_JUDGE)


class ScoredFold(NamedTuple):
    """One fold: the positions of its rows, their marks by each learner, and the judge that the other folds chose."""

    positions: list[int]
    marks: dict[str, list[RowMark]]
    best_judge: str | None


def objections(sheet: Sheet) -> dict[str, str]:
    """Return the rules that learn but cannot be scored on these rows, each with the reason."""
    if len(np.unique(units(sheet.record.labelled()))) < FOLDS:
        return dict.fromkeys(
            LEARNERS, f"Learning needs at least {FOLDS} independent rows with ballots that read as choices."
        )
    if any(None in row.profile.voters for row in sheet.rows):
        found = {"log_odds": "It needs every ballot to name its voter."}
        if not any(any(row.profile.voters) for row in sheet.rows):
            found[BEST_JUDGE] = "No ballot names its voter."
        return found
    return {}


def cross_fit(sheet: Sheet, learners: Sequence[str], seed: int) -> Iterator[ScoredFold]:
    """Yield each fold of the rows, marked by each learner after a fit on the other folds.

    The order of the rows changes no figure. The jury gets a calibration's weights, which alone pick its winners.
    """
    history, order = with_labels_declared(sheet.history), order_by_digest(sheet.items, seed)
    # Rows with no ballot are dealt last, so that every fold has something to teach.
    hands, spare = split(history, FOLDS, order[np.argsort(history.turnout[order] == 0, kind="stable")])
    folds = [fold_of(history.take(hand)) for hand in hands]
    for number, whole_hand in enumerate(hands):
        hand, others = whole_hand[history.elections.fair[whole_hand]], [at for at in range(FOLDS) if at != number]
        track = TrackRecords.of_fair([matrix for other in others for matrix in folds[other]])
        unseen, judge = [sheet.rows[position] for position in hand], best_judge(track.right)
        weights = Contenders(history, Split([hands[other] for other in others], spare)).weights()
        # Only weights that know the labels can elect one that no ballot named.
        marks = {"jury": _mark_by_jury(weights, (history if weights.leans else sheet.record).take(hand), unseen)}
        if "log_odds" in learners:
            marks["log_odds"] = _mark_by_log_odds(track, unseen)
        if BEST_JUDGE in learners:
            marks[BEST_JUDGE] = _mark_by_judge(judge, unseen)
        yield ScoredFold(hand.tolist(), marks, judge)


def _mark_by_jury(weights: Weights, record: PanelRecord, rows: Sequence[ScoredRow]) -> list[RowMark]:
    """Mark the rows by the weighted vote. Where no voter has any weight, the rule itself pools the votes."""
    marks: dict[int, RowMark] = {}
    for weighted in weighted_blocks(weights, record):
        whole, block = weighted.whole(), weighted.block
        winners = leading(whole.scores[:, 0])
        found = map(RowMark, (credit_of(winners, block.truth) > 0).tolist(), winners.sum(axis=1).tolist())
        marks |= {
            at: own for at, own, heard in zip(block.elections.tolist(), found, whole.heard[:, 0], strict=True) if heard
        }
    rule = RULES["jury"]
    return [marks.get(at) or mark(rule, rule.read_options(None), row) for at, row in enumerate(rows)]


def _mark_by_log_odds(track: TrackRecords, rows: Sequence[ScoredRow]) -> list[RowMark]:
    """Mark the rows by rule `log_odds`, with the judges' accuracies from `track`.

    A record is smoothed by one imagined win and loss, and a voter with none is taken to be average.
    """
    rule = RULES["log_odds"]
    voters = {voter for row in rows for voter in row.profile.voters if voter}
    accuracy = {
        voter: (track.right[voter] + 1) / (track.ballots[voter] + 2) if voter in track.ballots else track.accuracy
        for voter in voters
    }
    options: Options = rule.read_options({"accuracy": accuracy})
    return [mark(rule, options, row) for row in rows]


def _mark_by_judge(judge: str | None, rows: Sequence[ScoredRow]) -> list[RowMark]:
    """Mark the rows by following one judge. With no judge, no row has a winner."""
    if judge is None:
        return [NO_WINNER] * len(rows)
    rule = RULES["dictator"]
    options = rule.read_options({"voter": judge})
    return [mark(rule, options, row) for row in rows]

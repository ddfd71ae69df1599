"""The weighted vote on a whole record at once, for fitting. It must agree with `weighted_vote`, which decides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.confidence import LEAST_SLOPE, ConfidenceCurves
from jurybox.core.jury.fitting.labels import label_places
from jurybox.core.jury.leans import Leans
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.weighted_vote import ALONE, CERTAINTY, RESOLUTION
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.blocks import Block, blocks
from jurybox.core.record.panel_record import NONE, SPLIT, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE, credit_in, leading, plurality_winners


def evidence(block: Block) -> Floats:
    """Return the strength of each seat's support for each candidate, from 0 to 1, as `weighted_vote.evidence` does."""
    record, said = block.record, block.shares.reshape(-1, block.candidates).copy()
    rows, seat = block.rows_in(record.probabilities.seat)
    stated = record.probabilities.probability[rows]
    said[seat, record.probabilities.candidate[rows]] = np.log1p(RESOLUTION * stated) / CERTAINTY
    if block.candidates == 2:
        rows, seat = block.rows_in(record.sittings.seat)
        winner, sat = record.sittings.winner[rows], np.unique(seat)
        margin = total_by(seat, np.where(winner == NONE, 0, 1 - 2 * winner), len(said))[sat] / np.bincount(seat)[sat]
        said[sat] = np.stack([1 + margin, 1 - margin], axis=1) / 2
    return said.reshape(block.shares.shape)


class BlockScores(NamedTuple):
    """The `WeightedScores` of many elections at each step of a count. Axes are election, then step, then candidate."""

    scores: Floats
    heard: Floats
    solo: Floats
    open_ended: Flags

    @property
    def lead(self) -> Floats:
        """Return each leader's margin over its nearest rival, which in an open-ended election may be yet unnamed."""
        ranked = np.sort(self.scores, axis=-1)
        rival = ranked[..., -2] if ranked.shape[-1] > 1 else np.full(self.heard.shape, -np.inf)
        return np.asarray(ranked[..., -1] - np.where(self.open_ended, np.maximum(rival, 0), rival))

    def at(self, step: Indices) -> "BlockScores":
        """Keep only the given step of each election."""
        where = np.arange(len(step))[:, None], step[:, None]
        return BlockScores(self.scores[where], self.heard[where], self.solo[where], self.open_ended)

    def predict(self, scale: ConfidenceCurves) -> tuple[Indices, Floats]:
        """Return each leader, and the chance that it is right. That is -1 where no one candidate leads."""
        leads = (self.heard > 0) & (self.lead > TIE_TOLERANCE)
        return self.scores.argmax(axis=-1), np.where(leads, self.probabilities(scale).max(axis=-1), -1.0)

    def probabilities(self, scale: ConfidenceCurves) -> Floats:
        """Return the chance that each candidate is right. A free-text answer that no weighted judge gave has none."""
        knots = np.linspace(0, 1, len(scale.curves))
        slope, anchor, bend, elsewhere = (np.interp(self.heard, knots, term) for term in np.array(scale.curves).T)
        slope = np.maximum(slope + anchor * self.solo, LEAST_SLOPE)
        bend = np.maximum(bend, LEAST_SLOPE - slope)
        log_odds = slope[..., None] * self.scores + bend[..., None] * np.tanh(self.scores)
        top, unnamed = log_odds.max(axis=-1), max((scale.candidates or 0) - log_odds.shape[-1], 0)
        if scale.candidates:
            rest = np.full_like(top, np.log(unnamed) if unnamed else -np.inf)
        else:
            rest, log_odds = elsewhere, np.where(self.open_ended[..., None] & (self.scores == 0), -np.inf, log_odds)
        with np.errstate(over="ignore", divide="ignore"):
            others = np.exp(np.where(self.open_ended, rest, -np.inf) - top)
            odds = np.exp(log_odds - top[..., None])
            return np.asarray(odds / (odds.sum(axis=-1) + others)[..., None])


class LeanArrays(NamedTuple):
    """A calibration's `Leans` as arrays for one record. A last row and column of zeros stand for what is no label."""

    bases: Floats
    """Holds each label's starting score, in a row for each of the record's systems and a last row for no system."""
    tables: Floats
    """Each voter's table of leans, in the order of the record's names."""
    places: Indices
    """The position among the labels of each row of the record's `candidate_names`."""

    @classmethod
    def of(cls, leans: Leans, record: PanelRecord) -> Self:
        """Lay out the leans in the order of a record's voters and candidates."""
        tables = np.zeros((len(record.names.voters), len(leans.labels) + 1, len(leans.labels) + 1))
        for number, voter in enumerate(record.names.voters):
            tables[number, :-1, :-1] = leans.judges.get(voter, 0.0)
        bases = np.zeros((len(record.names.systems) + 1, len(leans.labels) + 1))
        for number, system in enumerate([*record.names.systems, None]):
            bases[number, :-1] = np.add(leans.base, leans.of_system(system) or 0.0)
        return cls(bases, tables, label_places(record, leans.labels, leans.any_spelling))

    def places_in(self, block: Block) -> Indices:
        """Return the position among the labels of each candidate of a block. Axes are election, then candidate."""
        return self.places[block.record.candidate_starts[block.elections, None] + np.arange(block.candidates)]

    def bases_in(self, block: Block) -> Floats:
        """Return where the score of each candidate of a block starts. Axes are election, then candidate."""
        return self.bases[block.record.elections.system[block.elections, None], self.places_in(block)]

    def added_by_seats(self, block: Block) -> Floats:
        """Return what each seat's leans add to each candidate's score. Axes are election, then seat, then candidate."""
        places, voter, size = self.places_in(block), block.record.seats.voter[block.seats], self.bases.shape[1]
        said = np.where(block.choice >= 0, np.take_along_axis(places, np.maximum(block.choice, 0), 1), size - 1)
        added: Floats = self.tables.take((voter.astype(np.int64) * size + said)[..., None] * size + places[:, None])
        election, seat = split = np.nonzero(block.choice == SPLIT)
        among = self.tables[voter[split][:, None, None], places[election, :, None], places[election, None]]
        added[split] = np.einsum("vc,vcd->vd", block.shares[election, seat], among)
        return added


class _SeatTerms(NamedTuple):
    """What each seat brings to a count. Axes are election, then seat, and for the last two then candidate."""

    net: Floats
    """The seat's weight, negated where the judge is worse than chance by itself."""
    size: Floats
    solo: Floats
    solo_size: Floats
    evidence: Floats
    added_to_scores: Floats


@dataclass(frozen=True, eq=False)
class WeightedBlock:
    """A block, with the `JudgeWeight` of each seat and the usual total of each election."""

    block: Block
    weight: Floats
    solo: Floats
    usual_total: Floats
    leans: LeanArrays | None

    def asking_order(self) -> Indices:
        """Return each election's seats in the order in which to ask them, the most informative first."""
        voter = self.block.record.seats.voter[self.block.seats]
        return np.asarray(np.lexsort((voter, -np.abs(self.solo), -np.abs(self.weight))))

    def whole(self) -> BlockScores:
        """Return the scores once every seat has been heard, as a single step."""
        return self._standings(lambda ufunc, values: ufunc.reduce(values, axis=1, keepdims=True), self._terms)

    def subset_counter(self, order: Indices) -> Callable[[Sequence[int]], BlockScores]:
        """Return a function that gives the scores, as a single step, from only the seats at some places of an order.

        It is meant to be called for thousands of subsets. Elections are laid side by side in memory, so that NumPy's
        inner loops run over them, and not over a few seats or candidates.
        """
        seats = np.arange(len(order))[:, None], order
        terms = _SeatTerms._make(np.asfortranarray(values[seats]) for values in self._terms)
        return lambda places: self._standings(
            lambda ufunc, values: ufunc.reduce(values.T[..., places, :], axis=-2, keepdims=True).T, terms
        )

    def running(self, order: Indices) -> BlockScores:
        """Return the scores after each seat, where the seats are heard in this order."""
        seats = np.arange(len(order))[:, None], order
        return self._standings(lambda ufunc, values: ufunc.accumulate(values[seats], axis=1), self._terms)

    def winners(self) -> Flags:
        """Flag each election's winners. Where no voter has any weight, the votes are pooled equally."""
        whole = self.whole()
        winners, unweighted = leading(whole.scores[:, 0]), whole.heard[:, 0] == 0
        winners[unweighted] = plurality_winners(self.block.shares[unweighted].sum(axis=1))
        return winners

    @cached_property
    def _terms(self) -> _SeatTerms:
        """Work out what each seat brings to a count, by its weight and its leans. One with no choice brings nothing."""
        weight, solo, said = self.weight * self.block.is_choice, self.solo * self.block.is_choice, evidence(self.block)
        added = weight[..., None] * said
        if self.leans is not None:
            added += self.leans.added_by_seats(self.block)
        return _SeatTerms(np.where(solo >= 0, weight, -weight), np.abs(weight), solo, np.abs(solo), said, added)

    @cached_property
    def _bases(self) -> Floats | float:
        """Return where each candidate's score starts, as a single step."""
        return 0.0 if self.leans is None else self.leans.bases_in(self.block)[:, None]

    def _standings(self, fold: Callable[[np.ufunc, Floats], Floats], terms: _SeatTerms) -> BlockScores:
        """Combine seats into scores. `fold` chooses the seats, and either reduces or accumulates along them."""
        total = partial(fold, np.add)
        net, size, scores = total(terms.net), total(terms.size), total(terms.added_to_scores)
        scores += self._bases
        if (alone := net <= 0).any():
            scores = np.where(alone[..., None], total((terms.solo / ALONE)[..., None] * terms.evidence), scores)
            own = total(terms.solo_size / ALONE)
            net, size = np.where(alone, own, net), np.where(alone, own, size)
        strongest = fold(np.maximum, terms.solo_size) / np.where(size > 0, size, np.inf)
        return BlockScores(scores, net / self.usual_total[:, None], strongest, self.block.open_ended[:, None])


def weighted_blocks(weights: Weights, record: PanelRecord) -> Iterator[WeightedBlock]:
    """Yield the record's blocks with their seats' weights. Every election that has a choice in it is in one block."""
    pairs, pair_of_seat = record.judge_topics
    figures = np.array([(*weights.judge(voter, topic), weights.usual_total_on(topic)) for voter, topic in pairs])
    leans = LeanArrays.of(weights.leans, record) if weights.leans else None
    for block in blocks(record):
        weight, solo, usual_total = figures.T[:, pair_of_seat[block.seats]]
        yield WeightedBlock(block, weight, solo, usual_total[:, 0], leans)


def jury_credits(weights: Weights, record: PanelRecord) -> Floats:
    """Return the credit that the weighted vote earns on each election of a record."""
    credits = np.zeros(len(record))
    for weighted in weighted_blocks(weights, record):
        credits[weighted.block.elections] = credit_in(weighted.block, weighted.winners())
    return credits


def predictions(model: ChoiceModel, record: PanelRecord) -> tuple[Indices, Floats]:
    """Return the position of each election's leading candidate, and the model's confidence in it.

    The confidence is -1 where no one candidate leads, or no seat made a choice.
    """
    winner, confidence = np.zeros(len(record), np.int64), np.full(len(record), -1.0)
    for weighted in weighted_blocks(model.weights, record):
        elections = weighted.block.elections
        winner[elections], confidence[elections] = (column[:, 0] for column in weighted.whole().predict(model.scale))
    return winner, confidence

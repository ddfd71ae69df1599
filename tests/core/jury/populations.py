"""Known populations of skewed verdicts and of grades, and histories drawn from them."""

from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np

from jurybox.core.jury.block_vote import weighted_blocks
from jurybox.core.jury.teaching import most_instructive
from jurybox.core.record.fairness import Draw
from jurybox.core.record.observation import ObservedSeat
from jurybox.core.record.panel_record import NO_OUTCOME, NONE
from tests.core.jury.panels import election
from tests.core.observations import Election, record_of

LABELS = "pass", "fail"
LENIENT = {"a": 0.6, "b": 1.0, "c": 1.4, "d": 1.8}
GRADERS = {"harsh": -1.0, "fair": 0.0, "kind": 0.5, "soft": 1.0}


def verdicts(count, leniencies=LENIENT, *, passing=0.25, skill=2.0, size=1, seed=0):
    """Groups of `size`, which mostly share their outcome and what misleads the judges."""
    random, found = Random(seed), []
    for group in range(count // size):
        usual, misleading = random.random() < passing, random.gauss(0, 0.7)
        for _ in range(size):
            passes = usual if random.random() < 0.7 else random.random() < passing
            seen = skill * (passes - 0.5) + misleading
            votes = {voter: LABELS[seen + lean + random.gauss() < 0] for voter, lean in leniencies.items()}
            cast = election(votes, LABELS[not passes], candidates=LABELS)
            found.append(replace(cast, group=f"g{group}" if size > 1 else None))
    return found


def grades(count, leniencies=GRADERS, *, skill=1.0, seed=0):
    """On a scale of 0 to 10. People grade `style` a point above the judges."""
    random, found = Random(seed), []
    for number in range(count):
        merit, criterion = random.gauss(), ("facts", "style")[number % 2]
        votes = [
            ObservedSeat(voter, grade=min(max(5 + skill * merit + lean + random.gauss(0, 0.7), 0), 10))
            for voter, lean in leniencies.items()
        ]
        outcome = 5 + merit + (criterion == "style") + random.gauss(0, 0.3)
        found.append(Election((), tuple(votes), criterion=criterion, scale=(0, 10), true_grade=outcome))
    return found


def drawn(population, count, random):
    """About so many elections, in whole groups, with replacement."""
    groups = defaultdict(list)
    for number, each in enumerate(population):
        groups[each.group or number].append(each)
    chosen = random.choices(list(groups.values()), k=count * len(groups) // len(population))
    return [replace(each, group=each.group and f"draw-{at}") for at, group in enumerate(chosen) for each in group]


def showing(record, selected, sampled=(), skipped=()):
    """The record with outcomes only at these positions. `sampled` were drawn at random, and `skipped` among them."""
    columns, positions, sampled = record.elections, np.arange(len(record)), np.array(sampled, dtype=np.int64)
    is_selected = np.isin(positions, selected)
    is_known = (is_selected | np.isin(positions, sampled)) & ~np.isin(positions, skipped)
    columns = columns._replace(
        truth=np.where(is_known, columns.truth, NO_OUTCOME),
        truth_name=np.where(is_known, columns.truth_name, NONE),
        true_grade=np.where(is_known, columns.true_grade, np.nan),
        selected=is_selected,
    )
    keys = columns.key[sampled]
    return replace(record, elections=columns).with_draws([Draw(keys, keys, len(record), columns.key.max())])


def taught(record, rounds, size, seed):
    """The positions that so many rounds of teaching ask for."""
    asked = []
    for number in range(rounds):
        asked += most_instructive(showing(record, asked), size, seed * rounds + number).tolist()
    return asked


def labelled_by_every_means(history, fair, random):
    """Fifty taught outcomes, the 300 most divided elections, and then a random sample."""
    record = record_of(history)
    division = [abs(sum(vote.shares[0][0] - 0.5 for vote in each.votes)) for each in history]
    selected = [*taught(record, 2, 25, random.getrandbits(32)), *np.argsort(division, kind="stable")[:300]]
    return showing(record, selected, random.sample(range(len(record)), fair))


def error_among_decided(calibration, max_error, record):
    """With whole panels; None where nothing is certified."""
    model, step = calibration.model_for(max_error)
    if step is None:
        return None
    decided = wrong = 0
    for weighted in weighted_blocks(model.weights, record):
        winner, confidence = (column[:, 0] for column in weighted.whole().predict(model.scale))
        decided += np.sum(confidence >= step.threshold)
        wrong += np.sum((confidence >= step.threshold) & (winner != weighted.block.truth))
    return wrong / decided

"""Elections as tests describe them, and random ones of every kind that a record holds."""

from dataclasses import dataclass
from math import nan
from random import Random

from msgspec.structs import replace

from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.fairness import Basis
from jurybox.core.record.from_contest import observe
from jurybox.core.record.observation import ELSEWHERE, Observation, ObservedSeat
from jurybox.core.voting import Item, Sitting


@dataclass(frozen=True, slots=True)
class Election:
    """An election with its outcome, seat by seat, which is easy to write and to vary with `dataclasses.replace`."""

    candidates: tuple
    votes: tuple
    truth: int | None = None
    topic: str | None = None
    open_ended: bool = False
    lengths: tuple = ()
    authors: tuple = ()
    has_scores: bool = False
    simulated: bool = False
    system: str | None = None
    group: str | None = None
    criterion: str | None = None
    scale: tuple | None = None
    true_grade: float | None = None
    served_models: tuple = ()
    truth_elsewhere: str | None = None
    lettered: bool = False

    @property
    def observation(self):
        unknown = (None,) * max(len(self.lengths), len(self.authors))
        return replace(
            Observation.of_seats(self.candidates, self.votes),
            item=Item(topic=self.topic, system=self.system, group=self.group, criterion=self.criterion),
            facts=tuple(zip(self.lengths or unknown, self.authors or unknown, strict=True)),
            **{name: getattr(self, name) for name in _COPIED},
        )

    def row(self, key, time=nan, *, selected=False, chosen_by=Basis.RANDOM):
        row = RecordRow(self.observation, key, time, self.truth, self.true_grade, selected, key, self.truth_elsewhere)
        return row._replace(chosen_by=chosen_by)


_COPIED = ("scale", "open_ended", "has_scores", "simulated", "served_models", "lettered")


def election_of(contest, outcome=None):
    seen = observe(contest)
    row = RecordRow.of(seen, outcome, 0)
    return Election(
        seen.candidates,
        tuple(seen.seats()),
        lengths=tuple(length for length, _ in seen.facts),
        authors=tuple(author for _, author in seen.facts),
        **{name: getattr(row, name) for name in ("truth", "true_grade", "truth_elsewhere")},
        **{name: getattr(seen.item, name) for name in ("topic", "system", "group", "criterion")},
        **{name: getattr(seen, name) for name in _COPIED},
    )


def record_of(elections, chosen_by=Basis.RANDOM):
    """The record of some elections, each keyed by its position."""
    return build_record(election.row(key, chosen_by=chosen_by) for key, election in enumerate(elections))


def random_observations(count, seed=0):
    random = Random(seed)
    return [_observation(random) for _ in range(count)]


def _observation(random):
    size, is_described = random.choice([1, 2, 2, 3, 4]), random.random() < 0.2
    voters = random.sample(["", "", "a", "b", "c", "d", "e"], random.randrange(6))
    return Election(
        tuple(random.sample("VWXYZ", size)),
        tuple(_vote(random, voter, size) for voter in voters),
        truth=random.choice([None, ELSEWHERE, *range(size), *range(size)]),
        topic=random.choice([None, "law", "art"]),
        open_ended=random.random() < 0.3,
        lengths=tuple(random.choice([None, 1.0, 2.0]) for _ in range(size * is_described)),
        authors=tuple(random.choice([None, "a", "z"]) for _ in range(size * is_described)),
        system=random.choice([None, "old", "new"]),
        group=random.choice([None, f"prompt-{random.randrange(20)}"]),
    )


def _vote(random, voter, size):
    kind, chosen = random.randrange(10), sorted(random.sample(range(size), random.choice([1, 1, min(2, size)])))
    shares = tuple((candidate, 1 / len(chosen)) for candidate in chosen)
    if kind == 0:
        return ObservedSeat(voter, random.choice(["failed", "abstained", "unheard"]))
    if kind == 1:
        return ObservedSeat(voter, grade=random.choice([None, 2.5]))
    if kind == 2:
        parts = [3 if candidate in chosen else random.randrange(2) for candidate in range(size)]
        return ObservedSeat(voter, shares=shares, distribution=tuple(part / sum(parts) for part in parts))
    if kind == 3 and size == 2:
        winners = [chosen[0], random.choice([chosen[0], None])] if len(chosen) == 1 else [0, 1]
        return ObservedSeat(voter, shares=shares, sittings=(Sitting(0, 1, winners[0]), Sitting(1, 0, winners[1])))
    return ObservedSeat(voter, shares=shares)

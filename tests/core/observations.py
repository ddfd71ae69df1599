"""Random observations of every kind that a record holds."""

from random import Random

from jurybox.core.record.observation import ELSEWHERE, Observation, Vote
from jurybox.core.voting import Sitting


def random_observations(count, seed=0):
    random = Random(seed)
    return [_observation(random) for _ in range(count)]


def _observation(random):
    size, is_described = random.choice([1, 2, 2, 3, 4]), random.random() < 0.2
    voters = random.sample(["", "", "a", "b", "c", "d", "e"], random.randrange(6))
    return Observation(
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
        return Vote(voter, random.choice(["failed", "abstained", "unheard"]))
    if kind == 1:
        return Vote(voter, grade=random.choice([None, 2.5]))
    if kind == 2:
        parts = [3 if candidate in chosen else random.randrange(2) for candidate in range(size)]
        return Vote(voter, shares=shares, distribution=tuple(part / sum(parts) for part in parts))
    if kind == 3 and size == 2:
        winners = [chosen[0], random.choice([chosen[0], None])] if len(chosen) == 1 else [0, 1]
        return Vote(voter, shares=shares, sittings=(Sitting(0, 1, winners[0]), Sitting(1, 0, winners[1])))
    return Vote(voter, shares=shares)

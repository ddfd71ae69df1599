"""A simulated jury whose members err together, as models that share training data do."""

from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple, TypedDict


class Juror(NamedTuple):
    """One simulated judge.

    `accuracy` is over the ballots that it casts. Jurors of one `family` err together more than strangers do.
    """

    name: str
    accuracy: float
    family: str | None = None
    failure_rate: float = 0.0


class SimulatedRow(TypedDict):
    """One question in the recorded-votes format."""

    id: str
    topic: str
    candidates: list[str]
    gold: str
    votes: dict[str, str | None]


JURORS = (
    Juror("sim-expert", 0.84),
    Juror("sim-careful", 0.76, failure_rate=0.01),
    Juror("sim-twin-a", 0.66, family="twins"),
    Juror("sim-twin-b", 0.65, family="twins"),
    Juror("sim-twin-c", 0.64, family="twins"),
    Juror("sim-flaky", 0.70, failure_rate=0.12),
    Juror("sim-guesser", 0.30),
)
TOPICS = ("law", "maths", "medicine")

_KINSHIP = 0.9  # of the luck that the whole jury does not share, the part that a family does


def simulate(
    elections: int,
    jurors: Sequence[Juror] = JURORS,
    *,
    candidates: Sequence[str] = ("A", "B", "C", "D"),
    correlation: float = 0.4,
    seed: int = 0,
) -> Iterator[SimulatedRow]:
    """Yield seeded rows of recorded votes by simulated jurors, each with its outcome. It takes two or more candidates.

    A juror is right when a normal draw falls below the quantile of its accuracy. `correlation` is the share of that
    draw's variance that is the question's difficulty, and also the chance that a wrong juror takes the decoy.
    """
    random = Random(seed)
    bars = [NormalDist().inv_cdf(juror.accuracy) for juror in jurors]
    families = dict.fromkeys(juror.family for juror in jurors if juror.family)

    def attempt(wrong: Sequence[str]) -> tuple[float, str]:
        """Draw one juror's or family's luck on a question, and the answer that it gives if it is wrong."""
        return random.gauss(), wrong[0] if random.random() < correlation else random.choice(wrong)

    for number in range(elections):
        gold, *wrong = random.sample(candidates, len(candidates))
        difficulty = random.gauss()
        shared = {family: attempt(wrong) for family in families}
        votes: dict[str, str | None] = {}
        for juror, bar in zip(jurors, bars, strict=True):
            luck, mistake = attempt(wrong)
            if juror.family:
                family_luck, mistake = shared[juror.family]
                luck = sqrt(_KINSHIP) * family_luck + sqrt(1 - _KINSHIP) * luck
            is_right = sqrt(correlation) * difficulty + sqrt(1 - correlation) * luck < bar
            votes[juror.name] = None if random.random() < juror.failure_rate else gold if is_right else mistake
        topic = random.choice(TOPICS)
        yield SimulatedRow(
            id=f"simulated-{seed}-{number}", topic=topic, candidates=list(candidates), gold=gold, votes=votes
        )

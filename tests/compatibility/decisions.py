"""A seeded spread of elections for a jury to decide, and the parts of a result that make up its decision."""

from random import Random

_ELECTIONS = 24
_DECISION_FIELDS = ("status", "reason", "winner", "winners", "scores", "confidence", "value", "interval")


def spread_of_choices(judges, labels, topics=(None,), systems=(None,)):
    """Return requests for rule `jury` that range from unanimous to split, some with a `max_error`.

    Some seats have failed, some judges are missing or unknown, and some votes are probabilities.
    """
    random, requests = Random(0), []
    for number in range(_ELECTIONS):
        favourite, agreement = random.choice(labels), random.choice([0, 0.6, 1])

        def vote(favourite=favourite, agreement=agreement):
            label = favourite if random.random() < agreement else random.choice(labels)
            if random.random() < 0.1:
                return {"distribution": {label: 0.75, labels[labels.index(label) - 1]: 0.25}}
            return {"choice": label}

        profile = {"candidates": list(labels), "ballots": _ballots(judges, vote, random)}
        options = {"max_error": random.choice([0.05, 0.1, 0.2])} if number % 2 else {}
        item = {"topic": random.choice(topics), "system": random.choice(systems)}
        requests.append(item | {"rule": "jury", "options": options, "profile": profile})
    return requests


def spread_of_grades(judges, criteria, scale):
    """Return requests for rule `jury` with random grades. Some seats have failed, and some judges are missing."""
    random = Random(0)
    return [
        {
            "rule": "jury",
            "criterion": random.choice(criteria),
            "scale": list(scale),
            "profile": {"ballots": _ballots(judges, lambda: {"estimate": random.randint(*scale)}, random)},
        }
        for _ in range(_ELECTIONS)
    ]


def decision_of(result):
    """Return the fields of an election's result that a calibration determines."""
    return {field: result[field] for field in _DECISION_FIELDS if field in result}


def _ballots(judges, vote, random):
    """Return a ballot for most of the judges, and at times one for a stranger. About one seat in ten has failed."""
    first, *others = judges
    voters = [first, *(judge for judge in others if random.random() < 0.9), *["stranger"] * (random.random() < 0.1)]
    return [{"voter": voter} | ({"failed": "timeout"} if random.random() < 0.1 else vote()) for voter in voters]

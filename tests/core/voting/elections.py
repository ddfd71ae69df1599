"""Short ways to write elections, and to turn the same preferences into a request for any rule."""

import pytest

from jurybox.core.voting import RULES, InvalidInput, tally

PREMISES = {"all": ["p", {"any": ["q", {"not": "r"}]}]}


def ranked(text):
    """'6:ACB B(AC)' is a ranking of weight 6, and one of weight 1 that ties A and C."""
    ballots = []
    for word in text.split():
        weight, _, letters = word.rpartition(":")
        ranking, tier = [], None
        for letter in letters:
            if letter == "(":
                ranking.append(tier := [])
            elif letter == ")":
                tier = None
            else:
                (ranking if tier is None else tier).append(letter)
        ballots.append({"ranking": ranking, **({"weight": float(weight)} if weight else {})})
    return ballots


def each(field, *values):
    return [{field: value} for value in values]


def sittings(text):
    """'AB:A BA:-' is A shown before B and winning, then B shown before A and a draw."""
    return {
        "comparisons": [
            {"first": word[0], "second": word[1], "winner": None if word[3] == "-" else word[3]}
            for word in text.split()
        ]
    }


def election(rule, ballots, candidates=None, **fields):
    profile = {"ballots": ranked(ballots) if isinstance(ballots, str) else ballots}
    if candidates is not None:
        profile["candidates"] = list(candidates)
    return {"rule": rule, "profile": profile, **fields}


def run(rule, ballots, candidates=None, **fields):
    return tally(election(rule, ballots, candidates, **fields))


def refusal(rule, ballots, candidates=None, **fields):
    """The first fault, as 'location: message'."""
    with pytest.raises(InvalidInput) as caught:
        run(rule, ballots, candidates, **fields)
    return str(caught.value.faults[0])


def mark(rule, order, zeal):
    """A ballot that the rule reads, from a strict order. `zeal`, from 0 to 7, is the voter's own style."""
    size = len(order)
    match RULES[rule].reads:
        case "approval":
            return {"approved": order[: 1 + zeal % size]}
        case "distribution" | "opinion":
            masses = [(size - place) ** (1 + zeal % 3) for place in range(size)]
            return {
                "distribution": {name: round(mass / sum(masses), 3) for name, mass in zip(order, masses, strict=True)}
            }
        case "scores":
            return {"scores": {name: zeal - place * (1 + zeal % 2) / 2 for place, name in enumerate(order)}}
        case "estimate":
            return {"estimate": zeal / 4}
        case "judgements":
            return {"judgements": {"p": bool(zeal & 1), "q": bool(zeal & 2), "r": bool(zeal & 4)}}
        case _:
            return {"ranking": list(order)}


def options_for(rule, candidates):
    """Options that do not depend on the ballots, for voters named v0 to v19."""
    return {
        "threshold": {"min_share": "2/5"},
        "sequential": {"agenda": list(candidates)},
        "dictator": {"voter": "v0"},
        "log_odds": {"accuracy": {f"v{index}": (0.6, 0.8, 0.3, 0.6)[index % 4] for index in range(20)}},
        "premise_wise": {"conclusion": PREMISES},
        "conclusion_wise": {"conclusion": PREMISES},
    }.get(rule, {})


def has_candidates(rule):
    return RULES[rule].reads not in ("estimate", "judgements")


def rough_ranking(rng, candidates):
    """A random ranking with ties and truncation."""
    order = rng.sample(candidates, len(candidates) if rng.random() < 0.6 else rng.randint(1, len(candidates)))
    tiers = []
    for name in order:
        if tiers and rng.random() < 0.2:
            tiers[-1].append(name)
        else:
            tiers.append([name])
    return tiers

"""Chooses one reply from among those that made the winning decision."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from jurybox.core.decisions.fields import Field, Role, Values
from jurybox.core.voting.algorithms.similarity import typicality
from jurybox.core.voting.answers.json_text import canonical
from jurybox.core.voting.rule_api.verdict import TOLERANCE

Weights = Mapping[str, float]
"""The weight of each voter that is still in the running."""


def with_shared_values(weights: Weights, fields: Sequence[Field]) -> Weights:
    """Narrow the voters to those that hold the values which the others share.

    Numbers and short strings come first, by majority and then by plurality, so that prose never overrules them. A
    fraction binds nothing, so it comes last, and only by majority.
    """
    short = [field.values for field in fields if field.role in (Role.VARIANT, Role.CHOICE, Role.VALUE)]
    weights = holding_most(holding_most(weights, short, share=0.5), short)
    weights = holding_most(weights, (field.as_written for field in fields if field.as_written is not field.values))
    for role in (Role.WORDING, Role.FRACTION):
        weights = holding_most(weights, (field.values for field in fields if field.role is role), share=0.5)
    return weights


def holding_most(weights: Weights, fields: Iterable[Values], share: float = 0) -> Weights:
    """Narrow the voters to those that hold the leading value in the most fields.

    A value leads if none is heavier and it has more than this `share` of the weight.
    """
    held = Counter[str]()
    for values in fields:
        keys = {voter: canonical(values[voter]) for voter in weights if voter in values}
        totals = dict.fromkeys(keys.values(), 0.0)
        for voter, key in keys.items():
            totals[key] += weights[voter]
        heaviest = max(totals.values(), default=0) * (1 - TOLERANCE)
        if heaviest > share * sum(weights.values()):
            held.update(voter for voter, key in keys.items() if totals[key] >= heaviest)
    most = max(held.values(), default=0)
    return {voter: weight for voter, weight in weights.items() if held[voter] == most}


def most_typical(weights: Weights, texts: Mapping[str, str]) -> str:
    """Return the voter whose text has most in common with the others'.

    Among equals it is the first text by code point, so that the order of the voters decides nothing.
    """
    voters = sorted(weights, key=texts.__getitem__)
    if texts[voters[0]] == texts[voters[-1]]:
        return max(voters, key=weights.__getitem__)
    scores = typicality([texts[voter] for voter in voters], [weights[voter] for voter in voters])
    return next(voter for voter, score in zip(voters, scores, strict=True) if score >= max(scores) - TOLERANCE)

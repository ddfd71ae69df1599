"""Orders of asking that need only weights and prices, and no record."""

from collections.abc import Mapping
from math import fsum, inf


def by_weight_for_price(weights: Mapping[str, float], prices: Mapping[str, float]) -> list[str]:
    """Return the voters with the most weight for their price first, and those that have no weight last."""
    return sorted(
        weights,
        key=lambda voter: (prices[voter] / weights[voter], -weights[voter]) if weights[voter] else (inf, prices[voter]),
    )


def cheapest_majority_first(weights: Mapping[str, float], prices: Mapping[str, float]) -> list[str]:
    """Return the voters in an order that begins with a cheap set of seats that hold over half of the weight.

    It is the greedy method for the covering knapsack: seats are taken by weight for their price, and each that would
    complete a majority is tried as the last. With equal weights, that is the cheapest seats first.
    """
    order, half = by_weight_for_price(weights, prices), fsum(weights.values()) / 2
    taken: list[str] = []
    weight = spent = 0.0
    least, size, last = inf, 0, order[0]
    for voter in order:
        if weight + weights[voter] <= half:
            taken.append(voter)
            weight, spent = weight + weights[voter], spent + prices[voter]
        elif spent + prices[voter] < least:
            least, size, last = spent + prices[voter], len(taken), voter
    return list(dict.fromkeys([*taken[:size], last, *order]))

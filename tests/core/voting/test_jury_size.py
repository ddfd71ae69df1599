import random
from fractions import Fraction
from math import comb

import pytest
from scipy.stats import binom

from jurybox.core.voting import InvalidInput
from jurybox.core.voting.jury_size import size_jury

HARD = {"accuracy": 0.9, "hard_share": 0.25, "hard_accuracy": 0.4}


@pytest.mark.parametrize(
    ("request_", "field", "expected"),
    [
        ({"accuracy": 0.6, "size": 3}, "majority_accuracy", 0.648),
        ({"accuracy": 0.6, "size": 101}, "majority_accuracy", 0.979103),
        ({"accuracy": 0.6, "size": 2}, "majority_accuracy", 0.6),
        ({"accuracy": 0.5, "size": 10_001}, "majority_accuracy", 0.5),
        ({"accuracy": 0.501, "size": 10_001}, "majority_accuracy", binom.sf(5_000, 10_001, 0.501)),
        ({"accuracy": 0, "size": 10_001}, "majority_accuracy", 0),
        ({"accuracy": 1, "size": 4}, "majority_accuracy", 1),
        ({"accuracy": 0.7}, "majority_accuracy", None),
        ({"accuracy": 0.7, "size": 9, "correlation": 0.44}, "effective_size", 1.99115),
        ({"accuracy": 0.7, "size": 9, "correlation": 1}, "effective_size", 1),
        ({"accuracy": 0.7, "size": 3, "correlation": -0.25}, "effective_size", 6),
        ({"accuracy": 0.7, "target": 0.99}, "size_for_target", 31),
        ({"accuracy": 0.6, "target": 0.648}, "size_for_target", 3),
        ({"accuracy": 0.99, "target": 1}, "size_for_target", None),
        ({"accuracy": 1, "target": 1}, "size_for_target", 1),
        ({"accuracy": 0.5, "target": 0.6}, "size_for_target", None),
        ({"accuracy": 0.4, "target": 0.3}, "size_for_target", 1),
        ({"accuracy": 0.7, "cost_per_vote": 400, "cost_per_error": 40_000}, "cheapest_size", 11),
        ({"accuracy": 0.6, "cost_per_vote": 0.024, "cost_per_error": 1}, "cheapest_size", 1),
        ({"accuracy": 0.3, "cost_per_vote": 0, "cost_per_error": 1}, "cheapest_size", 1),
        ({"accuracy": 0.99, "cost_per_vote": 0, "cost_per_error": 1}, "cheapest_size", 10_001),
        (HARD | {"size": 21}, "majority_accuracy", 0.793593),
        (HARD, "best_size", 5),
        (HARD | {"hard_accuracy": 0.5}, "best_size", None),
        (HARD | {"hard_share": 1}, "best_size", 1),
        ({"accuracy": 0.4}, "best_size", None),
    ],
)
def test_known_figures(request_, field, expected):
    assert size_jury(request_)[field] == pytest.approx(expected, abs=1e-6)


def exact_majority(right, size):
    def chance(votes):
        return comb(size, votes) * right**votes * (1 - right) ** (size - votes)

    return sum(map(chance, range(size // 2 + 1, size + 1))) + (0 if size % 2 else chance(size // 2) / 2)


def test_every_figure_matches_summing_the_binomial():
    draw, sizes = random.Random(0), range(1, 62, 2)
    for _ in range(25):
        easy, hard, share = (Fraction(draw.randint(*ends), 100) for ends in [(65, 99), (0, 40), (10, 60)])
        size, target = draw.randint(1, 40), Fraction(draw.randint(50, 80), 100)
        accuracy = {n: (1 - share) * exact_majority(easy, n) + share * exact_majority(hard, n) for n in {*sizes, size}}
        given = {"accuracy": easy, "hard_accuracy": hard, "hard_share": share, "target": target}
        costs = {"cost_per_vote": 1, "cost_per_error": 300}
        answer = size_jury({name: float(value) for name, value in given.items()} | costs | {"size": size})
        assert answer["majority_accuracy"] == pytest.approx(accuracy[size], abs=1e-14)
        assert answer["cheapest_size"] == min(sizes, key=lambda n: n + 300 * (1 - accuracy[n]))
        assert answer["size_for_target"] == next((n for n in sizes if accuracy[n] >= target), None)
        if (peak := max(sizes, key=accuracy.get)) < sizes[-1] and accuracy[peak] > 1 - share:
            assert answer["best_size"] == peak
        for point in answer["curve"]:
            assert point["expected_cost"] == pytest.approx(point["size"] + 300 * (1 - accuracy[point["size"]]))


def test_the_curve_reaches_the_proposed_size():
    assert [point["size"] for point in size_jury({"accuracy": 0.7, "target": 0.99})["curve"]] == [*range(1, 32, 2)]


def test_a_missing_answer_is_explained():
    notes = size_jury({"accuracy": 0.4, "target": 0.9})["notes"]
    assert ["one of them alone" in notes[0], "reaches the target" in notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"accuracy": 70}, "accuracy"),
        ({"accuracy": "0.7"}, "accuracy"),
        ({"accuracy": True}, "accuracy"),
        ({"size": 0}, "size"),
        ({"size": 10_002}, "size"),
        ({"cost_per_vote": 1}, "cost_per_error"),
        ({"cost_per_vote": -1, "cost_per_error": 1}, "cost_per_vote"),
        ({"hard_accuracy": 0.4}, "hard_share"),
        ({"size": 3, "correlation": -0.5}, "correlation"),
    ],
)
def test_a_bad_request_names_its_field(fields, field):
    with pytest.raises(InvalidInput) as refusal:
        size_jury({"accuracy": 0.7} | fields)
    assert [fault.loc for fault in refusal.value.faults] == [(field,)]

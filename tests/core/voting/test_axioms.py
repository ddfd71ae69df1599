"""Sweeps the rule table, so that a rule is tested by being registered."""

import json
import pickle
import random
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

import pytest
from pydantic import TypeAdapter

from jurybox.core.voting import RULES, Result, count, read_contest, tally
from jurybox.core.voting.rule_api.axioms import MEANINGS, Axiom
from tests.core.voting.elections import election, has_candidates, mark, options_for, rough_ranking

TRIALS = 40
RESULT = TypeAdapter(Result)


class Voter(NamedTuple):
    order: list[str]
    weight: Decimal
    zeal: int


def electorate(rng, candidates):
    return [
        Voter(rng.sample(candidates, len(candidates)), Decimal(rng.choice("1123")) / 10, rng.randrange(8))
        for _ in range(rng.randint(1, 7))
    ]


def request(rule, voters):
    candidates = sorted(voters[0].order)
    ballots = [
        {"voter": f"v{index}", "weight": voter.weight, **mark(rule, voter.order, voter.zeal)}
        for index, voter in enumerate(voters)
    ]
    return election(rule, ballots, candidates if has_candidates(rule) else None, options=options_for(rule, candidates))


def winners(rule, voters):
    return set(tally(request(rule, voters))["winners"])


def reordered(voters, change):
    return [voter._replace(order=change(voter.order)) for voter in voters]


def beats(voters, a, b):
    return sum(voter.weight * (1 if voter.order.index(a) < voter.order.index(b) else -1) for voter in voters) > 0


def rivals(voters, name):
    return [other for other in voters[0].order if other != name]


def anonymity(elect, voters, rng):
    return elect(rng.sample(voters, len(voters))) == elect(voters)


def neutrality(elect, voters, rng):
    swap = dict(zip(voters[0].order, rng.sample(voters[0].order, len(voters[0].order)), strict=True))
    return elect(reordered(voters, lambda order: [swap[name] for name in order])) == {swap[w] for w in elect(voters)}


def homogeneity(elect, voters, rng):
    factor = Decimal(rng.choice(["1e-30", "0.07", "3", "1e12"]))
    return elect([voter._replace(weight=voter.weight * factor) for voter in voters]) == elect(voters)


def pareto(elect, voters, rng):
    better, worse = pair = rng.sample(voters[0].order, 2)

    def agreeing(order):
        turn = iter(pair)
        return [next(turn) if name in (better, worse) else name for name in order]

    return worse not in elect(reordered(voters, agreeing))


def monotonicity(elect, voters, rng):
    for winner in sorted(elect(voters))[:1]:
        at = rng.randrange(len(voters))
        order = [name for name in voters[at].order if name != winner]
        order.insert(rng.randint(0, voters[at].order.index(winner)), winner)
        return winner in elect([*voters[:at], voters[at]._replace(order=order), *voters[at + 1 :]])
    return True


def reinforcement(elect, voters, rng):
    others = electorate(rng, voters[0].order)
    common = elect(voters) & elect(others)
    return not common or elect(voters + others) == common


def majority(elect, voters, rng):
    total = sum(voter.weight for voter in voters)
    favourites = {n for n in voters[0].order if 2 * sum(v.weight for v in voters if v.order[0] == n) > total}
    return not favourites or elect(voters) == favourites


def condorcet_winner(elect, voters, rng):
    champions = {name for name in voters[0].order if all(beats(voters, name, b) for b in rivals(voters, name))}
    return not champions or elect(voters) == champions


def condorcet_loser(elect, voters, rng):
    return not any(all(beats(voters, b, winner) for b in rivals(voters, winner)) for winner in elect(voters))


def smith(elect, voters, rng):
    names = voters[0].order
    subsets = (set(top) for size in range(1, len(names) + 1) for top in combinations(names, size))
    return elect(voters) <= next(
        top for top in subsets if all(beats(voters, a, b) for a in top for b in set(names) - top)
    )


def clone_independence(elect, voters, rng):
    original = rng.choice(voters[0].order)

    def with_clone(order):
        at = order.index(original) + rng.randrange(2)
        return [*order[:at], "clone", *order[at:]]

    return {original if name == "clone" else name for name in elect(reordered(voters, with_clone))} == elect(voters)


def holds(rule, axiom, trials):
    rng = random.Random(f"{rule} {axiom}")
    for _ in range(trials):
        voters = electorate(rng, list("ABCDE"[: rng.randint(2, 5)]))
        yield globals()[axiom](lambda some: winners(rule, some), voters, rng), voters


@pytest.mark.parametrize(("rule", "axiom"), [(rule.name, axiom) for rule in RULES.values() for axiom in rule.axioms])
def test_a_rule_meets_each_axiom_that_it_declares(rule, axiom):
    for held, voters in holds(rule, axiom, TRIALS):
        assert held, voters


BREAKERS = {
    Axiom.ANONYMITY: "dictator",
    Axiom.NEUTRALITY: "sequential",
    Axiom.PARETO: "approval",
    Axiom.MONOTONICITY: "log_odds",
    Axiom.REINFORCEMENT: "copeland",
    Axiom.MAJORITY: "borda",
    Axiom.CONDORCET_WINNER: "plurality",
    Axiom.CONDORCET_LOSER: "plurality",
    Axiom.SMITH: "borda",
    Axiom.CLONE_INDEPENDENCE: "borda",
}


@pytest.mark.parametrize(("axiom", "rule"), BREAKERS.items())
def test_the_checks_catch_a_rule_that_is_known_to_break_the_axiom(axiom, rule):
    assert not all(held for held, _ in holds(rule, axiom, 2_000))


def test_every_axiom_is_explained():
    assert set(MEANINGS) == set(Axiom)


def rough_request(rule, rng):
    """Ties, truncation, weights and missing seats."""
    data = request(rule, electorate(rng, list("ABCDE"[: rng.randint(2, 5)])))
    for ballot in data["profile"]["ballots"]:
        if "ranking" in ballot:
            ballot["ranking"] = rough_ranking(rng, ballot["ranking"])
    data["profile"]["ballots"] += [{"failed": True}] * rng.randrange(2) + [{"abstain": True}] * rng.randrange(2)
    return data


def renamed(value, names):
    if isinstance(value, dict):
        return {names.get(key, key): renamed(inner, names) for key, inner in value.items()}
    if isinstance(value, list):
        return [renamed(inner, names) for inner in value]
    return names.get(value, value)


@pytest.mark.parametrize("rule", RULES)
def test_neither_order_nor_names_change_the_result(rule):
    rng = random.Random(rule)
    for _ in range(TRIALS):
        data = rough_request(rule, rng)
        names = dict(zip("ABCDE", rng.sample(["é", "z", "K", "0", "m m"], 5), strict=True))
        changed = renamed(data, names)
        rng.shuffle(changed["profile"]["ballots"])
        rng.shuffle(changed["profile"].get("candidates", []))
        before, after = renamed(tally(data), names), tally(changed)
        assert after["winners"] == sorted(before["winners"])
        assert after["tiers"] == (before["tiers"] and [sorted(tier) for tier in before["tiers"]])
        assert after["scores"] == (before["scores"] and pytest.approx(before["scores"]))


@pytest.mark.parametrize("rule", RULES)
def test_a_result_is_consistent_json_that_fits_its_schema_and_survives_another_process(rule):
    rng = random.Random(rule)
    for _ in range(10):
        contest = read_contest(rough_request(rule, rng))
        result = count(contest)
        assert RESULT.validate_json(json.dumps(result, allow_nan=False), strict=True) == result
        assert count(pickle.loads(pickle.dumps(contest))) == result
        assert result["status"] == {0: "no_winner", 1: "decided"}.get(len(result["winners"]), "tie")
        assert result["status"] == "decided" or result["note"]
        assert (result["reason"] is None) == bool(result["winners"])
        if result["winners"] and result["tiers"]:
            assert result["tiers"][0] == result["winners"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("candidates", [None, "A", "AB"])
@pytest.mark.parametrize("ballots", [[], [{"abstain": True}], [{"voter": "v0", "failed": True}]])
def test_no_ballots_elect_nobody(rule, candidates, ballots):
    declared = candidates if has_candidates(rule) else None
    options = options_for(rule, candidates or "A")
    result = tally(election(rule, ballots, declared, options=options, tie_break="lexicographic", quorum=1))
    assert (result["status"], result["reason"], result["winner"]) == ("no_winner", "no_ballots", None)
    assert result["turnout"]["missing_could_change"] is any("failed" in ballot for ballot in ballots)
    json.dumps(result, allow_nan=False)


@pytest.mark.parametrize("rule", list(filter(has_candidates, RULES)))
def test_a_lone_candidate_wins(rule):
    assert winners(rule, [Voter(["A"], Decimal(1), 0)]) == {"A"}


@pytest.mark.parametrize("rule", RULES)
def test_the_lightest_and_heaviest_weights_together_give_finite_results(rule):
    rng = random.Random(rule)
    for _ in range(5):
        data = rough_request(rule, rng)
        for ballot in data["profile"]["ballots"]:
            ballot["weight"] = rng.choice([5e-324, 0.1, 1e12])
        result = tally(data)
        assert json.loads(json.dumps(result, allow_nan=False)) == result

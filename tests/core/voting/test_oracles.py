"""Each rule against an independent count, on 1,000 seeded profiles with ties, truncation and weights."""

import math
import random
import statistics
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, permutations, product

import numpy as np
import pytest
from pref_voting import voting_methods as reference
from pref_voting.profiles import Profile
from pref_voting.profiles_with_ties import ProfileWithTies
from scipy.optimize import linprog

from jurybox.core.voting import pairwise
from tests.core.voting.elections import PREMISES, rough_ranking, run

pytestmark = pytest.mark.slow

PROFILES = 1_000


class Case:
    """A random profile, as a request writes it and as pref_voting reads it."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.names = list("ABCDE"[: rng.randint(2, 5)])
        self.rankings = [rough_ranking(rng, self.names) for _ in range(rng.randint(1, 9))]
        self.weights = [rng.choice([1, 1, 2, 3]) for _ in self.rankings]
        places = [{name: place for place, tier in enumerate(tiers, 1) for name in tier} for tiers in self.rankings]
        self.oracle = ProfileWithTies(places, rcounts=self.weights, candidates=self.names)
        self.oracle.use_extended_strict_preference()
        self.support = {(a, b): int(self.oracle.support(a, b)) for a, b in permutations(self.names, 2)}
        self.margin = Counter({(a, b): pro - self.support[b, a] for (a, b), pro in self.support.items()})
        self.voters = list(zip(self.rankings, self.weights, strict=True))

    def run(self, rule, **options):
        ballots = [{"ranking": ranking, "weight": weight} for ranking, weight in self.voters]
        return run(rule, ballots, self.names, options=options)


@cache
def cases():
    return [Case(seed) for seed in range(PROFILES)]


def highest(scores):
    return sorted(name for name, score in scores.items() if score == max(scores.values()))


def test_borda_agrees_with_pref_voting():
    for case in cases():
        shift = sum(case.weights) * (len(case.names) - 1)
        assert case.run("borda")["scores"] == {n: (s + shift) / 2 for n, s in case.oracle.borda_scores().items()}


@pytest.mark.parametrize("plain_python_pairs", [0, math.inf])
def test_copeland_and_both_ways_of_tallying_pairs_agree_with_pref_voting(monkeypatch, plain_python_pairs):
    monkeypatch.setattr(pairwise, "_PLAIN_PYTHON_PAIRS", plain_python_pairs)
    for case in cases():
        result = case.run("copeland")
        assert result["scores"] == case.oracle.copeland_scores(scores=(1, 0.5, 0))
        assert {
            (a, b): pro for a, row in result["details"]["pairwise"].items() for b, pro in row.items()
        } == case.support


def test_condorcet_agrees_with_pref_voting_and_shows_a_real_cycle():
    for case in cases():
        result, winner = case.run("condorcet"), case.oracle.condorcet_winner()
        assert result["winner"] == winner
        if winner is None:
            top = reference.top_cycle(case.oracle)
            loops = (loop for size in range(3, len(top) + 1) for loop in permutations(top, size))
            cycles = [
                list(loop) for loop in loops if all(case.margin[loop[at - 1], b] > 0 for at, b in enumerate(loop))
            ]
            assert result["reason"] == ("cycle" if cycles else "pairwise_tie")
            assert result["details"]["cycle"] in (cycles or [None])


def test_minimax_agrees_with_pref_voting():
    for case in cases():
        assert case.run("minimax")["winners"] == reference.minimax(case.oracle)


def peeled(names, winners_among):
    tiers = []
    while names:
        tiers.append(sorted(winners_among(names)))
        names = [name for name in names if name not in tiers[-1]]
    return tiers


def test_schulze_agrees_with_pref_voting_at_every_tier():
    for case in cases():
        expected = peeled(case.names, lambda left, case=case: reference.beat_path(case.oracle, curr_cands=left))
        assert case.run("schulze")["tiers"] == expected


def ranked_pairs_by_every_order(margin, names):
    victories = sorted((pair for pair in permutations(names, 2) if margin[pair] > 0), key=margin.get, reverse=True)

    @cache
    def lock(locked, waiting):
        if not waiting:
            return {locked}
        graphs = set()
        for a, b in waiting:
            above = {a} | {x for x, y in locked if y == a}
            below = {b} | {y for x, y in locked if x == b}
            graphs |= lock(locked if b in above else locked | set(product(above, below)), waiting - {(a, b)})
        return graphs

    graphs = {frozenset()}
    for _, equals in groupby(victories, key=margin.get):
        waiting = frozenset(equals)
        graphs = {graph for locked in graphs for graph in lock(locked, waiting)}
    return {name for graph in graphs for name in names if all(loser != name for _, loser in graph)}


def test_ranked_pairs_agrees_with_locking_in_every_order():
    for case in cases():
        expected = peeled(case.names, lambda left, case=case: ranked_pairs_by_every_order(case.margin, left))
        assert case.run("ranked_pairs")["tiers"] == expected
        assert set(case.run("ranked_pairs", internal_ties="lexicographic")["winners"]) <= set(expected[0])


def test_ranked_pairs_agrees_with_locking_in_every_order_where_margins_often_tie():
    rng = random.Random(0)
    for _ in range(150):
        names = list("ABCDEF")
        margin, ballots = Counter(), []
        for pair in combinations(names, 2):
            (a, b), weight = rng.sample(pair, 2), rng.randint(0, 3)
            margin[a, b] = weight
            ballots += [{"comparisons": [{"first": a, "second": b, "winner": a}]}] * weight
        assert set(run("ranked_pairs", ballots, names)["winners"]) == ranked_pairs_by_every_order(margin, names)


def test_kemeny_agrees_with_scoring_every_order():
    for case in cases():
        best = highest(
            {order: sum(map(case.support.get, combinations(order, 2))) for order in permutations(case.names)}
        )
        result = case.run("kemeny")
        assert result["winners"] == sorted({order[0] for order in best})
        assert result["ranking"] == (list(best[0]) if len(best) == 1 else None)


def first_preferences(voters, alive):
    votes = dict.fromkeys(alive, Fraction(0))
    for tiers, weight in voters:
        top = next((alive.intersection(tier) for tier in tiers if alive.intersection(tier)), ())
        for name in top:
            votes[name] += Fraction(weight, len(top))
    return votes


def runoff_by_every_order(voters, alive):
    votes = first_preferences(voters, alive)
    last = [name for name in alive if votes[name] == min(votes.values())]
    return alive if len(alive) == 1 else set().union(*(runoff_by_every_order(voters, alive - {name}) for name in last))


def test_stv_agrees_with_eliminating_in_every_order():
    for case in cases():
        expected = runoff_by_every_order(case.voters, set(case.names))
        assert set(case.run("stv")["winners"]) == expected
        assert case.run("stv", internal_ties="lexicographic")["winner"] in expected


def test_stv_agrees_with_pref_voting_on_complete_rankings():
    rng = random.Random(0)
    for _ in range(PROFILES):
        size = rng.randint(2, 5)
        orders = [rng.sample(range(size), size) for _ in range(rng.randint(1, 9))]
        result = run("stv", [{"ranking": list(map(str, order))} for order in orders])
        assert result["winners"] == list(map(str, reference.instant_runoff_put(Profile(orders))))


def test_the_choice_rules_agree_with_adding_fractions():
    for case in cases():
        votes = first_preferences(case.voters, set(case.names))
        share = max(votes.values()) / sum(case.weights)
        assert case.run("plurality")["scores"] == {name: float(total) for name, total in votes.items()}
        assert case.run("majority")["winners"] == (highest(votes) if share > Fraction(1, 2) else [])
        assert case.run("threshold", min_share="1/3")["winners"] == (highest(votes) if share * 3 >= 1 else [])
        assert case.run("unanimity")["winners"] == (highest(votes) if share == 1 else [])


def test_sequential_agrees_with_playing_out_every_draw():
    def champions(margin, holder, rest):
        if not rest:
            return {holder}
        sides = [a for a, b in [(holder, rest[0]), (rest[0], holder)] if margin[a, b] >= 0]
        return set().union(*(champions(margin, side, rest[1:]) for side in sides))

    for case in cases():
        agenda = case.names[::-1]
        assert set(case.run("sequential", agenda=agenda)["winners"]) == champions(case.margin, agenda[0], agenda[1:])


def test_a_maximal_lottery_is_unbeaten_and_no_optimal_one_is_more_even():
    for case in cases():
        lottery = np.array(list(case.run("maximal_lottery")["scores"].values()))
        margins = np.array([[case.margin[a, b] for b in case.names] for a in case.names])
        assert lottery.min() >= 0
        assert abs(lottery.sum() - 1) < 1e-9
        assert (margins @ lottery).max() < 1e-9
        if case.oracle.condorcet_winner() is None:
            # A point of a convex set has the least norm exactly when no other point projects shorter onto it.
            shortest = linprog(lottery, margins, np.zeros(len(lottery)), [np.ones(len(lottery))], [1])
            assert shortest.fun > lottery @ lottery - 1e-7


def test_bradley_terry_strengths_explain_each_candidates_wins():
    for case in cases():
        strength = case.run("bradley_terry")["scores"]
        # At the maximum, expected wins equal actual wins. What is left over is the virtual opponent's, and reveals it.
        virtual = []
        for a in case.names:
            games = ((b, case.support[a, b] + case.support[b, a]) for b in case.names if b != a)
            surplus = sum(case.support[a, b] - n * strength[a] / (strength[a] + strength[b]) for b, n in games)
            virtual.append(strength[a] * (0.2 / (0.1 + surplus) - 1))
        assert virtual == pytest.approx([virtual[0]] * len(virtual), rel=1e-5)


def weighted_samples(make):
    rng = random.Random(0)
    for _ in range(PROFILES):
        yield [(make(rng), rng.randint(1, 3)) for _ in range(rng.randint(1, 6))]


def as_ballots(field, sample):
    return [{field: value, "weight": weight / 10} for value, weight in sample]


def repeated(sample):
    return [value for value, weight in sample for _ in range(weight)]


def some_numbers(rng):
    return {name: rng.randint(1, 5) for name in rng.sample("ABCD", rng.randint(1, 4))}


@pytest.mark.parametrize(("kind", "average"), [("mean", statistics.mean), ("median", statistics.median)])
def test_scores_and_estimates_agree_with_the_statistics_module(kind, average):
    for sample in weighted_samples(lambda rng: {name: n / 10 - 0.25 for name, n in some_numbers(rng).items()}):
        ballots = repeated(sample)
        names = set().union(*ballots)
        expected = {name: average(Fraction(repr(b[name])) for b in ballots if name in b) for name in names}
        result = run(f"score_{kind}", as_ballots("scores", sample))
        assert (result["winners"], result["scores"]) == (highest(expected), {n: float(v) for n, v in expected.items()})
    for sample in weighted_samples(lambda rng: rng.randint(-30, 30) / 10):
        expected = average(Fraction(repr(value)) for value in repeated(sample))
        assert run(f"estimate_{kind}", as_ballots("estimate", sample))["value"] == float(expected)


def test_the_pools_and_approval_agree_with_fractions():
    def distribution(rng):
        masses = some_numbers(rng)
        return {name: round(mass / sum(masses.values()), 2) for name, mass in masses.items()}

    for sample in weighted_samples(distribution):
        written = [{name: Fraction(repr(ballot.get(name, 0))) for name in "ABCD"} for ballot in repeated(sample)]
        columns = {name: [ballot[name] / sum(ballot.values()) for ballot in written] for name in "ABCD"}
        ballots = as_ballots("distribution", sample)
        means = {name: statistics.mean(column) for name, column in columns.items()}
        assert run("opinion_pool", ballots, "ABCD")["scores"] == {name: float(mean) for name, mean in means.items()}
        products = {name: math.prod(p or Fraction(1, 10**6) for p in column) for name, column in columns.items()}
        assert run("log_pool", ballots, "ABCD")["winners"] == highest(products)
        approvals = {name: sum(p >= Fraction(1, 4) for p in column) for name, column in columns.items()}
        assert run("approval", ballots, "ABCD")["winners"] == highest(approvals)


def test_log_odds_elects_the_likeliest_truth():
    for sample in weighted_samples(lambda rng: (rng.choice("ABC"), rng.randint(1, 9))):
        votes = [vote for vote, _ in sample]
        likelihood = {
            truth: math.prod(Fraction(p, 10) if choice == truth else Fraction(10 - p, 20) for choice, p in votes)
            for truth in "ABC"
        }
        ballots = [{"voter": str(at), "choice": choice} for at, (choice, _) in enumerate(votes)]
        accuracy = {str(at): p / 10 for at, (_, p) in enumerate(votes)}
        assert run("log_odds", ballots, "ABC", options={"accuracy": accuracy})["winners"] == highest(likelihood)


def test_the_judgement_rules_agree_with_a_truth_table():
    def conclusion(p, q, r):
        return "yes" if p and (q or not r) else "no"

    for sample in weighted_samples(lambda rng: {premise: rng.random() < 0.6 for premise in "pqr"}):
        judges, ballots = repeated(sample), as_ballots("judgements", sample)
        majorities = [statistics.multimode(judge[premise] for judge in judges) for premise in "pqr"]
        by_premise = sorted({conclusion(*values) for values in product(*majorities)})
        by_conclusion = sorted(statistics.multimode(conclusion(**judge) for judge in judges))
        for rule, expected in [("premise_wise", by_premise), ("conclusion_wise", by_conclusion)]:
            result = run(rule, ballots, options={"conclusion": PREMISES})
            assert (result["winners"], result["details"]["dilemma"]) == (expected, by_premise != by_conclusion)

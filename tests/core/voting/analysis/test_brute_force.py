"""Every part of an analysis against the plainest way of getting it: `tally`, again and again."""

import random
from itertools import combinations, permutations, product

import pytest

from jurybox.core.voting import InvalidInput, tally
from jurybox.core.voting.analysis import analyse

pytestmark = pytest.mark.slow


def random_tiers(draw, names):
    tiers = []
    for name in draw.sample(names, draw.choice([len(names), draw.randint(1, len(names))])):
        if tiers and draw.random() < 0.2:
            tiers[-1].append(name)
        else:
            tiers.append([name])
    return tiers


def random_ballot(draw, names, kind):
    some = draw.sample(names, draw.randint(1, len(names)))
    marks = {
        "ranking": lambda: random_tiers(draw, names),
        "choice": lambda: some[0],
        "approved": lambda: some[1:],
        "scores": lambda: {name: draw.randint(0, 3) for name in some},
        "comparisons": lambda: [
            {"first": a, "second": b, "winner": draw.choice([a, b, None])} for a, b in combinations(some, 2)
        ],
        "failed": lambda: True,
        "abstain": lambda: True,
    }
    return {kind: marks[kind](), "weight": draw.choice([1, 1, 1, 2, 0.5])}


def random_profile(seed, kinds=("ranking",), most_candidates=4, most_ballots=6):
    draw = random.Random(seed)
    names = draw.sample("ABCDEFG", draw.randint(2, most_candidates))
    ballots = [random_ballot(draw, names, draw.choice(kinds)) for _ in range(draw.randint(1, most_ballots))]
    ballots.append(draw.choice(ballots))
    return {"candidates": names, "ballots": [ballot | {"voter": f"v{at}"} for at, ballot in enumerate(ballots)]}


def winner_of(profile, rule, options=None):
    return tally({"rule": rule, "options": options, "profile": profile, "tie_break": "lexicographic"})["winner"]


def prefers(profile, ballot):
    alone = {"candidates": profile["candidates"], "ballots": [ballot]}
    pairwise = tally({"rule": "copeland", "profile": alone})["details"]["pairwise"]
    return {(a, b) for a, row in pairwise.items() for b, weight in row.items() if weight}


def recast(profile, position, **marks):
    ballots = list(profile["ballots"])
    ballots[position] = {key: ballots[position][key] for key in ("voter", "weight")} | marks
    return profile | {"ballots": ballots}


def struck_out(ballot, gone):
    match ballot:
        case {"ranking": tiers}:
            return ballot | {"ranking": [kept for tier in tiers if (kept := [name for name in tier if name != gone])]}
        case {"choice": name} if name == gone:
            return {"abstain": True}
        case {"approved": names}:
            return ballot | {"approved": [name for name in names if name != gone]}
        case {"scores": scores}:
            return ballot | {"scores": {name: score for name, score in scores.items() if name != gone}}
        case {"comparisons": sittings}:
            return ballot | {"comparisons": [sitting for sitting in sittings if gone not in sitting.values()]}
    return ballot


CHOICES = ("ranking", "ranking", "ranking", "choice", "scores", "failed", "abstain")
RANKINGS = (*CHOICES, "approved")
PAIRS = (*RANKINGS, "comparisons")


def options_for(rule, names):
    return {
        "sequential": {"agenda": names},
        "dictator": {"voter": "v1"},
        "threshold": {"min_share": 0.4},
        "log_odds": {"accuracy": {f"v{at}": 0.15 + at / 10 for at in range(8)}},
    }.get(rule)


@pytest.mark.parametrize(
    ("rule", "kinds", "profiles"),
    [
        ("borda", RANKINGS, 150),
        *[(rule, CHOICES, 25) for rule in ("plurality", "majority", "threshold", "log_odds")],
        *[(rule, RANKINGS, 25) for rule in ("stv", "dictator")],
        *[(rule, PAIRS, 25) for rule in ("copeland", "condorcet", "minimax", "ranked_pairs", "sequential")],
    ],
)
def test_spoilers_pivotal_voters_and_lies_match_recounting(rule, kinds, profiles):
    for seed in range(profiles):
        profile = random_profile(seed, kinds)
        names, ballots = profile["candidates"], profile["ballots"]
        options = options_for(rule, names)
        analysis = analyse({"profile": profile, "rule": rule, "options": options})
        winner = winner_of(profile, rule, options)
        assert analysis["winner"] == winner

        spoilers = []
        for gone in sorted(set(names) - {winner}):
            rest = [name for name in names if name != gone]
            smaller = {"candidates": rest, "ballots": [struck_out(ballot, gone) for ballot in ballots]}
            if rule == "log_odds":
                smaller["ballots"] = [ballot | {"voter": f"v{at}"} for at, ballot in enumerate(smaller["ballots"])]
            if (elected := winner_of(smaller, rule, options_for(rule, rest))) not in (winner, None):
                spoilers.append({"candidate": gone, "winner": elected})
        assert analysis["spoilers"] == spoilers, seed

        voting = [at for at, ballot in enumerate(ballots) if "failed" not in ballot]
        pivotal = [at for at in voting if winner_of(recast(profile, at, abstain=True), rule, options) != winner]
        assert analysis["pivotal_voters"] == pivotal, seed

        lies = {lie["ballot"]: lie for lie in analysis["manipulations"]}
        for at, ballot in enumerate(ballots):
            preferences = prefers(profile, ballot)
            better = {a for a, b in preferences if b == winner}
            orders = permutations(names) if better else ()
            gains = better & {winner_of(recast(profile, at, ranking=list(order)), rule, options) for order in orders}
            assert (at in lies) == bool(gains), seed
            if gains:
                elected = lies[at]["winner"]
                assert winner_of(recast(profile, at, ranking=lies[at]["ranking"]), rule, options) == elected
                assert elected in gains
                assert "comparisons" in ballot or not any((other, elected) in preferences for other in gains)


def test_each_rule_has_the_winners_that_it_has_alone():
    for seed in range(40):
        profile = random_profile(seed, PAIRS if seed % 2 else ("choice", "failed"))
        winners_by_rule = analyse({"profile": profile})["winners_by_rule"]
        for rule in {*winners_by_rule, "plurality", "approval", "borda", "kemeny", "score_mean"}:
            try:
                expected = tally({"rule": rule, "profile": profile})["winners"]
            except InvalidInput:
                expected = None
            assert winners_by_rule.get(rule) == expected, (seed, rule)


def test_the_majority_relation_and_the_agendas_match_their_definitions():
    for seed in range(80):
        profile = random_profile(seed, ("ranking", "comparisons"), most_candidates=5)
        names, analysis = profile["candidates"], analyse({"profile": profile, "rule": "copeland"})
        support = analysis["pairwise"]
        beats = {(a, b) for a, b in permutations(names, 2) if support[a][b] > support[b][a]}
        groups = [group for size in range(1, len(names) + 1) for group in combinations(sorted(names), size)]
        smith = next(group for group in groups if beats >= set(product(group, set(names) - set(group))))
        assert analysis["smith_set"] == list(smith)
        assert analysis["condorcet_winner"] == winner_of(profile, "condorcet")
        losers = [b for b in names if all((a, b) in beats for a in names if a != b)]
        assert analysis["condorcet_loser"] == (losers[0] if losers else None)

        rings = [list(ring) for group in groups for ring in permutations(group)]
        cycles = [ring for ring in rings if beats >= set(zip(ring, ring[1:] + ring[:1], strict=True))]
        assert analysis["cycle"] in (cycles or [None])

        wins = dict.fromkeys(names, 0)
        for agenda in permutations(names):
            for name in tally({"rule": "sequential", "options": {"agenda": list(agenda)}, "profile": profile})[
                "winners"
            ]:
                wins[name] += 1
        assert analysis["agenda_wins"] == wins


def has_no_valley(all_preferences, axis):
    return not any(
        (left, middle) in preferences and (right, middle) in preferences
        for left, middle, right in combinations(axis, 3)
        for preferences in all_preferences
    )


def test_an_axis_is_found_exactly_where_one_exists():
    outcomes = set()
    for seed in range(250):
        profile = random_profile(seed, ("ranking", "approved", "approved"), most_candidates=6, most_ballots=5)
        preferences = [prefers(profile, ballot) for ballot in profile["ballots"]]
        analysis = analyse({"profile": profile})
        exists = any(has_no_valley(preferences, axis) for axis in permutations(profile["candidates"]))
        assert analysis["single_peaked"] == exists, seed
        assert has_no_valley(preferences, analysis["axis"]) if exists else analysis["axis"] is None
        given = analyse({"profile": profile, "axis": profile["candidates"]})
        assert given["single_peaked"] == has_no_valley(preferences, profile["candidates"])
        outcomes.add((exists, given["single_peaked"]))
    assert len(outcomes) == 3


@pytest.mark.parametrize(("rule", "expected"), [("borda", 20), ("plurality", 16)])
def test_the_first_of_three_voters_gains_by_lying_in_so_many_of_the_216_profiles(rule, expected):
    analyses = [
        analyse({"rule": rule, "profile": {"ballots": [{"ranking": list(order)} for order in orders]}})
        for orders in product(permutations("ABC"), repeat=3)
    ]
    assert sum(lie["ballot"] == 0 for analysis in analyses for lie in analysis["manipulations"]) == expected

"""`missing_could_change` against trying every ballot that the missing seats could cast."""

import random
from itertools import combinations, permutations, product

import pytest

from jurybox.core.voting import RULES, count, read_contest, tally
from tests.core.voting.elections import each, election, has_candidates, mark, options_for, rough_ranking, run

MAY_NOT_KNOW = {"stv", "schulze", "ranked_pairs", "kemeny", "maximal_lottery", "sequential", "bradley_terry"}


def possible_marks(rule, names):
    """Enough of the ballots that the rule reads to reach every result that one can."""
    match RULES[rule].reads:
        case "choice" | "distribution" | "opinion":
            return each("choice", *names)
        case "approval":
            return each("approved", *(list(some) for size in range(3) for some in combinations(names, size)))
        case "scores":
            return each("scores", *({name: 1e6 if name == top else -1e6 for name in names} for top in names))
        case "estimate":
            return each("estimate", -1e6, 1e6)
        case "judgements":
            return [mark(rule, names, zeal) for zeal in range(8)]
        case _:
            return each("ranking", *map(list, permutations(names)))


def changes(data, names):
    ballots = data["profile"]["ballots"]
    before = tally(data)["winners"]
    present = [ballot for ballot in ballots if "failed" not in ballot]
    missing = [{"voter": ballot["voter"], "weight": ballot["weight"]} for ballot in ballots if "failed" in ballot]
    for marks in product([*possible_marks(data["rule"], names), {"abstain": True}], repeat=len(missing)):
        late = [seat | cast for seat, cast in zip(missing, marks, strict=True)]
        if tally(data | {"profile": data["profile"] | {"ballots": present + late}})["winners"] != before:
            return True
    return False


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("rule", RULES)
def test_what_a_rule_claims_of_the_missing_seats_is_true(rule, declared):
    rng = random.Random(f"{rule} {declared}")
    claims = []
    for _ in range(30):
        names = list("ABC"[: rng.randint(2, 3) if declared else 2])
        marks = [mark(rule, rng.choice([names, rng.sample(names, len(names))]), rng.randrange(8)) for _ in range(7)]
        marks = marks[: rng.randint(1, 7)]
        for cast in marks[1:]:
            if "ranking" in cast and rng.random() < 0.3:
                cast["ranking"] = rough_ranking(rng, names)
        marks += [{"failed": True}] * (2 if rng.random() < 0.2 else 1)
        rng.shuffle(marks)
        ballots = [{"voter": f"v{at}", "weight": rng.choice([1, 1, 2]), **cast} for at, cast in enumerate(marks)]
        listed = names if declared and has_candidates(rule) else None
        data = election(rule, ballots, listed, options=options_for(rule, names), quorum=rng.choice([0, 0, 0, 4]))
        claim = tally(data)["turnout"]["missing_could_change"]
        claims.append(claim)
        if claim is not None:
            assert claim == changes(data, names if declared or rule == "sequential" else [*names, "new"]), data
    assert True in claims
    assert None not in claims or not declared or rule in MAY_NOT_KNOW


@pytest.mark.parametrize("rule", sorted(MAY_NOT_KNOW - {"bradley_terry"}))
def test_a_landslide_is_settled(rule):
    ballots = [{"ranking": ["A", "B", "C"], "weight": 5}, {"failed": True}]
    assert run(rule, ballots, options=options_for(rule, "ABC"))["turnout"]["missing_could_change"] is False


def test_a_missing_seat_could_name_a_new_candidate_only_where_none_were_declared():
    ballots = [{"choice": "A"}, {"failed": True}]
    assert run("plurality", ballots)["turnout"]["missing_could_change"] is True
    assert run("plurality", ballots, "A")["turnout"]["missing_could_change"] is False


def test_borda_cannot_tell_since_a_late_ballot_could_bury_the_leader_under_new_names():
    ballots = [{"ranking": ["A", "B"], "weight": 5}]
    assert run("borda", [*ballots, {"failed": True}])["turnout"]["missing_could_change"] is None
    assert run("borda", [*ballots, {"ranking": [*"BCDEFGH", "A"]}])["winners"] == ["B"]


def test_an_anonymous_unheard_seat_might_be_the_dictator():
    data = election("dictator", [{"voter": "a", "choice": "A"}], options={"voter": "judge"})
    assert count(read_contest(data, unheard=1))["turnout"]["missing_could_change"] is True

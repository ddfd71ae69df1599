import json
from math import log10

import numpy as np
import pytest
from pytest import approx

from jurybox.core.estimates import leaderboard
from jurybox.core.record.observation import ObservedSeat
from jurybox.core.voting import Sitting
from tests.core.jury.report.panels import records, records_in
from tests.core.observations import Election, record_of


def battle(a, b, *votes, **fields):
    votes = {f"j{at}": vote for at, vote in enumerate(votes)}
    return {"candidates": ["A", "B", "tie"], "authors": {"A": a, "B": b}, "votes": votes, **fields}


def board(rows):
    found = leaderboard(record_of(records(rows)))
    json.dumps(found, allow_nan=False)
    return {row["system"]: row for row in found["systems"]}, " ".join(found["notes"])


def test_an_election_is_one_battle_by_the_judges_mean_vote():
    systems, _ = board([battle("x", "y", "A", "tie", None, gold="B"), battle("y", "x", "B", "tie", gold="tie")] * 10)
    assert list(systems) == ["x", "y"]
    assert (systems["x"]["comparisons"], systems["x"]["rating"]) == (20, approx(1000 + 200 * log10(3)))
    assert systems["x"]["by_outcomes"]["rating"] == approx(1000 - 200 * log10(3))
    assert systems["x"]["rank_interval"] == (1, 1)


def test_each_judge_counts_once_however_often_it_sat_and_a_system_never_meets_itself():
    keen = ObservedSeat("keen", sittings=(Sitting(0, 1, 0), Sitting(1, 0, 0), Sitting(0, 2, 0), Sitting(2, 1, 2)))
    votes = keen, ObservedSeat("other", sittings=(Sitting(0, 1, 1),))
    found = leaderboard(record_of([Election(("p", "q", "r"), votes, authors=("x", None, "x"))]))
    assert {row["system"]: (row["comparisons"], row["rating"]) for row in found["systems"]} == {
        "x": (1, approx(1000)),
        "q": (1, approx(1000)),
    }


def test_a_system_that_never_lost_has_a_finite_rating():
    systems, notes = board([battle("x", "y", "A")] * 5 + [battle("y", "z", "A"), battle("y", "z", "B")])
    assert next(iter(systems)) == "x"
    assert "x never lost" in notes
    assert systems["x"]["by_outcomes"] is None


def test_systems_that_never_met_are_not_ranked_against_each_other():
    systems, notes = board([battle(a, b, "A", "A", "B") for a, b in ["wx", "yz"] * 30])
    assert "2 sets that never met: w, x; y, z" in notes
    assert (systems["w"]["rank_interval"], systems["x"]["rank_interval"]) == ((1, 3), (2, 4))


def test_copies_within_a_group_add_little():
    rows = [battle("x", "y", "AAB"[at % 3], group=f"g{at}") for at in range(60)]
    assert board(rows * 5)[0]["x"]["interval"] == approx(board(rows)[0]["x"]["interval"], abs=1)


def test_battles_that_are_all_in_one_group_give_no_certainty():
    rows = [battle("x", "y", "AAB"[at % 3]) for at in range(600)]
    apart, together = (
        np.ptp(board([row | {"group": group} for row in rows])[0]["x"]["interval"]) for group in (None, "g")
    )
    assert together > 5 * apart


def test_a_table_of_sittings_whose_outcomes_are_drawn_has_both_ratings():
    lines = [f"{at},judge,x,y,{'xxy'[at % 3]},tie" for at in range(12)]
    best = leaderboard(record_of(records_in("\n".join(["item,voter,first,second,winner,gold", *lines]).encode())))[
        "systems"
    ][0]
    assert (best["system"], best["rating"], best["by_outcomes"]["rating"]) == (
        "x",
        approx(1000 + 200 * log10(2)),
        approx(1000),
    )


def test_verdicts_have_no_leaderboard():
    systems, notes = board([{"candidates": ["pass", "fail"], "votes": {"a": "pass"}}])
    assert (systems, notes[:24]) == ({}, "No election is pairwise,")


@pytest.mark.slow
def test_the_arena_has_its_known_ratings_and_evalicas(shared_data):
    import evalica

    data = (shared_data / "pairs" / "arena_3.jsonl").read_bytes()
    found = {row["system"]: row["by_outcomes"]["rating"] for row in leaderboard(record_of(records_in(data)))["systems"]}
    assert [found[name] for name in ("gpt-4", "claude-v1", "llama-13b")] == approx([1243, 1205, 823], abs=1)
    rows = [json.loads(line) for line in data.splitlines()]
    winners = {"A": evalica.Winner.X, "B": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    sides = ([row["authors"][side] for row in rows] for side in "AB")
    scores = evalica.bradley_terry(*sides, [winners[row["gold"]] for row in rows], tolerance=1e-9, limit=1000).scores
    theirs = 400 * np.log10(scores)
    assert found == approx((theirs - theirs.mean() + 1000).to_dict(), abs=0.01)

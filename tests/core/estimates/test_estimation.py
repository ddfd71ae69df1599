import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from jurybox.core.errors import InvalidInput
from jurybox.core.estimates import Quantity, estimate, overview
from jurybox.core.estimates.settling import outcomes_to_settle
from jurybox.core.record.building import build_record
from jurybox.core.record.fairness import Basis, Draw
from jurybox.core.record.observation import ObservedSeat
from jurybox.core.stats.intervals import wilson
from tests.core.jury.report.panels import records
from tests.core.observations import Election, record_of

PASS = Quantity("pass")


def verdicts(count, labelled, rate=0.7, seed=0, **fields):
    """Three harsh judges, who pass 60% of what is good and 5% of the rest."""
    random = np.random.default_rng(seed)
    good = random.random(count) < rate
    fails = random.random((count, 3)) > np.where(good, 0.6, 0.05)[:, None]
    return [
        Election(
            ("pass", "fail"),
            tuple(ObservedSeat(f"j{judge}", shares=((int(fail), 1.0),)) for judge, fail in enumerate(fails[at])),
            truth=int(not good[at]) if at < labelled else None,
            **{name: value(at) if callable(value) else value for name, value in fields.items()},
        )
        for at in range(count)
    ]


def width(figures, name="interval"):
    return figures[name][1] - figures[name][0]


def draw(reached, population, through=10**6, system=None):
    return Draw(np.array(reached), np.array(reached), population, through, (system,) if system else ())


def test_outcomes_correct_harsh_judges_and_are_worth_more_than_their_number():
    found = estimate(record_of(verdicts(2000, 200)), PASS)["overall"]
    assert (found["items"], found["fair"]) == (2000, 200)
    assert found["judged"] < 0.5 < found["interval"][0] < 0.7 < found["interval"][1]
    assert found["outcomes_worth"] > 280


def test_with_no_fair_outcomes_there_is_only_what_the_judges_say():
    rows = [each.row(key, selected=True) for key, each in enumerate(verdicts(100, 50))]
    found = estimate(build_record(rows), PASS)
    assert [found["overall"][name] for name in ("fair", "estimate", "interval", "outcomes_worth")] == [
        0,
        None,
        None,
        None,
    ]
    assert "only what the judges say" in found["notes"][0]
    assert "leave out 50 of the outcomes" in found["notes"][1]


def test_a_system_needs_outcomes_of_its_own():
    found = estimate(record_of(verdicts(400, 40, system="a") + verdicts(100, 9, system="b")), PASS, versus="a")
    a, b = found["systems"]
    assert (a["difference"], b["estimate"], b["difference"], b["difference_interval"]) == (0, None, None, None)
    assert "b needs 11 more" in found["notes"][0]


def test_a_label_that_no_outcome_has_may_still_occur():
    found = estimate(record_of(verdicts(500, 50, rate=0)), PASS)["overall"]
    assert (found["estimate"], found["interval"]) == (0, approx((0, 0.0713), abs=1e-4))


@pytest.mark.parametrize("passes", [2, 30, 50])
def test_judges_that_say_nothing_leave_about_wilsons_interval(passes):
    rows = [
        Election(("pass", "fail"), (ObservedSeat("j", shares=((0, 1.0),)),), truth=int(at >= passes))
        for at in range(100)
    ]
    assert estimate(record_of(rows), PASS)["overall"]["interval"] == approx(wilson(passes, 100), abs=0.0025)


def test_copies_within_a_group_add_nothing():
    once = verdicts(100, 100, group=str)
    alone, copied = (estimate(record_of(rows), PASS)["overall"] for rows in (once, once * 10))
    assert copied["interval"] == approx(alone["interval"])


def test_one_group_that_holds_half_of_the_items_widens_the_interval_and_is_named():
    even, uneven = (
        estimate(record_of(verdicts(200, 200, group=group)), PASS) for group in (str, lambda at: str(min(at, 100)))
    )
    assert width(uneven["overall"]) > 1.5 * width(even["overall"])
    assert (even["notes"], uneven["notes"][0][-41:]) == ([], "count as only 4 independent observations.")


def test_a_difference_is_paired_by_group():
    def found(group):
        rows = verdicts(200, 200, system="a", group=str) + verdicts(200, 200, rate=0.75, system="b", group=group)
        return estimate(record_of(rows), PASS, versus="a")

    paired, apart = found(str), found(hex)
    assert 2 * width(paired["systems"][1], "difference_interval") < width(apart["systems"][1], "difference_interval")
    assert paired["systems"][1]["difference_interval"][0] > 0
    assert paired["notes"] == []
    assert "not wholly paired" in apart["notes"][0]


def test_skipped_items_widen_the_interval_to_their_extremes():
    record = record_of(verdicts(1000, 80))
    whole, gappy = (estimate(record.with_draws([draw(range(n), 1000)]), PASS)["overall"] for n in (80, 100))
    assert (gappy["skipped"], gappy["estimate"]) == (20, approx(whole["estimate"]))
    assert width(gappy) > width(whole) + 0.15


def test_items_that_came_after_the_sample_are_left_out():
    record = record_of(verdicts(500, 100) + verdicts(500, 0, rate=0))
    found = estimate(record.with_draws([draw(range(100), 500, through=499)]), PASS)["overall"]
    assert found["uncovered"] == 500
    assert found["interval"] == approx(estimate(record_of(verdicts(500, 100)), PASS)["overall"]["interval"])


def test_samples_of_single_systems_combine_by_their_numbers_of_items():
    record = record_of(verdicts(900, 50, system="a") + verdicts(100, 50, rate=0.2, system="b"))
    first, second = draw(range(50), 900, system="a"), draw(range(900, 950), 100, system="b")
    found = estimate(record.with_draws([first, second]), PASS)
    a, b = (system["estimate"] for system in found["systems"])
    assert (found["overall"]["fair"], found["overall"]["estimate"]) == (100, approx(0.9 * a + 0.1 * b))
    assert estimate(record.take(np.arange(900)).with_draws([first]), PASS)["overall"]["estimate"] == approx(a)


def test_outcomes_that_favour_one_system_do_not_speak_for_the_others():
    found = estimate(record_of(verdicts(900, 50, system="a") + verdicts(100, 50, rate=0.2, system="b")), PASS)
    a, b = (system["estimate"] for system in found["systems"])
    assert (found["overall"]["estimate"], found["notes"]) == (approx(0.9 * a + 0.1 * b), [])
    found = estimate(record_of(verdicts(500, 0, system="a") + verdicts(500, 50, system="b")), PASS)
    assert "they favour b" in found["notes"][0]


def test_one_systems_sample_is_not_called_no_outcomes_and_its_gaps_are_named():
    record = record_of(verdicts(100, 30, system="a") + verdicts(100, 0, system="b"))
    notes = estimate(record.with_draws([draw(range(31), 100, system="a")]), PASS)["notes"]
    assert "too few outcomes to correct the overall figure" in notes[0]
    assert "skipped 1 sampled item." in notes[1]


def test_free_text_labels_count_whatever_their_case_and_though_no_judge_gave_them():
    rows = [{"gold": "pass", "votes": {"a": said}} for said in ["pass", "pass", "Pass", "fail"] * 10]
    found = estimate(record_of(records(rows)), PASS)["overall"]
    assert (found["judged"], found["estimate"]) == (0.75, 1)


def test_the_interval_for_these_very_items_closes_as_they_are_labelled():
    items = Quantity("pass", population="items")
    half, whole = (record_of(verdicts(400, labelled)) for labelled in (200, 400))
    assert width(estimate(half, items)["overall"]) < 0.7 * width(estimate(half, PASS)["overall"])
    assert width(estimate(whole, items)["overall"]) == 0 < width(estimate(whole, PASS)["overall"])


def test_the_predictor_finds_the_one_judge_that_knows():
    def with_oracle(knows):
        rows = verdicts(2000, 2000)
        said = [row.truth if knows else at % 2 for at, row in enumerate(rows)]
        noise = np.random.default_rng(1).integers(2, size=(2000, 6)).tolist()
        return record_of(
            replace(
                row,
                votes=tuple(
                    ObservedSeat(f"j{n}", shares=((vote, 1.0),)) for n, vote in enumerate([said[at], *noise[at]])
                ),
                truth=row.truth if at < 200 else None,
            )
            for at, row in enumerate(rows)
        )

    informed, blind = (estimate(with_oracle(knows), PASS)["overall"] for knows in (True, False))
    assert width(informed) < 0.5 * width(blind)


def test_an_unclear_difference_says_how_many_more_outcomes_would_settle_it():
    system = {"fair": 50, "items": 10**9, "uncovered": 0}
    # Halving the reach takes four times the outcomes, and four chances in five take (2.80 / 1.96)² times that.
    assert outcomes_to_settle(0.05, (-0.05, 0.15), 1, system, system) == 818 - 100
    assert outcomes_to_settle(0.05, (-0.05, 0.15), 0.7, system, system) is None
    assert outcomes_to_settle(-0.2, (-0.3, -0.1), 1, system, system) == 0

    found = estimate(
        record_of(verdicts(4000, 50, system="a") + verdicts(4000, 50, rate=0.8, system="b")),
        Quantity("pass", population="items"),
        "a",
    )
    assert f"label about {found['systems'][1]['outcomes_needed']:,} more" in found["notes"][-1]
    twins = verdicts(60, 50, system="a") + verdicts(60, 50, system="b")
    assert "too few to tell a from b" in estimate(record_of(twins), PASS, versus="a")["notes"][-1]


def examples(passes_good, passes_bad, good=900, bad=100):
    """Items with one judge, which passes so many tenths of each kind. Fifty of each kind are labelled."""
    return [
        Election(
            ("pass", "fail"), (ObservedSeat("j", shares=((int(at % 10 >= tenths), 1.0),)),), truth if at < 50 else None
        )
        for truth, count, tenths in ((0, good, passes_good), (1, bad, passes_bad))
        for at in range(count)
    ]


def test_good_and_bad_examples_give_no_estimate_until_that_is_said():
    unsaid, said = (estimate(record_of(examples(9, 2), how), PASS) for how in (Basis.UNKNOWN, Basis.OUTCOME))
    assert unsaid["overall"]["estimate"] is None
    assert "chosen_by=outcome" in unsaid["notes"][-1]
    assert said["overall"]["estimate"] == approx((0.83 - 0.2) / (0.9 - 0.2))


@pytest.mark.parametrize("passes_bad", [5, 6])
def test_examples_say_nothing_where_the_judges_are_near_chance(passes_bad):
    assert estimate(record_of(examples(6, passes_bad), Basis.OUTCOME), PASS)["overall"]["interval"] == (0, 1)


GRADES = [
    {"criterion": criterion, "scale": [1, 5], "gold": grade + 1, "votes": {"a": grade, "b": grade, "c": None}}
    for criterion in ("style", "truth")
    for grade in [1, 2, 3, 4] * 10
]


@pytest.mark.parametrize(("at_least", "judged", "corrected"), [(None, 2.5, 3.5), (4, 0.25, 0.5)])
def test_a_mean_grade_and_a_threshold(at_least, judged, corrected):
    found = estimate(record_of(records(GRADES)), Quantity(criterion="style", at_least=at_least))["overall"]
    assert (found["items"], found["judged"], found["estimate"]) == (40, judged, approx(corrected))


@pytest.mark.parametrize(
    ("quantity", "versus", "cause"),
    [
        (Quantity(), None, "which criterion's grades to estimate: 'style', 'truth'"),
        (Quantity(criterion="stile"), None, "no criterion 'stile'. They have 'style', 'truth'"),
        (Quantity(criterion="style", at_least=6), None, "outside the scale"),
        (Quantity("pass", at_least=3), None, "cannot be used with `label`"),
        (PASS, None, "no label 'pass'"),
        (Quantity(criterion="style"), "x", "no system 'x'"),
    ],
)
def test_what_the_record_lacks_is_refused(quantity, versus, cause):
    with pytest.raises(InvalidInput, match=cause):
        estimate(record_of(records(GRADES)), quantity, versus)


def test_an_overview_has_what_applies():
    found = overview(record_of(records(GRADES) + verdicts(5, 0)))
    subjects = [(each["label"], each["criterion"]) for each in found["estimates"]]
    assert subjects == [(None, "style"), (None, "truth"), ("pass", None), ("fail", None)]
    letters = records([{"candidates": ["A", "B"], "votes": {"a": "A"}, "swapped": {"a": "B"}}])
    assert overview(record_of(letters)) == overview(record_of([])) == {"estimates": None, "leaderboard": None}


def by_mean_vote(record):
    """The overall figures with the judges made anonymous, so that the predictor is the one that ppi-python is given."""
    return estimate(replace(record, seats=record.seats._replace(voter=0 * record.seats.voter)), PASS)["overall"]


@pytest.mark.slow
def test_it_agrees_with_ppi_python():
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    rows = verdicts(3000, 300)
    votes = np.array([np.mean([vote.shares[0][0] == 0 for vote in row.votes]) for row in rows])
    theirs = np.array([row.truth == 0 for row in rows[:300]], float), votes[:300], votes[300:]
    found = by_mean_vote(record_of(rows))
    assert found["estimate"] == approx(ppi_mean_pointestimate(*theirs)[0], abs=0.002)
    assert found["interval"] == approx(np.ravel(ppi_mean_ci(*theirs, alpha=0.05)), abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hanna_pass_5", "khan_15", "mentalalign_pass_4", "nq301_3"])
def test_it_agrees_with_ppi_python_on_real_verdicts(shared_data, name):
    from ppi_py import ppi_mean_pointestimate

    rows = [json.loads(line) for line in (shared_data / "verdicts" / f"{name}.jsonl").read_bytes().splitlines()]
    rows = [row | {"group": None, "system": None} for row in rows if row["gold"]]
    votes = np.array([np.mean([vote == "pass" for vote in row["votes"].values() if vote]) for row in rows])
    outcomes = np.array([row["gold"] == "pass" for row in rows[:100]], float)
    found = by_mean_vote(record_of(records(rows[:100] + [row | {"gold": None} for row in rows[100:]])))
    theirs = ppi_mean_pointestimate(outcomes, votes[:100], votes[100:])[0]
    assert found["estimate"] == approx(theirs, abs=width(found) / 10)

from random import Random

import pytest
from scipy.stats import ttest_rel

import jurybox
from jurybox.core.comparison import ComparisonOptions, compare_systems
from jurybox.core.formats.recorded import NO_OPTIONS, File
from jurybox.library.history import read_history
from jurybox.library.rows import as_file


def answers(system, passes, items=100, labels=("pass", "fail"), gold=None, **fields):
    """Return a system's rows. The judges pass the first `passes` items, and people the first `gold`."""
    return [
        {"id": f"q{at}", "system": system, "votes": dict.fromkeys("ab", labels[at >= passes])}
        | ({} if gold is None else {"gold": labels[at >= gold]})
        | fields
        for at in range(items)
    ]


def compare(*systems, task=None, **options):
    return jurybox.Panel([row for rows in systems for row in rows], task=task).compare("old", "new", **options)


def only(found):
    (criterion,) = found["criteria"]
    return criterion


def test_a_fall_is_worse_and_the_same_rise_is_better():
    found = compare(answers("old", 80), answers("new", 65))
    oracle = ttest_rel([int(at < 65) for at in range(100)], [int(at < 80) for at in range(100)]).confidence_interval()
    assert only(found) == {
        "criterion": None,
        "label": "pass",
        "pairs": 100,
        "unpaired": 0,
        "verdict": "worse",
        "judged": {"difference": pytest.approx(-0.15), "interval": pytest.approx(list(oracle), abs=0.01)},
        "corrected": None,
        "outcomes_needed": 40,
        "worse_items": [f"q{at}" for at in range(65, 80)],
        "better_items": [],
    }
    assert "the real gap may be larger or smaller" in found["notes"][0]
    assert compare(answers("old", 65), answers("new", 80))["verdict"] == "better"


@pytest.mark.parametrize(("margin", "verdict"), [(0.05, "worse"), (0.1, "unclear")])
def test_the_whole_interval_must_pass_the_margin(margin, verdict):
    assert compare(answers("old", 80), answers("new", 65), margin=margin)["verdict"] == verdict


def test_identical_votes_are_no_certainty():
    found = only(compare(answers("old", 80), answers("new", 80)))
    assert found["judged"]["interval"][0] < 0 < found["judged"]["interval"][1]


def judged_by_three(system, passes, scale=None, harsh_votes=None):
    """Return rows that two fair judges pass up to `passes`, and that a harsh one always fails."""
    good, bad = scale[::-1] if scale else ("pass", "fail")
    rows = answers(system, passes, labels=(good, bad), **({"scale": scale} if scale else {}))
    return [row | {"votes": row["votes"] | ({"harsh": bad} if harsh_votes is None else harsh_votes)} for row in rows]


@pytest.mark.parametrize("scale", [None, [0, 1]], ids=["labels", "grades"])
@pytest.mark.parametrize("harsh_votes", [{"harsh": None}, {}], ids=["failed", "not asked"])
@pytest.mark.parametrize("groups", [100, 25])
def test_a_judge_that_missed_one_system_neither_hides_a_fall_nor_makes_one(scale, harsh_votes, groups):
    def compared(old, new):
        return compare([row | {"group": f"g{at % groups}"} for at, row in enumerate(old + new)])

    fall = compared(judged_by_three("old", 80, scale), judged_by_three("new", 65, scale, harsh_votes=harsh_votes))
    assert (fall["verdict"], only(fall)["judged"]["difference"]) == ("worse", pytest.approx(-0.15))
    assert "leaves out 100 such votes" in fall["notes"][1]
    level = only(
        compared(judged_by_three("old", 80, scale, harsh_votes=harsh_votes), judged_by_three("new", 80, scale))
    )
    assert (level["judged"]["difference"], level["worse_items"], level["better_items"]) == (0, [], [])


def test_a_judge_that_failed_on_one_answer_still_counts_on_the_rest_of_its_group():
    old, new = judged_by_three("old", 80), judged_by_three("new", 80)
    new[0]["votes"]["harsh"] = None
    found = compare([row | {"group": f"g{at % 25}"} for at, row in enumerate(old + new)])
    assert only(found)["judged"]["difference"] == 0
    assert "leaves out 1 such vote." in found["notes"][1]


def test_every_vote_of_a_crowd_counts():
    chance = Random(0)
    rows = [
        row | {"votes": {f"worker{each}": chance.choice(["pass", "fail"]) for each in chance.sample(range(12), 3)}}
        for row in answers("old", 0) + answers("new", 0)
    ]
    old, new = (sum(list(row["votes"].values()).count("pass") for row in part) for part in (rows[:100], rows[100:]))
    assert only(compare(rows))["judged"]["difference"] == pytest.approx((new - old) / 300)


def test_systems_with_no_judge_in_common_are_compared_with_a_warning():
    found = compare(answers("old", 80), [row | {"votes": {"c": row["votes"]["a"]}} for row in answers("new", 65)])
    assert only(found)["judged"]["difference"] == pytest.approx(-0.15)
    assert "On 100 questions, the two systems had no judge in common" in found["notes"][1]


def test_a_note_says_when_the_outcomes_do_not_confirm_the_verdict():
    found = compare(answers("old", 80, gold=80), answers("new", 65, gold=79))
    assert found["verdict"] == "worse"
    assert "from the judges' votes alone" in found["notes"][1]


def test_groups_pair_items_whose_ids_differ():
    rows = answers("old", 80) + answers("new", 65)
    grouped = [row | {"id": row["id"] + row["system"], "group": row["id"]} for row in rows]
    assert compare(grouped) == compare(rows)


def test_a_record_without_ids_is_paired_by_its_own_groups():
    rows = answers("old", 80) + answers("new", 65)
    record = read_history([File("", as_file(rows))], NO_OPTIONS).record
    found = only(compare_systems(record, "old", "new", ComparisonOptions()))
    assert (found["pairs"], found["verdict"], len(set(found["worse_items"]))) == (100, "worse", 15)


@pytest.mark.parametrize("gold", [None, 65])
@pytest.mark.parametrize("is_absent", [True, False])
def test_a_new_system_gains_nothing_by_not_answering_what_it_would_fail(is_absent, gold):
    old, new = answers("old", 80, gold=gold and 80), answers("new", 65, gold=gold)
    silent = [] if is_absent else [row | {"votes": {"a": None, "b": None}} for row in new[65:80]]
    whole, holed = only(compare(old, new)), only(compare(old, new[:65], silent, new[80:]))
    assert (holed["verdict"], holed["pairs"], holed["unpaired"]) == ("worse", 85, 15)
    assert (holed["judged"], holed["worse_items"]) == (whole["judged"], whole["worse_items"])
    assert gold is None or holed["corrected"]["difference"] == pytest.approx(-0.15)


@pytest.mark.parametrize("as_table", [False, True])
def test_nor_by_a_blank_response_that_the_judges_pass(as_table):
    rows = answers("old", 80, response="Yes.") + [
        row | {"response": "Yes." if at < 80 else ""} for at, row in enumerate(answers("new", 100))
    ]
    rows = [row.pop("votes") | row for row in rows] if as_table else rows
    assert only(compare(rows))["judged"]["difference"] == 0


def with_an_outage(system, passes, failed):
    """Return a system's rows, each with a response, where every judge failed on the items in `failed`."""
    rows = answers(system, passes, response="Yes.")
    return [row | {"votes": dict.fromkeys("ab")} if at in failed else row for at, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("old", "new"),
    [((80, ()), (80, range(15))), ((80, range(15)), (65, ()))],
    ids=["it would fail a good system", "it would pass a bad one"],
)
def test_an_outage_of_every_judge_decides_no_verdict(old, new):
    with pytest.raises(jurybox.InvalidInput, match="Every judge failed to vote on 15 responses"):
        compare(with_an_outage("old", *old), with_an_outage("new", *new))


@pytest.mark.parametrize("struck", ["old", "new"])
def test_the_one_judge_left_by_an_outage_cannot_pass_a_system(struck):
    def compared(failed_on):
        rows = [row | {"votes": dict.fromkeys("abc", "pass")} for name in ("old", "new") for row in answers(name, 100)]
        for row in rows:
            if row["system"] == struck and int(row["id"][1:]) < failed_on:
                row["votes"] |= {"b": None, "c": None}
        return compare(rows)

    with pytest.raises(jurybox.InvalidInput, match="Most of the judges failed to vote on 15 responses"):
        compared(15)
    assert compared(2)["verdict"] == "unclear"


def test_an_outage_that_changes_no_verdict_is_only_noted():
    found = compare(with_an_outage("old", 80, ()), with_an_outage("new", 60, range(3)))
    assert (found["verdict"], "3 items whose answer is blank" in found["notes"][1]) == ("worse", True)


def test_nor_by_dropping_some_items_of_a_group():
    old, new = ([row | {"group": f"g{at % 25}"} for at, row in enumerate(answers(name, 85))] for name in ("old", "new"))
    assert only(compare(old, new[:85]))["judged"]["difference"] == pytest.approx(0)


def test_nor_does_the_base():
    old = answers("old", 80)
    new = [row | {"id": f"q{at}"} for at, row in enumerate(answers("new", 80)[::-1])]
    silent = [row | {"votes": {"a": None, "b": None}} for row in old[80:]]
    assert only(compare(old[:80], silent, new))["judged"] == only(compare(old, new))["judged"]


def test_items_added_to_the_test_set_make_nothing_better_and_hide_no_fall():
    old, added = answers("old", 50, items=50), answers("new", 100)[50:]
    assert compare(old, answers("new", 50, items=50), added)["verdict"] == "unclear"
    assert compare(old, answers("new", 35, items=50), added)["verdict"] == "worse"


def test_outcomes_overrule_the_judges_only_where_they_are_clear():
    overruled = only(compare(answers("old", 80, gold=50), answers("new", 65, gold=90)))
    assert (overruled["verdict"], overruled["outcomes_needed"]) == ("better", 0)
    assert overruled["corrected"]["difference"] == pytest.approx(0.4)
    assert compare(answers("old", 80, gold=70), answers("new", 65, gold=70))["verdict"] == "worse"


def test_intervals_allow_for_the_number_of_criteria():
    def criteria(count):
        return [
            answers("old", 80, criterion=f"c{at}") + answers("new", 80 if at else 73, criterion=f"c{at}")
            for at in range(count)
        ]

    assert [compare(*criteria(count))["verdict"] for count in (1, 6)] == ["worse", "unclear"]


def test_grades_differ_in_points_and_one_worse_criterion_decides():
    graded = [
        answers(name, at, labels=(5, 3), scale=[1, 5], criterion="clear") for name, at in [("old", 80), ("new", 50)]
    ]
    found = compare(*graded, answers("old", 50, criterion="right"), answers("new", 90, criterion="right"))
    assert [(each["label"], each["verdict"]) for each in found["criteria"]] == [(None, "worse"), ("pass", "better")]
    assert (found["verdict"], found["criteria"][0]["judged"]["difference"]) == ("worse", pytest.approx(-0.6))


def test_the_good_label_comes_from_the_task_or_the_caller_and_is_never_guessed():
    rows = answers("old", 80, labels=("yes", "no")), answers("new", 60, labels=("yes", "no"))
    assert compare(*rows, task={"labels": ["no", "yes"]})["verdict"] == "better"
    assert compare(*rows, label="YES")["verdict"] == "worse"
    with pytest.raises(jurybox.InvalidInput, match="which label is the good one"):
        compare(*rows)


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ((19, 19), {}, "19 pairs"),
        ((100, 79), {}, "21 of the base's 100"),
        ((100, 100), {"label": "good"}, "No criterion has the label"),
        ((100, 100), {"margin": -0.1}, "0 or more"),
        ((100, 100), {"margin": 2}, "the margin is a share"),
    ],
)
def test_what_cannot_be_compared_is_refused(items, options, message):
    with pytest.raises(jurybox.InvalidInput, match=message):
        compare(answers("old", 10, items[0]), answers("new", 10, items[1]), **options)


def test_the_order_of_the_rows_changes_no_figure():
    rows = answers("old", 80) + answers("new", 65, items=90)
    shuffled = only(compare(Random(0).sample(rows, len(rows))))
    assert shuffled["judged"]["interval"] == pytest.approx(only(compare(rows))["judged"]["interval"])


def test_a_report_says_what_one_judge_mends_and_breaks():
    votes = [("pass", "fail")] * 12 + [("fail", "pass")] * 2 + [("pass", "pass")] * 36
    rows = [{"votes": {"a": a, "b": b}, "gold": "pass"} for a, b in votes]
    (pair,) = jurybox.Panel(rows).report()["pairs"]
    assert (pair["mends"], pair["breaks"], pair["accuracy_difference"]) == (12, 2, pytest.approx(0.2))
    assert pair["accuracy_difference_interval"] == pytest.approx([0.05, 0.35], abs=0.001)
    (unlabelled,) = jurybox.Panel([row | {"gold": None} for row in rows]).report()["pairs"]
    assert (unlabelled["accuracy_difference"], unlabelled["accuracy_difference_interval"]) == (None, None)

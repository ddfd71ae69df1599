from random import Random

import numpy as np
import pytest

import jurybox
from jurybox.core.record.content import content_digest
from jurybox.core.record.items import Asking, versions_of
from jurybox.core.stats.folds import units

VOTER, SPENDER = {"inherits_outcome": False}, {"needs_same_content": True}


def counted(*askings):
    """For each version on the record: the election that counts, its outcome, and whether it is the latest."""
    versions = versions_of(Asking(at, at, **fields) for at, fields in enumerate(askings))
    return [(each.counted.sequence, each.outcome, each.is_latest) for each in versions if each.is_on_record]


INHERITS, NEW_VERSION, REMOVED, PASSED_OVER = (
    [(1, 9, True)],
    [(0, 9, False), (1, None, True)],
    [(1, None, True)],
    [(0, 9, True)],
)


@pytest.mark.parametrize(
    ("before", "after", "how", "expected"),
    [
        ("x", "x", {}, INHERITS),
        ("x", "x", SPENDER, INHERITS),
        ("x", "x", VOTER, PASSED_OVER),
        ("x", "x", {"replaces": True}, INHERITS),
        ("x", "y", {}, NEW_VERSION),
        ("x", "y", {"replaces": True}, REMOVED),
        (None, None, {}, INHERITS),
        (None, None, VOTER, PASSED_OVER),
        (None, None, {"replaces": True}, REMOVED),
        (None, "x", {}, INHERITS),
        ("x", None, {}, INHERITS),
        (None, "x", SPENDER, NEW_VERSION),
        ("x", None, VOTER, NEW_VERSION),
        (None, "x", {"replaces": True}, REMOVED),
    ],
)
def test_an_outcome_stays_with_what_was_judged(before, after, how, expected):
    assert counted({"content": before, "outcome": 9}, {"content": after, **how}) == expected


def test_an_outcome_with_no_text_passes_to_one_text_only():
    assert counted({"outcome": 9}, {"content": "x"}, {}, {"content": "y"}) == [(2, 9, False), (3, None, True)]


def test_going_back_to_an_earlier_text_finds_its_outcome_unless_it_was_replaced():
    assert counted({"content": "x", "outcome": 9}, {"content": "y"}, {"content": "x"}) == [(2, 9, True)]
    assert counted({"content": "x", "outcome": 9}, {"content": "y", "replaces": True}, {"content": "x"}) == [
        (2, None, True)
    ]


def test_content_is_the_text_however_it_was_saved():
    digest = content_digest({"question": "Caf\u00e9?\nWhy", "response": "42"})
    assert digest == content_digest(
        {"response": 42, "question": "Cafe\u0301?\r\nWhy ", "seconds": 1.5, "reasons": {"a": "So"}}
    )
    assert digest == content_digest(None, {"question": "Café?\nWhy", "response": "42", "close": "when_full"})
    assert digest != content_digest({"question": "Café?\nWhy", "response": 43})
    assert digest != content_digest({"question": "Café?\nWhy", "response": "42", "source": {"page": "two"}})
    assert content_digest({"seconds": 1.5, "system": "main", "note": " "}) is None


def judged(rate, text, labelled=0, seed=0, **fields):
    random = Random(seed)
    for at in range(500):
        truth = "pass" if random.random() < rate else "fail"
        votes = {name: truth if random.random() < 0.9 else random.choice(["pass", "fail"]) for name in "abc"}
        yield {
            "id": f"q{at}",
            "response": f"{text} {at}",
            "votes": votes,
            "gold": truth if at < labelled else None,
        } | fields


@pytest.mark.parametrize(("system", "replace", "labelled"), [("C", False, 54), ("B", False, 54), ("B", True, 0)])
def test_worse_responses_do_not_inherit_the_labels_of_better_ones(system, replace, labelled):
    better, worse = list(judged(0.7, "good", 54, system="B")), list(judged(0.43, "bad", seed=1, system=system))
    panel = jurybox.Panel(better + worse, replace=replace)
    found = {each["system"]: each for each in panel.estimate(label="pass")["systems"]}
    assert (found[system]["items"], found[system]["estimate"]) == (500, None)
    assert found[system]["judged"] == pytest.approx(0.43, abs=0.06)
    assert panel.report()["labelled"] == labelled
    assert not any(item["labelled"] for item in panel.sample(500, system=system)["items"])
    if system != "B":
        assert found["B"] == jurybox.Panel(better).estimate(label="pass")["systems"][0]


def groups(rows):
    record = jurybox.Panel([{"votes": {"a": "x"}} | row for row in rows])._record
    return np.unique(units(record), return_inverse=True)[1].tolist()


def test_answers_to_one_id_or_one_question_are_a_group():
    assert groups([{"id": f"q{at // 2}", "system": "ab"[at % 2]} for at in range(4)]) == [0, 0, 1, 1]
    assert groups([{"id": "q", "system": name, "group": name} for name in "ab"]) == [0, 1]
    assert groups([{"id": f"q{at}", "question": f"Why {at // 2}?"} for at in range(10)]) == [
        at // 2 for at in range(10)
    ]


def test_a_prompt_that_nearly_all_items_share_groups_nothing():
    assert groups([{"id": f"q{at}", "prompt": f"Be helpful {at % 4}"} for at in range(10)]) == list(range(10))

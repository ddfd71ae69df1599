"""A task tells the readers which rows are grades and which words are votes. They leave the words as written."""

import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import Notes, ReadOptions, read_recorded

TASK = {
    "criteria": {
        "correct": {"labels": ["pass", "fail"], "aliases": {"pass": ["ok", "True"], "fail": ["NA", "False"]}},
        "clarity": {"scale": [1, 5]},
    }
}


def read(text, task=TASK):
    notes = Notes()
    return list(read_recorded(text.encode(), ReadOptions.of(task=task), notes)), notes


@pytest.mark.parametrize(
    "text",
    [
        "item,criterion,gold,a,b\nq,correct,NA,ok,NA\nq,Clarity,4.0,4,NA\n",
        "item,criterion,gold,voter,vote\nq,correct,NA,a,ok\nq,correct,,b,NA\nq,Clarity,4.0,a,4\nq,Clarity,,b,NA\n",
        '{"id": "q", "criterion": "correct", "gold": "NA", "votes": {"a": "ok", "b": "NA"}}\n'
        '{"id": "q", "criterion": "Clarity", "gold": 4.0, "votes": {"a": "4", "b": null}}',
    ],
)
def test_each_row_is_read_by_its_own_criterion(text):
    assert [(row.scale, row.gold, row.votes) for row in read(text)[0]] == [
        (None, "NA", {"a": "ok", "b": "NA"}),
        ((1, 5), "4", {"a": 4, "b": None}),
    ]


def test_a_rows_own_candidates_or_scale_come_before_the_tasks():
    text = '{"candidates": [1, 2], "votes": {"a": 1}}\n{"scale": [0, 10], "votes": {"a": 9}}'
    assert [row.scale for row in read(text, {"scale": [1, 5]})[0]] == [None, (0, 10)]


def test_a_judge_that_votes_in_aliases_is_a_judge_like_the_others():
    verdicts = [at % 3 > 0 for at in range(60)]
    words = [("fail", "pass")] * 3 + [("False", "True"), ("NA", "ok")]
    rows = [",".join([f"q{at}", *(pair[verdict] for pair in words)]) for at, verdict in enumerate(verdicts)]
    text = "\n".join(["item,a,b,c,d,e", *rows])
    (first, *_), notes = read(text, TASK["criteria"]["correct"])
    assert (first.votes, notes.warnings) == ({"a": "fail", "b": "fail", "c": "fail", "d": "False", "e": "NA"}, [])
    with pytest.raises(InvalidInput, match="may hold no votes"):
        read(text, None)


def test_a_reason_that_ends_in_a_label_is_no_judge():
    text = "item,a,b,why\n1,A,A,The answer is A\n2,B,B,The answer is B\n"
    with pytest.raises(InvalidInput, match="ignore=why"):
        read(text, {"labels": ["A", "B"]})


def test_a_mark_that_is_a_label_is_an_outcome():
    assert read("item,gold,a\n1,-,+\n", {"labels": ["+", "-"]})[0][0].gold == "-"

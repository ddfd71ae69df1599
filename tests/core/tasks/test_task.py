import pytest

import jurybox
from jurybox.core.errors import InvalidInput
from jurybox.core.tasks import read_task
from jurybox.core.tasks.vocabulary import Vocabulary, label_keys

TASK = """
instructions: Compare the response with the reference answer.
criteria:
  correct:
    labels: [pass, fail]
    aliases: {pass: [ok, True]}
  clarity:
    scale: [1, 5]
"""


def tally(*ballots, task=None, **fields):
    profile = {"ballots": list(ballots), **fields.pop("profile", {})}
    return jurybox.tally({"rule": "plurality", "panel": "p", "profile": profile} | fields, task=task)


def test_every_word_of_a_task_stays_text():
    task = read_task("labels: [yes, no, 1.10]\naliases: {yes: [on]}\nrubric:\n")
    assert task.as_data() == {"labels": ["yes", "no", "1.10"], "aliases": {"yes": ["on"]}}
    assert read_task({"labels": [True, False]}).labels == ["true", "false"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("labels: [a, b]\nlabels: [c, d]", "line 2: The key 'labels' is repeated"),
        ("labels: [pass, PASS]", "another spelling"),
        ("labels: [yes, 'true']", "another spelling"),
        ("labels: [a, b]\nscale: [1, 5]", "not both"),
        ("labels: [a, b]\naliases: {c: [d]}", "'c' is not one of the `labels`"),
        ("labels: [a, b]\naliases: {a: [x], b: [X]}", "cannot mean both"),
        ("labels: [a, b]\ncriteria: {c: {scale: [1, 2]}}", "belongs under one of them"),
        ("lables: [a, b]", "Did you mean 'labels'"),
        ("scale: [low, high]", "scale"),
        ("labels: [a, b", "not valid YAML"),
        ("a: &a [*a, *a]", "nested too deeply"),
    ],
)
def test_a_task_that_could_be_misread_is_refused(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_task(text)


def test_booleans_are_one_label_only_where_there_are_no_others():
    assert label_keys(["True", "yes", "Y", "1.0", "n", "0"]) == ["true"] * 4 + ["false"] * 2
    assert len(set(label_keys(["yes", "1", "2"]))) == 3
    assert Vocabulary(["pass", "fail"]).label_of("yes") is None
    assert Vocabulary(["3.1", "3.10"]).label_of("3.100") is None


def test_an_election_takes_its_tasks_labels_and_says_which_words_were_respelt(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    ballots = {"choice": "OK"}, {"answer": True}, {"distribution": {"ok": 0.9, "FAIL": 0.1}}, {"choice": "fail"}
    result = tally(*ballots, task=tmp_path / "task.yaml", criterion="Correct")
    assert result["scores"] == {"pass": 3, "fail": 1}
    assert "'OK', 'true' and 'ok' counted as 'pass'." in result["conventions"]


def test_an_election_takes_its_tasks_scale():
    with pytest.raises(InvalidInput, match="off the scale"):
        tally({"estimate": 7}, task=read_task(TASK), rule="estimate_mean", criterion="clarity")


@pytest.mark.parametrize(("criterion", "message"), [("corect", "Did you mean 'correct'"), (None, "must be named")])
def test_a_criterion_that_the_task_lacks_is_refused(criterion, message):
    with pytest.raises(InvalidInput, match=message):
        tally({"choice": "pass"}, task=read_task(TASK), criterion=criterion)


def test_a_panels_booleans_are_counted_together_and_a_veto_follows_them():
    ballots = [{"voter": "a", "answer": "True"}, {"voter": "b", "answer": "yes"}, {"voter": "c", "answer": "0"}]
    assert tally(*ballots)["scores"] == {"True": 2, "0": 1}
    assert tally(*ballots, veto={"voters": ["c"], "against": "yes"})["reason"] == "vetoed"
    assert len(tally(*ballots, options={"matching": "exact"})["scores"]) == 3
    assert tally({"choice": 2.0}, {"choice": "2.00"}, profile={"candidates": ["1", "2"]})["scores"] == {"1": 0, "2": 2}

import pytest

from jurybox.core.tasks import read_task
from jurybox.server.pages.task_yaml import task_as_yaml
from jurybox.server.pages.text import visible
from tests.features.panels.histories import vote
from tests.server.pages.reading import visit
from tests.server.pages.test_escaping import A, B, C, assert_inert

TASK = """\
instructions: Compare the response with the reference.
criteria:
  correct:
    rubric: |-
      It passes if it gives the same fact.
      Any words will do.
    labels: [pass, fail]
    aliases:
      pass: [ok]
  clarity:
    scale: [1, 5]
"""


async def test_a_task_is_set_shown_edited_and_removed_on_the_panels_page(sqlite_api):
    await vote(sqlite_api, {"x": "A"})
    form = await (await visit(sqlite_api, "/ui/panels/p")).follow("Set a task")
    page = await form.press("Save the task", task=TASK.replace("\n", "\r\n"))
    assert ([each.status_code for each in page.response.history], page.response.url.path) == ([303], "/ui/panels/p")
    assert "Compare the response with the reference." in page.text("#task")
    assert page.texts("#task h3") == ["correct", "clarity"]
    assert page.texts("#task dd") == [
        "It passes if it gives the same fact. Any words will do.",
        "pass (also ok) fail (the first label counts as the good one)",
        "1 to 5 higher is better",
    ]
    form = await page.follow("Edit the task")
    assert form.html.textarea.string == TASK
    assert "This panel has no task" in (await form.press("Save the task", task=" ")).text("#task")
    assert (await sqlite_api.get("/v1/panels/p/task")).status_code == 404


async def test_a_panel_with_no_election_can_be_given_a_task(sqlite_api):
    page = await (await visit(sqlite_api, "/ui/panels/new/task")).press("Save the task", task="labels: [yes, no]")
    assert page.texts("#task .chip") == ["yes", "no"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("rubric: a\nlabels: [pass, fail", "line 2: This is not valid YAML"),
        ("labels: [pass, fail]\nscale: [1, 5]", "labels or a scale, not both"),
        ("lables: [pass, fail]", "Did you mean 'labels'?"),
    ],
)
async def test_a_faulty_task_comes_back_to_be_corrected_and_is_not_saved(sqlite_api, typed, said):
    page = await (await visit(sqlite_api, "/ui/panels/p/task")).press("Save the task", 422, task=typed)
    assert said in page.text("#faults")
    assert page.html.textarea.string == typed
    assert (await sqlite_api.get("/v1/panels/p/task")).status_code == 404


async def test_a_tasks_words_stay_text(sqlite_api):
    task = {"instructions": A, "show": [A], "criteria": {C: {"rubric": B, "labels": [A, B], "aliases": {A: [C]}}}}
    (await sqlite_api.put("/v1/panels/p/task", json=task)).raise_for_status()
    assert_inert(await visit(sqlite_api, "/ui/panels/p/task"), "#task", "textarea")


@pytest.mark.parametrize("word", ["null", "1.10", "a: b #c", " a\r\n\tb \n", "a\u200bb\\", "\u2028é\x85", "a\n\nb\n"])
def test_saving_the_form_unchanged_keeps_the_task(word):
    task = read_task({"criteria": {word: {"rubric": word, "labels": [word, "other"]}, "b": {"scale": [1e-7, 2.5]}}})
    assert read_task(visible(task_as_yaml(task))) == task

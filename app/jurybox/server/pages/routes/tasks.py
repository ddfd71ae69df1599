"""The routes of the page on which a person sets or edits a panel's task."""

from pydantic import BaseModel
from starlette.responses import Response

from jurybox.core.errors import InvalidInput
from jurybox.core.tasks import Task, read_task
from jurybox.core.tasks.task import ChosenBy
from jurybox.features.panels.service import Panels
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.errors import NotFound
from jurybox.infra.web.call import Call
from jurybox.server.pages.rendering import render
from jurybox.server.pages.task_yaml import task_as_yaml
from jurybox.server.pages.web import PageRoutes, PanelInPath, links_of, read_form, redirect, respond

routes = PageRoutes()

_COST_OF_YAML = 50
"""Parsing YAML takes roughly this many times as long as parsing as much JSON."""


class _TaskForm(BaseModel):
    """The form that edits a task, whose one field holds the task's YAML."""

    task: str = ""


class _ChosenByForm(BaseModel):
    """The form that says how a panel's labelled items were chosen."""

    chosen_by: ChosenBy


@routes.page("/ui/panels/{panel}/task")
async def show_task(call: Call, panel: PanelInPath) -> Response:
    """Show a panel's task, and the form that edits it. The panel need not have an election yet."""
    task = await call.service(Tasks).get(panel)
    typed = task_as_yaml(task) if task else ""
    return respond(render("task", links_of(call), panel=panel, task=task, typed=typed, faults=()))


@routes.form("/ui/panels/{panel}/task")
async def save_task(call: Call, panel: PanelInPath) -> Response:
    """Save the task in the form, or show the form again with what is wrong. A blank form removes the task."""
    links, typed = links_of(call), read_form(call, _TaskForm).task
    try:
        task = await call.runtime.compute.draw(_COST_OF_YAML * len(typed), read_task, typed)
    except InvalidInput as error:
        return respond(render("task", links, panel=panel, task=None, typed=typed, faults=error.faults), 422)
    await call.service(Tasks).put(panel, task, call.caller)
    try:
        await call.service(Panels).require(panel)
    except NotFound:  # A panel has no page of its own until it has an election.
        return redirect(links.panel(panel, "/task"))
    return redirect(links.panel(panel) + "#task")


@routes.form("/ui/panels/{panel}/chosen-by")
async def say_how_chosen(call: Call, panel: PanelInPath) -> Response:
    """Put the form's `chosen_by` in the panel's task, keeping the rest of the task, and go back to the panel."""
    tasks, chosen_by = call.service(Tasks), read_form(call, _ChosenByForm).chosen_by
    await call.service(Panels).require(panel)
    task = await tasks.get(panel) or Task()
    await tasks.put(panel, task.model_copy(update={"chosen_by": chosen_by}), call.caller)
    return redirect(links_of(call).panel(panel))

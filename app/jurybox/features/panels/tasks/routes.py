"""Defines the routes of `/v1/panels/{panel}/task`."""

from starlette.responses import Response

from jurybox.core.tasks import Task
from jurybox.core.voting.validation import validate
from jurybox.features.panels.routes import Panel
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.errors import NotFound
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Tasks", "Say what a panel decides: its instructions, its rubric and its labels or scale.")
feature = Feature(routes, Tasks)

_EXAMPLES = {
    "A merge gate": {
        "instructions": "Decide whether the change is safe to merge.",
        "labels": ["approve", "reject"],
        "aliases": {"approve": ["lgtm"]},
    }
}


@routes.put("/v1/panels/{panel}/task", scope="label", body=Task, reply=Task, examples=_EXAMPLES)
async def set_task(call: Call, panel: Panel) -> Response:
    """Say what a panel decides.

    An election or an imported row that gives no `candidates` or `scale` then takes the task's, and votes and outcomes
    may use its aliases. Stored elections do not change. The empty task `{}` removes the panel's task.
    """
    task = validate(Task, call.data())
    await call.service(Tasks).put(panel, task, call.caller)
    return call.reply(task.as_data())


@routes.get("/v1/panels/{panel}/task", scope="read", reply=Task)
async def get_task(call: Call, panel: Panel) -> Response:
    """Read a panel's task."""
    if task := await call.service(Tasks).get(panel):
        return call.reply(task.as_data())
    raise NotFound(f"The panel {panel!r} has no task.")

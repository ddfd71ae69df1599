"""Defines the routes that change a panel's judges, and that withdraw a panel."""

from typing import Annotated

from fastapi import Path
from starlette.responses import Response

from jurybox.core.voting.validation import validate
from jurybox.features.panels.judges.schemas import ChangedJudge, JudgeChange, Withdrawal
from jurybox.features.panels.judges.service import Judges
from jurybox.features.panels.routes import Panel
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Judges", "Rename, restart or retire a judge, or begin a panel's record again.")
feature = Feature(routes, Judges)

Voter = Annotated[str, Path(description="Its name, percent-encoded.", examples=["style"])]


@routes.put(
    "/v1/panels/{panel}/judges/{voter:path}",
    scope="label",
    body=JudgeChange,
    reply=ChangedJudge,
    examples={
        "It has run a new model since": {"since": "2026-01-01T00:00:00Z"},
        "It is retired": {"retired": True},
        "Undo all that": {},
    },
)
async def change_judge(call: Call, panel: Panel, voter: Voter) -> Response:
    """Rename, restart or retire a judge.

    After a restart or a retirement, an election that seats it is `not_certified` until the panel is fitted again.
    """
    change = validate(JudgeChange, call.data())
    return call.reply(await call.service(Judges).change(panel, voter, change, call.caller))


@routes.delete("/v1/panels/{panel}", scope="label", reply=Withdrawal)
async def withdraw_panel(call: Call, panel: Panel) -> Response:
    """Withdraw a panel's record and its active calibration.

    Nothing is erased from the log. Version numbers are never used again, and old versions still serve recounts.
    """
    return call.reply(await call.service(Judges).withdraw(panel, call.caller))

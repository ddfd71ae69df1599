"""The routes `/v1/analysis`, `/v1/advice` and `/v1/jury-size`, and the analysis of a stored election."""

import asyncio
from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from jurybox.core.voting import RuleName
from jurybox.core.voting.advice import Advice, AdviceRequest, advise
from jurybox.core.voting.analysis import Analysis, AnalysisRequest
from jurybox.core.voting.jury_size import JurySize, JurySizeRequest, size_jury
from jurybox.features.analysis import examples
from jurybox.features.analysis.service import Analyses
from jurybox.features.elections.routes import ElectionId
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes(
    "Analyses",
    "Check whether another rule would pick another winner, choose a rule, and work out how many voters to ask.",
)
feature = Feature(routes, Analyses)


@routes.post(
    "/v1/analysis", scope="read", touches="nothing", body=AnalysisRequest, reply=Analysis, examples=examples.ANALYSES
)
async def analyse_profile(call: Call) -> Response:
    """Check whether the winner of some ballots depends on the rule.

    The ballots are counted under every rule that can read them. The analysis also looks for cycles of majorities, and
    for candidates and voters who could have changed the winner. Nothing is stored. A field that would exceed its work
    limit is null, and `skipped` names it.
    """
    return call.reply(await call.service(Analyses).analyse(call.content))


@routes.get("/v1/elections/{id}/analysis", scope="read", reply=Analysis, problems=[410])
async def analyse_election(
    call: Call,
    id: ElectionId,
    rule: Annotated[
        RuleName | None,
        Query(
            description="The rule under which to look for spoilers, pivotal voters and manipulations. The default is "
            "`borda`. If you name the election's own rule, its options are used too."
        ),
    ] = None,
) -> Response:
    """Check whether the winner of a stored election depends on the rule."""
    return call.reply(await call.service(Analyses).analyse_election(id, rule))


@routes.post(
    "/v1/advice", scope="read", touches="nothing", body=AdviceRequest, reply=Advice, examples=examples.DECISIONS
)
async def give_advice(call: Call) -> Response:
    """Choose a rule for a decision.

    `rule` is null where the decision should not be a vote.
    """
    return call.reply(advise(call.data()))


@routes.post(
    "/v1/jury-size", scope="read", touches="nothing", body=JurySizeRequest, reply=JurySize, examples=examples.JURIES
)
async def size_a_jury(call: Call) -> Response:
    """Work out how many voters to ask a yes-or-no question."""
    return call.reply(await asyncio.to_thread(size_jury, call.data()))

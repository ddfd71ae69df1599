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

routes = Routes("Analyses", "Whether the rule chose the winner, which rule to use, and how many voters to ask.")
feature = Feature(routes, Analyses)


@routes.post(
    "/v1/analysis", scope="read", touches="nothing", body=AnalysisRequest, reply=Analysis, examples=examples.ANALYSES
)
async def analyse_profile(call: Call) -> Response:
    """Diagnose a profile.

    Counts it under every rule, and looks for cycles, agenda power, spoilers, pivotal voters and profitable lies.
    Nothing is stored. A part that passes its work limit is null, and named in `skipped`.
    """
    return call.reply(await call.service(Analyses).analyse(call.content))


@routes.get("/v1/elections/{id}/analysis", scope="read", reply=Analysis, problems=[410])
async def analyse_election(
    call: Call,
    id: ElectionId,
    rule: Annotated[
        RuleName | None, Query(description="Default: `borda`. The election's own rule keeps its options.")
    ] = None,
) -> Response:
    """Diagnose a stored election."""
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
    """Work out how many jurors a yes-or-no question is worth."""
    return call.reply(await asyncio.to_thread(size_jury, call.data()))

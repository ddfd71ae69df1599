"""Serves the routes `/v1/panels/{panel}/estimate` and `/v1/panels/{panel}/leaderboard`."""

from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from jurybox.core.estimates import Estimate, Leaderboard, Quantity
from jurybox.core.estimates.quantities import Population
from jurybox.core.estimates.slices import Slicing
from jurybox.features.estimates.service import Estimates
from jurybox.features.panels.routes import Criterion, Panel, Since
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import Time
from jurybox.infra.web.routes import Routes

routes = Routes("Estimates", "How good a system is: estimates and leaderboards.")
feature = Feature(routes, Estimates)


@routes.get("/v1/panels/{panel}/estimate", scope="read", reply=Estimate)
async def get_estimate(
    call: Call,
    panel: Panel,
    label: Annotated[
        str | None,
        Query(description="Estimate this label's share.", openapi_examples={"Approvals": {"value": "approve"}}),
    ] = None,
    criterion: Annotated[
        str | None, Query(description="Use only this criterion's items. With no `label`, estimate their mean grade.")
    ] = None,
    at_least: Annotated[
        float | None, Query(description="Estimate the share of grades at or above this.", allow_inf_nan=False)
    ] = None,
    versus: Annotated[str | None, Query(description="Add each system's difference from this one.")] = None,
    population: Annotated[
        Population,
        Query(
            description="With `similar`, the interval is for more items like these. With `items`, it is for "
            "exactly these items."
        ),
    ] = "similar",
    since: Since = None,
    until: Annotated[Time | None, Query(description="Count only elections whose `occurred_at` is before this.")] = None,
    by: Annotated[
        str | None,
        Query(
            description="Break the estimate down into `slices`, by `topic`, `day`, `week`, `month` or a metadata key."
        ),
    ] = None,
) -> Response:
    """Estimate a pass rate or a mean grade, overall and by `system`.

    `judged` is what the judges say. `estimate` corrects it by the fair outcomes, and its interval holds however wrong
    the judges are.
    """
    quantity = Quantity(label, criterion, at_least, population)
    slicing = Slicing(since.timestamp() if since else None, until.timestamp() if until else None, by)
    return call.reply(await call.service(Estimates).estimate(panel, quantity, versus, slicing))


@routes.get("/v1/panels/{panel}/leaderboard", scope="read", reply=Leaderboard)
async def get_leaderboard(call: Call, panel: Panel, criterion: Criterion = None) -> Response:
    """Rank systems by the panel's pairwise elections.

    A pairwise election has `comparisons`, or exactly two candidates that each have an `author`. Each system is rated
    by the judges' votes and, where there are enough fair outcomes, by the outcomes too.
    """
    return call.reply(await call.service(Estimates).leaderboard(panel, criterion))

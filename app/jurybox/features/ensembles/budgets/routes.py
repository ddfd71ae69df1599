"""The route `/v1/usage`."""

from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from jurybox.features.ensembles.budgets.schemas import KeySpending
from jurybox.features.ensembles.budgets.service import KeyBudgets
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Usage", "See what your key has spent on models.")
feature = Feature(routes, KeyBudgets)

Month = Annotated[
    str | None,
    Query(pattern=r"^[0-9]{4}-(0[1-9]|1[0-2])$", description="A month such as `2027-01`. By default, the present one."),
]


@routes.get("/v1/usage", scope="spend", reply=KeySpending, touches="nothing")
async def get_usage(call: Call, month: Month = None) -> Response:
    """Read what the calling key has spent on models in a month.

    The spending is given by ensemble and member, with what is left of any monthly budget.
    """
    return call.reply(await call.service(KeyBudgets).usage(call.key.name, month))

"""Serves the route `/v1/panels/{panel}/items`, which lists a panel's items, and its two exports."""

from typing import Annotated, Any

from fastapi import Query
from starlette.responses import Response, StreamingResponse

from jurybox.core.items import ItemFilter
from jurybox.features.items.service import Items
from jurybox.features.panels.routes import Criterion, Panel, Topic
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import DEFAULT_LIMIT, Limit, Listing, SequenceCursor
from jurybox.infra.web.routes import Routes

routes = Routes("Items", "What was judged, item by item: the text, the votes and their reasons, and the outcome.")
feature = Feature(routes, Items)

System = Annotated[str | None, Query(description="List only this system's items.")]
Disputed = Annotated[
    bool | None,
    Query(description="With true, list only the items on which the judges differ. With false, list the other items."),
]
Wrong = Annotated[
    str | None,
    Query(
        description="List only this judge's mistakes. The value `panel` lists the mistakes of the judges' "
        "plurality or mean grade."
    ),
]


@routes.get("/v1/panels/{panel}/items", scope="read", reply=Listing[dict[str, Any]])
async def list_items(
    call: Call,
    panel: Panel,
    system: System = None,
    criterion: Criterion = None,
    topic: Topic = None,
    disputed: Disputed = None,
    wrong: Wrong = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: SequenceCursor = None,
) -> Response:
    """List a panel's items, oldest first.

    Each is one flat row: its `item`, `system` and `criterion`, its text, `votes.JUDGE` and `reasons.JUDGE`, the judges'
    `decision` by plurality or by their mean, and the outcome as `gold`.
    """
    wanted = ItemFilter(system, criterion, topic, disputed=disputed, wrong=wrong)
    items, after = await call.service(Items).page(panel, wanted, int(cursor or 0), limit)
    return call.reply({"items": [item.as_row() for item in items], "next_cursor": after and str(after)})


@routes.get("/v1/panels/{panel}/items.csv", scope="read", produces="text/csv")
async def export_items_csv(
    call: Call,
    panel: Panel,
    system: System = None,
    criterion: Criterion = None,
    topic: Topic = None,
    disputed: Disputed = None,
    wrong: Wrong = None,
) -> Response:
    """Download a panel's items as a spreadsheet.

    No cell runs as a formula. `jurybox report` reads the file back to the panel's own figures.
    """
    return await _download(call, panel, ItemFilter(system, criterion, topic, disputed=disputed, wrong=wrong), "csv")


@routes.get("/v1/panels/{panel}/items.jsonl", scope="read", produces="application/x-ndjson")
async def export_items_jsonl(
    call: Call,
    panel: Panel,
    system: System = None,
    criterion: Criterion = None,
    topic: Topic = None,
    disputed: Disputed = None,
    wrong: Wrong = None,
) -> Response:
    """Download a panel's items as JSON Lines.

    `jurybox report` reads the file back to the panel's own figures.
    """
    return await _download(call, panel, ItemFilter(system, criterion, topic, disputed=disputed, wrong=wrong), "jsonl")


async def _download(call: Call, panel: str, wanted: ItemFilter, extension: str) -> Response:
    """Respond with the wanted items as a file that has this extension, a page at a time."""
    content = await call.service(Items).export(panel, wanted, is_csv=extension == "csv")
    headers = {"Content-Disposition": f'attachment; filename="items.{extension}"'}
    return StreamingResponse(content, headers=headers, media_type=call.operation.produces)

"""The routes for samples, sheets, annotations and conflicts, and the feed at `/v1/outcomes`."""

from typing import Annotated

from fastapi import Path, Query
from starlette.responses import Response

from jurybox.core.formats.containers import BINARY_MEDIA_TYPES
from jurybox.core.tasks.task import CHOSEN_BY, ChosenBy
from jurybox.core.voting import PanelName
from jurybox.core.voting.validation import validate
from jurybox.features.elections.annotations import LONGEST_NAME
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.routes import ElectionId
from jurybox.features.elections.waiting import WaitSeconds
from jurybox.features.labelling.annotations import Annotations
from jurybox.features.labelling.feed import Feed
from jurybox.features.labelling.schemas import (
    Annotation,
    AnnotationRequest,
    FeedPage,
    ItemAnnotations,
    ItemInConflict,
    Recorded,
    Sample,
    SampleRequest,
)
from jurybox.features.labelling.service import Samples
from jurybox.features.labelling.uploads import Sheet
from jurybox.features.panels.routes import Panel
from jurybox.infra.errors import Forbidden
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import DEFAULT_LIMIT, Limit, Listing, SequenceCursor
from jurybox.infra.web.routes import Routes

routes = Routes("Labelling", "Choose what to label, send the answers back, and follow them.")
feature = Feature(routes, Samples)

SampleId = Annotated[str, Path(description="The sample's `id`.")]

_SHEETS = {
    "text/csv": "item,gold\npr-1,reject\n",
    "application/x-ndjson": '{"item": "pr-2", "gold": "approve"}\n',
    **dict.fromkeys(["application/json", *BINARY_MEDIA_TYPES, "application/octet-stream"]),
}


@routes.post(
    "/v1/panels/{panel}/samples",
    scope="label",
    status=201,
    body=SampleRequest,
    reply=Sample,
    examples={
        "To measure the judges": {"size": 20, "purpose": "measure"},
        "To see how well people agree": {"size": 20, "overlap": 10},
        "To certify an error rate": {"size": 20, "purpose": "certify", "max_error": 0.1},
    },
    idempotent=True,
    problems=[410],
)
async def create_sample(call: Call, panel: Panel) -> Response:
    """Choose items to label.

    Answer them in the pages, or fill in the sample's sheet and send it to the panel's `outcomes`.
    """
    sample = await call.service(Samples).draw(panel, validate(SampleRequest, call.data()), call.caller)
    return call.reply(sample, location=f"/v1/samples/{sample['id']}")


@routes.get("/v1/samples/{id}", scope="read", reply=Sample, problems=[410])
async def get_sample(call: Call, id: SampleId) -> Response:
    """Read a sample's progress."""
    return call.reply(await call.service(Samples).get(id))


@routes.delete("/v1/samples/{id}", scope="label", reply=Sample, problems=[410])
async def abandon_sample(call: Call, id: SampleId) -> Response:
    """Abandon a sample.

    The sample's page and sheets then take no more answers. The answers so far are kept, and no figure changes.
    """
    return call.reply(await call.service(Samples).abandon(id, call.caller))


@routes.get("/v1/samples/{id}/sheet.csv", scope=("read", "annotate"), produces="text/csv", problems=[410])
async def get_sample_sheet(
    call: Call,
    id: SampleId,
    by: Annotated[
        str | None,
        Query(
            max_length=LONGEST_NAME,
            description="The person whom the sheet is for. Items that they have answered are left out.",
        ),
    ] = None,
    overlap: Annotated[bool, Query(description="List only the items that need a second person.")] = False,
) -> Response:
    """Download a sample as a spreadsheet.

    The sheet has the task's instructions and rubric, each item's text and allowed answers, and the columns `gold`,
    `comment` and `by` to fill in. It shows nothing that a judge or another person said.
    """
    sheet = await call.service(Samples).sheet(id, by, only_overlap=overlap)
    headers = {"Content-Disposition": f'attachment; filename="sample-{id}.csv"'}
    return Response(sheet, headers=headers, media_type=call.operation.produces)


@routes.post(
    "/v1/panels/{panel}/outcomes",
    scope=("label", "annotate"),
    status=201,
    uploads=_SHEETS,
    reply=Recorded,
    idempotent=True,
    problems=[410],
)
async def import_outcomes(
    call: Call,
    panel: Panel,
    selected: Annotated[bool, Query(description="Set this if you picked these items because of their votes.")] = False,
    chosen_by: Annotated[ChosenBy | None, Query(description=CHOSEN_BY)] = None,
    encoding: Annotated[str | None, Query(description="The file's text encoding, such as `cp1250`.")] = None,
    missing: Annotated[str | None, Query(description="More words that mean no outcome, such as `unclear,-1`.")] = None,
    by: Annotated[str | None, Query(description="The person who answered, for the rows that have no `by`.")] = None,
    replace: Annotated[bool, Query(description="Let a row with no `by` override other people's answers.")] = False,
) -> Response:
    """Give many outcomes at once.

    Send a sample's filled sheet, or any file with the columns `item` (or `election`) and `gold`. If several items share
    an id, add `system` and `criterion`. A row whose `gold` is blank, `N/A` or `skip` is passed over. Either all rows
    are stored, or none is. A row counts as a sample's answer only if its column `sample` holds that sample's id.

    A row with a name in `by` is that person's annotation, and is kept beside other people's. A row with no name sets
    the outcome directly, as the last word. Such a row is refused if it would override another person's answer, unless
    `replace` is set. A key with only the scope `annotate` can send only named answers to a sample's items.
    """
    _require_label_for(call, selected=selected, chosen_by=chosen_by, replace=replace)
    upload = Sheet(
        panel, call.content, encoding, OutcomeMark.asked(selected, chosen_by), missing, by=by, replace=replace
    )
    return call.reply(await call.service(Samples).record_outcomes(upload, call.caller))


@routes.put(
    "/v1/elections/{id}/annotations",
    scope=("label", "annotate"),
    body=AnnotationRequest,
    reply=Annotation,
    examples={"One person's answer": {"truth": "reject", "by": "Reviewer 1", "comment": "It drops a table."}},
    problems=[409, 410],
)
async def record_annotation(call: Call, id: ElectionId) -> Response:
    """Give one person's answer.

    Every person's answer is kept, and a new answer replaces only that person's own. The item's outcome is the people's
    majority or mean grade, unless someone has set the outcome directly. The status is 409 if the request would
    change an answer that is final, or one that another key gave under the same name.

    A key with only the scope `annotate` can answer an escalation, a conflict, or an item of the sample in `sample`. It
    cannot set `selected` or `chosen_by`.
    """
    request = validate(AnnotationRequest, call.data())
    _require_label_for(call, selected=request.selected, chosen_by=request.chosen_by)
    return call.reply(await call.service(Annotations).give(id, request, call.caller))


@routes.get("/v1/elections/{id}/annotations", scope="read", reply=ItemAnnotations, problems=[410])
async def list_annotations(call: Call, id: ElectionId) -> Response:
    """Read people's answers to an election's item.

    The list includes the answers to other elections that judged the same text.
    """
    return call.reply(await call.service(Annotations).of_election(id))


@routes.delete("/v1/elections/{id}/annotations", scope=("label", "annotate"), reply=Annotation, problems=[409, 410])
async def withdraw_annotation(
    call: Call,
    id: ElectionId,
    by: Annotated[str, Query(description="The name under which the answer was given.", examples=["Reviewer 1"])],
) -> Response:
    """Take one person's answer back.

    Only the key that gave the answer can withdraw it, and a final answer cannot be withdrawn. The remaining answers
    then decide the item's outcome.
    """
    return call.reply(await call.service(Annotations).withdraw(id, by, call.caller))


@routes.get("/v1/panels/{panel}/conflicts", scope="read", reply=Listing[ItemInConflict])
async def list_conflicts(
    call: Call, panel: Panel, limit: Limit = DEFAULT_LIMIT, cursor: SequenceCursor = None
) -> Response:
    """List the items on which people differ, oldest first.

    To settle a conflict, have another person answer the item, or set its outcome with `PUT /v1/elections/{id}/outcome`.
    """
    return call.reply(await call.service(Annotations).conflicts(panel, limit, int(cursor or 0)))


@routes.get("/v1/outcomes", scope="read", touches="listed", reply=FeedPage)
async def list_outcomes(
    call: Call,
    panel: PanelName | None = None,
    wait: WaitSeconds = 0,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Annotated[
        str, Query(pattern="^[0-9]{0,18}$", description="The previous reply's `next_cursor`. Leave it empty to start.")
    ] = "",
) -> Response:
    """Follow outcomes, oldest first.

    Corrections and withdrawals are listed too. Send each reply's `next_cursor` as the next `cursor`, and you see every
    outcome exactly once.
    """
    return call.reply(await call.service(Feed).page(call.key.reach, panel, int(cursor or 0), limit, wait))


def _require_label_for(call: Call, **options: object) -> None:
    """Raise Forbidden if a key that may only annotate has set any of these options."""
    if not call.caller.may_label and (used := [name for name, value in options.items() if value]):
        raise Forbidden(f"The option `{used[0]}` needs a key with the scope 'label'.")

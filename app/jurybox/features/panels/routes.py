"""Defines the routes under `/v1/panels`."""

from typing import Annotated, Any, Literal

from fastapi import Path, Query
from starlette.responses import Response

from jurybox.core.formats.options import ReadOptions
from jurybox.core.jury.plan import Plan
from jurybox.core.tasks.task import CHOSEN_BY, ChosenBy
from jurybox.core.voting import PanelName
from jurybox.core.voting.validation import validate
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.panels import examples
from jurybox.features.panels.computations import Selection
from jurybox.features.panels.imports.schemas import Imported, Upload
from jurybox.features.panels.schemas import (
    ActivationRequest,
    CalibrationRequest,
    PanelReport,
    PlanRequest,
    StoredCalibration,
)
from jurybox.features.panels.service import Panels
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import DEFAULT_LIMIT, Limit, Listing, SequenceCursor, Time
from jurybox.infra.web.routes import Routes

routes = Routes("Panels", "The track record of a standing jury, and the weights that are learned from it.")
feature = Feature(routes, Panels)

Panel = Annotated[PanelName, Path(description="The `panel` that its elections name.", examples=["merge-gate"])]
Version = Annotated[int, Path(ge=1, description="One of the panel's calibrations.", examples=[1])]
Topic = Annotated[str | None, Query(description="Count only elections of this topic.")]
Since = Annotated[Time | None, Query(description="Count only elections whose `occurred_at` is this time or later.")]
Criterion = Annotated[str | None, Query(description="Count only elections of this criterion.")]


@routes.get("/v1/panels", scope="read", touches="listed", reply=Listing[PanelReport])
async def list_panels(
    call: Call,
    topic: Topic = None,
    since: Since = None,
    criterion: Criterion = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Annotated[PanelName | None, Query(description="The last page's `next_cursor`.")] = None,
) -> Response:
    """List the panels by name, each with its report."""
    return call.reply(await call.service(Panels).reports(call.key.reach, topic, since, limit, cursor or "", criterion))


@routes.get("/v1/panels/{panel}", scope="read", reply=PanelReport)
async def get_panel(
    call: Call, panel: Panel, topic: Topic = None, since: Since = None, criterion: Criterion = None
) -> Response:
    """Read a panel's report.

    It gives each judge's accuracy and biases, and how many independent voters they are worth. Start with `warnings`.
    """
    return call.reply(await call.service(Panels).report(Selection(panel, topic, since, criterion)))


@routes.post(
    "/v1/panels/{panel}/history",
    scope="label",
    status=201,
    other_statuses=[200],
    uploads=examples.HISTORIES,
    reply=Imported,
    idempotent=True,
)
async def import_history(
    call: Call,
    panel: Panel,
    columns: Annotated[
        str | None, Query(description="Which column or key plays which role, such as `item:id,vote:label`.")
    ] = None,
    voters: Annotated[str | None, Query(description="The columns that are judges, separated by commas.")] = None,
    annotators: Annotated[
        str | None, Query(description="The columns or voters that are people, in the order in which they were asked.")
    ] = None,
    criteria: Annotated[str | None, Query(description="Columns that each hold the votes on one criterion.")] = None,
    ignore: Annotated[str | None, Query(description="Columns or keys to keep as metadata only.")] = None,
    candidates: Annotated[str | None, Query(description="The candidates of every row, such as `pass,fail`.")] = None,
    scale: Annotated[
        str | None, Query(description="Read every row's votes as grades on this scale, such as `1,5`.")
    ] = None,
    missing: Annotated[
        str | None, Query(description="More words that mean no vote or no outcome, such as `ERROR,-1`.")
    ] = None,
    encoding: Annotated[str | None, Query(description="The text's encoding, such as `cp1250`.")] = None,
    judges: Annotated[
        Literal["scorers", "models"] | None,
        Query(description="Whether the voters of an evaluation's log are its scorers or its models."),
    ] = None,
    dry_run: Annotated[bool, Query(description="Answer 200 with what would be stored, and store nothing.")] = False,
    replace: Annotated[
        bool, Query(description="Let a row of a known item replace that item's earlier elections.")
    ] = False,
    selected: Annotated[
        bool,
        Query(
            description="Say that the rows with `gold` were specially selected. The jury learns from them, but no "
            "accuracy or estimate uses them."
        ),
    ] = False,
    chosen_by: Annotated[ChosenBy | None, Query(description=CHOSEN_BY)] = None,
) -> Response:
    """Import recorded votes, or a log of Inspect AI, promptfoo or lm-evaluation-harness.

    Recorded votes may be CSV, an Excel workbook, Parquet, a JSON array or JSON Lines.

    Each row becomes an election, with an outcome where it has `gold`. All rows are stored or none. A row whose item and
    text have been imported before is skipped, but its `gold` still adds or corrects the outcome. With other text, it is
    a new version of the item. A row that gives no `candidates` or `scale` takes those of the panel's task.
    """
    options = ReadOptions.of(
        columns=columns,
        voters=voters,
        annotators=annotators,
        criteria=criteria,
        ignore=ignore,
        candidates=candidates,
        scale=scale,
        missing=missing,
        task=await call.service(Tasks).get(panel),
        encoding=encoding,
        judges=judges,
    )
    panels = call.service(Panels)
    upload, imports = (
        Upload(
            panel, call.content, options, replace, OutcomeMark.asked(selected, chosen_by), await panels.labels(panel)
        ),
        panels.imports,
    )
    if dry_run:
        reply = call.reply(await imports.rehearse(upload, call.caller))
        reply.status_code = 200
        return reply
    return call.reply(await imports.upload(upload, call.caller), location=f"/v1/panels/{panel}")


@routes.post(
    "/v1/panels/{panel}/calibrations",
    scope="label",
    status=201,
    body=CalibrationRequest,
    reply=StoredCalibration,
    examples={"Fit on every outcome": {}},
    problems=[409],
    idempotent=True,
)
async def create_calibration(call: Call, panel: Panel) -> Response:
    """Learn the judges' weights from the panel's outcomes.

    The reply comes once the fit is stored. It is frozen and numbered, and rule `jury` uses it from then on.
    """
    validate(CalibrationRequest, call.data())
    return call.reply(await call.service(Panels).calibrations.fit(panel, call.caller))


@routes.get("/v1/panels/{panel}/calibrations", scope="read", reply=Listing[StoredCalibration])
async def list_calibrations(
    call: Call, panel: Panel, limit: Limit = DEFAULT_LIMIT, cursor: SequenceCursor = None
) -> Response:
    """List a panel's calibrations, newest first."""
    return call.reply(await call.service(Panels).calibrations.newest(panel, limit, int(cursor) if cursor else None))


@routes.get("/v1/panels/{panel}/calibrations/{version}/jury.json", scope="read", reply=dict[str, Any])
async def get_jury(call: Call, panel: Panel, version: Version) -> Response:
    """Download a calibration.

    `jurybox.Jury.load` reads this file, and `jurybox.tally` then decides as the server does. It is plain data.
    """
    return call.reply(await call.service(Panels).calibrations.jury_file(panel, version))


@routes.put(
    "/v1/panels/{panel}/active-calibration",
    scope="label",
    body=ActivationRequest,
    reply=StoredCalibration,
    examples={"Go back to the first": {"version": 1}},
)
async def activate_calibration(call: Call, panel: Panel) -> Response:
    """Choose the calibration that rule `jury` uses.

    The change is logged, and takes effect at once on every replica.
    """
    version = validate(ActivationRequest, call.data()).version
    return call.reply(await call.service(Panels).calibrations.activate(panel, version, call.caller))


@routes.post("/v1/panels/{panel}/plan", scope="read", body=PlanRequest, reply=Plan, examples=examples.PLANS)
async def plan_panel(call: Call, panel: Panel) -> Response:
    """Find the cheapest judges that lose nothing, and what accuracy each budget buys.

    Subsets and the frontier are measured on outcomes that they were not learned from. Nothing is stored.
    """
    costs = validate(PlanRequest, call.data()).costs
    prices = costs and {voter: float(price) for voter, price in costs.items()}
    return call.reply(await call.service(Panels).plan(panel, prices or None))

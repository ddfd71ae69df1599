"""The routes under `/v1/elections` and `/v1/rules`."""

from functools import cache
from typing import Annotated

from fastapi import Path, Query
from starlette.responses import Response

from jurybox.core.voting import ElectionRequest, PanelName, RuleDescription, RuleName, Status, describe_rules
from jurybox.core.voting.validation import validate
from jurybox.features.elections import examples
from jurybox.features.elections.entries import POSTED, POSTED_BY_A_VOTER, Provenance
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.elections.replies import election_reply, full_reply, listed_reply, outcome_reply
from jurybox.features.elections.schemas import (
    SEEN,
    Batch,
    BatchRequest,
    Election,
    ElectionInFull,
    ListedElection,
    Outcome,
    OutcomeRequest,
    RecountRequest,
)
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.elections.waiting import WaitSeconds
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import DEFAULT_LIMIT, Limit, Listing, SequenceCursor, Time
from jurybox.infra.web.routes import Routes

routes = Routes("Elections", "Count ballots, read the stored elections, and record what turned out to be right.")
feature = Feature(routes, Elections)

ElectionId = Annotated[str, Path(description="The election's `id`.")]

_described_rules = cache(describe_rules)


def _provenance(call: Call) -> Provenance:
    """Return the provenance of a posted election, which inherits an outcome only if the caller may label."""
    return POSTED if call.caller.may_label else POSTED_BY_A_VOTER


def created(call: Call, election: LogRecord) -> Response:
    """Return the response for a newly stored election, with its address in the `Location` header."""
    return call.reply(election_reply(election), location=f"/v1/elections/{election.subject}")


@routes.post(
    "/v1/elections",
    scope="vote",
    touches="new",
    status=201,
    body=ElectionRequest,
    reply=Election,
    examples=examples.ELECTIONS,
    idempotent=True,
    problems=[410],
)
async def create_election(call: Call) -> Response:
    """Count ballots, and store the election.

    The reply comes only once the election is stored. Act on `winner`. It is null if nobody won, or if the vote was tied
    and you set no `tie_break`.
    """
    return created(call, await call.service(Elections).create(call.content, call.caller, _provenance(call)))


@routes.post(
    "/v1/elections/batch",
    scope="vote",
    touches="new",
    status=201,
    body=BatchRequest,
    reply=Batch,
    examples={"Two elections": {"elections": [examples.RANKED_DRAFTS, examples.MERGE_GATE]}},
    idempotent=True,
    problems=[410],
)
async def create_elections(call: Call) -> Response:
    """Count several elections at once.

    Either all of the elections are stored, or none is. The replies are in the order of the requests.
    """
    records = await call.service(Elections).create_batch(call.content, call.caller, _provenance(call))
    return call.reply({"items": [election_reply(record) for record in records]})


@routes.get("/v1/elections", scope="read", touches="listed", reply=Listing[ListedElection])
async def list_elections(
    call: Call,
    panel: PanelName | None = None,
    item: str | None = None,
    rule: RuleName | None = None,
    status: Status | None = None,
    since: Annotated[
        Time | None, Query(description="Keep the elections that were stored at or after this time.")
    ] = None,
    until: Annotated[Time | None, Query(description="Keep the elections that were stored before this time.")] = None,
    system: str | None = None,
    has_outcome: Annotated[
        bool | None,
        Query(
            description="Keep the elections that have an outcome, or with false those that have none. An inherited "
            "outcome counts."
        ),
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: SequenceCursor = None,
) -> Response:
    """List elections, newest first."""
    filters = Filters(panel, item, rule, status, since, until, system, has_outcome, call.key.reach)
    records, has_more = await call.service(Elections).newest(filters, limit, int(cursor) if cursor else None)
    outcomes = await call.service(Outcomes).latest(records)
    items = [listed_reply(record, outcomes.get(record.subject)) for record in records if record.payload]
    return call.reply(Listing(items=items, next_cursor=str(records[-1].sequence) if has_more else None))


@routes.get("/v1/elections/{id}", scope="read", reply=ElectionInFull, problems=[410])
async def get_election(call: Call, id: ElectionId) -> Response:
    """Read an election, with its request and its outcome."""
    return call.reply(full_reply(*await call.service(Outcomes).with_election(id)))


@routes.get("/v1/elections/{id}/outcome", scope="read", reply=Outcome | None, problems=[410])
async def get_outcome(call: Call, id: ElectionId, wait: WaitSeconds = 0) -> Response:
    """Read an election's outcome, or wait for one.

    With `wait`, an agent can wait for a person to settle an escalation. The outcome may be inherited from another
    election of the same item. The reply is `null` while there is no outcome.
    """
    return call.reply(await call.service(Outcomes).wait_for(id, wait))


@routes.put(
    "/v1/elections/{id}/outcome",
    scope="label",
    body=OutcomeRequest,
    reply=Outcome,
    examples={"The merge gate should have rejected": {"truth": "reject"}},
    problems=[409, 410],
)
async def record_outcome(call: Call, id: ElectionId) -> Response:
    """Say what turned out to be right.

    Panels learn from outcomes. An outcome that you give here is the last word: it overrides any annotations by other
    people, and settles a conflict among them. To correct an outcome, send another. The audit log keeps both, and the
    latest one counts. Sending the same answer again changes nothing.
    """
    request = validate(OutcomeRequest, call.data())
    mark = OutcomeMark.asked(request.selected, request.chosen_by)
    outcome = await call.service(Outcomes).record(
        id, request.truth, call.caller, mark, by=request.by, comment=request.comment, seen=request.seen
    )
    return call.reply(outcome_reply(outcome))


@routes.delete("/v1/elections/{id}/outcome", scope="label", reply=Outcome, problems=[409, 410])
async def withdraw_outcome(
    call: Call, id: ElectionId, seen: Annotated[int | None, Query(ge=0, description=SEEN)] = None
) -> Response:
    """Take an outcome back.

    The withdrawal is appended to the log and shown in the feed of outcomes. The election then has no outcome, and
    neither has any other election that shared this one. If the item has annotations, their majority or mean becomes
    its outcome again.
    """
    withdrawal = await call.service(Outcomes).withdraw(id, call.caller, seen=seen)
    election = await call.service(Elections).get(id)
    return call.reply(outcome_reply(withdrawal, election))


@routes.post(
    "/v1/elections/{id}/recount",
    scope="vote",
    status=201,
    body=RecountRequest,
    reply=Election,
    examples={"Under plurality": {"rule": "plurality"}},
    idempotent=True,
    problems=[410],
)
async def recount_election(call: Call, id: ElectionId) -> Response:
    """Count the stored ballots under another rule.

    The result is a new election, whose `recount_of` names the original. A recount never joins a panel's record.

    A key without the scope `read` may recount only its own elections and polls. If other keys cast ballots in them,
    the key may not use a rule that can single out one voter: `dictator`, `log_odds` or `jury`.
    """
    request = validate(RecountRequest, call.data())
    may_read = "read" in call.key.scopes
    return created(call, await call.service(Elections).recount(id, request, call.caller, may_read=may_read))


@routes.get("/v1/rules", scope="read", touches="nothing", reply=Listing[RuleDescription])
async def list_rules(call: Call) -> Response:
    """List the rules.

    Each comes with the ballots that it reads, its options, the axioms that it meets and its known weakness.
    """
    return call.reply(Listing(items=_described_rules(), next_cursor=None))

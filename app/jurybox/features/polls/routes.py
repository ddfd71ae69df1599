"""The routes under `/v1/polls`."""

import asyncio
from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from fastapi import Path, Query
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from jurybox.core.voting import Ballot, InvalidInput
from jurybox.features.elections.replies import election_reply
from jurybox.features.polls.schemas import Poll, PollAfterBallot, PollRequest
from jurybox.features.polls.service import Polls
from jurybox.features.polls.store import State
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

LONGEST_WAIT_SECONDS = 300

routes = Routes(
    "Polls",
    "Collect ballots one at a time, and stop asking once the result is known. To spend less, give each "
    "voter's price in `costs`.",
)
feature = Feature(routes, Polls)

PollId = Annotated[str, Path(description="The poll's `id`.")]
Voter = Annotated[str, Path(description="Any name, percent-encoded.", examples=["security"])]
Wait = Annotated[
    float, Query(ge=0, le=LONGEST_WAIT_SECONDS, description="Wait up to this many seconds for the poll to close.")
]

_MERGE_GATE = {
    "rule": "majority",
    "candidates": ["approve", "reject"],
    "electorate": ["security", "speed", "style"],
    "close": "when_settled",
    "audit_share": 0,
    "panel": "merge-gate",
}
_SAMPLES = {"rule": "plurality", "seats": 40, "close": "when_likely", "deadline_seconds": 600}


class _AnyText(PathConvertor):
    """A path parameter that matches any text.

    Starlette's `path` would refuse a line break within a name, and drop one from its end.
    """

    regex = "(?s:.+)"


register_url_convertor("any_text", _AnyText())


@routes.post(
    "/v1/polls",
    scope="vote",
    touches="new",
    status=201,
    body=PollRequest,
    reply=Poll,
    examples={"A merge gate that stops at a majority": _MERGE_GATE, "Up to 40 samples of one model": _SAMPLES},
    idempotent=True,
    problems=[410],
)
async def open_poll(call: Call) -> Response:
    """Open a poll.

    Ask the voters in the order of `ask_next`, and cast their ballots until the poll closes. It closes when the
    condition in `close` is met, or else at its deadline, and becomes an election with the same `id`. To spend less,
    give each voter's price in `costs` and let the poll close early.
    """
    poll = await call.service(Polls).open(call.content, call.caller)
    return call.reply(_reply(poll), location=f"/v1/polls/{poll.id}")


@routes.put(
    "/v1/polls/{id}/ballots/{voter:any_text}",
    scope="vote",
    body=Ballot,
    reply=PollAfterBallot,
    examples={"A vote": {"choice": "approve", "reason": "no new inputs"}, "A timeout": {"failed": "timeout"}},
    problems=[409, 410],
)
async def cast_ballot(call: Call, id: PollId, voter: Voter) -> Response:
    """Cast a ballot.

    The ballot may not have a `weight`, because weights are set in the poll's `electorate`. Sending the same ballot
    again changes nothing, and a different ballot for the same voter is refused with a 409. A ballot that arrives after
    the poll has closed is only written to the audit log, and the reply has `counted: false`.
    """
    _check_encoding(call)
    poll, counted = await call.service(Polls).cast(id, voter, call.content, call.caller)
    return call.reply(_reply(poll) | {"counted": counted})


@routes.get("/v1/polls/{id}", scope="read", reply=Poll, problems=[410])
async def get_poll(call: Call, id: PollId, wait: Wait = 0) -> Response:
    """Read a poll, or wait for it to close.

    With `wait`, the reply comes as soon as the poll closes. If the poll is still open after `wait` seconds, the reply
    is the open poll.
    """
    reading = asyncio.create_task(call.service(Polls).get(id, wait))
    leaving = asyncio.create_task(_until_disconnected(call))
    try:
        await asyncio.wait([reading, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not reading.done():
            raise ClientDisconnect
        return call.reply(_reply(reading.result()))
    finally:
        reading.cancel()
        leaving.cancel()


def _reply(poll: State) -> dict[str, Any]:
    """Return the API's description of a poll, which shows nothing of its ballots until it has closed."""
    unheard = [] if poll.closed_by else [name for seat, name in enumerate(poll.config.order) if seat not in poll.heard]
    return {
        "id": poll.id,
        "status": "closed" if poll.closed_by else "open",
        "seats": poll.config.seats,
        "received": poll.received,
        "deadline": poll.deadline,
        "ask_next": unheard,
        "ask_at_once": poll.config.schedule.batch_size(poll.received) if unheard else 0,
        "closed_by": poll.closed_by,
        "election": poll.election and election_reply(poll.election),
    }


def _check_encoding(call: Call) -> None:
    """Refuse a path that is not percent-encoded UTF-8.

    The server has replaced the bytes that are not UTF-8, which could give two voters one name.
    """
    try:
        unquote_to_bytes(call.scope.get("raw_path") or b"").decode()
    except UnicodeDecodeError:
        raise InvalidInput.at(("path", "voter"), "A voter's name must be percent-encoded UTF-8.") from None


async def _until_disconnected(call: Call) -> None:
    """Wait until the client disconnects."""
    while (await call.receive())["type"] != "http.disconnect":
        pass

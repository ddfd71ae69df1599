"""The routes under `/v1/ensembles`."""

from typing import Annotated

from fastapi import Path
from msgspec.json import decode
from starlette.responses import Response

from jurybox.core.voting.validation import validate
from jurybox.features.elections.replies import election_reply, stored
from jurybox.features.elections.routes import created
from jurybox.features.ensembles.schemas import (
    AskRequest,
    CompareRequest,
    EnsembleElection,
    GradeElections,
    GradeRequest,
    JudgeRequest,
)
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.spending import Usage
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Ensembles", "Have jurybox ask the models, and count their replies.")
feature = Feature(routes, Ensembles)

EnsembleName = Annotated[
    str, Path(description="The name of an ensemble in the file at `JURYBOX_ENSEMBLES`.", examples=["default"])
]

_CAPITAL = {"question": "What is the capital of Australia?", "choices": ["Sydney", "Canberra", "Melbourne"]}
_PRODUCT = {"question": "What is 17 × 23?", "samples": 3}
_DRAFTS = {
    "question": "Why is the sky blue?",
    "responses": {"draft-1": "Air scatters short wavelengths most.", "draft-2": "It reflects the sea."},
    "rubric": "Correct physics first, then brevity.",
}
_RESPONSE = {
    "question": "Why is the sky blue?",
    "response": "Air scatters short wavelengths most.",
    "criteria": {"accuracy": "1: wrong. 5: nothing to correct.", "clarity": "1: obscure. 5: a child could follow it."},
    "scale": [1, 5],
}
_ITEM = {
    "panel": "merge-gate",
    "item": "pull/18",
    "system": "coding-agent",
    "metadata": {"text": "-timeout = 30\n+timeout = 60"},
}


@routes.post(
    "/v1/ensembles/{name}/ask",
    scope="spend",
    status=201,
    body=AskRequest,
    reply=EnsembleElection,
    examples={"Multiple choice": _CAPITAL, "Free text, three samples each": _PRODUCT},
    idempotent=True,
    problems=[402, 410],
)
async def ask_ensemble(call: Call, name: EnsembleName) -> Response:
    """Put a question to an ensemble.

    Each member sees the choices in a different order. A member that fails to answer counts as a failed seat, and the
    request still succeeds. To spend less, set `close` or `budget`.
    """
    request = validate(AskRequest, call.data())
    return created(call, await call.service(Ensembles).hold_election(name, request, call.caller))


@routes.post(
    "/v1/ensembles/{name}/compare",
    scope="spend",
    status=201,
    body=CompareRequest,
    reply=EnsembleElection,
    examples={"Two drafts": _DRAFTS},
    idempotent=True,
    problems=[402, 410],
)
async def compare_responses(call: Call, name: EnsembleName) -> Response:
    """Have an ensemble judge responses in pairs.

    Each member judges each pair in both orders, except pairs that hold its own or its family's work.
    """
    request = validate(CompareRequest, call.data())
    return created(call, await call.service(Ensembles).hold_election(name, request, call.caller))


@routes.post(
    "/v1/ensembles/{name}/grade",
    scope="spend",
    status=201,
    body=GradeRequest,
    reply=GradeElections,
    examples={"Two criteria, from 1 to 5": _RESPONSE},
    idempotent=True,
    problems=[402, 410],
)
async def grade_response(call: Call, name: EnsembleName) -> Response:
    """Have an ensemble grade a response.

    Each criterion is an election of its own. A grade that is off the scale, or cannot be read, is a failed seat.
    """
    return await _elections_by_criterion(call, name, validate(GradeRequest, call.data()))


@routes.post(
    "/v1/ensembles/{name}/judge",
    scope="spend",
    status=201,
    body=JudgeRequest,
    reply=GradeElections,
    examples={"A change, for a panel that has the task of a merge gate": _ITEM},
    idempotent=True,
    problems=[402, 410],
)
async def judge_item(call: Call, name: EnsembleName) -> Response:
    """Have an ensemble judge an item by a panel's task.

    Each criterion is an election of its own, with the task's labels or scale. An answer that the task does
    not allow is a failed seat.
    """
    return await _elections_by_criterion(call, name, validate(JudgeRequest, call.data()))


async def _elections_by_criterion(call: Call, name: str, request: GradeRequest | JudgeRequest) -> Response:
    """Put the request to the named ensemble, and reply with its elections and their total usage."""
    records = await call.service(Ensembles).grade(name, request, call.caller)
    usage = sum((decode(stored(record).shown["usage"], type=Usage) for record in records), Usage())
    return call.reply({"items": [election_reply(record) for record in records], "usage": usage})

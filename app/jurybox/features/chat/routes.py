"""`/v1/chat/completions` and `/v1/models`. `server/openai_errors.py` gives their errors OpenAI's shape."""

from starlette.responses import Response

from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting.validation import validate
from jurybox.features.chat.errors import error_body
from jurybox.features.chat.replies import ChatElection, events
from jurybox.features.chat.schemas import ChatCompletion, ChatModel, ChatModels, ChatRequest, ChatVote
from jurybox.features.chat.service import Chat
from jurybox.features.ensembles.routes import EnsembleName
from jurybox.features.ensembles.service import Ensembles
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import JSON, Routes

routes = Routes("Chat", "OpenAI's chat protocol, answered by an ensemble's vote.")
feature = Feature(routes, Chat)

_PRODUCT = {"model": "default", "messages": [{"role": "user", "content": "What is 17 × 23? Give the number alone."}]}


@routes.post(
    "/v1/chat/completions",
    scope="spend",
    body=ChatRequest,
    reply=ChatCompletion,
    examples={"A question with one answer": _PRODUCT},
    idempotent=True,
    problems=[404, 409, 410],
)
async def create_chat_completion(call: Call) -> Response:
    """Complete a chat by an ensemble's vote.

    Every member gets the request, and the reply is one winning member's completion. Voting helps where answers can be
    equal, as numbers, labels, JSON and tool calls can, and not on open prose. `Cache-Control: no-cache` asks afresh.
    """
    data = call.data()
    request = validate(ChatRequest, data)
    cache = "no-cache" not in call.headers.get("cache-control", "").lower()
    record = await call.service(Chat).hold_election(request, data, call.caller, cache=cache)
    settings = call.service(Ensembles).get(request.model).chat
    election = ChatElection(record, settings)
    vote = election.vote
    if not election.was_answered:
        return _refusal(502, "no_member_answered", f"Every member failed. {'; '.join(election.failures)}", vote)
    if election.conclusion.undecided and settings.refuses_undecided:
        return _refusal(422, "undecided", election.conclusion.undecided, vote)
    completion = election.completion() | {"jurybox": vote}
    if not request.stream:
        return Response(dumps(completion), headers=_headers(vote), media_type=JSON)
    with_usage = bool(request.stream_options and request.stream_options.include_usage)
    return Response(events(completion, with_usage=with_usage), headers=_headers(vote), media_type="text/event-stream")


@routes.get("/v1/models", scope="spend", reply=ChatModels)
async def list_models(call: Call) -> Response:
    """List the ensembles, as models."""
    return call.reply(ChatModels(object="list", data=list(map(_model, call.service(Ensembles).names))))


@routes.get("/v1/models/{name}", scope="spend", reply=ChatModel)
async def get_model(call: Call, name: EnsembleName) -> Response:
    """Read one ensemble, as a model."""
    return call.reply(_model(call.service(Ensembles).get(name).name))


def _model(name: str) -> ChatModel:
    return ChatModel(id=name, object="model", created=0, owned_by="jurybox")


def _headers(vote: ChatVote) -> dict[str, str]:
    return {"X-Jurybox-Election": vote["election"], "X-Jurybox-Status": vote["status"]}


def _refusal(status: int, code: str, message: str, vote: ChatVote) -> Response:
    """Return an error in OpenAI's shape, with the vote, and a header that tells SDKs not to retry.

    They would otherwise retry a 409 or a 502. The members have had their retries, and each costs money.
    """
    body = error_body(status, message, code=code) | {"jurybox": vote}
    return Response(dumps(body), status, _headers(vote) | {"X-Should-Retry": "false"}, JSON)

"""The three chat routes, and `/v1/models`. `server/chat_errors.py` gives their other errors each protocol's shape."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any

from fastapi import Query
from starlette.responses import Response

from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting.validation import validate
from jurybox.features.chat.conversation import ChatReply, Conversation, Json
from jurybox.features.chat.errors import ChatError
from jurybox.features.chat.protocols import completions, messages, responses
from jurybox.features.chat.schemas import (
    AnthropicMessage,
    AnyChatRequest,
    ChatCompletion,
    ChatModel,
    ChatModels,
    ChatRequest,
    MessagesRequest,
    OpenAIResponse,
    ResponsesRequest,
)
from jurybox.features.chat.service import Chat
from jurybox.features.ensembles.routes import EnsembleName
from jurybox.features.ensembles.service import Ensembles
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import JSON, Routes

routes = Routes("Chat", "OpenAI's and Anthropic's chat protocols, answered by an ensemble's vote.")
feature = Feature(routes, Chat)

_QUESTION = "What is 17 × 23? Give the number alone."
_MESSAGES = [{"role": "user", "content": _QUESTION}]
_chat_route = partial(routes.post, scope="spend", touches="new", idempotent=True, problems=[402, 404, 410])


def _example(**fields: object) -> dict[str, Json]:
    """Return the example for /docs of a chat route: a request to the model `default` with these fields."""
    return {"A question with one answer": {"model": "default", **fields}}


@_chat_route("/v1/chat/completions", body=ChatRequest, reply=ChatCompletion, examples=_example(messages=_MESSAGES))
async def create_chat_completion(call: Call) -> Response:
    """Complete a chat by an ensemble's vote.

    Every member gets the request. The members' decisions are voted on, and the reply is one winning member's own
    completion. `Cache-Control: no-cache` asks afresh.
    """
    request = validate(ChatRequest, call.data())
    with_usage = bool(request.stream_options and request.stream_options.include_usage)
    write_events = partial(completions.write_events, with_usage=with_usage)
    return await _answer(call, request, completions.read_request(request), completions.write_reply, write_events)


@_chat_route("/v1/responses", body=ResponsesRequest, reply=OpenAIResponse, examples=_example(input=_QUESTION))
async def create_response(call: Call) -> Response:
    """Answer a request of OpenAI's Responses API by an ensemble's vote.

    The vote works as it does for a chat completion. `previous_response_id` and item references can name any earlier
    reply that this key was given.
    """
    request = validate(ResponsesRequest, call.data())
    earlier = await call.service(Chat).earlier_chats(responses.elections_referred_to(request), call.caller)
    writers = partial(responses.write_reply, request=request), partial(responses.write_events, request=request)
    return await _answer(call, request, responses.read_request(request, earlier), *writers)


@_chat_route(
    "/v1/messages", body=MessagesRequest, reply=AnthropicMessage, examples=_example(max_tokens=1024, messages=_MESSAGES)
)
async def create_message(
    call: Call, beta: Annotated[bool | None, Query(description="Anthropic's SDK sends this. It has no effect.")] = None
) -> Response:
    """Answer a request of Anthropic's Messages API by an ensemble's vote.

    The vote works as it does for a chat completion. The API key may be sent as `x-api-key`.
    """
    request = validate(MessagesRequest, call.data())
    earlier = await call.service(Chat).earlier_chats(messages.elections_referred_to(request), call.caller)
    conversation = messages.read_request(request, earlier)
    return await _answer(
        call, request, conversation, messages.write_reply, messages.write_events, ChatError.for_anthropic
    )


@routes.get("/v1/models", scope="spend", touches="listed", reply=ChatModels)
async def list_models(call: Call) -> Response:
    """List the ensembles, as models."""
    names = filter(call.key.reach.matches, call.service(Ensembles).names)
    return call.reply(ChatModels(object="list", data=list(map(_model, names))))


@routes.get("/v1/models/{name}", scope="spend", reply=ChatModel)
async def get_model(call: Call, name: EnsembleName) -> Response:
    """Read one ensemble, as a model."""
    return call.reply(_model(call.service(Ensembles).get(name).name))


def _model(name: str) -> ChatModel:
    """Return the entry of `/v1/models` that offers this name as a model."""
    return ChatModel(id=name, object="model", created=0, owned_by="jurybox")


async def _answer(
    call: Call,
    request: AnyChatRequest,
    conversation: Conversation,
    write_reply: Callable[[ChatReply], Json],
    write_events: Callable[[ChatReply], bytes],
    write_error: Callable[[ChatError], Mapping[str, Any]] = ChatError.for_openai,
) -> Response:
    """Put a conversation to the vote, and respond with the reply, its events or the error in one protocol."""
    cache_control = ",".join(call.headers.getlist("cache-control"))
    election = await call.service(Chat).hold_election(request, conversation, call.caller, cache_control)
    vote = election.vote
    headers = {"X-Jurybox-Election": vote["election"], "X-Jurybox-Status": vote["status"]}
    if error := election.error:
        if error.status != 429:  # The members have had their retries, and each costs money.
            headers["X-Should-Retry"] = "false"
        return Response(dumps({**write_error(error), "jurybox": vote}), error.status, headers, JSON)
    if request.stream:
        return Response(write_events(election.reply), headers=headers, media_type="text/event-stream")
    return Response(dumps(write_reply(election.reply)), headers=headers, media_type=JSON)

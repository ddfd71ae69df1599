"""Puts a chat to an ensemble, and stores the replies as an ordinary election."""

from collections.abc import Mapping
from typing import Any

from jurybox.features.chat.conversation import Conversation
from jurybox.features.chat.schemas import ChatRequest
from jurybox.features.chat.voting import plan_vote, store_vote
from jurybox.features.ensembles.call_plan import digest
from jurybox.features.ensembles.service import Ensembles
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord

_WHAT_IS_ASKED = ("messages", "tools", "tool_choice", "functions", "function_call", "response_format")
"""The parameters that identify the item. A question at another temperature, or from another `user`, is the same item.
"""


class Chat:
    """The service that answers chats by an ensemble's vote."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def hold_election(
        self, request: ChatRequest, data: Mapping[str, Any], caller: Caller, *, cache: bool
    ) -> LogRecord:
        """Put a chat to its ensemble, and store the election with the members' completions. Return its record.

        `data` is the request as it was sent.
        """
        ensembles = self._runtime.service(Ensembles)

        async def hear_and_store() -> list[LogRecord]:
            ensemble = ensembles.get(request.model)
            ensembles.check_calls(ensemble, ensemble.chat.samples, "model")
            ensembles.check_length([text for message in request.messages for text in message.texts], "messages")
            conversation = Conversation.of(data)
            plan = plan_vote(
                ensemble,
                conversation,
                conversation.expected,
                asked=conversation.parameters,
                item=digest(*map(conversation.parameters.get, _WHAT_IS_ASKED)),
                item_fields=dict(request.jurybox or ()),
                cache=cache,
                limits=self._runtime.settings.limits,
            )
            return [await store_vote(ensembles, await ensembles.hear(await ensembles.checked(plan)), caller)]

        (record,) = await ensembles.once(caller, hear_and_store)
        return record

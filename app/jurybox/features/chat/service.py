"""Puts a chat to an ensemble, and stores the replies as an ordinary election."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from jurybox.core.voting.limits import Limits
from jurybox.features.chat.conversation import Conversation, read_answer
from jurybox.features.chat.schemas import ChatRequest
from jurybox.features.ensembles.ask import cast_answer
from jurybox.features.ensembles.call_plan import CallPlan, PlannedCall, PlannedSeat, closing_of, digest
from jurybox.features.ensembles.caller import ModelCall
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.schemas import EnsembleRequest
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
            plan = _plan(ensemble, request, Conversation.of(data), cache, self._runtime.settings.limits)
            run = await ensembles.hear(await ensembles.checked(plan))
            counted = (response for response in run.responses if "answer" in response.ballot)
            completions = {response.ballot["voter"]: response.completions[0].document for response in counted}
            return [await ensembles.store(run, caller, completions=completions)]

        (record,) = await ensembles.once(caller, hear_and_store)
        return record


def _plan(ensemble: Ensemble, chat: ChatRequest, conversation: Conversation, cache: bool, limits: Limits) -> CallPlan:
    """Return the plan that sends the conversation to every seat, under the ensemble's settings for chats."""
    settings = ensemble.chat
    election_fields = settings.model_dump(include={"rule", "options", "quorum"}) | dict(chat.jurybox or ())
    request = EnsembleRequest(**election_fields, cache=cache)
    item = digest(*map(conversation.parameters.get, _WHAT_IS_ASKED))
    read = partial(read_answer, limits, exact=(settings.options or {}).get("matching") == "exact")
    cast = partial(cast_answer, limits)
    return CallPlan(
        request=request,
        election_fields={"panel": ensemble.name, "item": item} | request.election_fields(),
        asked=conversation.parameters,
        seats=[
            PlannedSeat(voter, member, [PlannedCall(ModelCall(member, conversation, read, sample))], cast)
            for voter, member, sample in ensemble.seats(settings.samples)
        ],
        example_ballot={"answer": "yes"},
        close=closing_of(settings.close, settings.audit_share, item),
    )

"""Puts a chat to an ensemble, and stores the replies as an ordinary election."""

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from jurybox.features.chat.caching import CacheUse, cache_use
from jurybox.features.chat.conversation import Conversation
from jurybox.features.chat.errors import shared_failure
from jurybox.features.chat.history import ReasoningCache
from jurybox.features.chat.prompt import ChatPrompt
from jurybox.features.chat.replies import ChatElection, token_details
from jurybox.features.chat.schemas import AnyChatRequest
from jurybox.features.chat.voting import plan_vote, store_vote
from jurybox.features.elections.service import Elections
from jurybox.features.ensembles.budgets.service import KeyBudgets
from jurybox.features.ensembles.call_plan import CallPlan, digest
from jurybox.features.ensembles.caller import Asks, ModelCall, ModelCaller, Reply
from jurybox.features.ensembles.completion import at
from jurybox.features.ensembles.members import ChatSettings, Ensemble
from jurybox.features.ensembles.schemas import EnsembleItemFields
from jurybox.features.ensembles.service import Ensembles
from jurybox.infra.errors import Gone, NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord

T = TypeVar("T")

_MAX_TOKENS_WITHIN_BUDGET = 4096
"""The limit on a reply for a key with a budget, where nobody sets one. Without any, a reply's cost has no bound."""
_WHAT_IS_ASKED = ("messages", "tools", "tool_choice", "functions", "function_call", "response_format")
"""The parameters that identify the item. A question at another temperature, or from another `user`, is the same item.
"""


class Chat:
    """The service that answers chats by an ensemble's vote."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @property
    def _ensembles(self) -> Ensembles:
        """Return the process's service that holds the configured ensembles."""
        return self._runtime.service(Ensembles)

    async def hold_election(
        self, request: AnyChatRequest, conversation: Conversation, caller: Caller, cache_control: str
    ) -> ChatElection:
        """Put a conversation to the request's ensemble, and store the election with the members' completions.

        `cache_control` is the request's header of that name.
        """
        ensembles, began = self._ensembles, time.monotonic()
        cache = cache_use(conversation, cache_control, ensembles.models.cache_seconds)
        request.jurybox = fields = request.jurybox or EnsembleItemFields()
        fields.panel = fields.panel or caller.reach.default_panel(request.model)
        has_budget = self._runtime.service(KeyBudgets).has_budget(caller.name)
        prompt = ChatPrompt(conversation, default_max_tokens=_MAX_TOKENS_WITHIN_BUDGET if has_budget else None)
        calls = _MemberCalls(ensembles.models, caller.name, prompt, cache)

        async def hear_and_store() -> list[LogRecord]:
            ensemble = ensembles.get(request.model)
            ensembles.check_calls(ensemble, ensemble.chat.samples, "model")
            ensembles.check_length(conversation.texts, request.TURNS_FIELD)
            plan = self._plan(ensemble, request, await calls.prompt_for(ensemble), cache)
            plan = await ensembles.checked(plan, began)
            async with ensembles.paying(caller.name, ensemble, [plan]) as asks:
                run = await ensembles.hear_election(plan, partial(calls.ask, asks))
            kept = calls.to_keep(ensemble) | {"has_instructions": bool(conversation.instructions)}
            kept["ensemble"] = None if fields.panel == ensemble.name else ensemble.name
            return [await store_vote(ensembles, run, caller, **{name: value for name, value in kept.items() if value})]

        (record,) = await ensembles.once(caller, hear_and_store)
        if record.text_erased_by:
            raise Gone(f"This chat was answered by election {record.subject}, whose text has since been erased.")
        election = self._read(record, record.contents())
        calls.update_cache(election)
        return election

    async def earlier_chats(self, election_ids: Iterable[str], caller: Caller) -> dict[str, ChatElection]:
        """Return the caller's chats with these ids. Stop at the first that is missing, since that refuses a request."""
        found = {}
        for election_id in election_ids:
            if (chat := await self._own_chat(election_id, caller)) is None:
                break
            found[election_id] = chat
        return found

    async def _own_chat(self, election_id: str, caller: Caller) -> ChatElection | None:
        """Return the election with this id if it is a chat to which the caller's key was given a reply, else None."""
        try:
            record = await self._runtime.service(Elections).get(election_id)
            contents = record.contents()
        except (NotFound, Gone):
            return None
        is_own = record.actor == caller.name and caller.reach.has_panel(contents["request"].get("panel"))
        if not is_own or not at(contents, "kept", "completions"):
            return None
        chat = self._read(record, contents)
        return None if chat.error else chat

    def _read(self, record: LogRecord, contents: dict[str, Any]) -> ChatElection:
        """Read a chat's record under its ensemble's settings, or under the defaults if that ensemble is gone."""
        name = contents["kept"].get("ensemble") or contents["request"]["panel"]
        settings = self._ensembles.get(name).chat if name in self._ensembles.names else ChatSettings()
        return ChatElection(record, contents, settings)

    def _plan(self, ensemble: Ensemble, request: AnyChatRequest, prompt: ChatPrompt, cache: CacheUse) -> CallPlan:
        """Return the plan that sends the prompt to every seat of the ensemble."""
        return plan_vote(
            ensemble,
            prompt,
            prompt.reader,
            asked=prompt.asked,
            item=digest(*map(prompt.asked.get, _WHAT_IS_ASKED)),
            item_fields=dict(request.jurybox or ()),
            cache=cache.may_read,
            limits=self._runtime.settings.limits,
        )


class _MemberCalls:
    """Makes one chat's calls to members, through its key's part of the cache, and keeps their replies."""

    def __init__(self, models: ModelCaller, key_name: str, prompt: ChatPrompt, cache: CacheUse) -> None:
        self._models, self._key_name, self._cache = models, key_name, cache
        self._prompt = prompt
        self._reasoning = ReasoningCache(models, key_name)
        self._made: list[tuple[ModelCall[Any], Reply[Any]]] = []

    async def prompt_for(self, ensemble: Ensemble) -> ChatPrompt:
        """Return the prompt that gives each of the ensemble's members its own earlier reasoning."""
        own_fields = await self._reasoning.recall(self._prompt.conversation.turns, ensemble.members)
        return replace(self._prompt, own_fields=own_fields)

    async def ask(self, asks: Asks, call: ModelCall[T], /) -> Reply[T]:
        """Make one call through `asks`, and return the member's reply."""
        may_be_cut_off = self._prompt.may_be_cut_off(call.member)
        call = replace(call, may_be_cut_off=may_be_cut_off, may_be_cached=self._cache.may_write)
        reply = await asks(call)
        self._made.append((call, reply))
        return reply

    def to_keep(self, ensemble: Ensemble) -> dict[str, object]:
        """Return what the reply needs of the calls beyond an election's usual fields, to be stored beside it."""
        replies = [(call.member.name, reply) for call, reply in self._made]
        failure = shared_failure(replies, [member.name for member in ensemble.members])
        paid_for = (reply.completion for _, reply in self._made if reply.completion and not reply.usage.cached)
        return {"failure": failure._asdict() if failure else None, "token_details": token_details(paid_for)}

    def update_cache(self, election: ChatElection) -> None:
        """Forget the replies if the chat was undecided, and remember the reasoning behind any calls that it gives."""
        answered = [(call, reply.completion) for call, reply in self._made if reply.completion and not reply.failed]
        if not election.is_decided:
            for call, _ in answered:
                self._models.forget(call, key_name=self._key_name)
        if election.error is None and self._cache.may_write:
            replies = [(call.member, completion) for call, completion in answered]
            self._reasoning.remember(self._prompt.conversation.turns, election.reply.calls, replies)

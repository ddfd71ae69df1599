"""Checks the ensembles for `jurybox doctor`, and says how to mend what is wrong. It needs no database and no Redis."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from jurybox.core.voting.names import counted
from jurybox.features.ensembles.caller import ModelCall, ModelCaller, Reply
from jurybox.features.ensembles.config import load_ensembles
from jurybox.features.ensembles.connections import environment_fault
from jurybox.features.ensembles.endpoint import TIMEOUT, api_key
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.prompts import choice_prompt
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.shared_state import NoStore, SharedState
from jurybox.features.ensembles.spending import estimate
from jurybox.features.ensembles.verdicts import ParsedComparison, read_verdict
from jurybox.infra.errors import Misconfigured

_OPTIONS = ("4", "5")
_QUESTION = choice_prompt("What is 2 + 2?", _OPTIONS)
_ONE_ATTEMPT = {"retries": 0}
_REMEDIES = {
    "HTTP 3": "It redirects, and jurybox follows no redirect. Give the final address as base_url.",
    "HTTP 400": "The provider refused the request. Check the key, model_id, max_tokens, json_schema and extra_body.",
    "HTTP 401": "The key was refused: check the variable that api_key_env names.",
    "HTTP 402": "The account is out of credit.",
    "HTTP 403": "The key may not use this model, or may not be used from this machine or region.",
    "HTTP 404": "Check model_id, and that base_url is all of the address before /chat/completions.",
    "HTTP 429": "The account is over its quota or rate limit. If it is the rate, set requests_per_minute.",
    "HTTP 5": "The provider failed. Try again later. The server would retry such a call, but this check does not.",
    "the reply is not a chat completion": "Check that base_url is an OpenAI-compatible API. Most end in /v1.",
    "empty reply": "If the model thinks first, raise max_tokens. Otherwise check the server's chat template.",
    "connection failed": "Check base_url, and that the server is running. In Docker, localhost is not your computer.",
    TIMEOUT: "Raise timeout_seconds.",
    "truncated": "Raise max_tokens, which counts a model's thinking too.",
}
"""The advice for each kind of failure, by how the failure's reason begins."""


class EnsembleCheck(NamedTuple):
    """One line of the checkup, and whether it is good news."""

    ok: bool
    text: str


async def check_ensembles(*, call: bool = False) -> AsyncIterator[EnsembleCheck]:
    """Check the ensembles file, the keys and the proxy's variables, and give the cost of one question to each member.

    With `call`, then ask that question, once and without the cache. Nothing is sent until the cost has been yielded.
    """
    try:
        path = EnsembleSettings.load().ensembles
        ensembles = load_ensembles(path.expanduser()) if path else {}
    except Misconfigured as error:
        yield EnsembleCheck(False, str(error))
        return
    if not ensembles:
        yield EnsembleCheck(True, "JURYBOX_ENSEMBLES is not set, so jurybox calls no model itself.")
        return
    members = {f"{name}/{member.name}": member for name, ensemble in ensembles.items() for member in ensemble.members}
    yield EnsembleCheck(
        True, f"{path} has {counted(len(ensembles), 'ensemble')} and {counted(len(members), 'member')}."
    )
    if fault := environment_fault():
        yield EnsembleCheck(False, fault)
    for label, member in list(members.items()):
        try:
            api_key(member)
        except CallFailed as lack:
            del members[label]
            yield EnsembleCheck(False, f"{label}: {lack}. Put the provider's key in it, or every call will fail.")
    if members:
        # Two ensembles may each have a member of one name, so the estimate names members by their labels.
        cost = estimate((each.model_copy(update={"name": label}), _QUESTION) for label, each in members.items())
        yield EnsembleCheck(True, f"One short question to each: {cost}")
    if call:
        for (label, member), reply in zip(members.items(), await _ask(list(members.values())), strict=True):
            yield EnsembleCheck(
                not reply.failed, f"{label}: {_failure(member, reply) if reply.failed else _success(reply)}"
            )


async def _ask(members: list[Member]) -> list[Reply[ParsedComparison]]:
    """Put the test question to each member once, with no cache and no retries."""
    asks, read = ModelCaller(SharedState(NoStore()), cache_seconds=0), partial(read_verdict, options=_OPTIONS)
    try:
        calls = (ModelCall(member.model_copy(update=_ONE_ATTEMPT), _QUESTION, read) for member in members)
        return await asyncio.gather(*map(asks, calls))
    finally:
        await asks.aclose()


def _success(reply: Reply[ParsedComparison]) -> str:
    """Describe a reply that was a vote: the model that answered, its tokens and its cost."""
    usage, served = reply.usage, f" The provider calls the model {reply.served_model!r}." if reply.served_model else ""
    cost = "an unknown cost" if usage.cost is None else f"a cost of {usage.cost:.6f}"
    return f"voted, with {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out, at {cost}.{served}"


def _failure(member: Member, reply: Reply[ParsedComparison]) -> str:
    """Describe a failed reply, with advice on how to mend it."""
    said = f" ({reply.detail!r})" if reply.detail else ""
    return f"{reply.failed}{said}. {_remedy(member, str(reply.failed), reply.raw)}".strip()


def _remedy(member: Member, reason: str, written: str | None) -> str:
    """Return advice for a failure's reason, or an empty text if there is none. `written` is what the model wrote."""
    if reason in ("HTTP 401", "HTTP 403") and member.api_key_env is None:
        return "No key was sent. Put it in an environment variable, and name that variable in api_key_env."
    if remedy := next((remedy for start, remedy in _REMEDIES.items() if reason.startswith(start)), None):
        return remedy
    advice = "Choose a model that follows instructions." if member.json_schema else "Try json_schema: true."
    return f"It wrote {written[:100]!r}. {advice}" if written else ""

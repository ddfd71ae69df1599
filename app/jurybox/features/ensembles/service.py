"""Asking an ensemble, and holding the election."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import cached_property, partial

from jurybox.core.errors import quote, suggest
from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting import Fault, InvalidInput
from jurybox.features.elections.entries import Provenance
from jurybox.features.elections.service import Elections
from jurybox.features.ensembles import ask, compare, limits, metrics
from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun, together
from jurybox.features.ensembles.caller import Asks, ModelCaller
from jurybox.features.ensembles.config import load_ensembles
from jurybox.features.ensembles.early_close import closing_of, hear_in_turn
from jurybox.features.ensembles.endpoint import CallFailed, api_key
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.schemas import AskRequest, CompareRequest
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.shared_state import FailoverState, RedisState, SharedState
from jurybox.features.ensembles.store import DatabaseState
from jurybox.infra.errors import NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import LogRecord

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 600


class Ensembles:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._settings = EnsembleSettings.load()
        self._ensembles = load_ensembles(self._settings.ensembles.expanduser()) if self._settings.ensembles else {}
        stored = DatabaseState(runtime.database)
        self._state: SharedState = FailoverState(RedisState(runtime.redis), stored) if runtime.redis else stored
        runtime.every(_SWEEP_SECONDS, stored.sweep)
        for ensemble in self._ensembles.values():
            _announce(ensemble)

    @cached_property
    def models(self) -> ModelCaller:
        """For a feature with prompts of its own. It is made on first use, since loading certificates is slow."""
        models = ModelCaller(self._state, self._settings.cache_ttl_seconds)
        self._runtime.on_close(models.aclose)
        return models

    def get(self, name: str) -> Ensemble:
        if name not in self._ensembles:
            hint = suggest(name, self._ensembles) if self._ensembles else " Set JURYBOX_ENSEMBLES to configure some."
            raise NotFound(f"There is no ensemble named {quote(name)}.{hint}")
        return self._ensembles[name]

    async def prepare(self, ensemble: Ensemble, request: AskRequest | CompareRequest) -> CallPlan:
        """Builds the prompts. Whatever can be refused is refused here, before anything is spent."""
        self._check_size(ensemble, request)
        if isinstance(request, AskRequest):
            plan = ask.plan_calls(ensemble, request, self._runtime.settings.limits)
        else:
            plan = compare.plan_calls(ensemble, request)
        try:
            await self._runtime.service(Elections).count(dumps(plan.trial_request()))
        except InvalidInput as error:
            raise InvalidInput(dict.fromkeys(map(_relocated, error.faults))) from None
        return plan

    async def hear(self, plan: CallPlan, asks: Asks | None = None) -> EnsembleRun:
        """Asks the members, and stores no election."""
        asks = asks or partial(self.models, cache=plan.request.cache)
        if (close := closing_of(plan)) != "when_full":
            return await hear_in_turn(self._runtime, plan, asks, close)
        return EnsembleRun(plan, await together(seat.hear(asks) for seat in plan.seats))

    async def store(self, run: EnsembleRun, caller: Caller) -> LogRecord:
        provenance = Provenance(
            on_record=run.on_record,
            unheard=run.unheard,
            shown={"closed_by": run.closed_by, "usage": asdict(run.usage), "replies": run.exchanges},
            kept={"asked": run.plan.request.asked()},
        )
        return await self._runtime.service(Elections).create(dumps(run.election), caller, provenance)

    async def hold(self, name: str, request: AskRequest | CompareRequest, caller: Caller) -> LogRecord:
        """Hears and stores. A repeat of the caller's Idempotency-Key gets the first record, and spends nothing."""
        try:
            async with self.spending_once(caller):
                plan = await self.prepare(self.get(name), request)
                return await self.store(await self.hear(plan), caller)
        except Repeat as repeat:
            (record,) = await self._runtime.database.read(chain.records_at, repeat.memo)
            return record

    @asynccontextmanager
    async def spending_once(self, caller: Caller) -> AsyncIterator[None]:
        """Waits for any request with the same Idempotency-Key, on any replica; raises `Repeat` if it was stored."""
        if caller.claim is None:
            yield
            return
        async with limits.place(self._state, f"request:{caller.claim.key}"):
            await self._runtime.log.refuse_repeat(caller)
            yield

    def _check_size(self, ensemble: Ensemble, request: AskRequest | CompareRequest) -> None:
        if isinstance(request, AskRequest):
            field, texts, calls_each = "samples", request.choices or [], request.samples
            if len(texts) > (most := self._runtime.settings.max_candidates):
                raise InvalidInput.at(["choices"], f"There are {len(texts):,} choices; the limit is {most:,}.")
        else:
            field, texts = "responses", [*request.responses.values(), request.rubric or ""]
            calls_each = len(request.responses) * (len(request.responses) - 1)
        if calls_each * len(ensemble.members) > (most := self._settings.max_model_calls):
            message = f"This would take more than the limit of {most:,} model calls (JURYBOX_MAX_MODEL_CALLS)."
            raise InvalidInput.at([field], message)
        if (length := len(request.question) + sum(map(len, texts))) > (most := self._settings.max_prompt_length):
            message = f"The texts have {length:,} characters in all; the limit is {most:,} (JURYBOX_MAX_PROMPT_LENGTH)."
            raise InvalidInput.at(["question"], message)


def _relocated(fault: Fault) -> Fault:
    """The caller wrote no profile: its candidates are the responses' names, and its ballots suit the rule or not."""
    if fault.loc[:2] == ("profile", "candidates"):
        return Fault(("responses",), fault.msg)
    return Fault(("rule",), fault.msg) if fault.loc[:1] == ("profile",) else fault


def _announce(ensemble: Ensemble) -> None:
    """A missing key does not stop the start: a replica may well serve everything else without it."""
    for member in ensemble.members:
        metrics.announce(member)
        try:
            api_key(member)
        except CallFailed as lack:
            logger.warning("%s in the ensemble %s will be a failed seat: %s.", member.name, ensemble.name, lack)

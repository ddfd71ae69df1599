"""Analyses run in another process: even a small one counts many times, which other requests would notice."""

from jurybox.core.formats.strict_json import dumps, loads, loads_stored
from jurybox.core.voting.analysis import analyse, analyse_contest
from jurybox.features.elections.entries import stored_contest
from jurybox.features.elections.service import Elections
from jurybox.infra.compute import HEAVY
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings


class Analyses:
    """Its analyses come back as JSON, so that a large one is neither unpickled nor encoded on the event loop."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def analyse(self, body: bytes) -> bytes:
        return await self._runtime.compute.draw(HEAVY, _analyse_body, body, self._runtime.settings)

    async def analyse_election(self, election_id: str, rule: str | None) -> bytes:
        election, _ = await self._runtime.service(Elections).get(election_id)
        return await self._runtime.compute.draw(
            HEAVY, _analyse_stored, election.raw_contents(), rule, self._runtime.settings
        )


def _analyse_body(body: bytes, settings: Settings) -> bytes:
    return dumps(analyse(loads(body, settings.max_json_depth), settings.limits))


def _analyse_stored(payload: bytes, rule: str | None, settings: Settings) -> bytes:
    contents = loads_stored(payload)
    return dumps(analyse_contest(stored_contest(contents), rule, contents["result"].get("seed", 0), settings.limits))

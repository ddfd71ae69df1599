"""The service that runs analyses in another process. Even a small one counts many times, and would delay others."""

from jurybox.core.formats.strict_json import dumps, loads, loads_stored
from jurybox.core.voting.analysis import analyse, analyse_contest
from jurybox.features.elections.entries import stored_contest
from jurybox.features.elections.service import Elections
from jurybox.infra.compute import HEAVY
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings


class Analyses:
    """The service that runs analyses. They come back as JSON, so that the event loop never unpickles or encodes one."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def analyse(self, body: bytes) -> bytes:
        """Analyse the profile in a request's JSON body in another process, and return the analysis as JSON."""
        return await self._runtime.compute.draw(HEAVY, _analyse_body, body, self._runtime.settings)

    async def analyse_election(self, election_id: str, rule: str | None) -> bytes:
        """Analyse a stored election under the named rule, or Borda, in another process. Return the analysis as JSON."""
        election = await self._runtime.service(Elections).get(election_id)
        return await self._runtime.compute.draw(
            HEAVY, _analyse_stored, election.raw_contents(), rule, self._runtime.settings
        )


def _analyse_body(body: bytes, settings: Settings) -> bytes:
    """Parse a request's JSON body, analyse its profile, and return the analysis as JSON."""
    return dumps(analyse(loads(body, settings.max_json_depth), settings.limits))


def _analyse_stored(payload: bytes, rule: str | None, settings: Settings) -> bytes:
    """Rebuild an election from the payload of its audit record, analyse it, and return the analysis as JSON."""
    contents = loads_stored(payload)
    return dumps(analyse_contest(stored_contest(contents), rule, contents["result"].get("seed", 0), settings.limits))

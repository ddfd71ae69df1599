"""Restarts a member's record in a panel when the member gets another `model_id` or `prompt`.

During a rolling deploy, processes with the old and the new ensembles file serve side by side. So that they do not
restart a member in turns, a process may replace the logged setup only if it started after that was logged, or if no
running process uses that setup any more. Until then, its elections stay off the panel's record.
"""

import asyncio
from collections.abc import Iterable, Mapping

from jurybox.features.ensembles.call_plan import digest
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.shared_state import SharedState
from jurybox.features.panels.judges.setups import LoggedSetup, Setup, log_setups, logged_setups
from jurybox.features.panels.judges.store import latest_change_hash
from jurybox.infra import clock
from jurybox.infra.cache import LruCache
from jurybox.infra.runtime import Runtime

_CACHED_PANELS = 1_024
_PROMPT_DIGEST_LENGTH = 12
_HEARTBEAT_SECONDS = 60
_IN_USE_SECONDS = 3 * _HEARTBEAT_SECONDS
"""A setup counts as in use for this long after the last heartbeat of a process that has voted with it."""


class MemberRestarts:
    """Keeps each panel's log of its members' setups in step with this process's ensembles file."""

    def __init__(self, runtime: Runtime, state: SharedState) -> None:
        self._database, self._state = runtime.database, state
        self._started_at = clock.now()
        self._logged: LruCache[str, dict[str, LoggedSetup]] = LruCache(_CACHED_PANELS)
        self._in_use: set[tuple[str, str, Setup]] = set()
        runtime.every(_HEARTBEAT_SECONDS, self._send_heartbeat)

    async def restart_changed(self, panel: str, members: Iterable[Member]) -> bool:
        """Restart the record of each member whose setup has changed. Call this before storing their election.

        Return whether the election may join the panel's record. It may not while a newer setup is in use elsewhere.
        When nothing has changed, this costs one indexed query.
        """
        setups = {member.name: _setup_of(member) for member in members}
        if first_uses := {(panel, name, setup) for name, setup in setups.items()} - self._in_use:
            self._in_use |= first_uses
            await self._send_heartbeat()
        while True:
            logged = await self._logged_setups(panel)
            changed = {name: each for name, each in setups.items() if name not in logged or logged[name].setup != each}
            if not changed:
                return True
            if await self._is_any_newer_and_in_use(panel, {name: logged[name] for name in changed if name in logged}):
                return False
            if await self._database.write(log_setups, panel, changed, logged):
                return True

    async def _logged_setups(self, panel: str) -> dict[str, LoggedSetup]:
        """Return the panel's logged setups, which are read again only after a judge change or a withdrawal."""
        stamp = await self._database.read(latest_change_hash, panel)
        if stamp is None:
            return {}
        if (logged := self._logged.get(panel, stamp)) is None:
            logged = self._logged.put(panel, await self._database.read(logged_setups, panel), stamp)
        return logged

    async def _is_any_newer_and_in_use(self, panel: str, logged: Mapping[str, LoggedSetup]) -> bool:
        """Return whether any of the setups was logged after this process started, and a running process uses it."""
        for name, (setup, logged_at) in logged.items():
            if logged_at > self._started_at and await self._state.get(_heartbeat_key(panel, name, setup)):
                return True
        return False

    async def _send_heartbeat(self) -> None:
        """Tell the other processes which setups this one has voted with, in which panels."""
        for panel, name, setup in self._in_use:
            self._state.put(_heartbeat_key(panel, name, setup), b"in use", _IN_USE_SECONDS)
        await asyncio.shield(self._state.flush())  # A caller that hangs up must not cancel everyone's operations.


def _setup_of(member: Member) -> Setup:
    """Return a member's setup: its model's id, and a short digest of its prompt if it has one."""
    return Setup(member.model_id, digest(member.prompt)[:_PROMPT_DIGEST_LENGTH] if member.prompt else None)


def _heartbeat_key(panel: str, member_name: str, setup: Setup) -> str:
    """Return the key in the shared state for the heartbeat that says a panel's member still runs with this setup."""
    return f"setup:{digest(panel, member_name, setup)}"

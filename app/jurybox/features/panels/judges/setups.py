"""Logs which model and prompt each of an ensemble's members has, and restarts a member's record when they change.

Both are judge changes in the audit log. Beside the judge's status, such a record holds `setup`, and a restart also
holds `earlier_setup`.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.features.panels.indexes import JUDGE_CHANGES
from jurybox.features.panels.judges import store
from jurybox.features.panels.locks import lock_panel
from jurybox.infra import clock
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller

_ACTOR = Caller("jurybox:ensemble")


class Setup(NamedTuple):
    """The settings that make a member the judge that it is."""

    model_id: str
    prompt: str | None
    """A digest of the member's `prompt`, since a judge change can never be erased from the log."""


class LoggedSetup(NamedTuple):
    """A member's setup as a panel knows it, and when that was logged."""

    setup: Setup
    logged_at: datetime


def logged_setups(connection: Connection, panel: str) -> dict[str, LoggedSetup]:
    """Return the latest setup that the panel has logged for each member, by the member's name."""
    changes = ((record.contents(), record.created_at) for record in store.changes_of(connection, panel))
    return {each["voter"]: LoggedSetup(Setup(**each["setup"]), at) for each, at in changes if "setup" in each}


def log_setups(
    connection: Connection, panel: str, setups: Mapping[str, Setup], expected: Mapping[str, LoggedSetup]
) -> bool:
    """Log the members' setups, and restart the record of each member that had another. Return whether that was done.

    Nothing is logged if the panel's setups are no longer the `expected` ones, because another request came first.
    A member's first setup restarts nothing. A member that was renamed or retired by hand stays so.
    """
    lock_panel(connection, panel)
    if logged_setups(connection, panel) != expected:
        return False
    latest, entries = store.latest_by_voter(store.changes_of(connection, panel)), []
    for voter, setup in setups.items():
        status = latest[voter].contents() if voter in latest else {"same_as": None, "since": None, "retired": False}
        contents = {name: status[name] for name in ("same_as", "since", "retired")}
        contents |= {"voter": voter, "setup": setup._asdict()}
        if voter in expected:
            contents |= {"since": clock.rfc3339(clock.now()), "earlier_setup": expected[voter].setup._asdict()}
        entries.append(JUDGE_CHANGES.entry(clock.new_id(), panel, contents))
    chain.extend(connection, Write(_ACTOR, entries))
    return True

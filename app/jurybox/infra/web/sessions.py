"""Finds the key that a request proves, and ends the sessions of people who sign out."""

from sqlalchemy import Column, Connection, Table, Text, delete, select

from jurybox.infra import clock
from jurybox.infra.auth import Key, Keyring, Session
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.bulk import insert_if_absent
from jurybox.infra.storage.tables import Moment, metadata

ended_sessions = Table(
    "ended_sessions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)
"""The sessions that were ended before they expired. They are in the database so that every replica refuses them."""


class Sessions:
    """The service that holds the server's API keys, and the sessions that browsers have opened with them."""

    def __init__(self, runtime: Runtime) -> None:
        self.keyring = Keyring(runtime.settings)
        self._database = runtime.database

    async def identify(self, authorization: str, token: str | None) -> Key | None:
        """Return the key that an Authorization header or a session's token proves, or None if neither proves one.

        A Bearer header outranks a session. A session, even one that has ended, outranks a Basic password, because a
        browser cannot be made to forget such a password.
        """
        if token is None or self.keyring.is_empty or authorization.lower().startswith("bearer "):
            return self.keyring.identify(authorization)
        session = self.keyring.read_session(token)
        return None if session is None or await self._database.read(_has_ended, session) else session.key

    async def end(self, token: str | None) -> None:
        """End the session that a token stands for, if it is valid. The key's other sessions go on."""
        if token and (session := self.keyring.read_session(token)):
            await self._database.write(_end, session)


def _has_ended(connection: Connection, session: Session) -> bool:
    """Return whether somebody has signed out of a session."""
    return connection.scalar(select(ended_sessions.c.id).where(ended_sessions.c.id == session.id)) is not None


def _end(connection: Connection, session: Session) -> None:
    """Store that a session has ended, and forget the ended sessions that have expired anyway."""
    connection.execute(delete(ended_sessions).where(ended_sessions.c.expires_at < clock.now()))
    insert_if_absent(connection, ended_sessions, {"id": session.id, "expires_at": session.expires_at})

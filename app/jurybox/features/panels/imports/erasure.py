"""Extends a redaction to imports, whose rows wait outside the log until they are appended."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, select, update

from jurybox.features.panels.imports import store
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.imports.tables import DONE, imported_rows, imports
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.tables import audit_log


class ImportErasure:
    """Registers the hooks by which a redaction reaches the rows of imports."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        runtime.log.before_erasing(self._leave_nothing_staged)
        runtime.log.erase_along(_elections_of)
        runtime.log.find_text_outside(_rows_with_late_text)
        runtime.log.on_erase(_forget_panels)

    async def _leave_nothing_staged(self, cutoff: datetime) -> None:
        """Discard the unaccepted imports from before the cutoff, and finish the accepted ones so they can be erased.

        The sender of a discarded import may send it again.
        """
        for import_id in await self._database.read(store.left_behind, cutoff):
            while await self._database.write(store.discard_some, import_id):
                pass
        await self._imports.recover()


def _elections_of(connection: Connection, subjects: Sequence[str]) -> Iterable[str]:
    """Return the ids of the elections that these imports stored, so that they are erased together.

    An import's rows are as old as the import, however much later they reached the log.
    """
    return connection.scalars(select(imported_rows.c.election_id).where(imported_rows.c.import_id.in_(subjects)))


def _rows_with_late_text(connection: Connection, cutoff: datetime) -> Iterable[str]:
    """Return the elections that have text from after the cutoff, though their import is older and already erased.

    An import that was accepted before the cutoff may have logged its rows after it, so their own dates do not tell.
    """
    accepted, log = audit_log.alias("accepted").c, audit_log.c
    is_old = accepted.subject == imported_rows.c.import_id, accepted.created_at < cutoff, accepted.textless.is_(None)
    is_late = log.subject == imported_rows.c.election_id, log.textless.is_not(None), log.created_at >= cutoff
    return connection.scalars(select(log.subject).where(*is_old, *is_late).distinct())


def _forget_panels(connection: Connection, subjects: Sequence[str]) -> None:
    """Blank the panel's name in these finished imports. Their counts stay, to answer a repeat of the request."""
    connection.execute(update(imports).where(imports.c.id.in_(subjects), imports.c.state == DONE).values(panel=""))

"""Lists and exports a panel's items."""

import codecs
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any, TypeVar

from jurybox.core.items import ItemFilter
from jurybox.features.items import reading
from jurybox.features.items.reading import ItemPage
from jurybox.features.panels import store
from jurybox.features.panels.observations.loading import RecordReader
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.compute import HEAVY
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.export import as_csv

T = TypeVar("T")


class Items:
    """Lists a panel's items a page at a time, and exports them whole."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._observations = runtime.service(Observations)

    async def page(self, panel: str, wanted: ItemFilter, after: int, limit: int) -> ItemPage:
        """Return up to `limit` of the wanted items that come after a position in the log."""
        await self._runtime.database.read(store.require_panel, panel)
        return await self._observations.read_aside(panel, reading.first_page, panel, wanted, after, limit)

    async def export(self, panel: str, wanted: ItemFilter, *, is_csv: bool) -> AsyncIterator[bytes]:
        """Return the wanted items as a stream of CSV or JSON Lines. Any refusal is raised before the stream begins."""
        await self._runtime.database.read(store.require_panel, panel)
        reader = await self._observations.read_aside(panel, reading.open_reader, panel, wanted)
        return self._stream(reader, wanted, await self._query(reading.csv_header, reader) if is_csv else None)

    async def _stream(self, reader: RecordReader, wanted: ItemFilter, header: list[str] | None) -> AsyncIterator[bytes]:
        """Yield the header, if there is one, and then each page. No connection is held while the caller reads."""
        if header:
            yield codecs.BOM_UTF8 + as_csv([header])  # Without the mark, Excel does not read UTF-8.
        after: int | None = 0
        while after is not None:
            content, after = await self._query(reading.export_page, reader, wanted, header, after)
            yield content

    async def _query(self, query: Callable[..., T], *arguments: object) -> T:
        """Run a query in another process, on the database as it stands at one moment."""
        return await self._runtime.compute.draw(HEAVY, self._runtime.with_database(_in_snapshot, query, arguments))


async def _in_snapshot(database: Database, query: Callable[..., T], arguments: Sequence[Any]) -> T:
    """Run `query(connection, *arguments)` on one consistent snapshot of the database, and return its result."""
    return await database.read_snapshot(lambda connection: query(connection, *arguments))

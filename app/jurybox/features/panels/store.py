"""Which panels there are, and whether one has changed. A panel has no row of its own: its elections name it."""

from sqlalchemy import Connection, func, select

from jurybox.features.elections.store import elections, outcomes
from jurybox.features.panels.imports.store import ACCEPTED, imports
from jurybox.infra.errors import NotFound

Stamp = tuple[int | None, ...]


def require_panel(connection: Connection, panel: str) -> None:
    if connection.scalar(select(elections.c.sequence).where(elections.c.panel == panel).limit(1)) is None:
        raise NotFound(f"No election has named the panel {panel!r}.")


def names(connection: Connection, after: str, limit: int) -> list[str]:
    """One step down the index for each name, where DISTINCT would read every election."""
    found: list[str] = []
    while len(found) < limit:
        later = select(elections.c.panel).where(elections.c.panel > (found[-1] if found else after))
        name = connection.scalar(later.order_by(elections.c.panel).limit(1))
        if name is None:
            break
        found.append(name)
    return found


def stamp(connection: Connection, panel: str) -> Stamp:
    """It differs once an election or an outcome has been added or erased, or an import has ended."""
    held = select(func.count(), func.max(elections.c.sequence)).where(elections.c.panel == panel)
    return *connection.execute(held).one(), *outcomes_stamp(connection, panel)


def outcomes_stamp(connection: Connection, panel: str) -> Stamp:
    """The same for outcomes alone. It begins with their number."""
    told = select(func.count(), func.max(outcomes.c.sequence)).where(outcomes.c.panel == panel)
    unfinished = select(func.count()).where(imports.c.state == ACCEPTED, imports.c.panel == panel)
    return *connection.execute(told).one(), connection.scalar(unfinished)

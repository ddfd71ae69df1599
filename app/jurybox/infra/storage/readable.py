"""Makes a key's reach a part of a query, so that a list never holds, counts or pages through another team's rows."""

from sqlalchemy import Column, ColumnElement, Connection, bindparam, false, select, true

from jurybox.infra.reach import Reach


def readable(
    connection: Connection, column: Column[str], reach: Reach, panel: str | None = None
) -> ColumnElement[bool]:
    """Return the SQL condition for the rows in reach: those of `panel`, or with None those of every panel.

    `column` holds each row's panel, and must begin an index.
    """
    if panel is not None:
        return column == panel if reach.has_panel(panel) else false()
    if not reach.is_limited:
        return true()
    # The names are written into the statement, so that the planner sees them and their number has no limit.
    return column.in_(bindparam(None, readable_panels(connection, column, reach), expanding=True, literal_execute=True))


def readable_panels(connection: Connection, column: Column[str], reach: Reach, after: str = "") -> list[str]:
    """Return, in order, the panels in an indexed column that are in reach and come after the name `after`.

    The query takes one step down the index for each name, where DISTINCT would read every row.
    """
    in_order = select(column).order_by(column).limit(1)
    steps = select(in_order.where(column > after).scalar_subquery().label("name")).cte(recursive=True)
    following = in_order.where(column > steps.c.name).correlate(steps).scalar_subquery()
    steps = steps.union_all(select(following).where(steps.c.name.is_not(None)))
    names = connection.scalars(select(steps.c.name).where(steps.c.name.is_not(None)).order_by(steps.c.name))
    return list(filter(reach.has_panel, names))

"""Remembers the name of every ensemble that a server has had while it had keys that are limited to panels.

The panel named after an ensemble holds many keys' calls. It must stay hidden from limited keys on a replica that has
another ensembles file, and after the ensemble has been removed.
"""

from collections.abc import Collection

from sqlalchemy import Column, Connection, Table, Text, select

from jurybox.infra.storage.bulk import insert_if_absent
from jurybox.infra.storage.tables import metadata

ensemble_names = Table("ensemble_names", metadata, Column("name", Text, primary_key=True))


def remember(connection: Connection, names: Collection[str]) -> None:
    """Store those of these ensembles' names that are not stored yet."""
    for name in sorted(names):
        insert_if_absent(connection, ensemble_names, {"name": name})


def recall(connection: Connection) -> frozenset[str]:
    """Return every ensemble's name that any replica has stored."""
    return frozenset(connection.scalars(select(ensemble_names.c.name)))

"""Looks up the latest versions of a panel's items by their ids."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from jurybox.core.record.observation import decode_observation
from jurybox.core.voting import Item
from jurybox.features.elections import store
from jurybox.features.panels.observations.store import COUNTED, observations
from jurybox.infra.storage.bulk import rows_among


def latest_items(connection: Connection, panel: str, digests: set[str]) -> Iterator[tuple[str, int, Item]]:
    """Yield the digest, the place in the log and the item of each latest version whose id has one of these digests."""
    index, row = store.elections.c, observations.c
    latest = select(index.item_digest, index.sequence, row.packed).join(observations, row.sequence == index.sequence)
    latest = latest.where(index.panel == panel, row.state == COUNTED, row.is_latest)
    for digest, place, packed in rows_among(connection, latest, index.item_digest, digests):
        yield digest, place, decode_observation(packed).item

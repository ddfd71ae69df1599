"""Where each release's files are kept, and how to read them."""

import asyncio
import json
import shutil
from pathlib import Path

import psycopg

RELEASES = Path(__file__).parent / "releases"


def all_releases():
    """Return the folder of every stored release, oldest first."""
    return sorted(RELEASES.iterdir(), key=lambda folder: [int(part) for part in folder.name.split(".")])


def read_json(release, name):
    """Return the contents of NAME.json in a release's folder."""
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def engine_of(database_url):
    """Return `sqlite` or `postgres`, as a release's files are named."""
    return "sqlite" if database_url.startswith("sqlite") else "postgres"


async def restore_database(release, database_url):
    """Copy the release's database of the same engine into an empty database."""
    if engine_of(database_url) == "sqlite":
        await asyncio.to_thread(shutil.copy, release / "sqlite.db", database_url.removeprefix("sqlite:///"))
    else:
        async with await psycopg.AsyncConnection.connect(database_url) as connection:
            await connection.execute((release / "postgres.sql").read_bytes())

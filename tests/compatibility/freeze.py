"""Record what this release promises: `python -m tests.compatibility.freeze`. Needs PostgreSQL.

Run it once for each new version, and commit what it makes. A released folder is never made again.
"""

import asyncio
import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import httpx

from bench.harness.services import Postgres, Server, postgres_programs
from jurybox import __version__
from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from tests.compatibility.promises import PROMISED, declared, gauges
from tests.compatibility.specimens import store_one_of_everything
from tests.compatibility.surface import surface

RELEASES = Path(__file__).parent / "releases"


def main():
    folder = RELEASES / __version__
    folder.mkdir(parents=True)
    write(folder / "openapi.json", create_app(Settings()).openapi())
    write(folder / "surface.json", surface())

    with tempfile.TemporaryDirectory() as scratch:
        with Server(data_dir=f"{scratch}/gauges", panel_refresh_seconds=0.1) as server:
            write(PROMISED / f"{__version__}.json", sorted(declared() | asyncio.run(gauges_of(server))))
        write(folder / "sqlite.json", store_one_of_everything(f"sqlite:///{scratch}/jurybox.db"))
        with closing(sqlite3.connect(f"{scratch}/jurybox.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(folder / "sqlite.db")])

    with Postgres() as postgres:
        write(folder / "postgres.json", store_one_of_everything(postgres.url))
        command = [postgres_programs() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", postgres.url]
        dump = subprocess.run(command, check=True, capture_output=True).stdout
        # Without psql's own commands, any driver can load it.
        statements = (line for line in dump.splitlines(True) if not line.startswith((b"\\restrict", b"\\unrestrict")))
        (folder / "postgres.sql").write_bytes(b"".join(statements))


async def gauges_of(server):
    async with httpx.AsyncClient(base_url=server.url, timeout=60, trust_env=False) as api:
        return await gauges(api)


def write(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


if __name__ == "__main__":
    main()

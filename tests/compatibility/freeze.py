"""Store this version as a release: `python -m tests.compatibility.freeze`. It needs PostgreSQL.

Run it once for each new version, and commit what it changes. A release's databases and juries are never made again.
"""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing

from bench.harness.services import Postgres, Server, empty_database, postgres_programs
from jurybox import __version__
from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from tests.compatibility.figures import figures_of
from tests.compatibility.saved_juries import save_juries
from tests.compatibility.specimens import store_one_of_everything
from tests.compatibility.stored import RELEASES, all_releases, engine_of, restore_database
from tests.support.manual.examples import examples_by_page
from tests.support.needs import ROOT


def main():
    if ".dev" in __version__:
        raise SystemExit(f"{__version__} is not a release. Set the version first.")
    previous, release = all_releases()[-1], RELEASES / __version__
    release.mkdir()
    try:
        store_sqlite(release)
        store_postgres(release)
        store_juries(release)
        store_interface(release, ROOT)
    except BaseException:
        shutil.rmtree(release)  # Half a release would stop the next attempt.
        raise
    shutil.rmtree(previous / "interface")  # Only the last release's interface is checked.


def store_sqlite(release):
    """Store a SQLite database with every kind of record, what the server replied about them, and its figures."""
    with tempfile.TemporaryDirectory() as scratch:
        write_json(release / "sqlite.json", store_one_of_everything(f"sqlite:///{scratch}/jurybox.db"))
        with closing(sqlite3.connect(f"{scratch}/jurybox.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(release / "sqlite.db")])
        store_figures(release, f"sqlite:///{scratch}/copy.db")


def store_postgres(release):
    """Store a dump of a PostgreSQL database with every kind of record, the server's replies, and its figures."""
    with Postgres() as postgres, empty_database(postgres.url) as copy_url:
        write_json(release / "postgres.json", store_one_of_everything(postgres.url))
        command = [postgres_programs() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", postgres.url]
        dump = subprocess.run(command, check=True, capture_output=True).stdout
        # Without psql's own commands, any driver can load the dump.
        statements = (line for line in dump.splitlines(True) if not line.startswith((b"\\restrict", b"\\unrestrict")))
        (release / "postgres.sql").write_bytes(b"".join(statements))
        store_figures(release, copy_url)


def store_figures(release, empty_database_url):
    """Serve a copy of the release's database, and store the reports and decisions that the server gives."""
    asyncio.run(restore_database(release, empty_database_url))
    with Server(database_url=empty_database_url, refit_outcomes=0) as server, server.client() as http:
        write_json(release / f"{engine_of(empty_database_url)}-figures.json", figures_of(http))


def store_juries(release):
    """Store some saved juries, and their decisions on a spread of elections."""
    (release / "juries").mkdir()
    write_json(release / "jury-decisions.json", save_juries(release / "juries"))


def store_interface(release, checkout):
    """Store the OpenAPI schema, the examples of the checkout's manual, and the files that those examples read."""
    folder = release / "interface"
    shutil.copytree(checkout / "docs/examples", folder / "examples")
    write_json(folder / "openapi.json", create_app(Settings()).openapi())
    write_json(folder / "manual.json", examples_by_page(checkout))


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


if __name__ == "__main__":
    main()

"""Migration of the database's tables to this release."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from jurybox.infra.errors import Misconfigured
from jurybox.infra.storage.database import Database, DatabaseUnavailable

_MIGRATION_LOCK = int.from_bytes(b"jurybox")


async def migrate(database: Database) -> None:
    """Apply the missing migrations in one transaction. Of several processes that try at once, one does the work."""
    try:
        if database.file:
            database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        await database.write(_upgrade)
    except OSError as failure:
        raise Misconfigured(f"Cannot create the folder of {database.file}: {failure.strerror}.") from None
    except DatabaseUnavailable as failure:
        raise _unusable_database_error(database, failure) from None


async def require_current(database: Database) -> None:
    """Raise `Misconfigured` unless the database exists and is fully migrated.

    Commands that only inspect use this, so that they never create an empty database and report that it is sound.
    """
    if database.file and not database.file.exists():
        raise Misconfigured(f"There is no database at {database.file}. Check JURYBOX_DATABASE_URL or JURYBOX_DATA_DIR.")
    try:
        was_migrated = await database.read(is_current)
    except DatabaseUnavailable as failure:
        raise _unusable_database_error(database, failure) from None
    if not was_migrated:
        raise Misconfigured("The database is empty or from an earlier release. Run `jurybox migrate` first.")


def _unusable_database_error(database: Database, failure: DatabaseUnavailable) -> Misconfigured:
    """Make the error that tells the operator which database cannot be used, and why."""
    return Misconfigured(f"Cannot use the database at {database.address}: {failure.cause}")


def _alembic_config() -> Config:
    """Return Alembic's configuration, which points at the migrations in the installed wheel or in the checkout."""
    package = Path(__file__).parents[2]
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    config = Config()
    config.set_main_option("script_location", str(in_wheel if in_wheel.is_dir() else in_checkout).replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    """Return whether every migration has been applied. Raise `Misconfigured` if a later release migrated it."""
    scripts = ScriptDirectory.from_config(_alembic_config())
    applied = set(MigrationContext.configure(connection).get_current_heads())
    if unknown := applied - {script.revision for script in scripts.walk_revisions()}:
        raise Misconfigured(f"The database was migrated by a later release (revision {min(unknown)}). Upgrade jurybox.")
    return applied == set(scripts.get_heads())


def _upgrade(connection: Connection) -> None:
    """Apply the missing migrations. On PostgreSQL, first check the encoding and take the lock on migrations."""
    if connection.dialect.name == "postgresql":
        # Any other encoding would serve well, until the first ballot with a character that it lacks.
        if (encoding := connection.scalar(select(func.getdatabaseencoding()))) not in ("UTF8", "SQL_ASCII"):
            raise Misconfigured(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if not is_current(connection):
        config = _alembic_config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")

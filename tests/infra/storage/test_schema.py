import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import NullPool, create_engine

from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings
from jurybox.infra.storage import chain
from jurybox.infra.storage.database import open_database
from jurybox.infra.storage.records import GENESIS
from jurybox.infra.storage.schema import migrate
from jurybox.infra.storage.tables import metadata
from tests.support.elections import execute


async def test_the_migrations_make_the_tables_that_the_code_declares(database_url, open_api):
    await open_api(database_url)
    engine = create_engine(database_url.replace("postgresql://", "postgresql+psycopg://"), poolclass=NullPool)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


async def test_several_may_migrate_an_empty_database_at_once(database_url):
    databases = [open_database(Settings(database_url=database_url)) for _ in range(3)]
    await asyncio.gather(*map(migrate, databases))
    assert await databases[0].read(chain.read_head) == GENESIS
    for database in databases:
        await database.close()


async def test_a_database_from_a_later_release_is_left_alone(api):
    await execute(api, "DELETE FROM alembic_version", "INSERT INTO alembic_version VALUES ('9999')")
    with pytest.raises(Misconfigured, match="later release"):
        await migrate(api.runtime.database)


async def test_a_postgres_url_as_hosting_services_write_it_works(postgres_url, open_api):
    api = await open_api(postgres_url.replace("postgresql://", "postgres://") + "?sslmode=prefer")
    assert (await api.get("/readyz")).status_code == 200


@pytest.mark.parametrize("url", ["mysql://user:hunter2@127.0.0.1/db", "hunter2", "sqlite://"])
def test_an_unusable_url_is_refused_without_being_repeated(url):
    with pytest.raises(Misconfigured, match="JURYBOX_DATABASE_URL") as refusal:
        open_database(Settings(database_url=url))
    assert "hunter2" not in str(refusal.value)

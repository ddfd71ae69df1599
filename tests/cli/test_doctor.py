import asyncio
import json

import pytest
from typer.testing import CliRunner

from bench.harness import services
from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.cli.main import app
from jurybox.features.elections.service import Elections
from jurybox.features.registry import build_runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.schema import migrate
from tests.support.elections import election
from tests.support.needs import need_program


def doctor(*flags, **settings):
    environment = {f"JURYBOX_{name.upper()}": str(value) for name, value in settings.items()}
    return CliRunner().invoke(app, ["doctor", *flags], env=environment, catch_exceptions=False)


def lines_of(run, label):
    return [line.split(maxsplit=1)[1] for line in run.output.splitlines() if line.startswith(label)]


def test_a_first_run_is_sound_and_creates_nothing(tmp_path):
    run = doctor(data_dir=tmp_path / "new")
    assert (run.exit_code, lines_of(run, "WARNING"), list(tmp_path.iterdir())) == (0, [], [])


def test_every_part_reports_its_own_fault_and_no_secret(tmp_path):
    run = doctor(
        max_batch="many",
        database_url=f"postgresql://me:hunter2@127.0.0.1:{services.free_port()}/db",
        redis_url=f"redis://:hunter2@127.0.0.1:{services.free_port()}",
        api_keys="ci:hunter2:write",
        ensembles=tmp_path / "missing.yaml",
    )
    faults = lines_of(run, "FAULT")
    assert [fault.split()[0] for fault in faults] == ["settings", "database", "redis", "keys", "ensembles"]
    assert (run.exit_code, "PostgreSQL is running" in faults[1], "hunter2" in run.output) == (1, True, False)


def test_a_misspelt_setting_and_a_missing_scope_are_warnings():
    run = doctor(databse_url="x", api_keys="ci:secret:read+vote")
    misspelt, scope = lines_of(run, "WARNING")
    assert (run.exit_code, "mean JURYBOX_DATABASE_URL?" in misspelt, "+label" in scope) == (0, True, True)


@pytest.mark.slow
def test_each_keys_reach_is_shown_and_a_name_that_matches_nothing_is_a_warning(tmp_path, sqlite_url):
    member = {"name": "one", "base_url": f"http://127.0.0.1:{services.free_port()}/v1", "model_id": "one"}
    settings = {
        "api_keys": "root-secret,ci:secret:read+spend:a.*+local+locl",
        "ensembles": write_ensembles(tmp_path, local=[member]),
        "database_url": sqlite_url,
    }
    first = doctor(**settings)
    assert "ci may read, spend. It reaches the panels and ensembles named a.* or local or locl" in first.output
    assert ("ci.local" in first.output, lines_of(first, "WARNING")) == (True, [])

    async def store_an_election():
        async with build_runtime(Settings(database_url=sqlite_url)) as runtime:
            await migrate(runtime.database)
            await runtime.service(Elections).create(json.dumps(election(panel="a.gate")).encode(), Caller("ci"))

    asyncio.run(store_an_election())
    (warning,) = lines_of(doctor(**settings), "WARNING")
    assert warning.endswith("reaches locl, which matches no ensemble, and no panel so far. Did you mean 'local'?")


@pytest.mark.parametrize("inner", ["", "/jurybox.db"])
def test_a_file_that_is_no_database_or_no_folder_is_a_fault(tmp_path, inner):
    (tmp_path / "notes").write_text("Not a database, but long enough to be taken for a damaged one." * 4)
    (fault,) = lines_of(doctor(database_url=f"sqlite:///{tmp_path}/notes{inner}"), "FAULT")
    assert "JURYBOX_DATA_DIR" in fault


def test_models_are_called_only_when_asked(tmp_path):
    with ModelServer() as models:
        ensembles = write_ensembles(tmp_path, p=[models.member("good", "4"), models.member("missing")])
        assert (doctor(ensembles=ensembles).exit_code, models.requests) == (0, [])
        (fault,) = lines_of(doctor("--call", ensembles=ensembles), "FAULT")
        assert ("p/missing" in fault, len(models.requests)) == (True, 2)


def test_a_pooler_a_loss_of_durability_and_a_harmful_eviction_are_noticed(pgbouncer_url):
    need_program("redis-server")
    with services.Redis("--maxmemory", "64mb", "--maxmemory-policy", "volatile-ttl") as redis:
        run = doctor(database_url=pgbouncer_url, redis_url=redis.url)
    assert (run.exit_code, "behind a connection pooler" in run.output) == (0, True)
    assert "volatile-lru" in lines_of(run, "WARNING")[-1]


@pytest.mark.slow
def test_a_redis_that_takes_no_writes_is_a_fault():
    need_program("redis-server")
    replica = "--replicaof", "127.0.0.1", str(services.free_port())
    for flags, remedy in [(("--maxmemory", "1"), "volatile-lru"), (replica, "primary")]:
        with services.Redis(*flags) as redis:
            (fault,) = lines_of(doctor(redis_url=redis.url), "FAULT")
        assert remedy in fault

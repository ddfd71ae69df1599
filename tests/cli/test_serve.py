import socket

import pytest

from bench.harness.processes import JURYBOX
from bench.harness.services import free_port, run_jurybox
from tests.support.elections import election

pytestmark = pytest.mark.slow


def test_with_no_configuration_elections_survive_a_restart(start_server, tmp_path):
    server = start_server(command=JURYBOX, database_url=None, data_dir=tmp_path / "new" / "folder")
    with server.client() as client:
        created = client.post("/v1/elections", json=election())
        server.process.kill()
        server.process.wait()
        server.launch().wait()
        assert client.get(created.headers["location"]).json()["receipt"] == created.json()["receipt"]


@pytest.mark.parametrize(
    ("flags", "settings", "cause"),
    [
        (["--host", "0.0.0.0"], {}, "--allow-unauthenticated"),
        ([], {"require_database_url": "true"}, "Set JURYBOX_DATABASE_URL"),
        (["--allow-unauthenticated", "--workers", "2"], {"api_keys": "ci:hunter2:write"}, "unknown scope"),
        ([], {"max_ballots": "many"}, "JURYBOX_MAX_BALLOTS"),
        ([], {"database_url": f"postgresql://user:hunter2@127.0.0.1:{free_port()}/db"}, "Cannot use the database"),
        ([], {"database_url": "postgresql://user:a@hunter2@127.0.0.1/db"}, "%40"),
    ],
    ids=["open to the network", "no database", "bad key", "bad setting", "database down", "@ in the password"],
)
def test_a_faulty_set_up_stops_the_start_with_one_line(flags, settings, cause, tmp_path):
    refused = run_jurybox("serve", "--port", free_port(), *flags, data_dir=tmp_path, **settings)
    assert refused.returncode == 2
    (line,) = refused.stderr.splitlines()
    assert cause in line
    assert "hunter2" not in line


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = run_jurybox("serve", "--port", port, data_dir=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert refused.stderr.startswith(f"jurybox: Cannot listen on 127.0.0.1 port {port}: Address already in use.")

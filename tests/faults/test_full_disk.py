import os
import shutil
import subprocess

import pytest

from bench.harness.services import Server
from tests.support.traffic import Traffic

pytestmark = pytest.mark.slow


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", tmp_path]
    if os.geteuid() or not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Making a small disk needs the right to mount one.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_sqlite_refuses_while_the_disk_is_full_and_then_recovers(small_disk):
    url, ballast = f"sqlite:///{small_disk}/jurybox.db", small_disk / "ballast"
    with Server(database_url=url) as first, Server(database_url=url) as second:
        with Traffic(first, second) as traffic:
            traffic.wait_for_service()
            with pytest.raises(OSError, match="No space left"):
                ballast.write_bytes(bytes(shutil.disk_usage(small_disk).total))
            traffic.wait_for_setback("unavailable")
            assert "disk is full" in first.log() + second.log()
            ballast.unlink()
            traffic.wait_for_service()
        traffic.assert_nothing_was_lost(url)

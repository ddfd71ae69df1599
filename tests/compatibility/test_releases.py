"""Programs written against any release keep working, and what any release stored still opens."""

import json
import shutil

import asyncpg
import pytest

from jurybox import Jury, __version__, tally
from jurybox.features.registry import build_runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.records import Receipt
from jurybox.infra.storage.redaction import REDACTION
from jurybox.server.app import create_app
from tests.compatibility.freeze import RELEASES
from tests.compatibility.narrowing import losses
from tests.compatibility.surface import surface
from tests.support.audit import findings_of
from tests.support.elections import hold

every_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def read(release, name):
    return json.loads((release / f"{name}.json").read_text())


def as_known_to(earlier, value):
    """The value without the fields that were added since."""
    if isinstance(earlier, dict) and isinstance(value, dict):
        return {name: as_known_to(earlier[name], value[name]) for name in earlier.keys() & value.keys()}
    if isinstance(earlier, list) and isinstance(value, list) and len(earlier) == len(value):
        return list(map(as_known_to, earlier, value))
    return value


@every_release
def test_nothing_in_the_schema_was_removed_or_narrowed(release):
    assert list(losses(read(release, "openapi"), create_app(Settings()).openapi())) == []


@every_release
def test_no_command_setting_or_python_name_was_removed(release):
    then, now = read(release, "surface"), surface()
    assert set(then["names"]) - set(now["names"]) == set()
    newly_required = set(now["required"]) - set(then["required"])
    assert [line for line in newly_required if line.partition(":")[0] in then["names"]] == []


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_this_version_has_stored_every_kind_of_record(engine):
    kinds = {REDACTION, *build_runtime(Settings()).log.kinds}
    if ".dev" in __version__:
        assert not (RELEASES / __version__.partition(".dev")[0]).exists(), "This version has been released."
    else:
        assert set(read(RELEASES / __version__, engine)["kinds"]) >= kinds, "Raise the version, and run freeze.py."


@every_release
async def test_a_stored_database_opens_reads_and_verifies(release, database_url, open_api):
    if database_url.startswith("sqlite"):
        stored = read(release, "sqlite")
        shutil.copy(release / "sqlite.db", database_url.removeprefix("sqlite:///"))
    else:
        stored = read(release, "postgres")
        connection = await asyncpg.connect(database_url)
        await connection.execute((release / "postgres.sql").read_bytes().decode())
        await connection.close()
    api = await open_api(database_url, idempotency_days=36_500)

    for path, earlier in stored["readings"].items():
        assert as_known_to(earlier, (await api.get(path)).json()) == earlier, path
    for repeat in stored["repeats"]:
        assert (await api.post(**repeat["request"])).json().get("id") == repeat["id"], repeat["request"]["url"]
    assert (await api.get(f"/v1/elections/{stored['erased']}")).status_code == 410
    assert (await api.get(f"/v1/polls/{stored['open_poll']}?wait=300")).json()["election"]["winner"] == "A"
    assert (await api.get("/v1/panels/learned")).json()["labelled"] == 40
    await hold(api)
    assert await findings_of(api, Receipt(*stored["receipt"])) == []


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir())[1:], ids=lambda folder: folder.name)  # 0.1 saved none.
def test_a_saved_jury_decides_as_it_did(release, tmp_path):
    stored = read(release, "sqlite")
    assert stored["juries"]
    for file, decided in stored["juries"].items():
        (tmp_path / "jury.json").write_text(json.dumps(stored["readings"][file]))
        then = stored["readings"][decided]
        now = tally(then["request"], jury=Jury.load(tmp_path / "jury.json"))
        for field in ("winner", "scores", "confidence", "value", "interval"):
            assert now.get(field) == then.get(field), field

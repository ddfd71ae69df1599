"""The last release's routes and fields are still served, and its manual's examples still run."""

import pytest

from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from tests.compatibility.announced import assert_announced
from tests.compatibility.narrowing import losses
from tests.compatibility.stored import all_releases, read_json
from tests.support.manual.examples import is_run
from tests.support.manual.reader import Reader

INTERFACE = all_releases()[-1] / "interface"
MANUAL = read_json(INTERFACE, "manual")


def test_every_route_and_field_is_still_served():
    assert_announced(losses(read_json(INTERFACE, "openapi"), create_app(Settings()).openapi()))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page, examples in MANUAL.items() if any(map(is_run, examples))])
def test_the_examples_of_its_manual_still_run(page, tmp_path):
    with Reader(tmp_path, INTERFACE / "examples") as reader:
        assert_announced(f"{page}, {failure}" for failure in reader.follow(MANUAL[page]))

"""What a test needs from the machine. CI has everything, so there a lack is a failure and not a skip."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"


def need(found, lack):
    if not found:
        (pytest.fail if os.environ.get("JURYBOX_TEST_NO_SKIPS") else pytest.skip)(lack)
    return found


def need_program(name):
    return need(shutil.which(name), f"{name} is not installed.")


def need_shared(name):
    """No script can install these, so their absence is a skip even in CI."""
    if not (SHARED / name).exists():
        pytest.skip(f"The shared {name} are not beside this checkout.")
    return SHARED / name

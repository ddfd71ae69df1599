"""Checks for what a test needs from the machine. CI has everything, so there a lack is a failure and not a skip."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"


def need(found, lack):
    """Return `found` if it is true. Otherwise skip the test, or in CI fail it, with the message `lack`."""
    if not found:
        (pytest.fail if os.environ.get("JURYBOX_TEST_NO_SKIPS") else pytest.skip)(lack)
    return found


def need_program(name):
    """Return the path of a program. If it is not installed, skip the test, or in CI fail it."""
    return need(shutil.which(name), f"{name} is not installed.")


def need_shared(name):
    """Return the path of data or cases kept outside the checkout. No script can install them, so even CI may skip."""
    if not (SHARED / name).exists():
        pytest.skip(f"The shared {name} are not beside this checkout.")
    return SHARED / name

import pytest

from tests.support.compute import compute_in_threads


@pytest.fixture(autouse=True)
def _threads_in_place_of_processes(monkeypatch):
    compute_in_threads(monkeypatch)

import json
import pickle

import pytest

import jurybox
from tests.features.panels.histories import simulated


@pytest.fixture(scope="module")
def jury():
    return jurybox.Panel(simulated(30)).fit()


def test_it_is_frozen(jury):
    with pytest.raises(AttributeError):
        jury._calibration = None


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (pickle.dumps, "must be JSON"),
        (lambda data: json.dumps(data).encode()[:-9], "must be JSON"),
        (lambda data: json.dumps(data | {"outcomes": float("nan")}).encode(), "NaN"),
        (lambda data: json.dumps(data | {"format": 999}).encode(), "later release"),
        (lambda data: json.dumps({"weights": {}}).encode(), "not a file that Jury.save"),
        (lambda data: json.dumps(data).replace('"safe_lead": ', '"safe_lead": 1e999, "was": ').encode(), "1e999"),
        (lambda data: json.dumps(data | {"model": data["model"] | {"scale": {"curves": []}}}).encode(), "damaged"),
        (lambda data: b"[]", "not a file that Jury.save"),
    ],
)
def test_a_file_that_is_no_jury_is_refused(jury, tmp_path, spoil, cause):
    jury.save(file := tmp_path / "jury.json")
    file.write_bytes(spoil(json.loads(file.read_bytes())))
    with pytest.raises(jurybox.InvalidInput, match=cause):
        jurybox.Jury.load(file)

from pathlib import Path

import pytest

from jurybox.features.ensembles.config import load_ensembles
from jurybox.infra.errors import Misconfigured

GOOD = """\
ensembles:
  local:
    defaults:
      base_url: http://127.0.0.1:8080/v1/
    members:
      - name: one
        model_id: smol
      - name: two
        model_id: smol
        weight: 2e-1
"""


def load(folder, text, encoding="utf-8"):
    path = folder / "ensembles.yaml"
    path.write_bytes(text.encode(encoding))
    return load_ensembles(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_members_inherit_the_defaults(tmp_path, encoding):
    members = load(tmp_path, GOOD.replace("\n", "\r\n"), encoding)["local"].members
    assert [(member.name, member.weight, member.url) for member in members] == [
        ("one", 1, "http://127.0.0.1:8080/v1/chat/completions"),
        ("two", 0.2, "http://127.0.0.1:8080/v1/chat/completions"),
    ]


def test_a_flat_list_is_the_default_ensemble(tmp_path):
    text = "- &one {name: one, base_url: 'http://127.0.0.1:1', model_id: m}\n- {<<: *one, name: two}"
    assert [member.name for member in load(tmp_path, text)["default"].members] == ["one", "two"]


def test_the_shipped_ensemble_has_five_priced_families():
    members = load_ensembles(Path(__file__).parents[3] / "bench" / "ensemble.yaml")["default"].members
    assert len({member.family for member in members}) == 5
    assert all(member.price(1, 1) for member in members)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight: 2e-1", "wieght: 2", "line 10: .*Did you mean 'weight'"),
        ("weight: 2e-1", "weight: 0", "line 10: .*greater than 0"),
        ("weight: 2e-1", "weight: .nan", "line 10: .*finite"),
        ("weight: 2e-1", "weight: 2025-13-01", "line 10: .*month"),
        ("weight: 2e-1", "model_id: other", "line 10: .*'model_id' is given twice"),
        ("weight: 2e-1", "input_price: 1", "line 8: .*both input_price and output_price"),
        ("weight: 2e-1", "extra_body: {stream: true}", "line 10: .*Remove stream, which"),
        ("weight: 2e-1", "weight: !!python/name:os.getcwd", "line 10: Invalid YAML"),
        ("name: two", "name: one", "line 8: .*Two members are named 'one'"),
        ("        model_id: smol\n      -", "      -", "line 6: .*'model_id' is required"),
        ("http://127", "127", "line 4: .*Expected an address"),
        ("  local:", "  my panel:", "line 2: .*name must have 1 to 64"),
        ("ensembles:", "ensemble:", "line 1: .*Did you mean 'ensembles'"),
        ("    members:", "\tmembers:", "line 5: Invalid YAML"),
        ("name: two", "name: t\0o", "line 8: Not text"),
        (GOOD, "", "line 1: The file is empty"),
        (GOOD, "[]", "line 1: .*must not be empty"),
        (GOOD, "- one", r"line 1: \[0\]: Input should be an object"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(Misconfigured, match=message):
        load(tmp_path, GOOD.replace(old, new))


@pytest.mark.parametrize(
    "line",
    ["api_key_env: sk-hunter2", "api_key: sk-hunter2", "base_url: https://me:hunter2@localhost", "a: b: sk-hunter2"],
)
def test_a_key_in_the_wrong_place_is_not_echoed(tmp_path, line):
    with pytest.raises(Misconfigured, match="line 10") as raised:
        load(tmp_path, GOOD.replace("weight: 2e-1", line))
    assert "hunter2" not in str(raised.value).replace(str(tmp_path), "")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Misconfigured, match=r"absent\.yaml: No such file"):
        load_ensembles(tmp_path / "absent.yaml")

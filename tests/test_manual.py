"""The manual against the product."""

import re
from pathlib import Path

from jurybox.infra.settings import Settings
from tests.compatibility.surface import surface

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
UNITS = {"": 1, "KiB": 1024, "MiB": 1024**2}


def test_every_setting_is_documented():
    documented = set(re.findall(r"`(?:JURYBOX_)?([A-Z_]+)", "".join(PAGES.values())))
    settings = {name.removeprefix("JURYBOX_") for name in surface()["names"] if name.startswith("JURYBOX_")}
    assert settings - documented == set()


def test_the_limits_have_their_documented_defaults():
    rows = re.findall(r"^\| `(MAX_\w+)` \| ([\d,]+) ?(\w*) \|", PAGES[ROOT / "docs/operations.md"], re.MULTILINE)
    documented = {name.lower(): int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    defaults = {name: field.default for name, field in Settings.model_fields.items() if name.startswith("max_")}
    assert {name: documented.get(name) for name in defaults} == defaults


def test_the_python_examples_run(start_server, monkeypatch, capsys):
    monkeypatch.setenv("JURYBOX_URL", start_server().url)
    for page in ("README.md", "docs/elections.md", "docs/client.md"):
        names = {}
        for example in re.findall(r"```python\n(.*?)```", PAGES[ROOT / page], re.DOTALL):
            exec(example, names)
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "decided approve"
    assert printed[-1].startswith("422 ")

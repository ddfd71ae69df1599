"""Chooses the names given to a log's systems, options and repeated judges."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

from jurybox.core.formats.recorded.logs.parsing import text_or_json

_LONGEST_SETTINGS = 60


def system_name(model: str, steps: Iterable[str], shown: Mapping[str, Any], hidden: Mapping[str, Any]) -> str:
    """Name a system by its model and settings, as in `gpt-4o (chain_of_thought, temperature=0.5) #1a2b3c`.

    The name depends on one run alone, so that runs which are imported apart still get different names. `steps` are
    its solvers or its prompt. The digest stands for whatever was too long to show, and for the `hidden` settings,
    which may hold secrets.
    """
    shown, hidden = _without_blanks(shown), _without_blanks(hidden)
    settings = ", ".join([*(f"{key}={text_or_json(shown[key])}" for key in sorted(shown)), *steps])
    label = " ".join(settings.split())
    if len(label) > _LONGEST_SETTINGS:
        label = label[:_LONGEST_SETTINGS] + "…"
    name = f"{model} ({label})" if label else model
    return f"{name} #{short_digest([settings, hidden], 6)}" if hidden or label != settings else name


def short_digest(value: object, digits: int) -> str:
    """Return the first hexadecimal digits of the SHA-256 hash of a JSON value."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:digits]


def number_repeats(names: Iterable[str]) -> list[str]:
    """Make names distinct by adding ` #2` to the second use of one, ` #3` to the third, and so on."""
    uses: Counter[str] = Counter()
    numbered = []
    for name in names:
        uses[name] += 1
        numbered.append(name if uses[name] == 1 else f"{name} #{uses[name]}")
    return numbered


def option_letters(count: int) -> tuple[str, ...]:
    """Name the options of a multiple-choice question as Inspect AI does: A to Z, and then 1, 2 and so on."""
    return tuple(chr(ord("A") + at) if at < 26 else str(at - 25) for at in range(count))


def _without_blanks(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the settings that are null or empty, and every null member within the others."""
    kept = json.loads(
        json.dumps(settings), object_hook=lambda members: {k: v for k, v in members.items() if v is not None}
    )
    return {key: value for key, value in kept.items() if value not in ("", [], {})}

"""Reads `JURYBOX_KEY_BUDGETS`."""

import re

from jurybox.core.errors import near_miss
from jurybox.infra.auth import ANONYMOUS, Keyring
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import EnvironmentSettings, Settings

_ENTRY = re.compile(r"\s*([^\s:]+)\s*:\s*(\d{1,15}(?:\.\d*)?|\.\d+)\s*", re.ASCII)


class BudgetSettings(EnvironmentSettings):
    """The environment's list of monthly budgets, as `name:amount` entries between commas."""

    key_budgets: str = ""


def load_budgets(settings: Settings) -> dict[str, float]:
    """Return the monthly budget of each API key that has one, by the key's name.

    Raise `Misconfigured` for an entry that is malformed, repeated, or names no key. The message gives the entry's
    place and never its text, which might be a secret in the wrong variable.
    """
    entries = [entry for entry in BudgetSettings.load().key_budgets.split(",") if entry.strip()]
    if not entries:
        return {}
    names = sorted({key.name for key in Keyring(settings).keys or [ANONYMOUS]})
    budgets: dict[str, float] = {}
    for place, entry in enumerate(entries, 1):
        where = f"JURYBOX_KEY_BUDGETS: entry {place}"
        if not (parts := _ENTRY.fullmatch(entry)):
            raise Misconfigured(
                f"{where} must be a key's name and an amount, such as team-a:1500 or team-a:2.50, "
                "with no currency sign and no comma in the amount."
            )
        name, amount = parts.groups()
        if name not in names:
            hint = near_miss(name, names) or f" The keys' names are: {', '.join(names)}."
            raise Misconfigured(f"{where} names no key of JURYBOX_API_KEYS.{hint}")
        if name in budgets:
            raise Misconfigured(f"{where} gives {name} a second budget.")
        budgets[name] = float(amount)
    return budgets

"""A stand-in for the models, for dry runs. It answers at chance, and touches no endpoint, cache or metric."""

import json
import random
from typing import TypeVar

from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.completion import Completion

T = TypeVar("T")

_FREE_TEXT_ANSWERS = ("1", "2", "3", "4")


async def at_chance(call: ModelCall[T], /) -> Reply[T]:
    """Return a random reply that fits the call's schema. The same call always gets the same reply."""
    chance = random.Random(call.digest)
    fields = (call.prompt.schema or {}).get("properties", {})
    votes = {name: chance.choice(field["enum"]) for name, field in fields.items() if "enum" in field}
    raw = json.dumps({"reason": "A dry run."} | (votes or {"answer": chance.choice(_FREE_TEXT_ANSWERS)}))
    return Reply(call.read(raw), completion=Completion.of_text(raw))

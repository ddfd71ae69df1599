"""From the stored record of an election, and of an outcome, to a row of observations. It is plain computation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record import packing
from jurybox.core.record.cases import Case
from jurybox.core.record.from_contest import observe, position_of, time_asked
from jurybox.core.record.packing import Packed
from jurybox.core.voting import Contest, resolve_truth
from jurybox.features.elections.entries import NO_LIMITS, stored_contest
from jurybox.features.elections.store import item_digest
from jurybox.features.panels.observations.log_page import Logged
from jurybox.features.panels.observations.plain_choices import read_plain_choices
from jurybox.features.panels.observations.store import UNSETTLED

NO_TRUTH: dict[str, Any] = {"outcome": None, "truth": None, "true_grade": None}


def item_key(panel: str, item: str, criterion: str | None) -> str:
    """A panel counts each item once for each criterion."""
    return item_digest(ascii((panel, item, criterion)))


class _Contents(Struct):
    """The result, which is most of a record, is left unread."""

    request: Raw
    on_record: bool
    inherits_outcome: bool = True
    unheard: Any = 0


_CONTENTS = Decoder(_Contents)


@dataclass
class LoggedElection:
    """An election's record. It is read only as far as it is asked about."""

    logged: Logged

    @cached_property
    def contents(self) -> _Contents:
        return _CONTENTS.decode(self.logged.payload)

    @cached_property
    def contest(self) -> Contest:
        return stored_contest({"request": loads_stored(self.contents.request), "unheard": self.contents.unheard})

    @cached_property
    def _reading(self) -> tuple[str | None, float, Packed]:
        """Its item, when it was asked, and its votes."""
        if plain := read_plain_choices(self.contents.request):
            return plain[0], self.logged.created_at.timestamp(), plain[1]
        contest = self.contest
        return contest.request.item, time_asked(contest, self.logged.created_at), packing.pack(observe(contest))

    def row(self, panel: str) -> dict[str, Any]:
        """Before it is known whether it counts, or what its outcome is."""
        item, time, packed = self._reading
        return NO_TRUTH | {
            "sequence": self.logged.sequence,
            "panel": panel,
            "item_key": self.logged.subject if item is None else item_key(panel, item, packed.criterion),
            "time": time,
            "inherits_outcome": self.contents.inherits_outcome,
            "own_outcome": None,
            "state": UNSETTLED,
            "packed": packing.encode(packed),
        }

    def with_outcome(self, outcome: Logged) -> Case:
        """It has no truth where the outcome, given to another election of its item, is none of its candidates."""
        try:
            return Case(self.contest, resolve_truth(self.contest, loads_stored(outcome.payload)["truth"], NO_LIMITS))
        except InvalidInput:
            return Case(self.contest, None)

    def truth_columns(self, outcome: Logged) -> dict[str, Any]:
        """What this election's row holds of its item's outcome."""
        truth, candidates = loads_stored(outcome.payload)["truth"], self._reading[2].candidates
        if truth not in candidates:
            truth = self.with_outcome(outcome).truth
        if truth is None:
            return NO_TRUTH
        if self._reading[2].scale:
            return NO_TRUTH | {"outcome": outcome.sequence, "true_grade": float(truth)}
        return NO_TRUTH | {"outcome": outcome.sequence, "truth": position_of(truth, candidates)}

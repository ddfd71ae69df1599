"""From the stored record of an election, and of an outcome, to a row of observations. It is plain computation."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder
from msgspec.structs import replace

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.cases import Case
from jurybox.core.record.from_contest import observe, position_of, time_asked
from jurybox.core.record.observation import Observation, encode_observation
from jurybox.core.voting import Contest, resolve_truth
from jurybox.features.elections.entries import NO_LIMITS, stored_contest
from jurybox.features.elections.store import item_digest
from jurybox.features.panels.observations.log_page import Logged
from jurybox.features.panels.observations.plain_choices import read_plain_choices
from jurybox.features.panels.observations.store import NO_TRUTH, UNSETTLED


def item_key(panel: str, item: str, criterion: str | None) -> str:
    """A panel counts each item once for each criterion."""
    return item_digest(ascii((panel, item, criterion)))


class _Reply(Struct):
    voter: str | None = None
    served_model: str | None = None
    cached: bool = False


class _Shown(Struct):
    replies: list[_Reply] = []


class _Asked(Struct):
    choices: list[Raw] | None = None


class _Kept(Struct):
    asked: _Asked = field(default_factory=_Asked)


class _Contents(Struct):
    """The result, which is most of a record, is left unread."""

    request: Raw
    on_record: bool
    inherits_outcome: bool = True
    replaces: bool = False
    unheard: Any = 0
    shown: _Shown | None = None
    kept: _Kept | None = None

    def with_ensemble(self, observation: Observation) -> Observation:
        """Adds what only an ensemble's election says. A cached reply tells nothing of today's model."""
        if self.shown is None or not self.shown.replies:
            return observation
        served = {each.voter: each.served_model for each in self.shown.replies if not each.cached}
        models = tuple((seat, model) for seat, voter in enumerate(observation.voters) if (model := served.get(voter)))
        return replace(observation, served_models=models, lettered=bool(self.kept and self.kept.asked.choices))


class Told(Struct):
    """An outcome record's contents."""

    truth: str
    given: Any = None
    selected: bool = False
    withdrawn: bool = False


_CONTENTS = Decoder(_Contents)
read_told = Decoder(Told, float_hook=Decimal).decode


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
    def _reading(self) -> tuple[float, Observation]:
        """When the election was asked, and its observation."""
        if plain := read_plain_choices(self.contents.request):
            return self.logged.created_at.timestamp(), plain
        return time_asked(self.contest, self.logged.created_at), observe(self.contest)

    def row(self, panel: str) -> dict[str, Any]:
        """Before it is known whether it counts, or what its outcome is."""
        time, observation = self._reading
        item = observation.item
        return NO_TRUTH | {
            "sequence": self.logged.sequence,
            "panel": panel,
            "item_key": self.logged.subject if item.item is None else item_key(panel, item.item, item.criterion),
            "time": time,
            "inherits_outcome": self.contents.inherits_outcome,
            "replaces": self.contents.replaces,
            "first_sequence": self.logged.sequence,
            "own_outcome": None,
            "state": UNSETTLED,
            "packed": encode_observation(self.contents.with_ensemble(observation)),
        }

    def with_outcome(self, outcome: Logged) -> Case:
        """It has no truth where the outcome, given to another election of its item, is none of its candidates."""
        return Case(self.contest, self._resolve(read_told(outcome.payload)))

    def truth_columns(self, outcome: Logged) -> dict[str, Any]:
        """What this election's row holds of its item's outcome."""
        told, observation = read_told(outcome.payload), self._reading[1]
        is_plain = told.truth in observation.candidates and (not observation.open_ended or told.given == told.truth)
        truth = told.truth if is_plain else self._resolve(told)
        if truth is None:
            return NO_TRUTH
        columns = NO_TRUTH | {"outcome": outcome.sequence, "selected": told.selected}
        if observation.scale:
            return columns | {"true_grade": float(truth)}
        elsewhere = None if truth in observation.candidates else truth.encode()
        return columns | {"truth": position_of(truth, observation.candidates), "truth_elsewhere": elsewhere}

    def _resolve(self, told: Told) -> str | None:
        """`truth` names a group of answers as the engine of its day made them, so what was given is tried first."""
        profile = self.contest.profile
        if not profile.declared:
            with suppress(InvalidInput):
                if (truth := resolve_truth(self.contest, told.given, NO_LIMITS)) in profile.candidates:
                    return truth
        try:
            return resolve_truth(self.contest, told.truth, NO_LIMITS)
        except InvalidInput:
            return None

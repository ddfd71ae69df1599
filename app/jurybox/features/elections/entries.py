"""Counting requests into audit entries. It is all plain computation, so it can run in any process."""

import sys
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Protocol, Self

from jurybox import __version__
from jurybox.core.formats.strict_json import loads, loads_stored
from jurybox.core.voting import Contest, InvalidInput, JuryModel, Limits, RequestBudget, count, read_contest
from jurybox.core.voting.validation import validate
from jurybox.features.elections import store
from jurybox.features.elections.choices import choices_of, resolve_choice
from jurybox.features.elections.schemas import BatchRequest
from jurybox.infra import clock
from jurybox.infra.settings import Settings
from jurybox.infra.storage.records import Entry, LogRecord
from jurybox.library.counting import draw_seed

ELECTION = "election"
OUTCOME = "outcome"

_RECORD_BYTES_PER_BODY_BYTE = 4

NO_LIMITS = Limits(**{limit.name: sys.maxsize for limit in fields(Limits)})
"""For what is stored already, which must stay readable when an operator lowers a limit."""


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a feature that holds an election knows about it, beyond the request."""

    id: str | None = None
    """By default, a new one."""
    parent: str | None = None
    """The id of what it copies. Redacting that erases this too."""
    on_record: bool = True
    """False keeps it out of its panel's statistics and fits."""
    inherits_outcome: bool = True
    """False where its sender may only vote: it then displaces no labelled election of its item from the record."""
    replaces: bool = False
    """It supersedes the earlier elections of its item, whenever they say that they were asked."""
    unheard: list[str] | int = 0
    """Seats that were never asked: voters of the electorate, or a number of anonymous ones."""
    shown: Mapping[str, object] = field(default_factory=dict)
    """Fields added to every reply."""
    kept: Mapping[str, object] = field(default_factory=dict)
    """Fields added only when the election is read in full."""


POSTED = Provenance()
POSTED_BY_A_VOTER = Provenance(inherits_outcome=False)


class CalibrationName(NamedTuple):
    panel: str
    version: int | None
    """None is the panel's active one."""


class Amendments(NamedTuple):
    """What was said of a calibration's judges after it was fitted. An election stores what it was counted with."""

    aliases: Mapping[str, Sequence[str]]
    stale: Collection[str]


class CalibrationLookUp(Protocol):
    async def __call__(self, panel: str, version: int | None, amendments: Amendments | None = None) -> JuryModel | None:
        """A panel's calibration by its version, or the active one by None; by default with today's amendments."""


Calibrations = Mapping[CalibrationName, JuryModel | None]
Drifts = Mapping[str, Collection[str]]
"""By panel, the voters that have changed."""
DriftLookUp = Callable[[str], Awaitable[Collection[str]]]


@dataclass(slots=True)
class PendingElection:
    """A valid request, waiting to be counted."""

    data: object
    contest: Contest
    provenance: Provenance
    loc: tuple[str | int, ...] = ()
    """Where it stands in the body."""

    @classmethod
    def read(
        cls,
        data: object,
        limits: Limits,
        provenance: Provenance = POSTED,
        *loc: str | int,
        budget: RequestBudget | None = None,
    ) -> Self:
        try:
            return cls(data, read_contest(data, limits, unheard=provenance.unheard, budget=budget), provenance, loc)
        except InvalidInput as error:
            raise error.under(*loc) from None

    @property
    def calibration_name(self) -> CalibrationName | None:
        request = self.contest.request
        if request.rule != "jury" or request.panel is None:
            return None
        return CalibrationName(request.panel, (request.options or {}).get("calibration"))

    def count(self, calibrations: Calibrations, drifts: Drifts | None = None) -> Entry:
        contest, provenance, name = self.contest, self.provenance, self.calibration_name
        try:
            calibration = calibrations[name] if name else None
            if calibration is None and (version := (contest.request.options or {}).get("calibration")) is not None:
                owner = f"The panel {name.panel!r}" if name else "An election with no panel"
                raise InvalidInput.at(("options", "calibration"), f"{owner} has no calibration {version}.")
            result = count(contest, seed=draw_seed() if contest.needs_seed else None, calibration=calibration)
        except InvalidInput as error:
            raise error.under(*self.loc) from None
        contents = {"engine": __version__, "request": self.data, "result": result, "on_record": provenance.on_record}
        extras = {
            "unheard": provenance.unheard,
            "replaces": provenance.replaces,
            "shown": provenance.shown if drifts is None else {**self._drift(drifts), **provenance.shown},
            "aliases": calibration and calibration.aliases,
            "stale": calibration and sorted(calibration.stale),
            "kept": provenance.kept,
        }
        contents |= {key: extra for key, extra in extras.items() if extra}
        request = contest.request
        if not provenance.inherits_outcome and request.item is not None:
            contents["inherits_outcome"] = False
        index = store.election_row(
            request.panel,
            request.item,
            request.rule,
            result["status"],
            provenance.on_record,
            request.system,
            request.criterion,
        )
        return Entry.of(ELECTION, provenance.id or clock.new_id(), contents, parent=provenance.parent, index=index)

    def _drift(self, drifts: Drifts) -> dict[str, list[str]]:
        """It is stored, so that every reading of the election gives the same reply."""
        request, profile = self.contest.request, self.contest.profile
        if request.rule != "jury":
            return {}
        seated = {*profile.voters, *(voter for _, voter, _, _ in profile.absent)}
        return {"drift": sorted(voter for voter in drifts.get(request.panel or "", ()) if voter in seated)}


class Submission(NamedTuple):
    """A body that holds one request, or a batch of them."""

    body: bytes
    provenance: Provenance = POSTED
    is_batch: bool = False

    def pending_elections(self, settings: Settings) -> Iterator[PendingElection]:
        data = loads(self.body, settings.max_json_depth)
        if not self.is_batch:
            yield PendingElection.read(data, settings.limits, self.provenance)
            return
        budget = RequestBudget(settings.limits.work)
        for position, request in enumerate(_requests_in_batch(data, settings.max_batch)):
            yield PendingElection.read(request, settings.limits, self.provenance, "elections", position, budget=budget)


def _requests_in_batch(data: Any, most: int) -> list[object]:
    requests = data.get("elections") if isinstance(data, dict) and len(data) == 1 else None
    if not isinstance(requests, list) or not requests:
        validate(BatchRequest, data)  # It is not a batch, and this says why.
    elif len(requests) > most:
        raise InvalidInput.at(
            ["elections"], f"The batch has {len(requests):,} elections; the limit is {most:,} (JURYBOX_MAX_BATCH)."
        )
    return list(data["elections"])


def calibrations_wanted(pending_elections: list[PendingElection]) -> set[CalibrationName]:
    return {name for pending in pending_elections if (name := pending.calibration_name)}


def count_submission(
    submission: Submission, settings: Settings, calibrations: Calibrations, drifts: Drifts
) -> list[Entry] | set[CalibrationName]:
    """The entries; or else the calibrations that they need, which only the caller can look up."""
    pending_elections = list(submission.pending_elections(settings))
    if missing := calibrations_wanted(pending_elections) - calibrations.keys():
        return missing
    # A short request can have a long result, such as a table of a million pairs, and a batch multiplies that.
    most, size, entries = _RECORD_BYTES_PER_BODY_BYTE * settings.max_body_bytes, 0, {}
    budget = pending_elections[0].contest.budget
    for position in budget.paced([pending.contest.expected_steps for pending in pending_elections]):
        pending = pending_elections[position]
        entries[position] = pending.count(calibrations, drifts)
        size += len(entries[position].payload)
        if size > most and len(entries) > 1:
            raise InvalidInput.at(
                pending.loc,
                f"With this election the batch and its results pass the limit of {most:,} bytes "
                f"({_RECORD_BYTES_PER_BODY_BYTE} times JURYBOX_MAX_BODY_BYTES). Send smaller batches.",
            )
    return [entries[position] for position in sorted(entries)]


def stored_contest(contents: Mapping[str, Any]) -> Contest:
    """The contest that an election's record was counted from."""
    return read_contest(contents["request"], NO_LIMITS, unheard=contents.get("unheard", 0))


def outcome_entry(
    election_id: str,
    contest: Contest,
    truth: object,
    limits: Limits,
    *,
    selected: bool = False,
    choices: Mapping[str, str] | None = None,
) -> Entry:
    try:
        contents = {"truth": resolve_choice(contest, truth, choices or {}, limits), "given": truth}
    except InvalidInput as error:
        raise error.under("truth") from None
    if selected:
        contents["selected"] = True
    return Entry.of(OUTCOME, election_id, contents, index=store.outcome_row(election_id, contest.request.panel))


def outcome_of_stored(election_id: str, payload: bytes, truth: object, limits: Limits, selected: bool = False) -> Entry:
    contents = loads_stored(payload)
    contest, choices = stored_contest(contents), choices_of(contents)
    return outcome_entry(election_id, contest, truth, limits, selected=selected, choices=choices)


def withdrawal_entry(outcome: LogRecord, panel: str | None) -> Entry:
    """It repeats what it withdraws, so that whoever follows the feed knows what to take back."""
    index = store.outcome_row(outcome.subject, panel, withdrawn=True)
    return Entry.of(OUTCOME, outcome.subject, outcome.contents() | {"withdrawn": True}, index=index)

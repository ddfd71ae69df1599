"""Reads and counts the body of a request for one election or a batch. It can run in any process."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jurybox.core.formats.strict_json import loads
from jurybox.core.tasks import Task
from jurybox.core.voting import InvalidInput, JuryModel, RequestBudget
from jurybox.core.voting.validation import validate
from jurybox.features.elections.entries import (
    POSTED,
    CalibrationName,
    PendingElection,
    Provenance,
    Tasks,
    TasksWanted,
    panel_of,
)
from jurybox.features.elections.inheritance import Inherited, NewAsking
from jurybox.features.elections.schemas import BatchRequest
from jurybox.infra.settings import Settings
from jurybox.infra.storage.records import Entry

_RECORD_BYTES_PER_BODY_BYTE = 4


class Wanted(NamedTuple):
    """The facts that must still be read from the database and added to the `PanelFacts`.

    Only the server's own process can look them up.
    """

    tasks: Collection[str] = ()
    calibrations: Collection[CalibrationName] = ()
    askings: Collection[NewAsking] = ()


@dataclass(slots=True)
class PanelFacts:
    """What has been read from the database so that some elections can be counted."""

    tasks: dict[str, Task | None] = field(default_factory=dict)
    calibrations: dict[CalibrationName, JuryModel | None] = field(default_factory=dict)
    drifts: dict[str, Collection[str]] = field(default_factory=dict)
    inherited: dict[NewAsking, Inherited | None] = field(default_factory=dict)

    def lacking_for(self, elections: Sequence[PendingElection]) -> Wanted:
        """Return what these elections need that has not been looked up."""
        names = {name for pending in elections if (name := pending.calibration_name) and name not in self.calibrations}
        askings = {asking for pending in elections if (asking := pending.asking) and asking not in self.inherited}
        return Wanted((), names, askings)

    def count(self, pending: PendingElection) -> Entry:
        """Count an election whose facts have all been looked up, and return its entry for the log."""
        return pending.count(self.calibrations, self.drifts, pending.asking and self.inherited[pending.asking])


class Submission(NamedTuple):
    """A body that holds one request, or a batch of them."""

    body: bytes
    provenance: Provenance = POSTED
    is_batch: bool = False

    def pending_elections(self, settings: Settings, tasks: Tasks) -> Iterator[PendingElection]:
        """Validate the body's requests, and yield each in turn.

        If one needs a task that is not in `tasks`, this raises TasksWanted with all of the body's panels.
        """
        data = loads(self.body, settings.max_json_depth)
        if not self.is_batch:
            yield PendingElection.read(data, settings.limits, self.provenance, tasks=tasks)
            return
        requests, budget = _requests_in_batch(data, settings.max_batch), RequestBudget(settings.limits.work)
        try:
            for at, request in enumerate(requests):
                yield PendingElection.read(
                    request, settings.limits, self.provenance, "elections", at, budget=budget, tasks=tasks
                )
        except TasksWanted:
            raise TasksWanted(*set(map(panel_of, requests)) - {None}) from None


def _requests_in_batch(data: Any, most: int) -> list[object]:
    """Return the requests of a batch, or refuse a body that is no batch or too large a one."""
    requests = data.get("elections") if isinstance(data, dict) and len(data) == 1 else None
    if not isinstance(requests, list) or not requests:
        validate(BatchRequest, data)  # It is not a batch, and this says why.
    elif len(requests) > most:
        raise InvalidInput.at(
            ["elections"], f"The batch has {len(requests):,} elections; the limit is {most:,} (JURYBOX_MAX_BATCH)."
        )
    return list(data["elections"])


def count_submission(submission: Submission, settings: Settings, facts: PanelFacts) -> list[Entry] | Wanted:
    """Count a body's elections and return their entries, or else say which facts they still need."""
    try:
        pending_elections = list(submission.pending_elections(settings, facts.tasks))
    except TasksWanted as wanted:
        return Wanted(tasks=wanted.args)
    if any(lacking := facts.lacking_for(pending_elections)):
        return lacking
    # A short request can have a long result, such as a table of a million pairs, and a batch multiplies that.
    most, size, entries = _RECORD_BYTES_PER_BODY_BYTE * settings.max_body_bytes, 0, {}
    budget = pending_elections[0].contest.budget
    for position in budget.paced([pending.contest.expected_steps for pending in pending_elections]):
        pending = pending_elections[position]
        entries[position] = facts.count(pending)
        size += len(entries[position].payload)
        if size > most and len(entries) > 1:
            raise InvalidInput.at(
                pending.loc,
                f"With this election the batch and its results pass the limit of {most:,} bytes "
                f"({_RECORD_BYTES_PER_BODY_BYTE} times JURYBOX_MAX_BODY_BYTES). Send smaller batches.",
            )
    return [entries[position] for position in sorted(entries)]

"""Validates and counts requests, and makes the audit log's entries for elections and outcomes.

It is all plain computation, so it can run in any process.
"""

import re
import sys
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol, Self, cast

from jurybox import __version__
from jurybox.core.decisions import ExpectedReply, decision_in
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.content import content_digest
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import outcome_in_vocabulary, read_in_vocabulary
from jurybox.core.voting import Contest, InvalidInput, Item, JuryModel, Limits, RequestBudget, count, read_contest
from jurybox.core.voting.request import PANEL_NAME_PATTERN
from jurybox.features.elections import store
from jurybox.features.elections.annotations import Answer
from jurybox.features.elections.choices import choices_of, resolve_choice
from jurybox.features.elections.inheritance import Inherited, NewAsking
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.features.elections.textless import KeptNames, textless_election
from jurybox.infra import clock
from jurybox.infra.storage.records import TEXT_ERASED, Entry
from jurybox.library.counting import draw_seed

ELECTION = "election"

_PANEL_NAME = re.compile(PANEL_NAME_PATTERN)

NO_LIMITS = Limits(**{limit.name: sys.maxsize for limit in fields(Limits)})
"""The limits for reading stored elections, which must stay readable when an operator lowers a limit."""


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a feature that holds an election knows about it, beyond the request."""

    id: str | None = None
    """The id to store the election under. By default, a new one is made."""
    parent: str | None = None
    """The id of the record whose contents the election copies. Redacting that record erases the election too."""
    on_record: bool = True
    """Whether the election joins its panel's record. False keeps it out of the panel's statistics and fits."""
    inherits_outcome: bool = True
    """Whether the election may inherit its item's outcome. False where its sender may only vote: it then displaces no
    labelled election of its item from the record.
    """
    needs_same_content: bool = False
    """Whether the election inherits an outcome only from identical content. True where an ensemble judged for a key
    without the scope `label`.
    """
    takes_task: bool = True
    """Whether the panel's task completes the request. False where the candidates and votes are final already, so that
    the task must not change them.
    """
    replaces: bool = False
    """Whether the election supersedes the earlier elections of its item, whenever they say that they were asked."""
    has_labels: bool = False
    """Whether the ballots' undeclared answers are known to be labels, which stay when the election's text is erased."""
    text_facts: Mapping[str, object] | None = None
    """The `TextFacts` of an item whose text was erased before the election was counted, as an open poll's may be."""
    unheard: list[str] | int = 0
    """Seats that were never asked: voters of the electorate, or a number of anonymous ones."""
    shown: Mapping[str, object] = field(default_factory=dict)
    """Fields added to every reply."""
    kept: Mapping[str, object] = field(default_factory=dict)
    """Fields added only when the election is read in full."""


POSTED = Provenance()
POSTED_BY_A_VOTER = Provenance(inherits_outcome=False)


class CalibrationName(NamedTuple):
    """Identifies one of a panel's calibrations."""

    panel: str
    version: int | None
    """The calibration's version number. None means the panel's active calibration."""


class Amendments(NamedTuple):
    """The aliases and stale marks that were given to a calibration's judges after it was fitted.

    An election stores the amendments that it was counted with, so that an audit can count it again.
    """

    aliases: Mapping[str, Sequence[str]]
    stale: Collection[str]


class CalibrationLookUp(Protocol):
    """A function that finds a panel's calibration."""

    async def __call__(self, panel: str, version: int | None, amendments: Amendments | None = None) -> JuryModel | None:
        """Return a panel's calibration of this version, or its active one for None.

        Without `amendments`, the panel's current ones are applied.
        """


Calibrations = Mapping[CalibrationName, JuryModel | None]
Tasks = Mapping[str, Task | None]
"""The task of each panel that has been looked up."""
Drifts = Mapping[str, Collection[str]]
"""The voters whose behaviour has drifted, by panel."""
DriftLookUp = Callable[[str], Awaitable[Collection[str]]]


class TasksWanted(Exception):
    """Raised where a request cannot be read without its panel's task. The arguments are the panels to look up."""


@dataclass
class PendingElection:
    """A valid request, waiting to be counted."""

    data: object
    contest: Contest
    provenance: Provenance
    loc: tuple[str | int, ...] = ()
    """The path to this request within the HTTP body, which prefixes the location of each error."""
    profile_as_sent: object = None
    """The caller's own ballots, where the panel's vocabulary has respelt some of them."""

    @classmethod
    def read(
        cls,
        data: object,
        limits: Limits,
        provenance: Provenance = POSTED,
        *loc: str | int,
        budget: RequestBudget | None = None,
        tasks: Tasks | None = None,
    ) -> Self:
        """Validate a request. Given `tasks`, one that names a panel is first put into that panel's vocabulary."""
        read = partial(read_contest, limits=limits, unheard=provenance.unheard, budget=budget)
        try:
            if tasks is None or not provenance.takes_task or (panel := panel_of(data)) is None:
                return cls(data, read(data), provenance, loc)
            completed, contest = read_in_vocabulary(data, partial(_task_of, panel, tasks), read)
        except InvalidInput as error:
            raise error.under(*loc) from None
        return cls(completed.request, contest, provenance, loc, completed.profile_as_sent)

    @cached_property
    def asking(self) -> NewAsking | None:
        """The facts that decide which outcome the election inherits, or None where it can inherit none."""
        request, provenance = self.contest.request, self.provenance
        if request.item is None or request.panel is None or not provenance.on_record:
            return None
        content = content_digest(request.metadata, cast("dict[str, Any] | None", provenance.kept.get("asked")))
        flags = provenance.inherits_outcome, provenance.needs_same_content
        return NewAsking(request.panel, Item.of(request), content, *flags)

    @property
    def calibration_name(self) -> CalibrationName | None:
        """The calibration that the count needs, or None unless the rule is `jury` and a panel is named."""
        request = self.contest.request
        if request.rule != "jury" or request.panel is None:
            return None
        return CalibrationName(request.panel, (request.options or {}).get("calibration"))

    def count(
        self, calibrations: Calibrations, drifts: Drifts | None = None, inherited: Inherited | None = None
    ) -> Entry:
        """Count the election, and return its entry for the log."""
        contest, provenance, name = self.contest, self.provenance, self.calibration_name
        try:
            calibration = calibrations[name] if name else None
            if calibration is None and (version := (contest.request.options or {}).get("calibration")) is not None:
                owner = f"The panel {name.panel!r}" if name else "An election with no panel"
                raise InvalidInput.at(("options", "calibration"), f"{owner} has no calibration {version}.")
            result = count(contest, seed=draw_seed() if contest.needs_seed else None, calibration=calibration)
        except InvalidInput as error:
            raise error.under(*self.loc) from None
        shown = {**({} if drifts is None else self._drift(drifts)), **provenance.shown}
        if inherited:
            shown |= inherited.fields()
            result["conventions"] += inherited.conventions()
        sent = {"profile_as_sent": self.profile_as_sent} if self.profile_as_sent else {}
        contents = {"engine": __version__, "request": self.data, "result": result, "on_record": provenance.on_record}
        extras = {
            "unheard": provenance.unheard,
            "replaces": provenance.replaces,
            "shown": shown,
            "aliases": calibration and calibration.aliases,
            "stale": calibration and sorted(calibration.stale),
            "kept": {**provenance.kept, **sent},
            "needs_same_content": provenance.needs_same_content,
            "has_labels": provenance.has_labels and not contest.profile.declared,
            "text_facts": provenance.text_facts,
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
        subject, textless = provenance.id or clock.new_id(), textless_election(contents, contest)
        return Entry.of(ELECTION, subject, contents, textless=textless, parent=provenance.parent, index=index)

    def _drift(self, drifts: Drifts) -> dict[str, list[str]]:
        """Return the reply's `drift` field, which lists the drifted voters of an election under the rule `jury`.

        The field is stored, so that every reading of the election gives the same reply.
        """
        request, profile = self.contest.request, self.contest.profile
        if request.rule != "jury":
            return {}
        seated = {*profile.voters, *(voter for _, voter, _, _ in profile.absent)}
        return {"drift": sorted(voter for voter in drifts.get(request.panel or "", ()) if voter in seated)}


def panel_of(request: object) -> str | None:
    """Return the panel that a request names, if it names one in a valid way."""
    panel = request.get("panel") if isinstance(request, dict) else None
    return panel if isinstance(panel, str) and _PANEL_NAME.fullmatch(panel) else None


def _task_of(panel: str, tasks: Tasks) -> Task | None:
    """Return a panel's task, or raise TasksWanted if it has not been looked up yet."""
    if panel not in tasks:
        raise TasksWanted(panel)
    return tasks[panel]


def stored_contest(contents: Mapping[str, Any]) -> Contest:
    """Rebuild the contest that an election was counted from, given the contents of its record."""
    return read_contest(contents["request"], NO_LIMITS, unheard=contents.get("unheard", 0))


def answer_to(contest: Contest, names: KeptNames, truth: str, given: object, mark: OutcomeMark = UNMARKED) -> Answer:
    """Return an answer to an election. `truth` is the candidate or grade that the `given` answer was found to mean."""
    is_grade, is_candidate = contest.request.scale is not None, truth in contest.profile.candidates
    return Answer(truth, given, mark, is_grade=is_grade, is_candidate=is_candidate, stand_in=names.stand_in_of(truth))


def answer_to_stored(
    payload: bytes, given: object, limits: Limits, mark: OutcomeMark = UNMARKED, task: Task | None = None
) -> Answer:
    """Match an answer to the candidates of the election that has this payload in the log."""
    contents = loads_stored(payload)
    contest = stored_contest(contents)
    try:
        truth = resolve_choice(
            contest, _as_a_decision(given, contents, contest, task), choices_of(contents), limits, task
        )
    except InvalidInput as error:
        raise error.under("truth") from None
    names = KeptNames.stored_in(contents, contest)
    names.refuse_unmatched(truth)
    answer = answer_to(contest, names, truth, given, mark)
    # Outcomes that lost their text with this election are stand-ins, and a repeat of one must be seen to be that.
    return (
        answer._replace(truth=answer.stand_in, stand_in=None) if answer.stand_in and TEXT_ERASED in contents else answer
    )


def _as_a_decision(outcome: object, contents: Mapping[str, Any], contest: Contest, task: Task | None) -> object:
    """Return the outcome of a chat with JSON or tools as its ballots are written, and any other outcome as it is."""
    expected = ExpectedReply.of(contents.get("kept", {}).get("asked", {}))
    voted_on = contents.get("shown", {}).get("voted_on")
    if outcome is None or not contest.profile.candidates or (voted_on is None and not expected.tools):
        return outcome
    meant = outcome_in_vocabulary(outcome, contest, task)
    return decision_in(meant, expected, voted_on or (), contest.profile.candidates)

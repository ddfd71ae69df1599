"""Validates a poll's request and ballots, and counts them into its election.

It is all plain computation, so it can run in any process. With `on_event_loop`, a function raises `TooHeavy` rather
than hold up the event loop, and is then run again in another process.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from jurybox.core.errors import quote, suggest
from jurybox.core.formats.strict_json import dumps, loads, loads_stored
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.search import Cascade
from jurybox.core.tasks import Task
from jurybox.core.voting import RULES, Contest, InvalidInput, Limits, count, read_contest
from jurybox.core.voting.rule_api import costs
from jurybox.core.voting.validation import validate
from jurybox.features.elections.entries import NO_LIMITS, Drifts, PendingElection, Provenance, Tasks, TasksWanted
from jurybox.features.elections.inheritance import Inherited
from jurybox.features.polls.closing import ClosedBy, close_in_force, closing_options, reason_to_close, stays_on_record
from jurybox.features.polls.config import PollConfig, election_of
from jurybox.features.polls.scheduling import check_asking, make_schedule
from jurybox.features.polls.schemas import PollRequest
from jurybox.features.polls.textless import textless_cast
from jurybox.infra.settings import Settings
from jurybox.infra.storage.records import TEXT_ERASED, Entry

_LIGHT_SEATS = 2_000
_LIGHT_ANSWER_CHARACTERS = 8_000
_MOST_SILENT_SEATS_LISTED = 100


class TooHeavy(Exception):
    """Raised where work on the event loop would take more than a few milliseconds."""


class Cast(NamedTuple):
    """A ballot that was received, as JSON that names its voter, and the name of the key that sent it."""

    ballot: bytes
    actor: str
    may_label: bool = True


class Closing(NamedTuple):
    """A poll's close: why it closed, its election's entry for the log, and how many seats were never heard."""

    closed_by: ClosedBy
    election: Entry
    unheard: int


@dataclass(frozen=True, slots=True)
class Proposal:
    """A valid request for a poll, with the contest that it would start from."""

    data: dict[str, Any]
    request: PollRequest
    pending: PendingElection
    task: Task | None


def read_proposal(body: bytes, may_label: bool, settings: Settings, tasks: Tasks, *, on_event_loop: bool) -> Proposal:
    """Validate the request for a poll. TasksWanted means that its panel's task must be looked up first."""
    data, limits = loads(body, settings.max_json_depth), settings.limits
    request = validate(PollRequest, data)
    if request.panel and request.panel not in tasks:
        raise TasksWanted(request.panel)
    seats = request.seats or len(request.electorate or ())
    if request.seats and request.seats > limits.ballots:
        raise InvalidInput.at(("seats",), f"There are {quote(seats)} seats; the limit is {limits.spelt('ballots')}.")
    _raise_if_heavy(on_event_loop and seats > _LIGHT_SEATS)
    unheard = request.seats or list(request.electorate or ())
    with _located_within("profile"):
        provenance = Provenance(inherits_outcome=may_label, unheard=unheard)
        pending = PendingElection.read(election_of(data, []), limits, provenance, tasks=tasks)
    if seats * len(pending.contest.profile.candidates) > limits.cells:
        message = (
            f"{seats:,} seats times the number of candidates is more cells than the limit of "
            f"{limits.spelt('cells')}. Use fewer seats or candidates."
        )
        raise InvalidInput.at(("candidates",), message)
    check_asking(pending.contest, request.asking)
    return Proposal(data, request, pending, tasks.get(request.panel or ""))


def configure(
    proposal: Proposal,
    calibration: Calibration | None,
    cascades: Sequence[Cascade],
    inherited: Inherited | None,
    lot: float,
    *,
    on_event_loop: bool,
) -> PollConfig:
    """Return a new poll's configuration, after checking that the poll could be counted even if nobody voted.

    `lot` is a random number from [0, 1), which decides whether the poll is drawn for the audit.
    """
    contest, request = proposal.pending.contest, proposal.request
    _raise_if_heavy(on_event_loop and not contest.is_light)
    with _located_within("profile"):
        _count(proposal.pending, calibration)
    criterion = proposal.task.criterion(request.criterion) if proposal.task else None
    schedule = make_schedule(contest, calibration, request.asking, cascades, lot)
    return PollConfig(
        request=proposal.data,
        in_force=close_in_force(request.asking.close, schedule.audit_share, lot),
        order=list(schedule.order),
        calibration=calibration.version if calibration else None,
        needs_recounts=_needs_recounts(contest),
        inherits_outcome=proposal.pending.provenance.inherits_outcome,
        task=criterion.model_dump(include={"labels", "aliases", "scale"}, exclude_none=True) if criterion else None,
        inherited=inherited,
        at_once=schedule.at_once,
        stops=schedule.stops,
    )


def _needs_recounts(contest: Contest) -> bool:
    """Tell whether the poll must be counted after each ballot, because ballots that are valid alone might clash.

    Ballots can clash by naming candidates, or by together passing the work limit of a rule that searches.
    """
    has_fixed_field = contest.profile.declared or contest.rule.reads == "estimate"
    return not has_fixed_field or contest.rule.cost not in (costs.linear, costs.logarithms)


def read_ballot(config: PollConfig, voter: str, body: bytes, settings: Settings, *, on_event_loop: bool) -> bytes:
    """Validate one ballot by itself, and return it as JSON with its voter's name added."""
    ballot = loads(body, settings.max_json_depth)
    if not isinstance(ballot, dict):
        raise InvalidInput.at((), f"A ballot must be an object, not {quote(ballot)}.")
    if "weight" in ballot:
        raise InvalidInput.at(("weight",), "A voter cannot set its own weight. Weights go in the poll's electorate.")
    if (named := ballot.pop("voter", None)) not in (None, voter):
        raise InvalidInput.at(("voter",), f"The ballot names {quote(named)}, but the path names {quote(voter)}.")
    if config.order and voter not in config.order:
        hint = suggest(voter, config.order[:_LIGHT_SEATS])
        raise InvalidInput.at(("voter",), f"{quote(voter)} is not in the electorate.{hint}")
    ballot = {"voter": voter} | ballot
    _raise_if_heavy(on_event_loop and _has_long_answers([ballot]))
    with _located_within("profile", "ballots", 0):
        read_contest(config.election([ballot]) | {"electorate": None}, settings.limits)
    return dumps(ballot)


def is_same_ballot(stored: bytes, sent: bytes, config: PollConfig) -> bool:
    """Tell whether a ballot that was sent equals the stored one as JSON, in which `true` is not 1.

    A stored ballot whose text was erased is compared with what would stay of the other.
    """
    one, other = loads_stored(stored), loads_stored(sent)
    if one.pop(TEXT_ERASED, False):
        other = textless_cast(other, config.request, config.task)
    return one == other and all(isinstance(one[name], bool) == isinstance(other[name], bool) for name in one)


@dataclass(frozen=True, slots=True)
class Box:
    """A poll with all its ballots, in the order of their arrival."""

    id: str
    config: PollConfig
    casts: Sequence[Cast]
    calibration: Calibration | None
    drifts: Drifts

    def close_if_due(self, limits: Limits, *, on_event_loop: bool) -> Closing | None:
        """Return the poll's close if its newest ballot lets it close, and otherwise None.

        InvalidInput means that the poll could not be counted with that ballot.
        """
        may_close = self.config.may_close_at(len(self.casts))
        _raise_if_heavy(
            on_event_loop and (self.config.seats if may_close or self.config.order else len(self.casts)) > _LIGHT_SEATS
        )
        ballots = self._ballots()
        if not may_close and self._cannot_clash(ballots, limits):
            return None
        _raise_if_heavy(on_event_loop and _has_long_answers(ballots))
        silent = self.config.silent(ballots) if may_close else 0
        try:
            contest = read_contest(self.config.election(ballots), limits, unheard=silent)
            _raise_if_heavy(on_event_loop and not contest.is_light)
            schedule = self.config.schedule
            if may_close and (closed_by := reason_to_close(contest, self.config.in_force, self.calibration, schedule)):
                election = self.config.election(ballots)
                if options := closing_options(contest, schedule):
                    election["options"] |= options
                    contest = read_contest(election, limits, unheard=silent)
                return self._close(closed_by, election, silent, contest)
            if self.config.needs_recounts:
                count(contest, seed=0, calibration=self.calibration)
        except InvalidInput as refusal:
            raise InvalidInput.at(
                (), f"With this ballot the poll could not be counted. {_fault_messages(refusal)}"
            ) from None
        return None

    def close_at_deadline(self, *, on_event_loop: bool) -> Closing:
        """Return the close of an overdue poll, in which the silent seats have failed.

        This never refuses the ballots, so no poll stays open.
        """
        _raise_if_heavy(on_event_loop and self.config.seats > _LIGHT_SEATS)
        ballots = self._ballots()
        _raise_if_heavy(on_event_loop and _has_long_answers(ballots))
        try:
            election = self._election_at_deadline(ballots)
            contest = read_contest(election, NO_LIMITS)
            _raise_if_heavy(on_event_loop and not contest.is_light)
            return self._close("deadline", election, 0, contest)
        except InvalidInput as refusal:
            # Each ballot was countable when it came, so only an upgrade to a stricter release leads here.
            void = [
                {"voter": ballot["voter"], "failed": f"uncountable: {_fault_messages(refusal)}"} for ballot in ballots
            ]
            election = self._election_at_deadline(void)
            return self._close("deadline", election, 0, read_contest(election, NO_LIMITS), uncountable=ballots)

    def _election_at_deadline(self, ballots: list[dict[str, Any]]) -> dict[str, Any]:
        """Return the election's request for these ballots, in which each unnamed seat that sent none has failed.

        Many silent seats are stored as their number, so that the record is as small as what was sent.
        """
        silent = 0 if self.config.order else self.config.seats - len(ballots)
        if silent > _MOST_SILENT_SEATS_LISTED:
            return self.config.election(ballots, silent)
        return self.config.election(ballots + [{"failed": "deadline"}] * silent)

    def _cannot_clash(self, ballots: list[dict[str, Any]], limits: Limits) -> bool:
        """Tell whether these ballots are sure to be countable together, so that no trial count is needed.

        Answers that are only added up name one candidate each, so a few of them can pass no limit.
        """
        return (
            RULES[self.config.request["rule"]].cost is costs.linear
            and len(ballots) <= limits.candidates
            and len(ballots) ** 2 <= limits.cells
            and all(ballot.keys() & {"answer", "abstain", "failed"} for ballot in ballots)
        )

    def _ballots(self) -> list[dict[str, Any]]:
        """Parse the received ballots, in the order of their arrival."""
        ballots = [loads_stored(cast.ballot) for cast in self.casts]
        for ballot in ballots:
            ballot.pop(TEXT_ERASED, None)
        return ballots

    def _close(
        self, closed_by: ClosedBy, election: dict[str, Any], unheard: list[str] | int, contest: Contest, **kept: object
    ) -> Closing:
        """Count the poll's election, and return the close that holds its entry for the log.

        Any `kept` fields are stored with the account of the close, and keep the election off its panel's record.
        """
        on_record = stays_on_record(self.config.in_force) and not kept
        account = {"closed_by": closed_by, "on_record": on_record, "cast_by": [cast.actor for cast in self.casts]}
        # Whoever casts a ballot helps to choose the judges' record, just as whoever posts an election does.
        inherits = self.config.inherits_outcome and all(cast.may_label for cast in self.casts)
        inherited = Inherited(*self.config.inherited) if self.config.inherited and on_record else None
        if inherited and not inherits:
            inherited = inherited._replace(source=None)
        as_cast = self._ballots()
        as_sent = None if kept or election["profile"]["ballots"][: len(as_cast)] == as_cast else {"ballots": as_cast}
        provenance = Provenance(
            id=self.id,
            on_record=on_record,
            inherits_outcome=inherits,
            unheard=unheard,
            text_facts=self.config.text_facts if on_record else None,
            shown={TEXT_ERASED: True} if self.config.text_erased else {},
            kept={"poll": account | kept},
        )
        entry = _count(
            PendingElection(election, contest, provenance, (), as_sent), self.calibration, self.drifts, inherited
        )
        return Closing(closed_by, entry, unheard if isinstance(unheard, int) else len(unheard))


def _count(
    pending: PendingElection,
    calibration: Calibration | None,
    drifts: Drifts | None = None,
    inherited: Inherited | None = None,
) -> Entry:
    """Count an election with the poll's calibration, and return its entry for the log."""
    return pending.count({name: calibration} if (name := pending.calibration_name) else {}, drifts, inherited)


def _has_long_answers(ballots: Sequence[dict[str, Any]]) -> bool:
    """Tell whether the ballots hold too much free text to read on the event loop.

    Free text is far slower to read than its size in JSON suggests.
    """
    answers = (ballot.get("answer") for ballot in ballots)
    return sum(len(answer) for answer in answers if isinstance(answer, str)) > _LIGHT_ANSWER_CHARACTERS


def _raise_if_heavy(is_heavy: bool) -> None:
    """Raise TooHeavy if the work is heavy, so that the caller runs it again in another process."""
    if is_heavy:
        raise TooHeavy


def _fault_messages(refusal: InvalidInput) -> str:
    """Join the messages of a refusal's faults into one text."""
    return " ".join(fault.msg for fault in refusal.faults)


@contextmanager
def _located_within(*prefix: str | int) -> Iterator[None]:
    """Strip this prefix from the location of any InvalidInput that the block raises.

    A fault is then located in what the caller sent, rather than in the election that was made of it.
    """
    try:
        yield
    except InvalidInput as error:
        raise error.relocated(lambda loc: loc[len(prefix) :] if loc[: len(prefix)] == prefix else loc) from None

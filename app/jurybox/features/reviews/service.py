"""The service that creates, reads and answers reviews."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from msgspec import Raw

from jurybox import __version__
from jurybox.core.errors import quote, suggest
from jurybox.core.evidence.actions import Action, strictness
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.evidence.pieces import Answer
from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting import InvalidInput
from jurybox.features.elections.service import Elections, report_stored
from jurybox.features.ensembles.budgets.account import BudgetInUse, OverKeyBudget
from jurybox.features.ensembles.budgets.service import KeyBudgets
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.spending import Usage
from jurybox.features.panels.service import Panels
from jurybox.features.reviews import store, verify
from jurybox.features.reviews.case import ReviewCase, file_case, reopen_case
from jurybox.features.reviews.judges import JudgeCalls, prepare_calls
from jurybox.features.reviews.panel import CountedVote
from jurybox.features.reviews.records import Answered, Filed, PanelVote, ReviewHistory
from jurybox.features.reviews.replies import StoredReview
from jurybox.features.reviews.schemas import AnswerRequest
from jurybox.features.reviews.settings import ReviewSettings
from jurybox.features.reviews.textless import answered_entry, filed_entry
from jurybox.infra import clock
from jurybox.infra.errors import Conflict, Forbidden, NotFound
from jurybox.infra.reach import Reach
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import WaitingWork
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import Entry

T = TypeVar("T")

AUDIT_COST = 8
"""Auditing a report takes about as long as reading this many times its size in JSON."""


@dataclass(frozen=True, slots=True)
class _Judgement:
    """The judges' contribution to one decision: elections to store, their vote, its cost and a note.

    It may be empty.
    """

    elections: list[Entry] = field(default_factory=list)
    sitting: PanelVote | None = None
    usage: Usage | None = None
    note: str | None = None

    @property
    def seats(self) -> list[ReviewSeat]:
        """Return the seats of the judges' new vote, which is an empty list if they did not vote."""
        return self.sitting.seats if self.sitting else []


class Reviews:
    """The service that creates reviews, reads them from the audit log, and decides them again after an answer."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._ensembles = runtime.service(Ensembles)
        self._limits = ReviewSettings.load().limits
        self._longest_prompt = EnsembleSettings.load().max_prompt_length
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        runtime.log.declare(*verify.record_kinds(runtime.database))
        runtime.log.find_waiting_work(self._open_among)

    async def _open_among(self, subjects: Sequence[str], seen: set[str]) -> list[WaitingWork]:
        """Return the open reviews among the subjects that an erasure is about to reach, and add them to `seen`."""
        found = await self._runtime.database.read(store.open_among, [each for each in subjects if each not in seen])
        seen.update(review.subject for review in found)
        return [WaitingWork("open reviews", (review.sequence,)) for review in found]

    async def get(self, review_id: str, until: int | None = None) -> StoredReview:
        """Read a review and its latest election, as it stands or as it stood at the audit record numbered `until`."""
        history = await self._runtime.database.read(store.read_history, review_id, until)
        if history.sitting is None:
            return StoredReview(history, None)
        election = await self._runtime.service(Elections).get(history.sitting.election)
        return StoredReview(history, election)

    async def newest(
        self,
        reach: Reach,
        limit: int,
        before: int | None = None,
        *,
        action: Action | None = None,
        is_open: bool | None = None,
    ) -> store.ReviewPage:
        """Return a page of the reviews in reach that were filed before the audit record `before`, newest first."""
        return await self._runtime.database.read(store.newest, reach, action, is_open, limit, before)

    async def create(self, body: bytes, caller: Caller, *, may_spend: bool) -> StoredReview:
        """Create a review from a JSON body: audit its report, hear any judges, decide, and store it.

        A repeat with the same idempotency key gets the first request's review, and spends nothing.
        """
        try:
            async with self._ensembles.spending_once(caller):
                return await self._create(body, caller, may_spend)
        except Repeat as repeat:
            return await self._original_review(repeat)

    async def answer(
        self, review_id: str, request: AnswerRequest, caller: Caller, *, may_spend: bool, seen: int | None = None
    ) -> StoredReview:
        """Store a person's answer and decide the review again.

        An ensemble is asked again only if the caller may spend. `seen` is how many answers the review had when the
        person read it. If it has more by now, nothing is stored, and Conflict is raised unless the next is this answer.
        """
        try:
            async with self._ensembles.spending_once(caller):
                return await self._answer(review_id, request, caller, may_spend, seen)
        except Repeat as repeat:
            return await self._original_review(repeat)

    async def undo(self, review_id: str, caller: Caller, seen: int) -> None:
        """Take back a review's latest standing answer, and restore the judges' vote and the decision from before it.

        `seen` is as for `answer`. Conflict also means that no answer stands, or that another key gave it.
        """
        database = self._runtime.database
        while True:
            history = await database.read(store.read_history_to_extend, review_id)
            position = history.before_answer(seen).last_standing
            if position is None or history.records[position + 1].actor != caller.name:
                raise Conflict("There is no answer of yours to undo.")
            withdrawal = history.answers[position] | {"withdrawn": True}
            if _is_repeat(history, seen, withdrawal, caller):
                return
            earlier = history.before_answer(position)
            undone = Answered(engine=__version__, decision=earlier.decision, sitting=earlier.sitting, answer=withdrawal)
            if await database.write(store.extend_history, history, Write(caller, [answered_entry(review_id, undone)])):
                return

    async def _create(self, body: bytes, caller: Caller, may_spend: bool) -> StoredReview:
        """Audit, judge, decide and store a new review. The caller deals with a repeated idempotency key."""
        today = clock.now().date()
        filing = await self._run_audit_work(
            len(body),
            partial(file_case, clock.new_id(), body, today, self._runtime.settings, self._limits, caller.reach),
        )
        case, judgement = filing.case, _Judgement()
        if filing.vote:
            judgement = _Judgement([filing.vote.election], await self._panel_vote(case, filing.vote))
        elif case.settings.ensemble is not None:
            if not may_spend:
                raise Forbidden(f"The key {quote(caller.name)} lacks the scope 'spend', which an ensemble needs.")
            judgement = await self._ask_judges(self._prepare_calls(case, case.settings.ensemble, caller.reach), caller)
        filed = Filed(
            engine=__version__,
            decision=case.decide(judgement.seats),
            sitting=judgement.sitting,
            usage=judgement.usage,
            request=Raw(filing.request),
            today=today,
            claims=Raw(dumps(case.audits)),
        )
        entry = filed_entry(case.id, filed, index=store.review_row(case.settings.panel_name))
        *elections, record = await self._runtime.log.append(Write(caller, [*judgement.elections, entry]))
        report_stored(judgement.elections)
        return StoredReview(ReviewHistory([record], filed, []), elections[0] if elections else None)

    async def _answer(
        self, review_id: str, request: AnswerRequest, caller: Caller, may_spend: bool, seen: int | None
    ) -> StoredReview:
        """Reopen a review, find which claim or finding an answer is about, and add the answer under a lock."""
        history = await self._runtime.database.read(store.read_history_to_extend, review_id)
        reopen = partial(reopen_case, review_id, bytes(history.filed.request), bytes(history.filed.claims))
        case = await self._run_audit_work(history.records[0].size, reopen)
        # The piece is chosen once, so an answer that loses a race is still about the question open when it came.
        answer = Answer(
            about=_answered_piece_id(request, case, history), answer=request.answer, by=request.by, text=request.text
        )
        # With this lock, only an answer on another replica can force the ensemble to be asked twice.
        async with self._turns.setdefault(review_id, asyncio.Lock()):
            return await self._add_answer(case, answer, caller, may_spend, seen)

    async def _add_answer(
        self, case: ReviewCase, answer: Answer, caller: Caller, may_spend: bool, seen: int | None
    ) -> StoredReview:
        """Decide a review again with a new answer, and store both.

        Start again if another answer was stored meanwhile.
        """
        database, spent = self._runtime.database, None
        while True:
            history = await database.read(store.read_history_to_extend, case.id)
            if _is_repeat(history, seen, answer, caller):
                return await self.get(case.id)
            answers = [*history.answers, answer]
            judgement = await self._ask_judges_again(case, history, answers, caller, may_spend)
            if judgement.usage:
                spent = judgement.usage + (spent or Usage())
            answered = Answered(
                engine=__version__,
                decision=case.decide(judgement.seats or history.seats, answers),
                sitting=judgement.sitting,
                usage=spent,
                note=judgement.note,
                answer=answer,
            )
            write = Write(caller, [*judgement.elections, answered_entry(case.id, answered)])
            if records := await database.write(store.extend_history, history, write):
                report_stored(judgement.elections)
                return await self.get(case.id, until=records[-1].sequence)

    def _prepare_calls(self, case: ReviewCase, name: str, reach: Reach, answers: Sequence[Answer] = ()) -> JudgeCalls:
        """Prepare the named ensemble's model calls. Raise InvalidInput if it is unknown, or a prompt is too long."""
        try:
            calls = prepare_calls(self._ensembles.get(name, reach), case, answers)
        except NotFound as unknown:
            raise InvalidInput.at(["ensemble"], str(unknown)) from None
        if calls.longest_prompt > self._longest_prompt:
            raise InvalidInput.at(
                ["report"],
                f"A judge would be shown {calls.longest_prompt:,} characters; "
                f"the limit is {self._longest_prompt:,} (JURYBOX_MAX_PROMPT_LENGTH).",
            )
        return calls

    async def _ask_judges(self, calls: JudgeCalls, caller: Caller) -> _Judgement:
        """Make the prepared model calls, and return the judges' election, vote and cost."""
        members = [call.member for call in calls.calls]
        panel = calls.case.settings.panel_name
        is_current = panel is None or await self._ensembles.restarts.restart_changed(panel, members)
        budgets = self._runtime.service(KeyBudgets)
        async with budgets.paying(self._ensembles.models, caller.name, calls.ensemble, calls.calls) as asks:
            vote, assignment, usage = await calls.run(asks, on_record=is_current)
        return _Judgement([vote.election], await self._panel_vote(calls.case, vote, assignment), usage)

    async def _ask_judges_again(
        self, case: ReviewCase, history: ReviewHistory, answers: list[Answer], caller: Caller, may_spend: bool
    ) -> _Judgement:
        """Ask the review's ensemble again after a person's answer, if it has one and the caller may spend.

        An answer is never refused because the ensemble cannot be asked. Its earlier ballots then stand, with a note.
        They also stand where too few members vote and that would soften the action.
        """
        if case.settings.ensemble is None:
            return _Judgement()
        stand = "The ensemble's earlier ballots stand."
        if not may_spend:
            return _Judgement(note=f"{stand} Asking it again needs the scope 'spend'.")
        try:
            calls = self._prepare_calls(case, case.settings.ensemble, caller.reach, answers)
            judgement = await self._ask_judges(calls, caller)
        except InvalidInput as obstacle:
            return _Judgement(note=f"{stand} {obstacle.faults[0].msg}")
        except (OverKeyBudget, BudgetInUse, Forbidden) as obstacle:
            return _Judgement(note=f"{stand} {obstacle}")
        now, earlier = case.decide(judgement.seats, answers), case.decide(history.seats, answers)
        if now["agreement"] == "no_quorum" and strictness(now["action"]) < strictness(earlier["action"]):
            return _Judgement(usage=judgement.usage, note=f"{stand} Too few members voted to soften them.")
        return judgement

    async def _panel_vote(
        self, case: ReviewCase, vote: CountedVote, assignment: dict[str, list[str]] | None = None
    ) -> PanelVote:
        """Return the summary of the judges' vote that a review stores, with the panel's current effective size."""
        panel = case.settings.panel_name
        worth = await self._runtime.service(Panels).effective_size(panel) if panel else None
        return PanelVote(vote.election.subject, vote.seats, assignment, worth["effective_size"] if worth else None)

    async def _original_review(self, repeat: Repeat) -> StoredReview:
        """Return the review as it stood just after the first request that used a repeated idempotency key."""
        *_, record = await self._runtime.database.read(chain.records_at, repeat.memo)
        return await self.get(record.subject, until=record.sequence)

    async def _run_audit_work(self, size: int, work: Callable[[], T]) -> T:
        """Run the auditing or reading of a report of `size` bytes, in another process if it is large."""
        return await self._runtime.compute.count(AUDIT_COST * size, work)


def _is_repeat(history: ReviewHistory, seen: int | None, answer: Answer, caller: Caller) -> bool:
    """Tell whether the caller's answer is stored already, as the only one since they read the first `seen` answers.

    Raise Conflict if any other answer has come since. Without `seen`, every answer is new.
    """
    if seen is None or seen >= len(history.answers):
        return False
    latest, actor = history.answers[-1], history.records[-1].actor
    if history.answers[seen:] == [answer] and actor == caller.name:
        return True
    did = "took back" if latest.get("withdrawn") else "gave"
    raise Conflict(
        f"Since this page was opened, {latest['by'] or actor} {did} the answer {quote(latest['answer'])} about "
        f"{quote(latest['about'])}. This is the review as it now stands."
    )


def _answered_piece_id(request: AnswerRequest, case: ReviewCase, history: ReviewHistory) -> str:
    """Return the id of the claim or finding that an answer is about: the one it names, or else the last asked about.

    Raise Conflict if there is neither, and InvalidInput if the report has no such id.
    """
    about = request.about or history.last_asked_about
    if about is None:
        raise Conflict("This review has asked no question. Name the claim or finding that you mean in `about`.")
    if about not in (ids := [piece.id for piece in case.pieces]):
        raise InvalidInput.at(["about"], f"The report has no claim or finding {quote(about)}.{suggest(about, ids)}")
    return about

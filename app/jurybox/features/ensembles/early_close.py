"""Asks an ensemble's seats in turn, as a poll would, and stops once the rest are not worth their cost."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.schedule import Schedule
from jurybox.core.jury.pricing.search import Cascade
from jurybox.core.voting import Contest, read_contest
from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun, MemberResponse, PlannedSeat, together
from jurybox.features.ensembles.caller import Asks
from jurybox.features.ensembles.members import refuse_budget_without_prices
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.polls.closing import close_in_force, closing_options, reason_to_close
from jurybox.features.polls.scheduler import Scheduler
from jurybox.features.polls.scheduling import Asking, check_asking, make_schedule
from jurybox.infra.compute import HEAVY
from jurybox.infra.runtime import Runtime

_SHARE_OF_TIME_TO_LEARN = 0.25
_SHARE_OF_TIME_IN_TURN = 0.5


async def with_schedule(runtime: Runtime, plan: CallPlan, prices: Mapping[str, float] | None) -> CallPlan:
    """Return the plan with the schedule by which to ask its seats, or with none if it is drawn to run in full.

    Raise InvalidInput where the plan's budget does not suit its election or its members.
    """
    contest, calibration = _contest_so_far(runtime, EnsembleRun(plan, [])), await _calibration(runtime, plan)
    if prices is None and calibration is None:  # Equal prices still tell how many seats are asked in any case.
        prices = {seat.voter: 1.0 for seat in plan.seats}
    asking = plan.asking._replace(costs=prices)
    check_asking(contest, asking)
    if asking.budget is not None:
        refuse_budget_without_prices(seat.member for seat in plan.seats)
        # A measured price moves, so a budget that falls short of it must not start to refuse every request.
        asking = asking._replace(budget=max(asking.budget, _least_cost(contest, prices or {})))
    cascades = await _cascades_in_time(runtime, plan, contest, calibration, asking)
    schedule = await runtime.compute.count(
        _size(contest), make_schedule, contest, calibration, asking, cascades, plan.lot
    )
    if close_in_force(asking.close, schedule.audit_share, plan.lot) == "when_full":
        return plan
    # The count must use the calibration that stopped the asking, even if the panel is refitted meanwhile.
    pinned = {"calibration": calibration.version} if calibration else {}
    return replace(plan.with_options(pinned), schedule=schedule, calibration=calibration)


async def hear_in_turn(runtime: Runtime, plan: CallPlan, schedule: Schedule, asks: Asks) -> EnsembleRun:
    """Ask the plan's seats in the schedule's batches, until its way of closing says to stop.

    Each seat that fails is followed by another, unless the quorum is already out of reach.
    """
    seats = {seat.voter: seat for seat in plan.seats}
    run, failed = EnsembleRun(plan, [], on_record=False), 0
    while unasked := [seats[voter] for voter in schedule.order[len(run.responses) :]]:
        size = max(schedule.batch_size(len(run.responses)), failed)
        responses = await _hear_batch(plan, unasked[:size], unasked[size:], asks)
        run = replace(run, responses=[*run.responses, *responses])
        contest, failed = _contest_so_far(runtime, run), sum("failed" in each.ballot for each in responses)
        can_be_quorate = len(contest.profile.votes) + len(run.unheard) >= (contest.request.quorum or 0)
        if failed and run.unheard and can_be_quorate:
            continue
        arguments = contest, plan.asking.close, plan.calibration, schedule
        if reason := await runtime.compute.count(_size(contest), reason_to_close, *arguments):
            return replace(run, plan=plan.with_options(closing_options(contest, schedule)), closed_by=reason)
    return run


async def _hear_batch(
    plan: CallPlan, batch: Sequence[PlannedSeat], rest: Sequence[PlannedSeat], asks: Asks
) -> list[MemberResponse]:
    """Ask a batch of seats at once, and return their responses.

    If half of the plan's deadline goes by first, ask the `rest` too, so that a hung member cannot use up their time.
    """
    hearing = asyncio.ensure_future(together(seat.hear(asks) for seat in batch))
    try:
        await asyncio.wait([hearing], timeout=plan.seconds_until(_SHARE_OF_TIME_IN_TURN))
        first, others = await together([hearing, together(seat.hear(asks) for seat in rest if not hearing.done())])
    finally:
        hearing.cancel()
    return first + others


async def _cascades_in_time(
    runtime: Runtime, plan: CallPlan, contest: Contest, calibration: Calibration | None, asking: Asking
) -> Sequence[Cascade]:
    """Return the cascades learned for these prices, or none if learning takes over a quarter of the plan's deadline.

    The learning then goes on, for later requests.
    """
    learning = asyncio.shield(runtime.service(Scheduler).cascades(contest, calibration, asking))
    await asyncio.wait([learning], timeout=plan.seconds_until(_SHARE_OF_TIME_TO_LEARN))
    return () if learning.cancel() else learning.result()


def _least_cost(contest: Contest, prices: Mapping[str, float]) -> float:
    """Return the cost of the cheapest decision: that of the voters with a veto, and of enough others for a quorum."""
    holders = set(contest.request.veto.voters if contest.request.veto else ())
    cheapest = sorted(prices, key=lambda voter: (voter not in holders, prices[voter]))
    return fsum(prices[voter] for voter in cheapest[: max(len(holders), contest.request.quorum or 1)])


def _contest_so_far(runtime: Runtime, run: EnsembleRun) -> Contest:
    """Return the contest of the run's ballots, with the seats that were not asked marked unheard."""
    return read_contest(run.plan.cast_together(run).election, runtime.settings.limits, unheard=run.unheard)


def _size(contest: Contest) -> float:
    """Return the size by which work on a contest is run on the event loop, or else in another process."""
    return 0 if contest.is_light else HEAVY


async def _calibration(runtime: Runtime, plan: CallPlan) -> Calibration | None:
    """Return the calibration that the plan's election will be counted with, or None if it uses none."""
    if plan.request.rule != "jury":
        return None
    version = (plan.request.options or {}).get("calibration")
    return await runtime.service(CalibrationFinder).find(plan.election_fields["panel"], version)

"""Asks an ensemble's seats one by one, as a poll would, and stops once the rest are not worth their cost."""

from dataclasses import replace

from jurybox.core.jury.calibration import Calibration
from jurybox.core.voting import Contest, read_contest
from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun
from jurybox.features.ensembles.caller import Asks
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.polls.closing import ask_next, reason_to_close, stays_on_record
from jurybox.infra.compute import HEAVY
from jurybox.infra.runtime import Runtime


async def hear_in_turn(runtime: Runtime, plan: CallPlan, asks: Asks) -> EnsembleRun:
    """Ask the plan's seats one at a time, in the order that a poll would, until its way of closing says to stop.

    A seat that fails is always followed by another, unless the quorum is already out of reach.
    """
    calibration = await _calibration(runtime, plan)
    if calibration:
        # The count must use the calibration that stopped the asking, even if the panel is refitted meanwhile.
        options = (plan.request.options or {}) | {"calibration": calibration.version}
        plan = replace(plan, election_fields={**plan.election_fields, "options": options})
    seats = {seat.voter: seat for seat in plan.seats}
    run = EnsembleRun(plan, [], on_record=stays_on_record(plan.close))

    def so_far() -> Contest:
        return read_contest(plan.cast_together(run).election, runtime.settings.limits, unheard=run.unheard)

    for voter in ask_next(so_far(), calibration):
        run = replace(run, responses=[*run.responses, await seats[voter].hear(asks)])
        contest = so_far()
        can_be_quorate = len(contest.profile.votes) + len(run.unheard) >= (contest.request.quorum or 0)
        if "failed" in run.responses[-1].ballot and run.unheard and can_be_quorate:
            continue
        size = 0 if contest.is_light else HEAVY
        reason = await runtime.compute.count(size, reason_to_close, contest, plan.close, calibration)
        if reason:
            return plan.cast_together(replace(run, closed_by=reason))
    return plan.cast_together(run)


async def _calibration(runtime: Runtime, plan: CallPlan) -> Calibration | None:
    """Return the calibration that the plan's election will be counted with, or None if it uses none."""
    if plan.request.rule != "jury":
        return None
    version = (plan.request.options or {}).get("calibration")
    return await runtime.service(CalibrationFinder).find(plan.election_fields["panel"], version)

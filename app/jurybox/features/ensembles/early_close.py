"""Asking seats one by one, as a poll would, until the rest are not worth their cost."""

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
    calibration = await _calibration(runtime, plan)
    if calibration:
        # The count must use the calibration that stopped the asking, even if the panel is refitted meanwhile.
        options = (plan.request.options or {}) | {"calibration": calibration.version}
        plan = replace(plan, terms={**plan.terms, "options": options})
    seats = {seat.voter: seat for seat in plan.seats}
    run = EnsembleRun(plan, [], on_record=stays_on_record(plan.close))

    def so_far() -> Contest:
        return read_contest(run.election, runtime.settings.limits, unheard=run.unheard)

    for voter in ask_next(so_far(), calibration):
        run = replace(run, responses=[*run.responses, await seats[voter].hear(asks)])
        contest = so_far()
        size = 0 if contest.is_light else HEAVY
        reason = await runtime.compute.count(size, reason_to_close, contest, plan.close, calibration)
        if reason:
            return replace(run, closed_by=reason)
    return run


async def _calibration(runtime: Runtime, plan: CallPlan) -> Calibration | None:
    if plan.request.rule != "jury":
        return None
    version = (plan.request.options or {}).get("calibration")
    return await runtime.service(CalibrationFinder).find(plan.terms["panel"], version)

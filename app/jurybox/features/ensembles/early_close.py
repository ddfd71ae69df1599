"""Asking seats one by one, as a poll would, until the rest are not worth their cost."""

from dataclasses import replace

from jurybox.core.jury.calibration import Calibration
from jurybox.core.voting import Contest, read_contest
from jurybox.features.elections.service import Elections
from jurybox.features.ensembles.call_plan import Hearing, Inquiry, digest
from jurybox.features.ensembles.caller import Asks
from jurybox.features.ensembles.schemas import AskRequest
from jurybox.features.polls.closing import Close, ask_next, close_in_force, reason_to_close, stays_on_record
from jurybox.infra.runtime import Runtime


def closing_of(inquiry: Inquiry) -> Close:
    """The audit's lot is a digest of the question: blind to its difficulty, and the same for a repeat."""
    request = inquiry.request
    if not isinstance(request, AskRequest):
        return "when_full"
    lot = int(digest("audit", request.question, request.choices)[:12], 16) / 16**12
    return close_in_force(request.close, request.audit_share, lot)


async def hear_in_turn(runtime: Runtime, inquiry: Inquiry, asks: Asks, close: Close) -> Hearing:
    calibration = await _calibration(runtime, inquiry)
    if calibration:
        # The count must use the calibration that stopped the asking, even if the panel is refitted meanwhile.
        options = (inquiry.request.options or {}) | {"calibration": calibration.version}
        inquiry = replace(inquiry, terms={**inquiry.terms, "options": options})
    seats = {seat.voter: seat for seat in inquiry.seats}
    hearing = Hearing(inquiry, [], on_record=stays_on_record(close))

    def so_far() -> Contest:
        return read_contest(hearing.election, runtime.settings.limits, unheard=hearing.unheard)

    for voter in ask_next(so_far(), calibration):
        hearing = replace(hearing, testimonies=[*hearing.testimonies, await seats[voter].hear(asks)])
        contest = so_far()
        if contest.is_light:
            reason = reason_to_close(contest, close, calibration)
        else:
            reason = await runtime.compute.run(reason_to_close, contest, close, calibration)
        if reason:
            return replace(hearing, closed_by=reason)
    return hearing


async def _calibration(runtime: Runtime, inquiry: Inquiry) -> Calibration | None:
    if inquiry.request.rule != "jury":
        return None
    version = (inquiry.request.options or {}).get("calibration")
    found = await runtime.service(Elections).find_calibration(inquiry.terms["panel"], version)
    return found if isinstance(found, Calibration) else None

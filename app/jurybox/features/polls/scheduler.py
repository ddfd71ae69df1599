"""The service that says whom to ask, for polls and for ensembles.

    asking = Asking(close, audit_share, costs, budget)
    cascades = await runtime.service(Scheduler).cascades(contest, calibration, asking)
    schedule = make_schedule(contest, calibration, asking, cascades, lot)
    in_force = close_in_force(close, schedule.audit_share, lot)

Then, until `reason_to_close(contest, in_force, calibration, schedule)` gives a reason, ask the next
`schedule.batch_size(heard)` voters of `schedule.order` at once. Count with `closing_options(contest, schedule)` added.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.pricing.search import MOST_REPLAYS, Brief, Cascade, learn_cascades
from jurybox.core.voting import Contest
from jurybox.features.panels.observations import loading
from jurybox.features.polls.scheduling import Asking, brief_for
from jurybox.infra.cache import LruCache
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage.database import Database

_KEPT_IN_MEMORY = 256


@dataclass(frozen=True, slots=True)
class _Lesson:
    """Which cascades to learn: those of one calibration of a panel, for one brief."""

    panel: str
    version: int | None
    brief: Brief
    model: ChoiceModel = field(compare=False)


class Scheduler:
    """Learns cascades from a panel's record, and keeps them for each calibration and `Brief`."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._cache: LruCache[tuple[str, int | None, Brief], list[Cascade]] = LruCache(_KEPT_IN_MEMORY)
        self._learn = SingleFlight(self._learn_unless_kept)

    async def cascades(self, contest: Contest, calibration: Calibration | None, asking: Asking) -> Sequence[Cascade]:
        """Return the cascades that `make_schedule` chooses from. Only the first call for some prices takes long."""
        brief, panel = brief_for(contest, calibration, asking), contest.request.panel
        if not (brief and calibration and panel):
            return ()
        lesson = _Lesson(panel, calibration.version, brief, calibration.model)
        kept = self._kept(lesson)
        return await self._learn(lesson) if kept is None else kept

    def _kept(self, lesson: _Lesson) -> list[Cascade] | None:
        """Return a lesson's cascades from the cache, unless its model has changed, as a judge's new name changes it."""
        return self._cache.get((lesson.panel, lesson.version, lesson.brief), (lesson.model,))

    async def _learn_unless_kept(self, lesson: _Lesson) -> list[Cascade]:
        """Learn a lesson's cascades in another process and keep them, unless an earlier call has just done so."""
        if (kept := self._kept(lesson)) is not None:
            return kept
        cascades = await self._runtime.compute.report(0, self._runtime.with_database(_learn_from_record, lesson))
        # In a tuple, the same model is recognised by its identity, without comparing every weight.
        return self._cache.put((lesson.panel, lesson.version, lesson.brief), cascades, (lesson.model,))


async def _learn_from_record(database: Database, lesson: _Lesson) -> list[Cascade]:
    """Learn cascades from a panel's latest elections, with or without outcomes."""
    window = loading.Window(elections=MOST_REPLAYS, outcomes=0)
    record = await database.read_snapshot(loading.record_in, lesson.panel, window)
    return learn_cascades(lesson.model, record, lesson.brief)

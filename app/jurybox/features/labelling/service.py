"""The service that draws samples, and records the sheets of outcomes that come back."""

from jurybox.features.elections.annotations import checked_name
from jurybox.features.labelling import samples, uploads
from jurybox.features.labelling.recording import record_sheet
from jurybox.features.labelling.schemas import Recorded, Sample, SampleRequest, SampleSummary
from jurybox.features.labelling.uploads import Sheet
from jurybox.features.panels import store as panels
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.indexes import SAMPLE_ABANDONMENTS, SAMPLE_ANSWERS, SAMPLES
from jurybox.features.panels.observations.sampling import drawn_in, samples_of
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.library.counting import draw_seed


class Samples:
    """Draws samples of a panel's items, writes their sheets, and records the outcomes in uploaded sheets."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._observations = runtime.service(Observations)
        runtime.log.declare(
            *(index.record_kind(runtime.database) for index in (SAMPLES, SAMPLE_ANSWERS, SAMPLE_ABANDONMENTS))
        )

    async def draw(self, panel: str, request: SampleRequest, caller: Caller) -> Sample:
        """Draw a sample, log it and return it. A repeated request gets the first one's sample, as it now stands."""
        try:
            await self._runtime.log.refuse_repeat(caller)
            size = await self._prepare(panel)
            seed = draw_seed() if request.seed is None else request.seed
            entry = await self._runtime.compute.report(
                size, self._runtime.with_database(samples.draw, panel, request, seed)
            )
            await self._runtime.log.append(Write(caller, [entry], memo=entry.subject))
        except Repeat as repeat:
            return await self.get(repeat.memo)
        return await self.get(entry.subject)

    async def get(self, sample_id: str) -> Sample:
        """Return a sample with its items and its progress."""
        record = await self._database.read(samples.find, sample_id)
        return await self._observations.read_aside(drawn_in(record).panel, samples.describe, record)

    async def abandon(self, sample_id: str, caller: Caller) -> Sample:
        """Close a sample's queue and sheets, and return the sample. Its answers stay as fair as they were."""
        await self._database.write(samples.abandon, sample_id, caller)
        return await self.get(sample_id)

    async def sheet(self, sample_id: str, by: str | None = None, *, only_overlap: bool = False) -> bytes:
        """Return a sample as a CSV file for the person `by` to fill in, or only the items that need two people."""
        record, name = await self._database.read(samples.find_open, sample_id), checked_name(by)
        return await self._observations.read_aside(drawn_in(record).panel, samples.sheet_of, record, name, only_overlap)

    async def of_panel(self, panel: str) -> list[SampleSummary]:
        """Return summaries of a panel's samples, newest first."""
        found = await self._observations.read(panel, samples_of, panel)
        return [samples.summary_of(sample) for sample in reversed(found)]

    async def record_outcomes(self, upload: Sheet, caller: Caller) -> Recorded:
        """Store all of a sheet's answers, or none. A repeated request gets the first one's counts."""
        try:
            await self._runtime.log.refuse_repeat(caller)
            size = await self._prepare(upload.panel)
            settings = self._runtime.settings
            limits = settings.limits, settings.max_history_bytes
            work = self._runtime.with_database(uploads.read_sheet, upload, caller.may_label, *limits)
            sheet = await self._runtime.compute.report(size + len(upload.data), work)
            return await self._database.write(record_sheet, sheet, caller, replaces=upload.replace)
        except Repeat as repeat:
            counts: Recorded = repeat.memo
            return counts

    async def _prepare(self, panel: str) -> float:
        """Finish any pending import into a panel, check that the panel exists, and return its size."""
        await self._imports.settle(panel)
        await self._database.read(panels.require_panel, panel)
        return await self._database.read(panels.size_of, panel)

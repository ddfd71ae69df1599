"""The routes that draw a sample and abandon one."""

from pydantic import BaseModel
from starlette.responses import Response

from jurybox.core.errors import InvalidInput
from jurybox.core.voting.validation import validate
from jurybox.features.labelling.schemas import SampleRequest
from jurybox.features.labelling.service import Samples
from jurybox.infra.web.call import Call
from jurybox.server.pages.notices import Notice
from jurybox.server.pages.web import PageRoutes, PanelInPath, links_of, read_form, redirect, redirect_with

routes = PageRoutes()


class _NewSample(BaseModel):
    """The form that draws a sample."""

    size: int
    purpose: str
    overlap: int = 0
    error_percent: float | None = None
    first: str | None = None
    second: str | None = None
    starts_at_once: bool = False
    """Whether the person goes straight to the first item, and not to the page that they can share."""

    def as_request(self) -> dict[str, object]:
        """Return the form's fields as those of a `SampleRequest`."""
        return {
            "size": self.size,
            "purpose": self.purpose,
            "overlap": self.overlap,
            "max_error": None if self.error_percent is None else self.error_percent / 100,
            "systems": None if self.first is None else [self.first, self.second],
        }


@routes.form("/ui/panels/{panel}/samples")
async def start_sample(
    call: Call, panel: PanelInPath, system: str | None = None, criterion: str | None = None, topic: str | None = None
) -> Response:
    """Draw a sample of the panel's items, and redirect to its first page, or back to the panel with the cause."""
    links, narrowed = links_of(call), {"system": system, "criterion": criterion, "topic": topic}
    try:
        form = read_form(call, _NewSample)
        request = validate(SampleRequest, form.as_request() | narrowed)
        sample = await call.service(Samples).draw(panel, request, call.caller)
    except InvalidInput as error:
        notice = Notice("bad", [f"No sample was drawn. {error.faults[0].explanation()}"])
        return redirect_with(links.panel(panel, criterion=criterion, topic=topic), notice)
    return redirect(links.to(f"/ui/samples/{sample['id']}", intro=None if form.starts_at_once else "true"))


@routes.form("/ui/samples/{id}/abandonment")
async def abandon_sample(call: Call, id: str) -> Response:
    """Abandon a sample, and redirect to its panel's list of samples."""
    sample = await call.service(Samples).abandon(id, call.caller)
    return redirect(links_of(call).panel(sample["panel"]) + "#samples")

"""The routes that list reviews, show one, and take or undo the answer to its question."""

from functools import partial

from pydantic import NonNegativeInt
from starlette.responses import Response

from jurybox.core.evidence.actions import ACTIONS, Action
from jurybox.core.voting.validation import validate
from jurybox.features.reviews.replies import listed_reply
from jurybox.features.reviews.schemas import AnswerRequest
from jurybox.features.reviews.service import AUDIT_COST, Reviews
from jurybox.infra.errors import Conflict
from jurybox.infra.web.call import Call
from jurybox.infra.web.parameters import SequenceCursor
from jurybox.server.pages.lists import ROWS
from jurybox.server.pages.notices import Notice
from jurybox.server.pages.pause import PausedForm
from jurybox.server.pages.rendering import render
from jurybox.server.pages.review import review_page
from jurybox.server.pages.web import (
    FormField,
    PageNumber,
    PageRoutes,
    draw_page,
    links_of,
    read_form,
    redirect,
    redirect_with,
    respond,
)

routes = PageRoutes()


class _Step(PausedForm):
    """The form that answers a review's question, or undoes an answer."""

    seen: NonNegativeInt | None = None
    """How many answers the review had when its page was drawn."""
    answer: str | None = None
    by: str | None = None
    text: str | None = None


@routes.page("/ui/reviews", touches="listed")
async def show_reviews(
    call: Call, action: FormField[Action] = None, open: FormField[bool] = None, cursor: SequenceCursor = None
) -> Response:
    """Show one page of the reviews that match the filters, newest first."""
    before = int(cursor) if cursor else None
    found = await call.service(Reviews).newest(call.key.reach, ROWS, before, action=action, is_open=open)
    reviews = [listed_reply(history) for history in found.histories]
    return respond(render("reviews", links_of(call), reviews=reviews, older=found.next_before, actions=ACTIONS))


@routes.page("/ui/reviews/{id}")
async def show_review(call: Call, id: str, page: PageNumber = 1, findings: PageNumber = 1) -> Response:
    """Show a review. `page` is that of its claims, and `findings` is the page of its findings."""
    review = await call.service(Reviews).get(id)
    size = sum(record.size for record in (*review.history.records, review.election) if record)
    return await draw_page(call, partial(review_page, links_of(call), review, page, findings), AUDIT_COST * size)


@routes.form("/ui/reviews/{id}/answer")
async def answer_question(call: Call, id: str, about: str) -> Response:
    """Record a person's answer to a review's question, and redirect to the review.

    `about` says what the question was about, so that a late answer cannot land on a new question. It travels in the
    address, which keeps any text as it is.
    """
    form, address = read_form(call, _Step), links_of(call).to(f"/ui/reviews/{id}")
    answer = validate(AnswerRequest, form.model_dump(include={"answer", "by", "text"}) | {"about": about})
    may_spend = "spend" in call.key.scopes
    try:
        form.refuse_if_too_soon()
        await call.service(Reviews).answer(id, answer, call.caller, may_spend=may_spend, seen=form.seen)
    except Conflict as conflict:
        return redirect_with(address, Notice.refusal(str(conflict), comment=form.text))
    return redirect(address)


@routes.form("/ui/reviews/{id}/undo")
async def undo_answer(call: Call, id: str) -> Response:
    """Take back the latest answer that the review's page showed, and redirect to the review."""
    form, address = read_form(call, _Step), links_of(call).to(f"/ui/reviews/{id}")
    try:
        form.refuse_if_too_soon()
        await call.service(Reviews).undo(id, call.caller, form.seen or 0)
    except Conflict as conflict:
        return redirect_with(address, Notice.refusal(str(conflict)))
    return redirect(address)

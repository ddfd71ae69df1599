"""The routes under `/v1/reviews`."""

from typing import Annotated

from fastapi import Path, Query
from starlette.responses import Response

from jurybox.core.evidence.actions import Action
from jurybox.core.voting.validation import validate
from jurybox.features.reviews import examples
from jurybox.features.reviews.replies import StoredReview, full_reply, listed_reply, review_reply
from jurybox.features.reviews.schemas import AnswerRequest, ListedReview, Review, ReviewInFull, ReviewRequest
from jurybox.features.reviews.service import Reviews
from jurybox.infra.web.call import Call
from jurybox.infra.web.feature import Feature
from jurybox.infra.web.parameters import DEFAULT_LIMIT, Limit, Listing, SequenceCursor
from jurybox.infra.web.routes import Routes

routes = Routes(
    "Reviews", "Count the independent evidence in a fact-checker's report, and decide what should happen next."
)
feature = Feature(routes, Reviews)

ReviewId = Annotated[str, Path(description="The review's `id`.")]


@routes.post(
    "/v1/reviews",
    scope="vote",
    touches="new",
    status=201,
    body=ReviewRequest,
    reply=Review,
    examples=examples.REVIEWS,
    idempotent=True,
    problems=[402, 410],
)
async def create_review(call: Call) -> Response:
    """Review a fact-checker's report.

    Act on `action`, and put `question` to the accountable person. Naming an `ensemble` also needs the scope `spend`.
    """
    return _created_response(
        call, await call.service(Reviews).create(call.content, call.caller, may_spend=_may_spend(call))
    )


@routes.get("/v1/reviews", scope="read", touches="listed", reply=Listing[ListedReview])
async def list_reviews(
    call: Call,
    action: Annotated[Action | None, Query(description="Keep the reviews whose latest action is this.")] = None,
    open: Annotated[
        bool | None,
        Query(description="Keep the reviews whose question is waiting for an answer, or with false the other reviews."),
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: SequenceCursor = None,
) -> Response:
    """List reviews, newest first.

    With a filter, a page may be short or empty. Keep following `next_cursor` until it is null.
    """
    before = int(cursor) if cursor else None
    page = await call.service(Reviews).newest(call.key.reach, limit, before, action=action, is_open=open)
    next_cursor = None if page.next_before is None else str(page.next_before)
    return call.reply(Listing(items=[listed_reply(history) for history in page.histories], next_cursor=next_cursor))


@routes.get("/v1/reviews/{id}", scope="read", reply=ReviewInFull, problems=[410])
async def get_review(call: Call, id: ReviewId) -> Response:
    """Read a review as last decided, with its request and its answers."""
    return call.reply(full_reply(await call.service(Reviews).get(id)))


@routes.post(
    "/v1/reviews/{id}/answer",
    scope="label",
    status=201,
    body=AnswerRequest,
    reply=Review,
    examples=examples.ANSWERS,
    idempotent=True,
    problems=[409, 410],
)
async def answer_review(call: Call, id: ReviewId) -> Response:
    """Answer a review's question, and decide the review again.

    `before` is the previous decision. An ensemble is asked again if the key also has the scope `spend`.
    """
    answer = validate(AnswerRequest, call.data())
    return _created_response(
        call, await call.service(Reviews).answer(id, answer, call.caller, may_spend=_may_spend(call))
    )


def _may_spend(call: Call) -> bool:
    """Return whether the caller's key has the scope `spend`, which asking models needs."""
    return "spend" in call.key.scopes


def _created_response(call: Call, review: StoredReview) -> Response:
    """Return the HTTP response for a new or answered review, with its address in the Location header."""
    return call.reply(review_reply(review), location=f"/v1/reviews/{review.history.id}")

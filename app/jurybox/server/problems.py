"""The conversion of every error to an RFC 9457 problem response."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any, NotRequired

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Match, Route
from typing_extensions import TypedDict

from jurybox.core.errors import Fault, InvalidInput, quote
from jurybox.core.formats.strict_json import dumps
from jurybox.infra.errors import NO_SUCH_ROUTE, Problem
from jurybox.server.chat_errors import ChatErrors

MEDIA_TYPE = "application/problem+json"


class FaultDetail(TypedDict):
    """Where in the request a fault is, and what it is. Each of `suggestions` holds options that would settle it."""

    loc: list[str | int]
    msg: str
    suggestions: NotRequired[list[dict[str, str]]]


class ProblemDetails(TypedDict):
    """An error, as in RFC 9457. A 422 also has `errors`."""

    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[FaultDetail]]


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, faults: Iterable[Fault] = ()
) -> Response:
    """Build an RFC 9457 problem response. Any `faults` in the request are listed under `errors`."""
    details = ProblemDetails(type="about:blank", title=HTTPStatus(status).phrase, status=status, detail=detail)
    if errors := [_fault_detail(fault) for fault in faults]:
        details["errors"] = errors
    return Response(dumps(details), status, headers, MEDIA_TYPE)


def _fault_detail(fault: Fault) -> FaultDetail:
    """Convert a fault into its entry in a problem response: its place, its message and any suggested options."""
    detail = FaultDetail(loc=list(fault.loc), msg=fault.explanation())
    if fault.suggestions:
        detail["suggestions"] = [dict(suggestion.options) for suggestion in fault.suggestions]
    return detail


def _parameter_fault(detail: Mapping[str, Any]) -> Fault:
    """Convert one of FastAPI's errors about a path or query parameter to a `Fault`."""
    if isinstance(cause := detail.get("ctx", {}).get("error"), InvalidInput):
        return Fault(detail["loc"], str(cause))
    return Fault(detail["loc"], f"{detail['msg']}; got {quote(detail['input'])}.")


def answer_errors_as_problems(app: FastAPI) -> None:
    """Install the handlers that turn an app's errors into problem responses, or into a chat protocol's own form.

    Call this after adding the other middleware, whose refusals must pass through `ChatErrors` too.
    """
    app.add_middleware(ChatErrors)

    @app.exception_handler(Problem)
    async def refused(_: Request, error: Problem) -> Response:
        """Answer a `Problem` with its own status, message and headers."""
        return problem(error.status, str(error), error.headers)

    @app.exception_handler(InvalidInput)
    async def invalid(_: Request, error: InvalidInput) -> Response:
        """Answer invalid input with status 422 and the list of its faults."""
        return problem(422, str(error), faults=error.faults)

    @app.exception_handler(RequestValidationError)
    async def invalid_parameter(request: Request, error: RequestValidationError) -> Response:
        """Answer a path or query parameter that FastAPI rejected as any other invalid input."""
        return await invalid(request, InvalidInput(map(_parameter_fault, error.errors())))

    @app.exception_handler(ClientDisconnect)
    async def abandoned(_: Request, __: ClientDisconnect) -> Response:
        """Answer with status 400 when the caller disconnects before its whole body has arrived."""
        return problem(400, "The connection closed before the whole body arrived.")

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        """Answer the router's own errors, such as an unknown path or a method that the path does not take."""
        if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            # The router names only the first route on this path.
            on_path = (route for route in app.routes if route.matches(request.scope)[0] is Match.PARTIAL)
            methods = {method for route in on_path if isinstance(route, Route) for method in route.methods or ()}
            allowed = ", ".join(sorted(methods) or ["GET"])
            return problem(error.status_code, f"This path takes {allowed}.", {"Allow": allowed})
        if error.status_code == HTTPStatus.NOT_FOUND:
            return problem(error.status_code, NO_SUCH_ROUTE)
        return problem(error.status_code, error.detail, error.headers)

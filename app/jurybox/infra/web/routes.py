"""Declaring a route once, for both its enforcement and its documentation."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, Unpack

from starlette.responses import Response

from jurybox.infra.auth import Scope

Endpoint = Callable[..., Awaitable[Response]]
E = TypeVar("E", bound=Endpoint)
Method = Literal["GET", "POST", "PUT", "DELETE"]

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"


@dataclass(frozen=True, slots=True)
class Operation:
    """A route. Its endpoint's name is the operation's id, and its docstring's first line the summary."""

    method: Method
    path: str
    endpoint: Endpoint
    tag: str
    scope: Scope | None
    """None leaves the route open to callers with no key."""
    status: int = 200
    other_statuses: Sequence[int] = ()
    """Further successes, with the same reply."""
    reply: Any = None
    """The type of the JSON reply, for the schema."""
    produces: str = JSON
    body: Any = None
    """The type of the JSON body, for the schema. The endpoint reads and validates the body itself."""
    examples: Mapping[str, object] = field(default_factory=dict)
    """Bodies that succeed, by title."""
    uploads: Mapping[str, str | None] = field(default_factory=dict)
    """For a body that is a file: an example of each media type accepted, or None for a binary one."""
    form: bool = False
    """The body is a page's form."""
    idempotent: bool = False
    """Takes an Idempotency-Key."""
    problems: Sequence[int] = ()
    """Error statuses beyond those that any route can give."""
    documented: bool = True

    @property
    def accepts(self) -> list[str]:
        return [JSON] if self.body else [FORM] if self.form else list(self.uploads)


class _Declaration(TypedDict):
    scope: Scope | None
    status: NotRequired[int]
    other_statuses: NotRequired[Sequence[int]]
    reply: NotRequired[Any]
    produces: NotRequired[str]
    body: NotRequired[Any]
    examples: NotRequired[Mapping[str, object]]
    uploads: NotRequired[Mapping[str, str | None]]
    form: NotRequired[bool]
    idempotent: NotRequired[bool]
    problems: NotRequired[Sequence[int]]
    documented: NotRequired[bool]


class Routes:
    """A feature's operations. An endpoint takes `call: Call`, then path and query parameters as FastAPI reads them."""

    def __init__(self, tag: str, description: str) -> None:
        self.tag = tag
        self.description = description
        self.operations: list[Operation] = []

    def get(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        return self._declare("GET", path, declaration)

    def post(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        return self._declare("POST", path, declaration)

    def put(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        return self._declare("PUT", path, declaration)

    def delete(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        return self._declare("DELETE", path, declaration)

    def _declare(self, method: Method, path: str, declaration: _Declaration) -> Callable[[E], E]:
        def register(endpoint: E) -> E:
            self.operations.append(Operation(method, path, endpoint, self.tag, **declaration))
            return endpoint

        return register

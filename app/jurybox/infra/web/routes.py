"""Route declarations. One declaration drives both the checks on a request and the OpenAPI schema."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, Unpack

from starlette.responses import Response

from jurybox.infra.auth import Scope

Endpoint = Callable[..., Awaitable[Response]]
E = TypeVar("E", bound=Endpoint)
Method = Literal["GET", "POST", "PUT", "DELETE"]
Touches = Literal["path", "body", "new", "listed", "nothing", "everything"]
"""What stored data a route touches, which decides what `server/access.py` lets a key that is limited to panels do.

- `path`: the `{panel}`, `{id}` or ensemble's `{name}` in its path. It looks up an uploaded file's ids in that panel.
- `body`: the panel or ensemble that its JSON body names.
- `new`: what it creates, in the panel or through the ensemble that its JSON body must name.
- `listed`: whatever its query finds, and the endpoint makes `call.key.reach` a part of that query.
- `nothing`: no panel's data.
- `everything`: all panels' data, so it is closed to a limited key. So is a `path` route whose path names nothing.
"""

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"


@dataclass(frozen=True, slots=True)
class Operation:
    """One route of the API. Its endpoint's name is the operation's id, and its docstring's first line the summary."""

    method: Method
    path: str
    endpoint: Endpoint
    tag: str
    scope: Scope | tuple[Scope, ...] | None
    """The scope that the caller's key needs, or several of which it needs one. None opens the route to anyone."""
    touches: Touches = "path"
    status: int = 200
    other_statuses: Sequence[int] = ()
    """The other success statuses that the route can give, with the same type of reply."""
    reply: Any = None
    """The type of the JSON reply, for the schema."""
    produces: str = JSON
    body: Any = None
    """The type of the JSON body, for the schema. The endpoint reads and validates the body itself."""
    examples: Mapping[str, object] = field(default_factory=dict)
    """Example bodies that succeed, by title."""
    uploads: Mapping[str, str | None] = field(default_factory=dict)
    """The media types accepted when the body is a file, each with an example, or with None if it is binary."""
    form: bool = False
    """Whether the body is a form that a page posts."""
    idempotent: bool = False
    """Whether the route takes an Idempotency-Key."""
    problems: Sequence[int] = ()
    """The error statuses that this route can give, beyond those that any route can."""
    documented: bool = True

    @property
    def scopes(self) -> tuple[Scope, ...]:
        """The scopes of which the caller's key needs one. There are none if the route needs no key."""
        return (self.scope,) if isinstance(self.scope, str) else self.scope or ()

    @property
    def accepts(self) -> list[str]:
        """The media types that the request's body may have. The list is empty if the route takes no body."""
        return [JSON] if self.body else [FORM] if self.form else list(self.uploads)


class _Declaration(TypedDict):
    """The fields of `Operation` that a route's decorator takes as keywords."""

    scope: Scope | tuple[Scope, ...] | None
    touches: NotRequired[Touches]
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
        """Return a decorator that declares its function as the endpoint for GET on this path."""
        return self._declare("GET", path, declaration)

    def post(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        """Return a decorator that declares its function as the endpoint for POST on this path."""
        return self._declare("POST", path, declaration)

    def put(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        """Return a decorator that declares its function as the endpoint for PUT on this path."""
        return self._declare("PUT", path, declaration)

    def delete(self, path: str, **declaration: Unpack[_Declaration]) -> Callable[[E], E]:
        """Return a decorator that declares its function as the endpoint for DELETE on this path."""
        return self._declare("DELETE", path, declaration)

    def _declare(self, method: Method, path: str, declaration: _Declaration) -> Callable[[E], E]:
        """Return a decorator that adds an endpoint to `operations`, and leaves the function unchanged."""

        def register(endpoint: E) -> E:
            self.operations.append(Operation(method, path, endpoint, self.tag, **declaration))
            return endpoint

        return register

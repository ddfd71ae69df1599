"""jurybox counts the votes of models. What this module exports is the whole public Python interface."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.3.0"

__all__ = [
    "ApiError",
    "AsyncClient",
    "Ballot",
    "Client",
    "Election",
    "ElectionRequest",
    "InvalidInput",
    "Jury",
    "Panel",
    "Poll",
    "Result",
    "Review",
    "RuleName",
    "__version__",
    "judge",
    "tally",
]

if TYPE_CHECKING:
    from jurybox.client import ApiError, AsyncClient, Ballot, Client, Election, ElectionRequest, Poll, Review, RuleName
    from jurybox.core.errors import InvalidInput
    from jurybox.core.voting import Result
    from jurybox.features.judging.library import judge
    from jurybox.library.counting import tally
    from jurybox.library.jury import Jury
    from jurybox.library.panel import Panel
else:
    _HOMES = {
        "InvalidInput": "core.errors",
        "Jury": "library.jury",
        "Panel": "library.panel",
        "Result": "core.voting",
        "judge": "features.judging.library",
        "tally": "library.counting",
    }

    _ABSENT = () if find_spec(f"{__name__}.core") else tuple(_HOMES)
    __all__ = [name for name in __all__ if name not in _ABSENT]

    # Hidden from type checkers, which would otherwise accept any misspelt name.
    def __getattr__(name: str) -> object:
        """Import on first use, so that the command line and the client start without the engine."""
        if name in _ABSENT:
            raise ImportError(f"jurybox.{name} needs the full package, and only jurybox-client is installed.")
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'client')}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

"""The core, for callers with no server."""

from jurybox.core.voting import InvalidInput, Result
from jurybox.library.counting import tally

__all__ = ["InvalidInput", "Result", "tally"]

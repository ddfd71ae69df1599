"""Keeps the second half of a double click from acting on the page that the first half led to.

For a moment after a page appears, its forms do nothing. The style sheet and `keys.js` see to that in the browser. A
browser with scripts off still sends a form for its access key, so the server checks too.
"""

from pydantic import BaseModel

from jurybox.infra import clock
from jurybox.infra.errors import Conflict

PAUSE_SECONDS = 0.9
"""The length of the pause. The animation `pause` in `pages.css` must be no shorter."""


class PausedForm(BaseModel):
    """A form that says when its page was drawn, in seconds of Unix time."""

    drawn_at: float = 0

    def refuse_if_too_soon(self) -> None:
        """Raise Conflict if the form came back before anyone could have read its page."""
        if 0 <= seconds_now() - self.drawn_at < PAUSE_SECONDS:
            raise Conflict("That came too soon after the page appeared, so it looked like a double press. Try again.")


def seconds_now() -> float:
    """Return the present Unix time, which a page puts in its forms as `drawn_at`."""
    return clock.now().timestamp()

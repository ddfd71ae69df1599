"""What is fixed when a poll opens. It is the contents of the poll's record in the audit log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import complete
from jurybox.core.voting import ElectionSettings
from jurybox.features.polls.closing import Close

_CLOSELY_WATCHED_SEATS = 2_000
_LOOKS_PER_DOUBLING = 64


@dataclass(frozen=True, slots=True)
class PollConfig:
    request: dict[str, Any]
    """As it was sent."""
    in_force: Close
    """`when_full` for a poll that was drawn for the audit, whatever it asked for."""
    order: list[str]
    """The electorate, most useful first; empty where the voters are not named."""
    calibration: int | None
    """The version that counts it. With None, a panel that is calibrated meanwhile changes nothing."""
    needs_recounts: bool
    """Whether a ballot that is valid alone might be uncountable with the others."""
    inherits_outcome: bool = True
    """False where whoever opened it may only vote."""
    task: dict[str, Any] | None = None
    """What the panel's task said of the poll's criterion when it opened: its labels, aliases or scale."""
    inherited: tuple[str | None, bool] | None = None
    """The fields of the `Inherited` that its election would have had when the poll opened."""
    format: Literal[1] = 1

    @property
    def seats(self) -> int:
        return len(self.order) or self.request["seats"]

    def may_close_at(self, received: int) -> bool:
        """Whether to look for the close at this many ballots.

        A look reads every seat, so a very large poll takes one only when its ballots have grown by about 1%.
        """
        if received == self.seats or self.in_force == "when_full":
            return received == self.seats
        stride = max((1 << received.bit_length()) // (2 * _LOOKS_PER_DOUBLING), 1)
        return self.seats <= _CLOSELY_WATCHED_SEATS or received % stride == 0

    def silent(self, ballots: Sequence[dict[str, Any]]) -> list[str] | int:
        """The voters who have cast none of these ballots; where they are not named, how many."""
        voted = {ballot["voter"] for ballot in ballots}
        return [voter for voter in self.order if voter not in voted] or self.seats - len(ballots)

    def election(self, ballots: Sequence[object], silent: int = 0) -> dict[str, Any]:
        """The request for an election over these ballots, and that many unnamed seats that sent none."""
        election = election_of(self.request, ballots)
        if election.get("panel"):
            election = complete(election, Task.model_construct(**self.task) if self.task else None).request
        if silent:
            election["profile"]["silent"] = silent
        if self.calibration is not None:
            election["options"] = (election.get("options") or {}) | {"calibration": self.calibration}
        return election


def election_of(poll_request: dict[str, Any], ballots: Sequence[object]) -> dict[str, Any]:
    terms = {name: value for name, value in poll_request.items() if name in ElectionSettings.model_fields}
    candidates = poll_request.get("candidates")
    return terms | {"profile": ({"candidates": candidates} if candidates else {}) | {"ballots": ballots}}

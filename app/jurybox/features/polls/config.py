"""The settings that are fixed when a poll opens. They are the contents of the poll's record in the audit log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from jurybox.core.jury.pricing.schedule import Schedule
from jurybox.core.jury.pricing.search import StoppingPoint
from jurybox.core.tasks import Task
from jurybox.core.tasks.requests import complete
from jurybox.core.voting import ElectionSettings
from jurybox.features.polls.closing import Close

_CLOSELY_WATCHED_SEATS = 2_000
_LOOKS_PER_DOUBLING = 64


@dataclass(frozen=True, slots=True)
class PollConfig:
    """A poll's request, with everything that was decided or looked up when it opened."""

    request: dict[str, Any]
    """The request that opened the poll, as it was sent."""
    in_force: Close
    """The closing policy. It is `when_full` for a poll that was drawn for the audit, whatever the request asked for."""
    order: list[str]
    """The electorate in asking order, most useful first. It is empty where the voters are not named."""
    calibration: int | None
    """The version of the calibration that counts the poll. With None, no calibration does, even if the panel gets one
    meanwhile.
    """
    needs_recounts: bool
    """Whether a ballot that is valid alone might be uncountable with the others."""
    inherits_outcome: bool = True
    """Whether the poll's election may inherit its item's outcome. False where whoever opened the poll may only vote."""
    task: dict[str, Any] | None = None
    """What the panel's task said of the poll's criterion when it opened: its labels, aliases or scale."""
    inherited: tuple[str | None, bool] | None = None
    """The fields of the `Inherited` that its election would have had when the poll opened."""
    at_once: int = 1
    """How many voters at the head of `order` are asked in any case."""
    stops: Sequence[Sequence[Any]] = ()
    """The fields of each `StoppingPoint` that was learned for `order`."""
    format: Literal[1] = 1
    text_erased: bool = False
    """Whether the poll's text has been erased. This field and those after it are stored only then."""
    text_facts: dict[str, Any] | None = None
    """The `TextFacts` of the erased metadata, which the poll's election needs for its panel's record."""
    has_lost_names: bool = False
    """Whether some candidate's name was erased, so that no further ballot can be read."""

    @property
    def schedule(self) -> Schedule:
        """Return the poll's schedule: the order of its voters, how many are asked at once, and its stopping points."""
        return Schedule(self.order, self.at_once, [StoppingPoint(*stop) for stop in self.stops])

    @property
    def seats(self) -> int:
        """Return the number of seats: that of the voters in the order or, with no order, the request's `seats`."""
        return len(self.order) or self.request["seats"]

    def may_close_at(self, received: int) -> bool:
        """Tell whether to check if the poll can close, now that it has this many ballots.

        A check reads every seat, so a very large poll makes one only when its ballots have grown by about 1%.
        """
        if received == self.seats or self.in_force == "when_full":
            return received == self.seats
        stride = max((1 << received.bit_length()) // (2 * _LOOKS_PER_DOUBLING), 1)
        return self.seats <= _CLOSELY_WATCHED_SEATS or received % stride == 0

    def silent(self, ballots: Sequence[dict[str, Any]]) -> list[str] | int:
        """Return the voters who have cast none of these ballots, or their number where voters are not named."""
        voted = {ballot["voter"] for ballot in ballots}
        return [voter for voter in self.order if voter not in voted] or self.seats - len(ballots)

    def election(self, ballots: Sequence[object], silent: int = 0) -> dict[str, Any]:
        """Return the request for the poll's election over these ballots, completed by its task and calibration.

        `silent` is the number of unnamed seats that sent no ballot.
        """
        election = election_of(self.request, ballots)
        if election.get("panel"):
            election = complete(election, Task.model_construct(**self.task) if self.task else None).request
        if silent:
            election["profile"]["silent"] = silent
        if self.calibration is not None:
            election["options"] = (election.get("options") or {}) | {"calibration": self.calibration}
        return election


def election_of(poll_request: dict[str, Any], ballots: Sequence[object]) -> dict[str, Any]:
    """Return an election's request that has a poll's settings and candidates, and these ballots."""
    settings = {name: value for name, value in poll_request.items() if name in ElectionSettings.model_fields}
    candidates = poll_request.get("candidates")
    return settings | {"profile": ({"candidates": candidates} if candidates else {}) | {"ballots": ballots}}

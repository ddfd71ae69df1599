"""What fixed labels add to the weighted vote: how common each label is, and how each judge leans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from jurybox.core.record.observation import Observation

Table = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, slots=True)
class Leans:
    """Each label's score starts at its `base`, and a judge that says one label adds `judges[voter][said][label]`.

    Both are in the order of `labels`, and sum to zero over them. Any other candidate gets neither.
    """

    labels: tuple[str, ...]
    base: tuple[float, ...]
    judges: Mapping[str, Table]

    def places(self, candidates: Sequence[str]) -> list[int | None]:
        """Each candidate's position among the labels, whatever its case."""
        known = {label.casefold(): place for place, label in enumerate(self.labels)}
        return [known.get(candidate.casefold()) for candidate in candidates]

    def declared(self, election: Observation) -> Observation:
        """An election that declares no candidates, with the labels that nobody chose: one of those may be likeliest."""
        if not election.open_ended:
            return election
        chosen = set(self.places(election.candidates)) - {None}
        unchosen = [label for place, label in enumerate(self.labels) if place not in chosen]
        return replace(election, candidates=(*election.candidates, *unchosen)) if chosen else election

    def threat(self, voter: str, leader: int | None, *, has_strangers: bool) -> float:
        """The most that a judge's lean can add to any rival's margin over the leader. It may be negative.

        Where some candidate is no label, a vote for it adds nothing, and it is a rival that gains nothing.
        """
        margins = [0.0] if has_strangers or voter not in self.judges else []
        for row in self.judges.get(voter, ()):
            rivals = [term for place, term in enumerate(row) if place != leader] + [0.0] * has_strangers
            margins.append(max(rivals) - (0.0 if leader is None else row[leader]))
        return max(margins)

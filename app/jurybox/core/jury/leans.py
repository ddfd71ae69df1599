"""Defines what fixed labels add to the weighted vote: how common each label is, and how each judge leans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from jurybox.core.record.observation import Observation
from jurybox.core.tasks.vocabulary import label_keys
from jurybox.core.voting.names import fold

LeanTable = tuple[tuple[float, ...], ...]
"""One judge's leans: a row for the label that it said, and a column for the label whose score gains."""


@dataclass(frozen=True, slots=True)
class Leans:
    """The terms that a calibration adds for its labels: a base rate for each label, and leans for each judge.

    Each label's score starts at its `base`, and a judge that says one label adds `judges[voter][said][label]`.

    Both are in the order of `labels`, and sum to zero over them. Any other candidate gets neither.
    """

    labels: tuple[str, ...]
    base: tuple[float, ...]
    judges: Mapping[str, LeanTable]
    any_spelling: bool = False
    """Whether a label is found in every spelling that counts as one. Formats 1 and 2 ignored only its case, and their
    stored elections must still be recounted that way."""
    systems: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """What is added to `base` for the items of each system, under the system's folded name."""

    def of_system(self, system: str | None) -> tuple[float, ...] | None:
        """Return what a system adds to each label's base, or None where it has no terms of its own."""
        return self.systems.get(fold(system)) if system and self.systems else None

    def places(self, election: Observation) -> Sequence[int | None]:
        """Return each candidate's position among the labels, or None for a candidate that is no label."""
        return find_labels(self.labels, election.candidates, self.any_spelling, is_whole_set=not election.open_ended)

    def declared(self, election: Observation) -> Observation:
        """Return an open-ended election with the labels that nobody chose added as candidates, since one may be
        likeliest.

        An election that declares its candidates, or in which nobody chose a label, is returned unchanged.
        """
        if not election.open_ended:
            return election
        chosen = set(self.places(election)) - {None}
        unchosen = [label for place, label in enumerate(self.labels) if place not in chosen]
        return replace(election, candidates=(*election.candidates, *unchosen)) if chosen else election

    def threat(self, voter: str, leader: int | None, *, has_strangers: bool) -> float:
        """Return the most that a judge's lean can add to any rival's margin over the leader. It may be negative.

        Where some candidate is no label, a vote for it adds nothing, and it is a rival that gains nothing.
        """
        margins = [0.0] if has_strangers or voter not in self.judges else []
        for row in self.judges.get(voter, ()):
            rivals = [term for place, term in enumerate(row) if place != leader] + [0.0] * has_strangers
            margins.append(max(rivals) - (0.0 if leader is None else row[leader]))
        return max(margins)


def find_labels(
    labels: Sequence[str], names: Sequence[str], any_spelling: bool, *, is_whole_set: bool = False
) -> list[int | None]:
    """Return each name's position among the labels, or None for a name that is none of them.

    A name first matches a label whatever its case. With `any_spelling`, it otherwise matches the one label that has its
    key from `label_keys`. Where the names are the whole set on offer, they are keyed together, so that `1` among 1, 2
    and 3 is not `yes`. Free-text answers are keyed one by one, so that a stray answer changes no other's match.
    """
    by_case = {label.casefold(): place for place, label in enumerate(labels)}
    places = [by_case.get(name.casefold()) for name in names]
    if not any_spelling or None not in places:
        return places
    sets = [names] if is_whole_set else [[name] for name in names]
    by_key = [place for each in sets for place in _find_by_key(labels, each)]
    return [other if place is None else place for place, other in zip(places, by_key, strict=True)]


def _find_by_key(labels: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """Return the position of the label that shares each name's key, or None where no label does, or several do."""
    keys = label_keys([*labels, *names])
    of_labels = keys[: len(labels)]
    return [of_labels.index(key) if of_labels.count(key) == 1 else None for key in keys[len(labels) :]]

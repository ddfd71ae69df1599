"""An observation as flat rows, which are quick to store and to turn into columns. Its outcome is kept apart."""

from msgspec import Struct, msgpack

from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import ABSTAINED, FAILED, NO_CHOICE, NONE, SPLIT, UNHEARD

FORMAT = 2
"""Raise it when this shape changes, or how a stored election is read. Stored observations are then made again."""

_WITHOUT_CHOICE = {"counted": NO_CHOICE, "abstained": ABSTAINED, "failed": FAILED, "unheard": UNHEARD}


class Packed(Struct, omit_defaults=True, gc=False):
    """The rows of a `PanelRecord` that one election adds, with seats counted from its own first."""

    candidates: tuple[str, ...]
    voters: tuple[str, ...]
    choices: tuple[int, ...]
    topic: str | None = None
    system: str | None = None
    group: str | None = None
    criterion: str | None = None
    scale: tuple[float, float] | None = None
    open_ended: bool = False
    has_scores: bool = False
    simulated: bool = False
    splits: tuple[tuple[int, int], ...] = ()
    probabilities: tuple[tuple[int, int, float], ...] = ()
    sittings: tuple[tuple[int, int, int, int], ...] = ()
    grades: tuple[tuple[int, float], ...] = ()
    facts: tuple[tuple[float | None, str | None], ...] = ()
    served_models: tuple[tuple[int, str], ...] = ()
    lettered: bool = False


encode = msgpack.Encoder().encode
decode = msgpack.Decoder(Packed).decode


def pack(observation: Observation) -> Packed:
    """Everything but the outcome."""
    choices: list[int] = []
    splits: list[tuple[int, int]] = []
    probabilities: list[tuple[int, int, float]] = []
    sittings: list[tuple[int, int, int, int]] = []
    grades: list[tuple[int, float]] = []
    for seat, (_, state, shares, distribution, compared, grade) in enumerate(observation.votes):
        if len(shares) == 1:
            choices.append(shares[0][0])
        else:
            choices.append(SPLIT if shares else _WITHOUT_CHOICE[state])
            splits += [(seat, candidate) for candidate, _ in shares]
        if distribution:
            probabilities += [(seat, candidate, chance) for candidate, chance in enumerate(distribution) if chance]
        if compared:
            sittings += [(seat, first, second, NONE if won is None else won) for first, second, won in compared]
        if grade is not None:
            grades.append((seat, grade))
    lengths, authors = observation.lengths, observation.authors
    unknown = (None,) * max(len(lengths), len(authors))
    return Packed(
        observation.candidates,
        tuple([vote.voter for vote in observation.votes]),
        tuple(choices),
        topic=observation.topic,
        system=observation.system,
        group=observation.group,
        criterion=observation.criterion,
        scale=observation.scale,
        open_ended=observation.open_ended,
        has_scores=observation.has_scores,
        simulated=observation.simulated,
        splits=tuple(splits),
        probabilities=tuple(probabilities),
        sittings=tuple(sittings),
        grades=tuple(grades),
        facts=tuple(zip(lengths or unknown, authors or unknown, strict=True)),
        served_models=observation.served_models,
        lettered=observation.lettered,
    )

"""An observation is what the statistics keep of one election. Its outcome is kept apart, in a `RecordRow`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct, msgpack

from jurybox.core.record.panel_record import ABSTAINED, FAILED, NO_CHOICE, NONE, SPLIT, UNHEARD
from jurybox.core.voting import Item, Sitting
from jurybox.core.voting.profile import State

FORMAT = 4
"""The version of stored observations. Raise it when their shape changes, or how a stored election is read: they are
then made again from the audit log."""

ANONYMOUS = ""
"""The voter of a ballot that names none, and of a seat that nobody has taken yet."""

ELSEWHERE = -1
"""The outcome of an election in which no candidate was right."""

CODE_OF_STATE: dict[State, int] = {"counted": NO_CHOICE, "abstained": ABSTAINED, "failed": FAILED, "unheard": UNHEARD}
"""What `Observation.choices` holds for a seat that chose no candidate."""

_STATE_OF_CODE = {code: state for state, code in CODE_OF_STATE.items()}

Shares = tuple[tuple[int, float], ...]
"""Candidates' positions, each with its share of one ballot."""


class ObservedSeat(NamedTuple):
    """One seat of an observation, with all that it said.

    `shares` is its ballot read as a choice: empty unless the ballot was counted and can be read so.
    """

    voter: str
    state: State = "counted"
    shares: Shares = ()
    distribution: tuple[float, ...] = ()
    sittings: tuple[Sitting, ...] = ()
    grade: float | None = None


class Observation(Struct, omit_defaults=True, gc=False):
    """One election as flat rows, which are quick to store and to turn into the columns of a `PanelRecord`.

    Seats and candidates go by their positions in `voters` and `candidates`. Treat it as immutable.
    """

    candidates: tuple[str, ...]
    voters: tuple[str, ...]
    choices: tuple[int, ...]
    """Each seat's candidate, or else `SPLIT` or a value of `CODE_OF_STATE`."""
    item: Item = Item()
    scale: tuple[float, float] | None = None
    open_ended: bool = False
    """True where the candidates are only what the voters said, so that all of them may be wrong."""
    has_scores: bool = False
    """True where some ballot gave scores, of which only the highest is kept."""
    simulated: bool = False
    splits: tuple[tuple[int, int], ...] = ()
    """Rows of a seat, and one of the candidates that share its choice equally."""
    probabilities: tuple[tuple[int, int, float], ...] = ()
    """Rows of a seat, a candidate and the probability that the seat gave it. Zeros are left out."""
    sittings: tuple[tuple[int, int, int, int], ...] = ()
    """Rows of a seat, the candidates shown first and second, and the winner, which is `NONE` for a draw."""
    grades: tuple[tuple[int, float], ...] = ()
    """Rows of a seat and its grade."""
    facts: tuple[tuple[float | None, str | None], ...] = ()
    """Each candidate's length and author. It is empty where the request described no candidate."""
    served_models: tuple[tuple[int, str], ...] = ()
    """Rows of a seat and the name that its endpoint gave for the model."""
    lettered: bool = False
    """True where the candidates are an ensemble's letters, which may mean something else in each election."""
    choice_texts: tuple[str, ...] = ()
    """The text behind each letter, where all are short enough to be labels."""
    question: str | None = None
    """The `question_digest`, which groups the answers to one question."""
    has_response: bool | None = None
    """False where the item's `response` is blank, and None where it has none. Only stored observations say."""

    @classmethod
    def of_seats(cls, candidates: tuple[str, ...], seats: Sequence[ObservedSeat]) -> "Observation":
        """Flatten seats into an observation. It is the inverse of `seats`."""
        choices: list[int] = []
        splits: list[tuple[int, int]] = []
        probabilities: list[tuple[int, int, float]] = []
        sittings: list[tuple[int, int, int, int]] = []
        grades: list[tuple[int, float]] = []
        for seat, (_, state, shares, distribution, compared, grade) in enumerate(seats):
            if len(shares) == 1:
                choices.append(shares[0][0])
            else:
                choices.append(SPLIT if shares else CODE_OF_STATE[state])
                splits += [(seat, candidate) for candidate, _ in shares]
            if distribution:
                probabilities += [(seat, candidate, chance) for candidate, chance in enumerate(distribution) if chance]
            if compared:
                sittings += [(seat, first, second, NONE if won is None else won) for first, second, won in compared]
            if grade is not None:
                grades.append((seat, grade))
        return cls(
            candidates,
            tuple([seat.voter for seat in seats]),
            tuple(choices),
            splits=tuple(splits),
            probabilities=tuple(probabilities),
            sittings=tuple(sittings),
            grades=tuple(grades),
        )

    @property
    def is_complete(self) -> bool:
        """Tell whether the election has no unheard seat, which is one that a poll closed without waiting for."""
        return UNHEARD not in self.choices

    def seats(self) -> list[ObservedSeat]:
        """Return the election as one `ObservedSeat` for each seat, for code that weighs one election at a time."""
        seats = list(map(_plain_seat, self.voters, self.choices))
        if not (self.splits or self.probabilities or self.sittings or self.grades):
            return seats
        chosen: list[list[int]] = [[] for _ in seats]
        stated: dict[int, list[float]] = {}
        compared: list[list[Sitting]] = [[] for _ in seats]
        for seat, candidate in self.splits:
            chosen[seat].append(candidate)
        for seat, candidate, chance in self.probabilities:
            if seat not in stated:
                stated[seat] = [0.0] * len(self.candidates)
            stated[seat][candidate] = chance
        for seat, first, second, won in self.sittings:
            compared[seat].append(Sitting(first, second, None if won == NONE else won))
        grades = dict(self.grades)
        return [
            ObservedSeat(
                seat.voter,
                seat.state,
                seat.shares or tuple([(candidate, 1 / len(chosen[at])) for candidate in chosen[at]]),
                tuple(stated.get(at, ())),
                tuple(compared[at]),
                grades.get(at),
            )
            for at, seat in enumerate(seats)
        ]


encode_observation = msgpack.Encoder().encode
decode_observation = msgpack.Decoder(Observation).decode


@lru_cache(maxsize=8192)  # A panel casts the same few votes endlessly.
def _plain_seat(voter: str, choice: int) -> ObservedSeat:
    """Build a seat from only its voter and its code in `Observation.choices`."""
    return ObservedSeat(voter, _STATE_OF_CODE.get(choice, "counted"), ((choice, 1.0),) if choice >= 0 else ())

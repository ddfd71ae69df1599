"""The verdict of a review's judges, and the choice of which judge sees which piece of evidence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from math import ceil
from typing import Literal

from jurybox.core.evidence.actions import Action, strictness

Agreement = Literal["stable", "information_gap", "divided", "no_quorum"]

SUPERMAJORITY = Fraction(7, 10)
SUBSPACE_SHARE = Fraction(2, 5)


@dataclass(frozen=True, slots=True)
class ReviewSeat:
    """One judge's part in a review: the action that it chose, and the evidence that it saw and cited."""

    action: Action | None
    """The action that the judge chose, or None where it failed or abstained."""
    weight: int = 1
    """The judge's voting weight, in any unit that all the seats share."""
    cites: frozenset[str] = frozenset()
    shown: frozenset[str] | None = None
    """The ids of the claims and findings that the judge saw, or None if it saw all of them."""


@dataclass(frozen=True, slots=True)
class Opinion:
    """How far a review's judges agreed, and their verdict if they have one."""

    agreement: Agreement
    verdict: Action | None = None
    explained_by: str | None = None
    """The piece whose readers voted one way while the rest voted another."""


def assign_pieces(pieces: Sequence[str], judges: Sequence[str], seed: int) -> dict[str, list[str]]:
    """Return the pieces of evidence that each judge is to see. A judge may be dealt none.

    Each piece goes to exactly ⌈0.4 n⌉ of the n judges, round-robin after a seeded shuffle.
    """
    readers = ceil(SUBSPACE_SHARE * len(judges))
    circle = _shuffled(judges, seed)
    dealt: dict[str, set[str]] = {judge: set() for judge in judges}
    for turn, piece in enumerate(_shuffled(pieces, seed)):
        for place in range(turn * readers, (turn + 1) * readers):
            dealt[circle[place % len(circle)]].add(piece)
    return {judge: [piece for piece in pieces if piece in dealt[judge]] for judge in judges}


def hear_panel(seats: Sequence[ReviewSeat], pieces: Iterable[str]) -> Opinion:
    """Return the judges' verdict, which needs a quorum and 70% of the voting weight, or why they have none.

    Where several of the `pieces` of evidence explain a split, the first is named.
    """
    voted = [seat for seat in seats if seat.action]
    if 2 * len(voted) <= len(seats):
        return Opinion("no_quorum")
    if verdict := _supermajority(voted):
        return Opinion("stable", verdict)
    seen = {piece for seat in voted for piece in seat.shown or ()}
    piece = next((piece for piece in pieces if piece in seen and _explains_split(piece, voted)), None)
    return Opinion("divided") if piece is None else Opinion("information_gap", explained_by=piece)


def _supermajority(voted: Sequence[ReviewSeat]) -> Action | None:
    """Return the action that has at least 70% of these seats' weight, or None."""
    weights: Counter[Action | None] = Counter()
    for seat in voted:
        weights[seat.action] += seat.weight
    needed = SUPERMAJORITY * sum(weights.values())
    return next((action for action, weight in weights.items() if weight >= needed), None)


def _explains_split(piece: str, voted: Sequence[ReviewSeat]) -> bool:
    """Return whether seeing one piece of evidence explains why the judges disagree.

    It does if those who saw it were all stricter than the rest, or all milder, and each side has a supermajority of its
    own.
    """
    readers = [seat for seat in voted if seat.shown is None or piece in seat.shown]
    others = [seat for seat in voted if seat.shown is not None and piece not in seat.shown]
    if not others:
        return False
    with_it, without_it = ({strictness(seat.action) for seat in side if seat.action} for side in (readers, others))
    is_separated = min(with_it) > max(without_it) or max(with_it) < min(without_it)
    return is_separated and bool(_supermajority(readers) and _supermajority(others))


def _shuffled(names: Iterable[str], seed: int) -> list[str]:
    """Shuffle names by a seeded hash, which unlike `random.shuffle` is the same in every version of Python."""
    return sorted(names, key=lambda name: sha256(f"{seed}:{name}".encode()).digest())

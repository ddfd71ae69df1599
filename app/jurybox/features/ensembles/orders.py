"""Chooses the order in which each seat is shown the options."""

import hashlib


def option_order(options: int, seat: int, seed: str) -> list[int]:
    """Return the options' positions in the request, in the order that `seat` sees them.

    Each run of `options` seats rotates one shuffle, a Latin square: every option has every slot once, so a liking for a
    slot favours no option. The shuffle sorts digests, which unlike `random.shuffle` is fixed across Python versions.
    """
    square, shift = divmod(seat, options)
    shuffled = sorted(range(options), key=lambda option: hashlib.sha256(f"{seed}:{square}:{option}".encode()).digest())
    return shuffled[shift:] + shuffled[:shift]

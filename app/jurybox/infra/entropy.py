"""Random digits for ids and salts. Each request needs several, so they are fetched from the system in bulk."""

import os

_DIGITS = 32
_FETCHED_AT_ONCE = 256

_unused: list[str] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unused.clear)


def random_hex() -> str:
    """Return 32 random hexadecimal digits that are fit for secrets. Any thread may call this."""
    while True:
        try:
            return _unused.pop()
        except IndexError:
            digits = os.urandom(_FETCHED_AT_ONCE * _DIGITS // 2).hex()
            _unused.extend([digits[at : at + _DIGITS] for at in range(0, len(digits), _DIGITS)])

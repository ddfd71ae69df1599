"""A comparison of the JSON that a release gave with the JSON that today's code gives."""

from math import isclose

_ABSENT = "(absent)"


def differences(then, now, where, tolerance=0.0):
    """Yield a line, `where.path: old -> new`, for each value that has changed or gone. New fields are no difference.

    Floats count as equal within `tolerance`, which is both relative and absolute.
    """
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            yield from differences(value, now.get(name, _ABSENT), f"{where}.{name}", tolerance)
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for position, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{where}.{position}", tolerance)
    elif not _is_same(then, now, tolerance):
        yield f"{where}: {then!r} -> {now!r}"


def _is_same(then, now, tolerance):
    """Return whether two JSON values are equal, floats within the tolerance. `true` is not 1."""
    if isinstance(then, float) and isinstance(now, float):
        return isclose(then, now, rel_tol=tolerance, abs_tol=tolerance)
    return then == now and isinstance(then, bool) == isinstance(now, bool)

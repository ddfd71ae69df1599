"""Measures of the time and memory that work takes. Those of another process need Linux."""

import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.perf_counter) -> float:
    """Call the function with the arguments, and return how far the clock moved."""
    began = clock()
    work(*arguments)
    return clock() - began


def cpu_seconds_of(pid: int) -> float:
    """Return the CPU time that a process and its descendants have used so far."""
    clock = ~pid << 3 | 2  # What clock_getcpuclockid(3) gives. /proc counts only hundredths of a second.
    children = (child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split())
    ticks_of_ended = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    ended = sum(map(int, ticks_of_ended)) / os.sysconf("SC_CLK_TCK")
    return time.clock_gettime(clock) + ended + sum(map(cpu_seconds_of, map(int, children)))


def own_peak_mebibytes() -> float:
    """Return the most memory that this process has held. A new process starts from its parent's size."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

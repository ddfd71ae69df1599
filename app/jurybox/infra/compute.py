"""Heavy work runs in other processes. A thread would not do: parsing and counting hold the interpreter's lock."""

import asyncio
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import ParamSpec, TypeVar

from jurybox.infra import logs
from jurybox.infra.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

START_METHOD = "spawn"
"""A plain fork would copy the server's sockets, and any lock that one of its threads holds."""

LARGEST_READ_INLINE = 256 * 1024
"""A larger body takes long enough to read that other requests would notice, so it goes to another process."""


class ComputePool:
    """Low-priority processes, started on first use, behind a queue that refuses rather than grows."""

    def __init__(self, processes: int, max_queue: int) -> None:
        self._processes = processes
        self._room = processes + max_queue
        self._executor: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function. Its arguments, result and errors must pickle."""
        if not self._room:
            raise Unavailable("Too much heavy work is waiting (JURYBOX_MAX_COMPUTE_QUEUE). Try again shortly.", 2)
        if self._executor is None:
            self._executor = ProcessPoolExecutor(self._processes, multiprocessing.get_context(START_METHOD), _settle_in)
        executor = self._executor
        self._room -= 1
        try:
            return await asyncio.wrap_future(executor.submit(partial(work, *args, **kwargs)))
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise Unavailable("The process doing this work was killed, perhaps for lack of memory.") from None
        finally:
            self._room += 1

    def kill(self) -> None:
        """End the work under way now, where `close` would wait for it. The pool can be used again."""
        if executor := self._executor:
            self._executor = None
            for process in list(executor._processes.values()):  # Only Python 3.14 has a public way.
                process.kill()
            executor.shutdown(wait=False, cancel_futures=True)

    async def close(self) -> None:
        if self._executor:
            await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)


def _settle_in() -> None:
    logs.configure("warning")
    # The pool is the parallelism; BLAS threads on top of it would take the server's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if os.name == "posix":
        os.nice(10)
        os.setpgid(0, 0)  # Ctrl-C is for the server, which lets this work finish.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

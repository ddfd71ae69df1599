"""Low-priority processes, started on first use, behind a queue that refuses rather than grows."""

import asyncio
import gc
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, ParamSpec, TypeVar

from jurybox.infra import logs
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

START_METHOD = "spawn"
"""A plain fork would copy the server's sockets, and any lock that one of its threads holds."""

_GRACE_SECONDS = 1.0
"""Abandoned work gets this long to end by itself, since its process takes about as long to replace."""


class ProcessPool:
    """Work whose caller is cancelled, or has disconnected, leaves the queue; if it has begun, its process is killed."""

    def __init__(self, processes: int, max_queue: int, niceness: int = 10) -> None:
        self._room = processes + max_queue
        self._free = asyncio.Semaphore(processes)
        self._niceness = niceness
        # Each process has an executor to itself, since killing one would break all that share one.
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: set[ProcessPoolExecutor] = set()
        self._reclaiming: set[asyncio.Task[None]] = set()

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function. Its arguments, result and errors must pickle."""
        if not self._room:
            raise Unavailable("Too much heavy work is waiting (JURYBOX_MAX_COMPUTE_QUEUE). Try again shortly.", 2)
        self._room -= 1
        try:
            return await unless_disconnected(self._run(partial(work, *args, **kwargs)))
        except BrokenProcessPool:
            raise Unavailable("The process doing this work was killed, perhaps for lack of memory.") from None
        finally:
            self._room += 1

    async def close(self) -> None:
        """End every process. Nobody is left to read what a busy one would give."""
        for executor in self._busy:
            _kill(executor)
        await asyncio.gather(*self._reclaiming)
        while self._idle:
            await asyncio.to_thread(self._idle.pop().shutdown)

    async def _run(self, work: Callable[[], T]) -> T:
        await self._free.acquire()
        executor, running = self._submit(work)
        self._busy.add(executor)
        result = asyncio.wrap_future(running)
        try:
            return await asyncio.shield(result)
        finally:
            if result.done():
                self._release(executor, result)
            else:
                reclaiming = asyncio.create_task(self._reclaim(executor, result))
                self._reclaiming.add(reclaiming)
                reclaiming.add_done_callback(self._reclaiming.discard)

    def _submit(self, work: Callable[[], T]) -> tuple[ProcessPoolExecutor, Future[T]]:
        while True:
            context = multiprocessing.get_context(START_METHOD)
            executor = (
                self._idle.pop() if self._idle else ProcessPoolExecutor(1, context, _settle_in, (self._niceness,))
            )
            try:
                return executor, executor.submit(work)
            except BrokenProcessPool:
                continue  # It was killed while idle.
            except BaseException:
                self._free.release()
                raise

    async def _reclaim(self, executor: ProcessPoolExecutor, result: asyncio.Future[Any]) -> None:
        if not (await asyncio.wait([result], timeout=_GRACE_SECONDS))[0]:
            _kill(executor)
            await asyncio.wait([result])
        self._release(executor, result)

    def _release(self, executor: ProcessPoolExecutor, result: asyncio.Future[Any]) -> None:
        self._busy.remove(executor)
        if not isinstance(result.exception(), BrokenProcessPool):
            self._idle.append(executor)
        self._free.release()


def _kill(executor: ProcessPoolExecutor) -> None:
    for process in list(executor._processes.values()):  # Only Python 3.14 has a public way.
        process.kill()


def _settle_in(niceness: int) -> None:
    logs.configure("warning")
    # The pool is the parallelism; BLAS threads on top of it would take the server's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # This work makes millions of objects and few cycles.
    if os.name == "posix":
        os.nice(niceness)
        os.setpgid(0, 0)  # Ctrl-C is for the server, which lets this work finish.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

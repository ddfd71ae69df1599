"""A pool of low-priority processes, started on first use and ended when idle, with a bounded queue."""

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
"""How processes are started. A fork would copy the server's sockets, and any lock that one of its threads holds."""

_GRACE_SECONDS = 1.0
"""How long abandoned work may run on before its process is killed. A process takes about as long to replace."""

IDLE_SECONDS = 120.0
"""How long a process waits for more work before it ends, and gives back the hundred or more megabytes that it holds."""


class ProcessPool:
    """A pool that runs functions in other processes, and refuses work once `max_queue` calls are waiting.

    If a caller is cancelled or disconnects, its work leaves the queue. If the work has begun, its process is killed.
    """

    def __init__(self, processes: int, max_queue: int, niceness: int = 10) -> None:
        self._free_places = processes + max_queue
        self._free_processes = asyncio.Semaphore(processes)
        self._niceness = niceness
        # Each process has its own executor, because killing a process breaks its whole executor.
        self._idle: dict[ProcessPoolExecutor, asyncio.TimerHandle] = {}
        """Each idle process with the timer that will end it, the most recently used last."""
        self._busy: set[ProcessPoolExecutor] = set()
        self._reclaiming: set[asyncio.Task[None]] = set()

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a module-level function in another process, and return its result.

        Its arguments, result and errors must pickle. Raises `Unavailable` if the queue is full or the process dies.
        """
        if not self._free_places:
            raise Unavailable("Too much heavy work is waiting (JURYBOX_MAX_COMPUTE_QUEUE). Try again shortly.", 2)
        self._free_places -= 1
        try:
            return await unless_disconnected(self._run(partial(work, *args, **kwargs)))
        except BrokenProcessPool:
            raise Unavailable("The process doing this work was killed, perhaps for lack of memory.") from None
        finally:
            self._free_places += 1

    async def close(self) -> None:
        """End every process. Busy ones are killed, since nobody is left to read their results."""
        for executor in self._busy:
            _kill(executor)
        await asyncio.gather(*self._reclaiming)
        while self._idle:
            await asyncio.to_thread(self._take_idle().shutdown)

    async def _run(self, work: Callable[[], T]) -> T:
        """Wait for a free process and run the work in it. If the caller is cancelled, reclaim the process later."""
        await self._free_processes.acquire()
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
        """Start the work in an idle process or a new one, and return that process's executor and the future result."""
        while True:
            context = multiprocessing.get_context(START_METHOD)
            executor = (
                self._take_idle()
                if self._idle
                else ProcessPoolExecutor(1, context, _initialise_process, (self._niceness,))
            )
            try:
                return executor, executor.submit(work)
            except BrokenProcessPool:
                continue  # It was killed while idle.
            except BaseException:
                self._free_processes.release()
                raise

    async def _reclaim(self, executor: ProcessPoolExecutor, result: asyncio.Future[Any]) -> None:
        """Take a process back from abandoned work, killing it if the work does not end within the grace period."""
        if not (await asyncio.wait([result], timeout=_GRACE_SECONDS))[0]:
            _kill(executor)
            await asyncio.wait([result])
        self._release(executor, result)

    def _release(self, executor: ProcessPoolExecutor, result: asyncio.Future[Any]) -> None:
        """Free the place of work that has ended, and keep its process for reuse unless it has died."""
        self._busy.remove(executor)
        if not isinstance(result.exception(), BrokenProcessPool):
            self._idle[executor] = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end_idle, executor)
        self._free_processes.release()

    def _take_idle(self) -> ProcessPoolExecutor:
        """Take the most recently used idle process, so that a light load lets the others end."""
        executor, timer = self._idle.popitem()
        timer.cancel()
        return executor

    def _end_idle(self, executor: ProcessPoolExecutor) -> None:
        """End a process that has had no work for `IDLE_SECONDS`."""
        del self._idle[executor]
        executor.shutdown(wait=False)


def _kill(executor: ProcessPoolExecutor) -> None:
    """Kill an executor's process at once."""
    for process in list(executor._processes.values()):  # Only Python 3.14 has a public way.
        process.kill()


def _initialise_process(niceness: int) -> None:
    """Set up a new process of a pool: its logging, its low priority, and its exit when the parent exits."""
    logs.configure("warning")
    # The pool is the parallelism; BLAS threads on top of it would take the server's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # This work makes millions of objects and few cycles.
    if os.name == "posix":
        os.nice(niceness)
        os.setpgid(0, 0)  # Ctrl-C is for the server, which lets this work finish.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Block until the parent process ends, and then end this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

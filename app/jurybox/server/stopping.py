"""Early notice that the server was told to stop. Uvicorn itself tells an app only once every request has ended."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial


@contextmanager
def on_stop_signal(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` on SIGTERM or SIGINT, ahead of the server's own handler, for the length of a `with` block."""

    def handle(servers_handler: Callable[..., object], *arguments: object) -> None:
        """Handle a stop signal by calling `notify`, and then the handler that the server had installed."""
        notify()
        servers_handler(*arguments)

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                if callable(handler := signal.getsignal(number)):
                    signal.signal(number, partial(handle, handler))
                    restore.callback(signal.signal, number, handler)
        yield

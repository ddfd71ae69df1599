"""Callers who keep posting through a fault, as a careful client would."""

import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx

from bench.harness.services import run_jurybox, wait_until
from tests.support.elections import election

_CALLERS = 8
_PATIENCE_SECONDS = 90


class Traffic:
    """Threads that post elections, each retried with its idempotency key on the next replica until acknowledged."""

    def __init__(self, *servers):
        self.servers = servers
        self.panel = uuid.uuid4().hex
        self.acknowledged = {}
        self.served_by = Counter()
        self.setbacks = Counter()
        self._stopping = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(_CALLERS)
        self._callers = [self._pool.submit(self._keep_posting, number) for number in range(_CALLERS)]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._pool.shutdown()
        for caller in self._callers:
            caller.result()

    def wait_for_service(self, *servers):
        """Wait until each of these replicas, by default all, has acknowledged more elections."""
        wanted = {server.url: self.served_by[server.url] + 15 for server in servers or self.servers}
        wait_until(lambda: all(self.served_by[url] >= total for url, total in wanted.items()), "elections")

    def wait_for_setback(self, kind):
        """Wait until the callers have been `disconnected`, or told `unavailable`, once each on average."""
        wait_until(lambda: self.setbacks[kind] >= _CALLERS, f"{kind} replies")

    def assert_nothing_was_lost(self, database_url):
        """Check that exactly the acknowledged elections are stored, unchanged, and that the audit log verifies."""
        stored, cursor = [], {}
        with self.servers[0].client() as client:
            while cursor is not None:
                page = client.get("/v1/elections", params={"panel": self.panel, "limit": 1000, **cursor}).json()
                stored += page["items"]
                cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        assert len(stored) == len(self.acknowledged)
        assert {reply["item"]: reply for reply in stored} == self.acknowledged
        receipt = max(tuple(reply["receipt"].values()) for reply in stored)
        audit = run_jurybox(
            "audit", "verify", "--strict", "--receipt", "{}:{}".format(*receipt), database_url=database_url
        )
        assert audit.returncode == 0, audit.stdout + audit.stderr

    def _keep_posting(self, number):
        """Post one election after another until told to stop. Odd and even callers start on different replicas."""
        urls = [server.url for server in self.servers]
        turns = cycle(urls if number % 2 else urls[::-1])
        with httpx.Client(timeout=_PATIENCE_SECONDS, trust_env=False) as client:
            while not self._stopping.is_set():
                self._post_until_stored(client, turns, uuid.uuid4().hex)
                time.sleep(0.01)

    def _post_until_stored(self, client, turns, key):
        """Post one election to each replica in turn until one stores it, and count the setbacks on the way."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        request = {"json": election(panel=self.panel, item=key), "headers": {"Idempotency-Key": key}}
        while time.monotonic() < deadline:
            url = next(turns)
            try:
                reply = client.post(f"{url}/v1/elections", **request)
            except httpx.TransportError:
                self.setbacks["disconnected"] += 1
            else:
                if reply.status_code == 201:
                    self.acknowledged[key] = reply.json() | {"outcome": None}  # as a list shows it
                    self.served_by[url] += 1
                    return
                assert (reply.status_code, "retry-after" in reply.headers) == (503, True), reply.text
                self.setbacks["unavailable"] += 1
            time.sleep(0.05)
        raise TimeoutError("An election was never acknowledged.")

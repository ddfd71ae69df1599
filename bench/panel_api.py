"""What the panel benchmarks share: a panel's routes, called as a user would call them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.formats.strict_json import dumps

_BATCH = 500


def json_lines(rows: Iterable[Mapping[str, Any]]) -> bytes:
    return b"\n".join(map(dumps, rows))


@dataclass(frozen=True)
class Panel:
    http: httpx.Client
    name: str

    def import_history(self, lines: bytes) -> dict[str, Any]:
        return self._call("POST", f"panels/{self.name}/history", lines, "application/x-ndjson")

    def fit(self) -> dict[str, Any]:
        return self._call("POST", f"panels/{self.name}/calibrations", b"{}")

    def report(self) -> dict[str, Any]:
        return self._call("GET", f"panels/{self.name}")

    def request(self, row: RecordedRow, rule: str, **options: float) -> dict[str, Any]:
        """The row's ballots and topic, without its gold."""
        return row.request() | {"rule": rule, "panel": self.name, "options": options}

    def elect(self, rows: Sequence[RecordedRow], rule: str, **options: float) -> list[dict[str, Any]]:
        requests = [self.request(row, rule, **options) for row in rows]
        batches = (dumps({"elections": requests[at : at + _BATCH]}) for at in range(0, len(rows), _BATCH))
        return [election for batch in batches for election in self._call("POST", "elections/batch", batch)["items"]]

    def _call(self, method: str, path: str, body: bytes = b"", media_type: str = "application/json") -> dict[str, Any]:
        reply = self.http.request(
            method, f"/v1/{path}", content=body, headers={"Content-Type": media_type}, timeout=None
        )
        if reply.is_error:
            raise RuntimeError(f"{method} {path} answered {reply.status_code}: {reply.text}")
        return reply.json()

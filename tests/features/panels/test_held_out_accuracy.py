"""Rule `jury` on real panels, through HTTP. The two large files are checked by `python -m bench choices`."""

import pytest

from jurybox.core.formats.recorded import read_recorded
from jurybox.core.formats.strict_json import dumps
from tests.features.panels.histories import NDJSON, calibrate


@pytest.mark.parametrize(
    ("name", "least"), [("lsat_stated_11", 0.93), ("llmbar_6", 0.855), ("preferences_8", 0.74), ("crowd_rte", 0.92)]
)
async def test_weights_from_the_first_half_decide_the_second(sqlite_api, shared_data, name, least):
    lines = (shared_data / "votes" / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
    half = len(lines) // 2
    await sqlite_api.post("/v1/panels/p/history", content=b"".join(lines[:half]), headers=NDJSON)
    await calibrate(sqlite_api)
    rows = list(read_recorded(b"".join(lines[half:])))
    batch = dumps({"elections": [row.request() | {"rule": "jury", "panel": "p"} for row in rows]})
    reply = await sqlite_api.post("/v1/elections/batch", content=batch, headers={"Content-Type": "application/json"})
    winners = [election["winners"] for election in reply.json()["items"]]
    assert sum(1 / len(won) for row, won in zip(rows, winners, strict=True) if row.gold in won) / len(rows) >= least

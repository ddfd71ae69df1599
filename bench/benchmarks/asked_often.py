"""The server's CPU time to ask and answer one item again, as the number of times that it was asked before grows.

Each round holds one more election of the item, which has an outcome, and gives that election an annotation.
"""

from typing import Any

import jurybox
from bench.run import Run
from bench.serving import NO_MONITORING, serving
from bench.usage import cpu_seconds_of

MOST_GROWTH = 1.5
BATCH = 500


def election(panel: str, text: str) -> Any:
    """Return the request for an election of the panel's one item, with this response."""
    profile = {"candidates": ["pass", "fail"], "ballots": [{"voter": "judge", "choice": "pass"}]}
    return {"rule": "plurality", "panel": panel, "item": "q", "metadata": {"response": text}, "profile": profile}


def fill(client: jurybox.Client, panel: str, texts: list[str]) -> None:
    """Ask a panel's item once with each text, and give the first of those elections an outcome."""
    first = client.create_election(**election(panel, texts[0]))
    for start in range(1, len(texts), BATCH):
        client.create_elections(elections=[election(panel, text) for text in texts[start : start + BATCH]])
    client.record_outcome(first["id"], truth="pass")


def measure(run: Run) -> None:
    run.table("Database", "Text", "Asked before", "Milliseconds of CPU a round")
    rounds = run.size(20, tiny=2)
    for on_postgres in run.size((False, True), tiny=(False,)):
        with serving(on_postgres=on_postgres, **NO_MONITORING) as (server, client, _):
            for kind, text in {"same": "Yes.", "new": "Answer {}."}.items():
                costs = []
                for size in run.size((300, 30_000), tiny=(3, 30)):
                    fill(client, panel := f"{kind}-{size}", [text.format(at) for at in range(size)])
                    client.list_conflicts(panel)  # The observations catch up with the log.
                    began = cpu_seconds_of(server.process.pid)
                    for at in range(size, size + rounds):
                        held = client.create_election(**election(panel, text.format(at)))
                        client.record_annotation(held["id"], truth="fail", by="Reviewer")
                    costs.append(1000 * (cpu_seconds_of(server.process.pid) - began) / rounds)
                    cells = "PostgreSQL" if on_postgres else "SQLite", kind, f"{size:,}", f"{costs[-1]:.0f}"
                    run.row(*cells, is_met=costs[-1] <= MOST_GROWTH * costs[0])

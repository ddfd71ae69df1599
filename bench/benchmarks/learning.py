"""The time to import, report and fit, on MMLU-Pro four times over. Needs PostgreSQL.

With the extra `bench` installed, it also times crowd-kit's Dawid-Skene and `krippendorff` on the same votes.
"""

from importlib.util import find_spec
from itertools import islice
from statistics import median

import jurybox
from bench import simulated
from bench.rows import json_lines, repeated, request_for
from bench.run import Row, Run
from bench.serving import NO_MONITORING, serving
from bench.usage import seconds


def seconds_by_step(client: jurybox.Client, panel: str, rows: list[Row]) -> dict[str, float]:
    """Import the rows to a new panel, report on it twice and fit it, and return how long each step took."""
    lines = json_lines(rows)
    first = seconds(client.import_history, panel, lines) + seconds(client.get_panel, panel)
    client.create_election(**request_for(rows[0], "plurality"), panel=panel)
    return {
        "Import, then the first report": first,
        "The report after one more election": seconds(client.get_panel, panel),
        "A fit": seconds(client.create_calibration, panel),
    }


def seconds_of_peers(rows: list[Row]) -> float:
    """Return the time of crowd-kit's Dawid-Skene and of `krippendorff`, on votes that are in memory already."""
    import krippendorff
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    cast = [(row["id"], judge, vote) for row in rows for judge, vote in row["votes"].items() if vote is not None]
    votes = pd.DataFrame(cast, columns=["task", "worker", "label"])
    matrix = votes.assign(label=pd.factorize(votes["label"])[0]).pivot(index="worker", columns="task", values="label")
    return seconds(
        lambda: (DawidSkene().fit(votes), krippendorff.alpha(matrix.to_numpy(float), level_of_measurement="nominal"))
    )


def measure(run: Run) -> None:
    (votes,) = run.data_sets("mmlu_pro_9", simulate=simulated.choices).values()
    rows = list(islice(repeated(votes), run.size(4, tiny=1) * len(votes)))
    with serving(on_postgres=True, **NO_MONITORING) as (_, client, _):
        seconds_by_step(client, "warm-up", rows[:5_000])  # Starts each process, and its imports.
        rounds = [seconds_by_step(client, f"round-{number}", rows) for number in range(run.size(5, tiny=1))]
    run.table(f"On {len(rows):,} elections", "Seconds")
    for step in rounds[0]:
        run.row(step, f"{median(each[step] for each in rounds):.1f}")
    if find_spec("crowdkit"):
        run.row("crowd-kit's Dawid-Skene and `krippendorff`", f"{seconds_of_peers(rows):.1f}")

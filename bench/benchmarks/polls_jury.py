"""The calls that a jury's polls save by closing early, and the accuracy that this costs.

The jury is fitted on the first half of MMLU-Pro, and the second half is replayed through polls.
"""

from bench import simulated
from bench.polls import compare_closes
from bench.rows import halves, request_for
from bench.run import Run
from bench.serving import NO_MONITORING, serving


def measure(run: Run) -> None:
    (rows,) = run.data_sets("mmlu_pro_9", simulate=simulated.choices).values()
    history, unseen = halves(rows)
    unseen = run.size(unseen, tiny=unseen[:10])
    with serving(**NO_MONITORING) as (_, client, _):
        client.import_history("bench", history)
        client.create_calibration("bench")
        compare_closes(run, client, [request_for(row, "jury") | {"panel": "bench"} for row in unseen], unseen)

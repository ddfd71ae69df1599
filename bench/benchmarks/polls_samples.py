"""The samples of one model that a plurality poll saves by closing early, and the accuracy that this costs."""

from bench import simulated
from bench.polls import compare_closes
from bench.rows import request_for
from bench.run import Run
from bench.serving import NO_MONITORING, serving


def measure(run: Run) -> None:
    (rows,) = run.data_sets("aime", simulate=simulated.samples).values()
    rows = run.size(rows, tiny=rows[:10])
    votes = ({f"sample-{number}": answer for number, answer in enumerate(row["samples"])} for row in rows)
    with serving(**NO_MONITORING) as (_, client, _):
        compare_closes(run, client, [request_for({"votes": each}, "plurality") for each in votes], rows)

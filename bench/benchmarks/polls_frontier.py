"""Whether the accuracy and cost that a plan's frontier promises hold for polls on unseen items.

The plan is made from the first half of each data set, and again from its first 100 rows. The second half is then
replayed through polls on the frontier's first, middle and last budgets. The prices are those of
`bench/assumed_prices.yaml`, unless you give others with `--prices`.
"""

from bench import simulated
from bench.priced import prices_for, replay
from bench.rows import accuracy, halves
from bench.run import Run
from bench.serving import NO_MONITORING, serving


def measure(run: Run) -> None:
    run.table("Data", "Outcomes", "Budget", "Accuracy: planned", "Found", "Cost: planned", "Found")
    with serving(**NO_MONITORING) as (_, client, _):
        for name, rows in run.data_sets("mmlu_pro_9", "khan_15", simulate=simulated.verdicts).items():
            history, unseen = halves(rows)
            unseen, prices = run.size(unseen, tiny=unseen[:5]), prices_for(run, name, rows)
            for outcomes in run.size([len(history), 100], tiny=[100]):
                client.import_history(panel := f"{name}-{outcomes}", history[:outcomes])
                points = client.plan_panel(panel, costs=prices)["frontier"]
                client.create_calibration(panel)
                for point in (points[at] for at in sorted({0, len(points) // 2, len(points) - 1})):
                    results, cost = replay(client, panel, unseen, prices, budget=point["budget"], audit_share=0)
                    right, (low, high) = accuracy(results, unseen), point["accuracy_interval"]
                    least, most = point["cost_interval"]
                    figures = f"{low:.1%} to {high:.1%}", f"{right:.1%}", f"{least:.3g} to {most:.3g}", f"{cost:.3g}"
                    holds = low <= right <= high and least <= round(cost, 9) <= most
                    run.row(name, outcomes, point["budget"], *figures, is_met=holds)

"""The accuracy and cost of polls that ask by price, and the loss of a jury whose errors cost unequally.

The jury is fitted on the first half of each data set, and the second half is replayed through polls. The best single
judge is chosen on the first half too. The cost at the default `audit_share` is that of the first 1,000 rows, and varies
from run to run.

The prices are those of `bench/assumed_prices.yaml`, and the budget is half of the best judge's price. With `--prices`,
the prices are yours, and the two public data sets are held to the fixed budgets and targets in this benchmark's file.
"""

from statistics import fmean

import jurybox
from bench import simulated
from bench.priced import prices_for, replay
from bench.rows import Result, accuracy, calibration_error, decide, halves, labelled
from bench.run import Row, Run
from bench.serving import NO_MONITORING, serving

TARGETS = {"mmlu_pro_9": {None: (None, 2.9), 1.1: (0.705, 1.15)}, "khan_15": {None: (0, 60), 0.7: (0.933, 0.75)}}
"""For each budget, the least accuracy and the most cost. An accuracy of None is the whole jury's, less 0.3 points."""
ERROR_COSTS, MOST_LOSS = {"pass": 20, "fail": 1}, 110


def measure(run: Run) -> None:
    with serving(**NO_MONITORING) as (_, client, _):
        for name, rows in run.data_sets(*TARGETS, simulate=simulated.verdicts).items():
            history, unseen = halves(rows)
            unseen, prices = run.size(unseen, tiny=unseen[:5]), prices_for(run, name, rows)
            client.import_history(name, history)
            client.create_calibration(name)
            whole, everyone = decide(unseen, jurybox.Panel(history).fit()), sum(prices.values())
            run.table(name, "Accuracy", "Calibration error", "Mean cost", "With the default audit_share")
            run.row(
                "Everyone",
                f"{accuracy(whole, unseen):.2%}",
                f"{calibration_error(whole, unseen):.3f}",
                f"{everyone:.2f}",
                "",
            )
            best = max(prices, key=lambda judge: _accuracy_alone(judge, labelled(history)))
            run.row(f"The best judge, {best}", f"{_accuracy_alone(best, unseen):.2%}", "", f"{prices[best]:.2f}", "")
            has_targets = run.prices is not None and name in TARGETS
            untargeted = dict.fromkeys([None, max(prices[best] / 2, min(prices.values()))], (0, everyone))
            for budget, (least, most) in (TARGETS[name] if has_targets else untargeted).items():
                results, cost = replay(client, name, unseen, prices, budget=budget, audit_share=0)
                audited, right = replay(client, name, unseen[:1000], prices, budget=budget), accuracy(results, unseen)
                is_met = cost <= most and right >= (accuracy(whole, unseen) - 0.003 if least is None else least)
                figures = (
                    f"{right:.2%}",
                    f"{calibration_error(results, unseen):.3f}",
                    f"{cost:.2f}",
                    f"{audited.cost:.2f}",
                )
                run.row(f"Budget {budget:g}" if budget else "No budget", *figures, is_met=is_met)
            if set(unseen[0]["candidates"]) == set(ERROR_COSTS):
                run.table("A false pass costs 20, and a false fail 1", "Loss", "Mean cost")
                run.row("Without error_costs", _loss(whole, unseen), f"{everyone:.2f}")
                for close in "when_settled", "when_likely":  # Under error_costs, the first hears everyone.
                    results, cost = replay(
                        client, name, unseen, prices, {"error_costs": ERROR_COSTS}, close=close, audit_share=0
                    )
                    loss = _loss(results, unseen)
                    run.row(f"`{close}`", loss, f"{cost:.2f}", is_met=not has_targets or loss <= MOST_LOSS)


def _accuracy_alone(judge: str, rows: list[Row]) -> float:
    """Return the share of the rows on which the judge's vote is the outcome. A missing vote counts as wrong."""
    return fmean(row["votes"].get(judge) == row["gold"] for row in rows)


def _loss(results: list[Result], rows: list[Row]) -> int:
    """Return the total cost of the wrong decisions. One with no winner costs the most."""
    wrong = [result["winner"] for result, row in zip(results, rows, strict=True) if result["winner"] != row["gold"]]
    return sum(ERROR_COSTS.get(winner, max(ERROR_COSTS.values())) for winner in wrong)

"""How often `compare` cries wolf, and how often its verdict without outcomes is the one that people reach."""

from collections import Counter, defaultdict
from itertools import combinations
from random import Random

from scipy.stats import ttest_1samp

import jurybox
from bench.run import Row, Run

CRITERIA = {"nq301_3": None, "hanna_5": "coherence", "mentalalign_4": "guidance"}
"""The criterion on which each data set's verdicts are held against people's."""
MOST_FALSE_ALARMS = MOST_REVERSED = 0.05
LEAST_AGREED = 0.8


def simulate(rows: int) -> list[Row]:
    """Return the votes of three noisy judges on two systems, of which one passes far more often."""
    chance, flip = Random(0), {"pass": "fail", "fail": "pass"}
    return [
        {"id": f"q{number}", "group": f"q{number}", "system": system, "candidates": list(flip), "gold": gold}
        | {"votes": {judge: gold if chance.random() < 0.85 else flip[gold] for judge in "abc"}}
        for number in range(rows // 2)
        for system, rate in {"good": 0.8, "poor": 0.5}.items()
        for gold in ["pass" if chance.random() < rate else "fail"]
    ]


def by_system(rows: list[Row]) -> dict[str, dict[str, list[Row]]]:
    """Return each system's rows in each group."""
    systems: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        systems[row["system"]][row["group"]].append(row)
    return systems


def false_alarms(rows: list[Row], trials: int, *, has_outcomes: bool) -> float:
    """Return how often the new system is called worse, when two random systems' answers are swapped at random."""
    chance, systems, alarms = Random(0), by_system(rows), 0
    for _ in range(trials):
        first, second = (systems[name] for name in chance.sample(sorted(systems), 2))
        swapped = [
            row | {"system": role, "gold": row["gold"] if has_outcomes else None}
            for group in [group for group in first if group in second][:100]
            for role, own in zip(chance.sample(["base", "new"], 2), (first[group], second[group]), strict=True)
            for row in own
        ]
        alarms += jurybox.Panel(swapped).compare("base", "new")["verdict"] == "worse"
    return alarms / trials


def peoples_verdict(base: dict[str, list[Row]], new: dict[str, list[Row]]) -> str:
    """Return the verdict of SciPy's paired t-test on the outcomes, for two systems with a row in each group."""
    outcomes = [(base[group][0]["gold"], new[group][0]["gold"]) for group in base if group in new]
    values = [[float({"pass": 1, "fail": 0}.get(gold, gold)) for gold in pair] for pair in outcomes if None not in pair]
    test = ttest_1samp([after - before for before, after in values], 0)
    return "unclear" if not test.pvalue < 0.05 else "better" if test.statistic > 0 else "worse"


def agreement(rows: list[Row]) -> Counter[str]:
    """Count the clear differences between systems, each way round, and those that `compare` finds or reverses."""
    systems, counts = by_system(rows), Counter[str]()
    panel = jurybox.Panel([row | {"gold": None} for row in rows])
    for pair in combinations(systems, 2):
        for base, new in (pair, pair[::-1]):
            if (expected := peoples_verdict(systems[base], systems[new])) != "unclear":
                verdict = panel.compare(base, new)["verdict"]
                counts.update(["clear", {expected: "agreed", "unclear": "missed"}.get(verdict, "reversed")])
    return counts


def measure(run: Run) -> None:
    data_sets, trials = run.data_sets(*CRITERIA, simulate=simulate), run.size(200, tiny=2)
    narrowed = {
        name: [row for row in rows if row.get("criterion") == CRITERIA.get(name)] for name, rows in data_sets.items()
    }
    run.table("Swapped at random", "Criteria", "Called worse, with no outcomes", "With all outcomes")
    for name, rows in [*narrowed.items(), *[each for each in data_sets.items() if each[0] == "hanna_5"]]:
        rates = [false_alarms(rows, trials, has_outcomes=each) for each in (False, True)]
        criteria = len({row.get("criterion") for row in rows})
        run.row(f"`{name}`", criteria, *(f"{rate:.1%}" for rate in rates), is_met=max(rates) <= MOST_FALSE_ALARMS)
    run.table("File", "Differences that people find clear", "Agreed", "Reversed")
    counts = {f"`{name}`": agreement(rows) for name, rows in narrowed.items()}
    for name, count in (counts | {"Pooled": sum(counts.values(), Counter())}).items():
        agreed, reversed_ = (count[each] / max(count["clear"], 1) for each in ("agreed", "reversed"))
        is_met = name != "Pooled" or (agreed >= LEAST_AGREED and reversed_ <= MOST_REVERSED)
        run.row(name, count["clear"], f"{agreed:.1%}", f"{reversed_:.1%}", is_met=is_met)

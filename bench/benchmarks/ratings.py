"""A leaderboard's ratings on real battles, and how often its intervals hold on simulated ones."""

import numpy as np

import jurybox
from bench import simulated
from bench.run import Row, Run

TRUE_RATINGS = np.linspace(1150, 850, 6)
BATTLES_A_PROMPT = 5


def simulated_battles(prompts: int, random: np.random.Generator) -> list[Row]:
    """Return battles among systems named by their true rank, from 0.

    A prompt's battles are between one pair of systems, and most repeat the result of its first battle.
    """
    rows = []
    for prompt in range(prompts):
        a, b = random.choice(len(TRUE_RATINGS), 2, replace=False)
        losses = random.random(BATTLES_A_PROMPT) > 1 / (1 + 10 ** ((TRUE_RATINGS[b] - TRUE_RATINGS[a]) / 400))
        battle = {"candidates": ["A", "B"], "authors": {"A": str(a), "B": str(b)}, "group": str(prompt)}
        repeated = np.where(random.random(BATTLES_A_PROMPT) < 0.8, losses[0], losses)
        rows += [battle | {"votes": {"judge": "B" if lost else "A"}} for lost in repeated]
    return rows


def measure(run: Run) -> None:
    (battles,) = run.data_sets("arena_3", simulate=simulated.battles).values()
    run.table("System", "Rating by the judges", "By the outcomes")
    for each in jurybox.Panel(battles).leaderboard()["systems"]:
        by_outcomes = round(each["by_outcomes"]["rating"]) if each["by_outcomes"] else ""
        run.row(each["system"], round(each["rating"]), by_outcomes)

    random = np.random.default_rng(0)
    run.table(f"Simulated prompts of {BATTLES_A_PROMPT} battles", "Ratings held", "Ranks held")
    for prompts in (60, 200):
        boards = (jurybox.Panel(simulated_battles(prompts, random)).leaderboard() for _ in range(run.size(300, tiny=1)))
        ranked = [(int(each["system"]), each) for board in boards for each in board["systems"]]
        ratings = np.mean([each["interval"][0] <= TRUE_RATINGS[at] <= each["interval"][1] for at, each in ranked])
        ranks = np.mean([each["rank_interval"][0] <= at + 1 <= each["rank_interval"][1] for at, each in ranked])
        run.row(prompts, f"{ratings:.1%}", f"{ranks:.1%}")

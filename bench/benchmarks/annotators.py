"""How often the interval of `panel_minus_person` holds its true value, for simulated people and judges.

Each item has a hidden quality, half of whose variance it shares with its group. People and judges see it with noise of
their own, and the judges also share an error, which a group shares too. The true value is that of two people who answer
on their own, over a large population of items, from which each trial draws some groups.
"""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from bench.run import Run
from jurybox.core.jury.report.annotators import annotators_report
from jurybox.core.record.arrays import Floats
from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import NO_CHOICE, PanelRecord
from jurybox.core.voting import Item

LEAST_HELD = 0.935
"""The target is 95%. This is two standard errors below it, for 1,000 trials."""

LABELS, JUDGES, PEOPLE = ("fail", "pass"), ("j1", "j2", "j3"), ("ann", "bob", "cy")


class Team(NamedTuple):
    """A panel and its people. A noise is a standard deviation, where the quality's is 1."""

    people_noise: float = 0.4
    panel_noise: float = 0.4
    third: Literal["never", "always", "on disputes", "on disputes, listed first"] = "never"
    """When a third person is asked. One who settles a dispute sees the answers, and half the time follows the first."""
    group_size: int = 1
    is_graded: bool = False
    has_copies: bool = False
    """True where a group's items are all the same, as when several systems give one answer."""


TEAMS = {
    "Two people": Team(),
    "Three people": Team(third="always"),
    "A third on disputes": Team(third="on disputes"),
    "A third on disputes, listed first": Team(third="on disputes, listed first"),
    "A third on disputes, a weak panel": Team(panel_noise=1.2, third="on disputes"),
    "A third on disputes, groups of 10": Team(third="on disputes", group_size=10),
    "Groups of 5 copies": Team(third="on disputes", group_size=5, has_copies=True),
    "People who hardly ever differ": Team(people_noise=0.02, panel_noise=0.15),
    "Grades": Team(is_graded=True),
    "Grades, a third on disputes, groups of 10": Team(third="on disputes", group_size=10, is_graded=True),
}


def population(team: Team, items: int, random: np.random.Generator) -> tuple[PanelRecord, float]:
    """Return a record of simulated items, with each group's together, and the true `panel_minus_person` among them."""

    def shared_in_groups() -> Floats:
        """Return a column of standard normal values, which correlate at a half within groups."""
        of_group = random.normal(size=items // team.group_size).repeat(team.group_size)
        return np.asarray((of_group + random.normal(size=items))[:, None] / np.sqrt(2))

    def answers(seen: Floats) -> Floats:
        """Return the grade from 1 to 5, or the label's position, that each perceived quality gets."""
        return np.clip(np.round(3 + seen), 1, 5) if team.is_graded else (seen > -0.5) * 1.0

    quality = shared_in_groups()
    people = answers(quality + team.people_noise * random.normal(size=(items, 3)))
    votes = answers(quality + team.panel_noise * (shared_in_groups() + random.normal(size=(items, 3))) / np.sqrt(2))
    if team.third.startswith("on disputes"):
        people[:, 2] = np.where(random.random(items) < 0.5, people[:, 0], people[:, 2])
    if team.has_copies:
        people, votes = (each[:: team.group_size].repeat(team.group_size, axis=0) for each in (people, votes))
    panel = votes.mean(axis=1, keepdims=True) if team.is_graded else np.median(votes, axis=1, keepdims=True)
    gap = np.abs(people[:, 0] - people[:, 1]).mean() - np.abs(people[:, :2] - panel).mean()
    rows = (_row(team, at, *each) for at, each in enumerate(zip(votes.tolist(), people.tolist(), strict=True)))
    return build_record(rows), float(gap) / (4 if team.is_graded else 1)


def held_and_width(team: Team, record: PanelRecord, truth: float, items: int, trials: int) -> tuple[float, float]:
    """Return how often the intervals from samples of so many items hold the truth, and their mean width."""
    random, size, intervals = np.random.default_rng(items), team.group_size, []
    for _ in range(trials):
        groups = random.choice(len(record) // size, items // size, replace=False)
        sample = record.take((groups[:, None] * size + np.arange(size)).ravel())
        intervals.append(annotators_report(sample)["panel_minus_person_interval"])
    low, high = np.array(intervals).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))


def _row(team: Team, at: int, votes: list[float], people: list[float]) -> RecordRow:
    """Return one item's row, with the answers of those people whom the team would ask."""
    has_third = team.third == "always" or (team.third != "never" and people[0] != people[1])
    said = [
        (name, str(each) if team.is_graded else LABELS[int(each)]) for name, each in zip(PEOPLE, people, strict=True)
    ]
    said = said[: 2 + has_third][:: -1 if team.third.endswith("listed first") else 1]
    if team.is_graded:
        seen = Observation((), JUDGES, (NO_CHOICE,) * 3, scale=(1, 5), grades=tuple(enumerate(votes)))
    else:
        seen = Observation(LABELS, JUDGES, tuple(map(int, votes)))
    group = str(at // team.group_size) if team.group_size > 1 else None
    return RecordRow(replace(seen, item=Item(group=group)), at, np.nan, None, annotations=dict(said))


def measure(run: Run) -> None:
    sizes, trials = run.size((20, 50, 200, 1_000), tiny=(20,)), run.size(1_000, tiny=2)
    run.table("People", "True value", *(f"Held (width), {items:,} items" for items in sizes))
    for name, team in TEAMS.items():
        record, truth = population(team, run.size(50_000, tiny=100), np.random.default_rng(0))
        found = [held_and_width(team, record, truth, items, trials) for items in sizes]
        cells = (f"{held:.1%} ({width:.3f})" for held, width in found)
        run.row(name, f"{truth:+.3f}", *cells, is_met=all(held >= LEAST_HELD for held, _ in found))

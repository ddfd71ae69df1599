"""Prints an election's result for a person to read in a terminal."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from jurybox.cli.terminal import printable
from jurybox.core.voting import Result
from jurybox.core.voting.names import counted

Scores = Mapping[str, float | None]


def print_result(reading: str, result: Result) -> None:
    """Print how the file was read, and then the winner, the standings, the turnout and what was assumed."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(printable(reading), soft_wrap=True)
    console.print(printable(_headline(result)), style="bold", soft_wrap=True)
    if result["note"]:
        console.print(printable(result["note"]), soft_wrap=True)
    standings = _standings(result)
    if standings.rows:
        console.print(standings)
    for sentence in (*_short_list(result), _turnout(result), *result["conventions"]):
        console.print(printable(sentence), soft_wrap=True)


def _headline(result: Result) -> str:
    """Return the first line of the output, which names the winner or says that there is a tie or no winner."""
    seed = f" (seed {result['seed']})" if "seed" in result else ""
    if result["winner"] is not None:
        return f"Winner by {result['rule']}: {result['winner']}{seed}"
    return f"{'Tie' if result['status'] == 'tie' else 'No winner'} by {result['rule']}{seed}"


def _standings(result: Result) -> Table:
    """Return a table of the candidates, best first, with whichever of places, scores and duels the rule gives."""
    places: dict[str, str] = {}
    for tier in result["tiers"] or ():
        places |= dict.fromkeys(tier, f"{len(places) + 1}{'=' if len(tier) > 1 else ''}")
    scores, records = _score_columns(result), _wins_draws_losses(result)
    columns = {
        heading: {name: _score_text(score) for name, score in column.items()} for heading, column in scores.items()
    }
    if records:
        columns["Won-drawn-lost"] = {name: "-".join(map(str, record)) for name, record in records.items()}

    def strength(name: str) -> tuple[object, ...]:
        latest_first = [column.get(name) or 0 for column in reversed(scores.values())]
        return name in result["winners"], latest_first, records.get(name, ())

    table = Table(box=box.SIMPLE_HEAD)
    if places:
        table.add_column("Place", justify="right")
    table.add_column("Candidate", overflow="fold")
    for heading in columns:
        table.add_column(heading, justify="right", no_wrap=True)
    for name in places or sorted(result["scores"] or records, key=strength, reverse=True):
        place = [places[name]] if places else []
        table.add_row(*place, printable(name), *(column.get(name, "") for column in columns.values()))
    return table


def _score_columns(result: Result) -> dict[str, Scores]:
    """Return the columns of scores, by heading. STV gives its last round too, since another may lead its first."""
    if result["rule"] == "stv" and (rounds := result["details"].get("rounds")):
        return {"Round 1": rounds[0]["scores"], f"Round {len(rounds)}": rounds[-1]["scores"]}
    return {"Score": result["scores"]} if result["scores"] else {}


def _wins_draws_losses(result: Result) -> dict[str, tuple[int, int, int]]:
    """Return how many rivals each candidate beat, drew with and lost to, where the rule compares pairs."""
    pairwise = result["details"].get("pairwise") or {}
    records = {}
    for name, support in pairwise.items():
        margins = [weight - pairwise[rival][name] for rival, weight in support.items() if rival != name]
        records[name] = sum(margin > 0 for margin in margins), margins.count(0), sum(margin < 0 for margin in margins)
    return records


def _score_text(score: float | None) -> str:
    """Return a score as text: an integer in full, a float to ten significant digits, and None as nothing."""
    return "" if score is None else str(score if isinstance(score, int) else f"{score:.10g}")


def _short_list(result: Result) -> list[str]:
    """Return the sentences that name the short list, and any tie for its last places, if `--top` asked for one."""
    if not (top := result.get("top")):
        return []
    tied = [f"Tied for {counted(top['places'], 'more place')}: {', '.join(top['tied'])}."] if top["tied"] else []
    return [f"Selected: {', '.join(top['selected']) or 'none'}.", *tied]


def _turnout(result: Result) -> str:
    """Return a sentence that says how many ballots were counted, and how many voters abstained or failed."""
    turnout = result["turnout"]
    absent = {"abstained": turnout["abstained"], "failed": turnout["failed"]}
    others = "".join(f", {seats:,} {state}" for state, seats in absent.items() if seats)
    return f"Ballots: {turnout['counted']:,} counted{others}."

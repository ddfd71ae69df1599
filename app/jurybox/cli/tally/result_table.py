"""A result as a person reads it in a terminal."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from jurybox.cli.terminal import printable
from jurybox.core.voting import Result
from jurybox.core.voting.names import counted

Scores = Mapping[str, float | None]


def print_result(result: Result) -> None:
    """Print the outcome, the standings, the turnout and every convention."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(printable(_outcome(result)), style="bold", soft_wrap=True)
    if result["note"]:
        console.print(printable(result["note"]), soft_wrap=True)
    standings = _standings(result)
    if standings.rows:
        console.print(standings)
    for sentence in (*_short_list(result), _turnout(result), *result["conventions"]):
        console.print(printable(sentence), soft_wrap=True)


def _outcome(result: Result) -> str:
    seed = f" (seed {result['seed']})" if "seed" in result else ""
    if result["winner"] is not None:
        return f"Winner by {result['rule']}: {result['winner']}{seed}"
    return f"{'Tie' if result['status'] == 'tie' else 'No winner'} by {result['rule']}{seed}"


def _standings(result: Result) -> Table:
    places: dict[str, str] = {}
    for tier in result["tiers"] or ():
        places |= dict.fromkeys(tier, f"{len(places) + 1}{'=' if len(tier) > 1 else ''}")
    scores, records = _score_columns(result), _records(result)
    columns = {heading: {name: _figure(score) for name, score in column.items()} for heading, column in scores.items()}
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
    """A runoff shows its last round too, since its first can seem to crown another."""
    if result["rule"] == "stv" and (rounds := result["details"].get("rounds")):
        return {"Round 1": rounds[0]["scores"], f"Round {len(rounds)}": rounds[-1]["scores"]}
    return {"Score": result["scores"]} if result["scores"] else {}


def _records(result: Result) -> dict[str, tuple[int, int, int]]:
    """How many rivals each candidate beat, drew with and lost to, where the rule compares pairs."""
    pairwise = result["details"].get("pairwise") or {}
    records = {}
    for name, support in pairwise.items():
        margins = [weight - pairwise[rival][name] for rival, weight in support.items() if rival != name]
        records[name] = sum(margin > 0 for margin in margins), margins.count(0), sum(margin < 0 for margin in margins)
    return records


def _figure(score: float | None) -> str:
    return "" if score is None else str(score if isinstance(score, int) else f"{score:.10g}")


def _short_list(result: Result) -> list[str]:
    if not (top := result.get("top")):
        return []
    tied = [f"Tied for {counted(top['places'], 'more place')}: {', '.join(top['tied'])}."] if top["tied"] else []
    return [f"Selected: {', '.join(top['selected']) or 'none'}.", *tied]


def _turnout(result: Result) -> str:
    turnout = result["turnout"]
    absent = {"abstained": turnout["abstained"], "failed": turnout["failed"]}
    others = "".join(f", {seats:,} {state}" for state, seats in absent.items() if seats)
    return f"Ballots: {turnout['counted']:,} counted{others}."

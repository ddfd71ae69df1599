"""The report's sections on the systems that were judged."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from jurybox.cli.report.layout import POINTS, SHARE, Section, between, more, shown
from jurybox.core.estimates.overview import without_complements
from jurybox.core.estimates.shapes import Figures, Leaderboard, NamedEstimate, Overview, SystemFigures

_MOST_SYSTEMS = 50
_MOST_IN_FULL = 2
_MOST_NOTES = 2


def system_sections(overview: Overview, versus: str | None) -> Iterator[Section]:
    if estimates := without_complements(overview["estimates"] or ()):
        overall = [{"": _subject(each), **_figures(each["overall"], each)} for each in estimates]
        yield Section("Estimates", [overall, *_notes(estimates)], most=len(overall))
        by_system = [each for each in estimates if len(each["systems"]) > 1]
        yield from [_in_brief(by_system)] if len(by_system) > _MOST_IN_FULL else map(_in_full, by_system)
        if versus is not None:
            yield _differences(by_system, versus)
    if overview["leaderboard"]:
        yield _leaderboard(overview["leaderboard"])


def _notes(estimates: Sequence[NamedEstimate]) -> Iterator[str]:
    """One that every estimate has is said once."""
    common = [note for note in estimates[0]["notes"] if all(note in each["notes"] for each in estimates)]
    own = [f"On {_subject(each)}: {note}" for each in estimates for note in each["notes"] if note not in common]
    yield from common + own[:_MOST_NOTES]
    if len(own) > _MOST_NOTES:
        yield more(len(own) - _MOST_NOTES)


def _in_full(estimate: NamedEstimate) -> Section:
    rows = [{"System": row["system"], **_figures(row, estimate)} for row in _best_first(estimate)]
    return Section(f"By system: {_subject(estimate)}", [rows], most=_MOST_SYSTEMS)


def _in_brief(estimates: Sequence[NamedEstimate]) -> Section:
    """Systems come by their mean place."""
    rows: dict[str, dict[str, str]] = {}
    places: dict[str, list[int]] = {}
    for each in estimates:
        figure = _comparable(each)
        heading = _subject(each, is_brief=True) + ("*" if figure == "judged" else "")
        for place, row in enumerate(_best_first(each)):
            rows.setdefault(row["system"], {"System": row["system"]})[heading] = shown(row[figure], _format(each))
            places.setdefault(row["system"], []).append(place)
    ranked = [rows[system] for system in sorted(rows, key=lambda system: fmean(places[system]))]
    key = "* By the judges alone. " if "judged" in map(_comparable, estimates) else ""
    return Section("By system", [ranked, f"{key}--html and --json have every figure."], most=_MOST_SYSTEMS)


def _differences(estimates: Sequence[NamedEstimate], versus: str) -> Section:
    rows = [
        {
            "System": row["system"],
            "Of": _subject(each, is_brief=True) if len(estimates) > 1 else "",
            "Difference": shown(row.get("difference"), f"+{_format(each)}"),
            "Interval": between(interval, f"+{_format(each)}"),
            "It is": "higher" if interval[0] > 0 else "lower" if interval[1] < 0 else "unclear",
        }
        for each in estimates
        for row in _best_first(each)
        if row["system"] != versus and (interval := row.get("difference_interval"))
    ]
    return Section(f"Versus {versus}", [rows or "A difference takes an estimate for both systems."], most=len(rows))


def _subject(estimate: NamedEstimate, *, is_brief: bool = False) -> str:
    label, criterion = estimate["label"], estimate["criterion"]
    if label is None:
        return criterion if criterion and is_brief else f"mean {criterion or 'grade'}"
    return (f"{criterion}: " if criterion else "") + (label if is_brief else f"share of {label}")


def _format(estimate: NamedEstimate) -> str:
    return POINTS if estimate["label"] is None else SHARE


def _comparable(estimate: NamedEstimate) -> Literal["estimate", "judged"]:
    """The figure that every system has. One's estimate cannot be held against what the judges say of another."""
    return "judged" if any(row["estimate"] is None for row in estimate["systems"]) else "estimate"


def _best_first(estimate: NamedEstimate) -> list[SystemFigures]:
    figure = _comparable(estimate)
    return sorted(estimate["systems"], key=lambda row: (row[figure] is None, -(row[figure] or 0)))


def _figures(figures: Figures, estimate: NamedEstimate) -> dict[str, str]:
    return {
        "Estimate": shown(figures["estimate"], _format(estimate)),
        "Interval": between(figures["interval"], _format(estimate)),
        "Judges": shown(figures["judged"], _format(estimate)),
        "Outcomes": f"{figures['fair']:,}" if figures["fair"] else "",
        "Items": f"{figures['items']:,}",
    }


def _leaderboard(board: Leaderboard) -> Section:
    rows = [
        {
            "System": row["system"],
            "Rank": "-".join(map(str, sorted(set(row["rank_interval"])))),
            "Judges": f"{row['rating']:.0f}",
            "Interval": between(row["interval"], ".0f"),
            "Outcomes": f"{row['by_outcomes']['rating']:.0f}" if row["by_outcomes"] else "",
            "Interval ": between(row["by_outcomes"]["interval"], ".0f") if row["by_outcomes"] else "",
        }
        for row in board["systems"]
    ]
    return Section("Leaderboard", [rows, *board["notes"]], most=_MOST_SYSTEMS)

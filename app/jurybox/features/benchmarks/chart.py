"""A report as a picture: each rule's accuracy, and beside it the paired difference that tells rules apart.

Importing Matplotlib takes about a second, so import this module only where a chart is drawn.
"""

import io
import textwrap
from bisect import bisect
from collections.abc import Sequence

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from jurybox.core.rule_comparison import BASELINE, BEST_JUDGE, BenchmarkReport
from jurybox.core.rule_comparison.findings import amount, percent, points
from jurybox.core.rule_comparison.report import CommonestLabelScore, GradeScore, SamplesCurve
from jurybox.core.voting.names import counted
from jurybox.features.benchmarks.twins import Twins, as_twins

_INK, _QUIET, _GRID = "#1c2330", "#5f6b7a", "#e4e8ed"
_AHEAD, _PLAIN, _BEHIND = "#1a73c7", "#8793a2", "#c9d0d9"
_STYLE = {
    "font.size": 10,
    "text.parse_math": False,
    "text.color": _INK,
    "axes.axisbelow": True,
    "axes.labelcolor": _QUIET,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "grid.color": _GRID,
    "xtick.labelcolor": _QUIET,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
} | {f"axes.spines.{side}": False for side in ("top", "right", "bottom", "left")}

# In inches.
_WIDTH, _MARGIN, _ROW, _LINE, _CURVE = 10.0, 0.3, 0.46, 0.19, 2.2
_BARS_LEFT, _BARS_WIDTH, _GAINS_LEFT, _GAINS_WIDTH = 2.35, 3.65, 6.75, 2.95
_SOURCE_WIDTH = 4.6

_LINE_LENGTH = 135
_TITLE_SIZE, _CAPTION_SIZE = 14, 8


def render_chart(report: BenchmarkReport) -> bytes:
    """Draw a benchmark's report, and return it as a PNG image."""
    bars, curve = as_twins(report["results"]), report["samples"]
    grades, commonest = report["grades"]["results"] if "grades" in report else [], report.get("commonest_label")
    summary = textwrap.wrap(_printable(report["summary"]), _LINE_LENGTH - 12)
    footnotes = [line for note in _footnotes(report, bars) for line in textwrap.wrap(note, _LINE_LENGTH + 15)]
    bars_top = 1.25 + _LINE * len(summary)
    grades_top = bars_top + (_ROW * len(bars) + 0.9 if bars else 0)
    curve_top = grades_top + (_ROW * len(grades) + 0.9 if grades else 0)
    notes_top = curve_top + _CURVE + 0.7 if curve else curve_top - 0.35
    height = notes_top + _LINE * len(footnotes) + 0.15

    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(_WIDTH, height), dpi=160)

        def write(top: float, lines: Sequence[str], size: float, colour: str, weight: str = "normal") -> None:
            """Write lines of text at the left margin, starting `top` inches from the top."""
            at = _MARGIN / _WIDTH, 1 - top / height
            figure.text(*at, "\n".join(lines), size=size, color=colour, weight=weight, va="top", linespacing=1.45)

        def panel(left: float, top: float, width: float, tall: float) -> Axes:
            """Add axes at a place and size that are given in inches."""
            return figure.add_axes((left / _WIDTH, 1 - (top + tall) / height, width / _WIDTH, tall / height))

        write(0.22, [_title(report)], _TITLE_SIZE, _INK, "bold")
        write(0.62, summary, 10, _QUIET)
        if bars:
            axes = panel(_BARS_LEFT, bars_top, _BARS_WIDTH, _ROW * len(bars))
            _draw_accuracies(axes, bars, report["best_judges"], commonest)
        if bars and bars[0].score["delta"] is not None:
            _draw_gains(panel(_GAINS_LEFT, bars_top, _GAINS_WIDTH, _ROW * len(bars)), bars)
        if grades:
            _draw_errors(panel(_BARS_LEFT, grades_top, _WIDTH - 1 - _BARS_LEFT, _ROW * len(grades)), grades)
        if curve:
            _draw_curve(panel(_BARS_LEFT, curve_top, _WIDTH - _MARGIN - _BARS_LEFT, _CURVE), curve)
        write(notes_top, footnotes, 8, _QUIET)
        image = io.BytesIO()
        figure.savefig(image, format="png")
    return image.getvalue()


def _colour(standing: str | None) -> str:
    """Return the colour of a bar that is ahead of the baseline, behind it, or neither."""
    return {"ahead": _AHEAD, "behind": _BEHIND}.get(standing or "", _PLAIN)


def _title(report: BenchmarkReport) -> str:
    """Return the chart's title: the source and its size, marked where the votes are simulated or mock."""
    label = "" if report["nature"] == "recorded" else f"{report['nature'].upper()}  "
    size = f"{counted(len(report['voters']), 'voter')}, {counted(report['rows'], 'question')}"
    return f"{label}{_shorten_to_fit(report['source'], _SOURCE_WIDTH, _TITLE_SIZE)}: {size}"


def _footnotes(report: BenchmarkReport, bars: Sequence[Twins]) -> list[str]:
    """Return the notes under the chart: which rules share a bar, and how to read the figures."""
    method = "Whiskers are 95% intervals." + (" A k-way tie scores 1/k." if bars else "")
    if "commonest_label" in report:
        method += " The dashed line is always giving the commonest label."
    grades = report["grades"]["results"] if "grades" in report else []
    if any(bar.score["learned"] for bar in bars) or any(score["learned"] for score in grades):
        method += " Rules that learn are scored only on rows that they never saw."
    return [*(f"The same as {bar.score['rule']}: {', '.join(bar.others)}." for bar in bars if bar.others), method]


def _draw_accuracies(
    axes: Axes, bars: Sequence[Twins], best_judges: Sequence[str], commonest: CommonestLabelScore | None
) -> None:
    """Draw a bar for each rule's accuracy with its interval, and a dashed line for the commonest label."""
    axes.set(title="Accuracy", xlim=(0, 1), ylim=(len(bars) - 0.5, -0.5), yticks=[])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    if commonest:
        axes.axvline(commonest["accuracy"], color=_QUIET, linewidth=1, linestyle="--")
    for row, bar in enumerate(bars):
        accuracy, (low, high) = bar.score["accuracy"], bar.score["interval"]
        weight = "bold" if bar.score["standing"] == "ahead" and not row else "normal"
        axes.barh(row, accuracy, height=0.62, color=_colour(bar.score["standing"]))
        axes.plot([low, high], [row, row], color=_INK, linewidth=1, marker="|", markersize=6, clip_on=False)
        _label(axes, percent(accuracy), (high, row), (6, 0), weight=weight)
        caption = _caption(bar, best_judges)
        _label(axes, bar.score["rule"], (0, row), (-8, 5 if caption else 0), weight=weight, size=11)
        _label(axes, caption, (0, row), (-8, -7), size=_CAPTION_SIZE, colour=_QUIET)


def _draw_errors(axes: Axes, scores: Sequence[GradeScore]) -> None:
    """Draw a bar for each rule's root mean squared error on grades, with its interval."""
    axes.set(title="Root mean squared error of grades: lower is better", ylim=(len(scores) - 0.5, -0.5), yticks=[])
    axes.grid(axis="x")
    for row, score in enumerate(scores):
        ends = score["interval"] or [score["rmse"]]
        axes.barh(row, score["rmse"], height=0.62, color=_colour(score["gain"]["standing"] if score["gain"] else None))
        axes.plot(ends, [row] * len(ends), color=_INK, linewidth=1, marker="|", markersize=6)
        _label(axes, amount(score["rmse"]), (ends[-1], row), (6, 0))
        _label(axes, score["rule"], (0, row), (-8, 0), size=11)
    axes.set_xlim(left=0)


def _caption(bar: Twins, best_judges: Sequence[str]) -> str:
    """Return the small text under a rule's name, such as how many other rules share its bar."""
    if bar.others:
        return f"and {counted(len(bar.others), 'other rule')}"
    if bar.score["rule"] == BEST_JUDGE:
        room = _BARS_LEFT - _MARGIN
        return _shorten_to_fit(best_judges[0], room, _CAPTION_SIZE) if len(best_judges) == 1 else "differs by fold"
    if bar.score["no_winner_rate"] >= 0.005:
        return f"no winner on {bar.score['no_winner_rate']:.0%}"
    return "learned weights" if bar.score["learned"] else ""


def _draw_gains(axes: Axes, bars: Sequence[Twins]) -> None:
    """Draw each rule's paired difference from plurality, with its interval.

    The scale suits the contenders. A rule that is far behind them gets an arrow at the edge.
    """
    ends = [end for bar in bars if bar.score["standing"] != "behind" for end in bar.score["delta_interval"] or ()]
    reach = 1.4 * max(0.02, *map(abs, ends))
    axes.set(title="Points over plurality, paired", xlim=(-reach, reach), ylim=(len(bars) - 0.5, -0.5), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda at, _: f"{100 * at:+.3g}".replace("-", "−") if at else "0"))
    axes.grid(axis="x")
    axes.axvline(0, color=_QUIET, linewidth=1)
    for row, bar in enumerate(bars):
        delta, (low, high) = bar.score["delta"] or 0.0, bar.score["delta_interval"] or (0.0, 0.0)
        colour = _AHEAD if bar.score["standing"] == "ahead" else _PLAIN
        if delta < -0.9 * reach:
            axes.plot(-reach, row, marker="<", color=colour, clip_on=False)
            _label(axes, points(delta), (-reach, row), (7, 0), size=9, colour=_QUIET)
        elif bar.score["rule"] == BASELINE:
            axes.plot(0, row, marker="o", color=colour)
            _label(axes, "baseline", (0, row), (7, 0), size=9, colour=_QUIET)
        else:
            axes.plot([low, high], [row, row], color=colour, linewidth=1.6, marker="|", markeredgewidth=1.2)
            axes.plot(delta, row, marker="o", color=colour)
            _label(axes, points(delta), (delta, row), (0, 10), size=9, colour=_INK if colour == _AHEAD else _QUIET)


def _draw_curve(axes: Axes, curve: SamplesCurve) -> None:
    """Draw plurality's accuracy against the number of samples, with its interval and its knee."""
    sizes = [point["samples"] for point in curve["points"]]
    accuracies = [point["accuracy"] for point in curve["points"]]
    lows, highs = zip(*(point["interval"] for point in curve["points"]), strict=True)
    axes.set(title="Plurality's accuracy against the number of samples", xlabel="Samples", xlim=(0.5, sizes[-1] + 0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(labelcolor=_QUIET)
    axes.grid()
    axes.fill_between(sizes, lows, highs, color=_AHEAD, alpha=0.13, linewidth=0)
    axes.plot(sizes, accuracies, color=_AHEAD, linewidth=2)
    if knee := curve["knee"]:
        axes.plot(knee, accuracies[knee - 1], marker="o", color=_INK)
        _label(axes, f"knee: {knee} samples, {percent(accuracies[knee - 1])}%", (knee, accuracies[knee - 1]), (0, 12))


def _label(
    axes: Axes,
    text: str,
    at: tuple[float, float],
    offset: tuple[float, float],
    *,
    size: float = 10,
    colour: str = _INK,
    weight: str = "normal",
) -> None:
    """Write text at an offset in points from a place in the data, aligned so that it grows away from that place."""
    side = "left" if offset[0] > 0 else "right" if offset[0] < 0 else "center"
    label = axes.annotate(text, at, offset, textcoords="offset points", ha=side, va="center", annotation_clip=False)
    label.set(size=size, color=colour, weight=weight, path_effects=[withStroke(linewidth=4, foreground="white")])


def _shorten_to_fit(name: str, inches: float, size: float) -> str:
    """Return a user's text made printable, and cut with an ellipsis to fit this width at this font size."""
    font, shown = _font(size), _printable(name)

    def width(length: int) -> float:
        return text_to_path.get_text_width_height_descent(shown[:length], font, ismath=False)[0] / 72

    fitting = bisect(range(1, len(shown) + 1), inches, key=width)
    return shown if fitting == len(shown) else shown[: fitting - 1] + "…"


def _printable(text: str) -> str:
    """Return the text with an escape in place of each character that the font cannot show."""
    glyphs = font_manager.get_font(font_manager.findfont(_font(_TITLE_SIZE))).get_charmap()
    return "".join(sign if sign.isprintable() and ord(sign) in glyphs else ascii(sign)[1:-1] for sign in text)


def _font(size: float) -> font_manager.FontProperties:
    """Return the chart's bold font at a size."""
    return font_manager.FontProperties(family="DejaVu Sans", weight="bold", size=size)

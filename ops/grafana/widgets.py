"""Builds the few kinds of Grafana panel that the dashboards use. A row of the grid is 24 wide."""

from collections.abc import Mapping
from string import ascii_uppercase
from typing import TypeVar

from grafana_foundation_sdk.builders import bargauge, common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.models import common as look
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

Widget = TypeVar("Widget", stat.Panel, bargauge.Panel, table.Panel, timeseries.Panel)

PROMETHEUS = look.DataSourceRef(type_val="prometheus", uid="jurybox-prometheus")
SHARE = "percentunit"


def board(uid: str, title: str) -> dashboard.Dashboard:
    others = dashboard.DashboardLink("jurybox").type(model.DashboardLinkType.DASHBOARDS).tags(["jurybox"])
    return dashboard.Dashboard(title).uid(uid).tags(["jurybox"]).link(others).refresh("30s").time("now-3h", "now")


def numbers(title: str, meaning: str, queries: Mapping[str, str], *, unit: str = "none", width: int = 4) -> stat.Panel:
    """Return a panel that shows the current value of each query, under its caption."""
    return (
        _described(stat.Panel(), title, meaning, unit, width, height=4)
        .targets([query.instant() for query in _queries(queries)])
        .reduce_options(_latest())
        .text_mode(look.BigValueTextMode.VALUE_AND_NAME if any(queries) else look.BigValueTextMode.VALUE)
        .graph_mode(look.BigValueGraphMode.NONE)
        .color_mode(look.BigValueColorMode.NONE)
    )


def bars(title: str, meaning: str, label: str, expression: str, *, width: int = 12) -> bargauge.Panel:
    """Return a bar chart of a share for each value of a label, the largest first."""
    return (
        _described(bargauge.Panel(), title, meaning, SHARE, width, height=9)
        .targets([query.instant() for query in _queries({f"{{{{{label}}}}}": f"sort_desc({expression})"})])
        .reduce_options(_latest())
        .orientation(look.VizOrientation.HORIZONTAL)
        .display_mode(look.BarGaugeDisplayMode.BASIC)
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("blue"))
        .min(0)
        .max(1)
    )


def lines(title: str, meaning: str, queries: Mapping[str, str], *, unit: str, width: int = 12) -> timeseries.Panel:
    """Return a chart of each query over time. `queries` maps each legend to its query."""
    legend = common.VizLegendOptions().show_legend(True).display_mode(look.LegendDisplayMode.LIST)
    return (
        _described(timeseries.Panel(), title, meaning, unit, width, height=8)
        .targets([query.range() for query in _queries(queries)])
        .legend(legend.placement(look.LegendPlacement.BOTTOM))
        .min(0)
    )


def columns(
    title: str, meaning: str, label: str, queries: Mapping[str, str], *, unit: str = SHARE, width: int = 12
) -> table.Panel:
    """Return a table with a row for each value of a label and a column for each query, sorted by the first column."""
    headings = {f"Value #{letter}": heading for letter, heading in zip(ascii_uppercase, queries, strict=False)}
    places = {name: place for place, name in enumerate([label, *headings])}
    return (
        _table(title, meaning, queries, unit, width, height=9)
        .with_transformation(_transform("merge"))
        .with_transformation(
            _transform("organize", excludeByName={"Time": True}, indexByName=places, renameByName=headings)
        )
        .with_transformation(_transform("sortBy", sort=[{"field": next(iter(queries)), "desc": True}]))
        .override_by_name(label, [model.DynamicConfigValue("custom.width", 180)])
        .min_width(70)
    )


def matrix(title: str, meaning: str, pairs: str, *, unit: str, width: int = 24) -> table.Panel:
    """Return a table of judges against judges. `pairs` has each pair once, under the labels `a` and `b`.

    Grafana makes the columns in the order in which it meets them, so the rows can be sorted only afterwards.
    """
    mirrored = f"max by (a, b) ({_copy(_copy(_copy(pairs, 'a', 'was_a'), 'b', 'a'), 'was_a', 'b')})"
    both_ways = f"{pairs} or {mirrored}"
    diagonal = _copy(f"group by (a) ({both_ways})", "a", "b")
    tinted = look.TableColoredBackgroundCellOptions(mode=look.TableCellBackgroundDisplayMode.BASIC)
    return (
        _table(title, meaning, {"": f"{both_ways} or {diagonal}"}, unit, width, height=11)
        .with_transformation(_transform("sortBy", sort=[{"field": "b"}]))
        .with_transformation(
            _transform("groupingToMatrix", rowField="a", columnField="b", valueField="Value", emptyValue="null")
        )
        .with_transformation(_transform("sortBy", sort=[{"field": "a\\b"}]))
        .override_by_field_type("number", [model.DynamicConfigValue("custom.cellOptions", tinted)])
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.CONTINUOUS_BLUES))
        .min_width(70)
        .min(0)
        .max(1)
    )


def _table(title: str, meaning: str, queries: Mapping[str, str], unit: str, width: int, height: int) -> table.Panel:
    targets = _queries(queries)
    return (
        _described(table.Panel(), title, meaning, unit, width, height)
        .targets([query.instant().format(PromQueryFormat.TABLE).legend_format("__auto") for query in targets])
        .decimals(1 if unit == SHARE else 2)
    )


def _described(widget: Widget, title: str, meaning: str, unit: str, width: int, height: int) -> Widget:
    return widget.title(title).description(meaning).datasource(PROMETHEUS).unit(unit).span(width).height(height)


def _queries(expressions: Mapping[str, str]) -> list[prometheus.Dataquery]:
    return [
        prometheus.Dataquery().ref_id(letter).datasource(PROMETHEUS).expr(expression).legend_format(legend)
        for letter, (legend, expression) in zip(ascii_uppercase, expressions.items(), strict=False)
    ]


def _latest() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"])


def _transform(name: str, **options: object) -> model.DataTransformerConfig:
    return model.DataTransformerConfig(id_val=name, options=options)


def _copy(expression: str, source: str, target: str) -> str:
    return f'label_replace({expression}, "{target}", "$1", "{source}", "(?s)(.*)")'

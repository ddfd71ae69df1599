"""Putting an election's page together. It may count under every rule, so it runs in another process."""

from typing import Any

from msgspec import Raw
from msgspec.json import decode

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RULES, Result
from jurybox.core.voting.analysis import Analysis, analyse_contest
from jurybox.features.elections.entries import stored_contest
from jurybox.features.elections.replies import outcome_reply, stored
from jurybox.features.ensembles.prompts import letter
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.charts import Axis
from jurybox.server.pages.election import ballots, tables
from jurybox.server.pages.paging import Window
from jurybox.server.pages.rendering import Links, render

_BALLOTS = 50
_STANDINGS = 25
# A larger election could take seconds to analyse, so that waits until the reader asks.
_ANALYSED_BYTES = 256 * 1024
_ANALYSED_CANDIDATES = 30


def election_page(links: Links, record: LogRecord, outcome: LogRecord | None, page: int, insist: bool) -> str:
    """`page` is that of the ballots. With `insist`, even a large election is analysed."""
    contents = stored(record)
    result: Result = _parsed(contents.result)
    request = decode(contents.request, type=dict[str, Raw])
    cast = decode(decode(request.pop("profile"), type=dict[str, Raw])["ballots"], type=list[Raw])
    terms, extras, details = _parsed(request), _parsed(contents.shown | contents.kept), result["details"]

    standings = tables.standings(result)
    candidates = len(standings) or len(details.get("pairwise") or details.get("rounds") or ())
    is_small = record.size <= _ANALYSED_BYTES and candidates <= _ANALYSED_CANDIDATES
    analysis = _analysis(record, result) if insist or is_small else None
    pairwise = details.get("pairwise") or (analysis["pairwise"] if analysis else None) or {}
    order = [standing.name for standing in standings]
    window = Window.of(cast, page, _BALLOTS)
    return render(
        "election",
        links,
        record=record,
        result=result,
        terms=terms,
        rule=RULES[result["rule"]],
        engine=contents.engine,
        extras=extras,
        choices=_choices(extras.get("asked", {})),
        outcome=outcome_reply(outcome) if outcome and outcome.payload else None,
        standings=Window.of(standings, 1, _STANDINGS),
        scale=Axis.from_zero(standing.score or 0 for standing in standings[:_STANDINGS]),
        matrix=tables.head_to_head(pairwise, order) if len(pairwise) > 1 and result["turnout"]["counted"] else None,
        rounds=tables.runoff_rounds(details.get("rounds") or ()),
        analysis=analysis,
        outcomes=tables.outcomes(result, analysis["winners_by_rule"]) if analysis else [],
        window=window,
        ballots=ballots.rows(window, terms.get("electorate"), details),
        silent=ballots.silent_voters(cast, terms.get("electorate")),
    )


def _parsed(fields: dict[str, Raw]) -> Any:
    return {name: loads_stored(value) for name, value in fields.items()}


def _choices(asked: dict[str, Any]) -> list[tuple[str, str]]:
    """What each candidate stood for, where an ensemble was asked."""
    lettered = [(letter(position), choice) for position, choice in enumerate(asked.get("choices") or ())]
    return lettered or list(asked.get("responses", {}).items())


def _analysis(record: LogRecord, result: Result) -> Analysis:
    """Spoilers are sought under the election's own rule, unless that needs a calibration."""
    rule = None if result["rule"] == "jury" else result["rule"]
    return analyse_contest(stored_contest(record.contents()), rule, result.get("seed", 0))

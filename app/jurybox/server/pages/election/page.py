"""Puts an election's page together. That may count the election under every rule, so it runs in another process."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Raw

from jurybox.core.formats.strict_json import loads_stored, written
from jurybox.core.tasks import Task
from jurybox.core.voting import RULES, Result
from jurybox.core.voting.analysis import Analysis, analyse_contest
from jurybox.core.voting.names import fold
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.entries import stored_contest
from jurybox.features.elections.replies import stored
from jurybox.features.elections.schemas import Outcome
from jurybox.features.labelling.items import item_of
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.answering import AnswerForm, answers_in
from jurybox.server.pages.charts import Axis
from jurybox.server.pages.election import ballots, tables
from jurybox.server.pages.rendering import Links, render
from jurybox.view.paging import Paged

_BALLOTS = 50
_STANDINGS = 25
# A larger election could take seconds to analyse, so that waits until the reader asks.
_ANALYSED_BYTES = 256 * 1024
_ANALYSED_CANDIDATES = 30


class Labelling(NamedTuple):
    """What people have said of an election, and what its reader needs in order to say more."""

    history: list[Outcome]
    answers: ItemAnswers
    task: Task | None
    name: str | None
    """The name that the reader last answered under."""


def election_page(links: Links, record: LogRecord, labelling: Labelling, page: int, always_analyse: bool) -> str:
    """Return an election's page, as HTML, with people's answers and this `page` of its ballots.

    A large election is counted under the other rules only with `always_analyse`.
    """
    contents = stored(record)
    result: Result = _parsed(contents.result)
    raw_request, cast = ballots.split(contents.request)
    request, extras, details = _parsed(raw_request), _parsed(contents.shown | contents.kept), result["details"]

    standings = tables.standings(result)
    candidates = len(standings) or len(details.get("pairwise") or details.get("rounds") or ())
    is_small = record.size <= _ANALYSED_BYTES and candidates <= _ANALYSED_CANDIDATES
    analysis = _analysis(record, result) if always_analyse or is_small else None
    pairwise = details.get("pairwise") or (analysis["pairwise"] if analysis else None) or {}
    # Single choices say nothing of second preferences, so a matrix would only repeat the scores.
    are_choices = bool(pairwise or analysis) and ballots.are_single_choices(cast)
    has_matrix = len(pairwise) > 1 and result["turnout"]["counted"] and not are_choices
    order = [standing.name for standing in standings]
    window, item = Paged.of(cast, page, _BALLOTS), item_of(record, labelling.task)
    history, metadata = labelling.history, request.get("metadata") or {}
    return render(
        "election",
        links,
        record=record,
        result=result,
        request=request,
        rule=RULES[result["rule"]],
        engine=contents.engine,
        extras=extras,
        item=item,
        systems=_systems(request.get("candidate_info") or {}, [*result["winners"], *order]),
        metadata={name: value for name, value in metadata.items() if item.text.get(name) != written(value)},
        form=AnswerForm.of(item, item.candidates or answers_in(record)),
        outcome=history[-1] if history and not history[-1]["withdrawn"] else None,
        **labelling._asdict(),
        standings=Paged.of(standings, 1, _STANDINGS),
        scale=Axis.from_zero(standing.score or 0 for standing in standings[:_STANDINGS]),
        matrix=tables.head_to_head(pairwise, order) if has_matrix else None,
        are_choices=are_choices,
        candidates=order[:_STANDINGS],
        rounds=tables.runoff_rounds(details.get("rounds") or ()),
        analysis=analysis,
        rule_groups=tables.rules_by_winners(result, analysis["winners_by_rule"]) if analysis else [],
        window=window,
        ballots=ballots.rows(window, request.get("electorate"), details),
        replies=ballots.replies_by_voter(extras.get("replies") or ()),
        silent=ballots.silent_voters(cast, request.get("electorate")),
    )


def _parsed(fields: dict[str, Raw]) -> Any:
    """Parse each field's stored JSON."""
    return {name: loads_stored(value) for name, value in fields.items()}


def _systems(candidate_info: Mapping[str, Any], candidates: Sequence[str]) -> dict[str, str]:
    """Return the system that wrote each candidate, where the request names one. Keys are spelt as in `candidates`."""
    spelt = {fold(name): name for name in candidates}
    authors = {
        name if name in candidates else spelt.get(fold(name), name): info.get("author")
        for name, info in candidate_info.items()
    }
    return {name: author for name, author in authors.items() if author and author != name}


def _analysis(record: LogRecord, result: Result) -> Analysis:
    """Count the election under every rule, and look for spoilers under its own, unless that needs a calibration."""
    rule = None if result["rule"] == "jury" else result["rule"]
    return analyse_contest(stored_contest(record.contents()), rule, result.get("seed", 0))

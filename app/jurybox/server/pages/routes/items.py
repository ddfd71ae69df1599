"""The route of the page that lists a panel's items, such as the disputed ones or one judge's mistakes."""

from datetime import date, time
from functools import partial

from starlette.responses import Response

from jurybox.core.items import PANEL, ItemFilter
from jurybox.features.items.service import Items
from jurybox.infra.web.call import Call
from jurybox.infra.web.parameters import SequenceCursor
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import FormField, PageRoutes, PanelInPath, draw_page, in_utc, links_of
from jurybox.view.items import card_of

routes = PageRoutes()

_ITEMS_A_PAGE = 25


@routes.page("/ui/panels/{panel}/items")
async def show_items(
    call: Call,
    panel: PanelInPath,
    system: FormField[str] = None,
    criterion: FormField[str] = None,
    topic: FormField[str] = None,
    since: FormField[date] = None,
    disputed: FormField[bool] = None,
    wrong: FormField[str] = None,
    cursor: SequenceCursor = None,
) -> Response:
    """Show one page of the items that pass the filters, each with its text, votes, reasons and outcome."""
    start = in_utc(since, time.min)
    wanted = ItemFilter(system, criterion, topic, start.timestamp() if start else None, disputed, wrong)
    items, after = await call.service(Items).page(panel, wanted, int(cursor or 0), _ITEMS_A_PAGE)
    cards = [card_of(item, wrong) for item in items]
    judges = sorted({voter for item in items for voter in item.votes} - {PANEL})
    draw = partial(render, "items", links_of(call), panel=panel, wanted=wanted, cards=cards, judges=judges, after=after)
    return await draw_page(call, draw, sum(len(text) for card in cards for text in card.texts.values()))

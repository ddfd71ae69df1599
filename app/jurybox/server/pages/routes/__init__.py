"""Collects the routes of `/`, `/ui` and `/docs`."""

from jurybox.server.pages.routes import (
    calibrations,
    elections,
    items,
    labelling,
    panels,
    queues,
    reviews,
    search,
    sign_in,
    site,
    tasks,
)
from jurybox.server.pages.web import PageRoutes

routes = PageRoutes()
for _module in (calibrations, elections, items, labelling, panels, queues, reviews, search, sign_in, site, tasks):
    routes.operations += _module.routes.operations

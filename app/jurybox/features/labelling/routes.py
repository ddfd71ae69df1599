"""The routes of labelling."""

from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Labelling", "Getting outcomes: samples, sheets, queues and the feed.")
feature = Feature(routes)

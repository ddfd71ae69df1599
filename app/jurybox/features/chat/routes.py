"""The routes of chat."""

from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Chat", "OpenAI's chat protocol, answered by an ensemble's vote.")
feature = Feature(routes)

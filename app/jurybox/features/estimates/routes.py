"""The routes of estimates."""

from jurybox.infra.web.feature import Feature
from jurybox.infra.web.routes import Routes

routes = Routes("Estimates", "How good a system is: estimates and leaderboards.")
feature = Feature(routes)

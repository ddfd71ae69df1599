from tests.features.ensembles.conftest import _no_backoff, models, open_panel  # noqa: F401

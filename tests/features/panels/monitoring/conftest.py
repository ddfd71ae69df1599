from tests.support.jobs import quick_jobs  # noqa: F401

"""The Prometheus metrics of model calls. Their labels come from the configuration, never from a request."""

from collections.abc import Mapping

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import GaugeMetricFamily

from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.spending import Usage

_MEMBER = ("member", "model")

_CALLS = Counter("jurybox_model_calls", "Requests sent to a model's endpoint, retries included.", _MEMBER)
_FAILURES = Counter("jurybox_model_failures", "Times that a member was asked and gave no usable reply.", _MEMBER)
_TOKENS = Counter("jurybox_model_tokens", "Tokens, as endpoints report them.", (*_MEMBER, "direction"))
_COST = Counter("jurybox_model_cost", "Money spent, where it is known, in the unit of the prices.", _MEMBER)
_KEY_COST = Counter(
    "jurybox_key_cost", "Money charged to an API key. An unknown cost counts at its most.", ("key", "ensemble")
)
_SAVED = Counter("jurybox_model_saved", "Money not spent on a member, since a vote closed early. An estimate.", _MEMBER)
_LATENCY = Histogram(
    "jurybox_model_call_duration_seconds",
    "Time that an endpoint took over one request.",
    _MEMBER,
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160),
)
_CACHE = Counter("jurybox_model_cache_lookups", "Look-ups of a reply. Sharing a call under way is a hit.", ("result",))


def announce(member: Member) -> None:
    """Start a member's series at zero, so that a rate shows its first call and its first failure."""
    spent(member, Usage())
    saved(member, 0)
    _FAILURES.labels(member.name, member.model_id)
    for result in ("hit", "miss"):
        _CACHE.labels(result)


def spent(member: Member, usage: Usage) -> None:
    """Add the calls, tokens and cost of a usage to the member's counters."""
    labels = (member.name, member.model_id)
    _CALLS.labels(*labels).inc(usage.calls)
    _TOKENS.labels(*labels, "input").inc(usage.input_tokens)
    _TOKENS.labels(*labels, "output").inc(usage.output_tokens)
    _COST.labels(*labels).inc(usage.cost or 0)


def charged(key_name: str, ensemble: str, amount: float) -> None:
    """Add an amount to the counter of what an API key has spent on an ensemble."""
    _KEY_COST.labels(key_name, ensemble).inc(amount)


def budget_gauges(budgets: Mapping[str, float], spent: Mapping[str, float]) -> list[Metric]:
    """Return the gauges of API keys' monthly budgets, and of what each has spent this month, given both by name."""
    limit = GaugeMetricFamily("jurybox_key_budget", "An API key's budget for each month.", labels=["key"])
    used = GaugeMetricFamily("jurybox_key_spent", "What a key with a budget has spent this month.", labels=["key"])
    for name, budget in budgets.items():
        limit.add_metric([name], budget)
        used.add_metric([name], spent[name])
    return [limit, used]


def saved(member: Member, cost: float | None) -> None:
    """Add the cost of a seat that was not asked, where it is known, to the member's counter of savings."""
    _SAVED.labels(member.name, member.model_id).inc(cost or 0)


def failed(member: Member) -> None:
    """Count one call to the member that ended with no usable reply."""
    _FAILURES.labels(member.name, member.model_id).inc()


def looked_up(usage: Usage) -> None:
    """Count one look-up in the cache, as a hit or a miss."""
    _CACHE.labels("hit" if usage.cached else "miss").inc()


def latency(member: Member) -> Histogram:
    """Return the histogram of how long the member's endpoint takes."""
    return _LATENCY.labels(member.name, member.model_id)

"""Every operation of the API, under its id in the schema. What is in the path comes first; the rest are keywords."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Unpack

from jurybox.client import types
from jurybox.client.encoding import path, segment
from jurybox.client.request import Request, get, operation, post, post_once, put, upload


class Operations:
    """A method that takes an `idempotency_key` draws one itself. Pass your own to repeat a call from another run."""

    # Elections

    @operation
    def create_election(
        self, *, idempotency_key: str | None = None, **election: Unpack[types.ElectionRequest]
    ) -> Request[types.Election]:
        """Count a profile, and store the election."""
        return post_once("/v1/elections", election, idempotency_key)

    @operation
    def create_elections(
        self, *, idempotency_key: str | None = None, **batch: Unpack[types.BatchRequest]
    ) -> Request[types.Batch]:
        """Count several profiles. All are stored, in order, or none."""
        return post_once("/v1/elections/batch", batch, idempotency_key, is_slow=True)

    @operation
    def get_election(self, election_id: str, /) -> Request[types.ElectionInFull]:
        """Read an election, with its request and its latest outcome."""
        return get(path("/v1/elections/{}", election_id))

    @operation
    def list_elections(
        self,
        *,
        panel: str | None = None,
        item: str | None = None,
        rule: types.RuleName | None = None,
        status: types.Status | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[types.Election]]:
        """One page of elections, newest first."""
        filters = {"panel": panel, "item": item, "rule": rule, "status": status, "since": since, "until": until}
        return get("/v1/elections", filters | {"limit": limit, "cursor": cursor})

    @operation
    def record_outcome(self, election_id: str, /, **outcome: Unpack[types.OutcomeRequest]) -> Request[types.Outcome]:
        """Say what turned out to be right. The latest outcome counts."""
        return put(path("/v1/elections/{}/outcome", election_id), outcome)

    @operation
    def recount_election(
        self, election_id: str, /, *, idempotency_key: str | None = None, **terms: Unpack[types.RecountRequest]
    ) -> Request[types.Election]:
        """Count the stored ballots under another rule, as a new election."""
        return post_once(path("/v1/elections/{}/recount", election_id), terms, idempotency_key)

    # Theory

    @operation
    def list_rules(self) -> Request[types.Listing[types.RuleDescription]]:
        """Every rule, with what it reads, its options, its axioms and its weakness."""
        return get("/v1/rules")

    @operation
    def analyse_profile(self, **request: Unpack[types.AnalysisRequest]) -> Request[types.Analysis]:
        """Diagnose a profile. Nothing is stored."""
        return post("/v1/analysis", request)

    @operation
    def analyse_election(self, election_id: str, /, *, rule: types.RuleName | None = None) -> Request[types.Analysis]:
        """Diagnose a stored election's ballots."""
        return get(path("/v1/elections/{}/analysis", election_id), {"rule": rule})

    @operation
    def give_advice(self, **decision: Unpack[types.AdviceRequest]) -> Request[types.Advice]:
        """A rule to start from."""
        return post("/v1/advice", decision)

    @operation
    def size_a_jury(self, **jurors: Unpack[types.JurySizeRequest]) -> Request[types.JurySize]:
        """How accurate a majority is, and how many jurors are worth their cost."""
        return post("/v1/jury-size", jurors)

    # Polls

    @operation
    def open_poll(
        self, *, idempotency_key: str | None = None, **terms: Unpack[types.PollRequest]
    ) -> Request[types.Poll]:
        """Open a poll, whose ballots come one by one."""
        return post_once("/v1/polls", terms, idempotency_key)

    @operation
    def cast_ballot(
        self, poll_id: str, voter_name: str, /, **ballot: Unpack[types.Ballot]
    ) -> Request[types.PollAfterBallot]:
        """Cast one voter's ballot. Its name may be any text."""
        return put(path("/v1/polls/{}/ballots/", poll_id) + segment(voter_name), ballot)

    @operation
    def get_poll(self, poll_id: str, /, *, wait: float = 0) -> Request[types.Poll]:
        """Read a poll, after waiting up to `wait` seconds for it to close."""
        return Request("GET", path("/v1/polls/{}", poll_id), query={"wait": wait}, wait=wait)

    # Panels

    @operation
    def get_panel(
        self, panel: str, /, *, topic: str | None = None, since: datetime | str | None = None
    ) -> Request[types.PanelReport]:
        """Read a panel's report: each judge's accuracy and biases, and how many independent voters they are worth."""
        return get(path("/v1/panels/{}", panel), {"topic": topic, "since": since}, is_slow=True)

    @operation
    def list_panels(
        self,
        *,
        topic: str | None = None,
        since: datetime | str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[types.PanelReport]]:
        """One page of panels, by name, each with its report."""
        return get("/v1/panels", {"topic": topic, "since": since, "limit": limit, "cursor": cursor}, is_slow=True)

    @operation
    def import_history(
        self, panel: str, history: bytes | Iterable[Mapping[str, Any]], /, *, idempotency_key: str | None = None
    ) -> Request[types.Imported]:
        """Import recorded votes: the bytes of a JSON Lines or CSV file, or its rows."""
        return upload(path("/v1/panels/{}/history", panel), history, idempotency_key)

    @operation
    def create_calibration(
        self, panel: str, /, *, idempotency_key: str | None = None
    ) -> Request[types.StoredCalibration]:
        """Learn the judges' weights from the panel's outcomes. Rule `jury` uses them from then on."""
        return post_once(path("/v1/panels/{}/calibrations", panel), {}, idempotency_key, is_slow=True)

    @operation
    def list_calibrations(
        self, panel: str, /, *, limit: int | None = None, cursor: str | None = None
    ) -> Request[types.Listing[types.StoredCalibration]]:
        """One page of a panel's calibrations, newest first."""
        return get(path("/v1/panels/{}/calibrations", panel), {"limit": limit, "cursor": cursor})

    @operation
    def get_jury(self, panel: str, version: int, /) -> Request[dict[str, Any]]:
        """A calibration as plain data. Written to a file as JSON, it is what `Jury.load` reads."""
        return get(path("/v1/panels/{}/calibrations/", panel) + path("{}/jury.json", str(version)))

    @operation
    def activate_calibration(
        self, panel: str, /, **choice: Unpack[types.ActivationRequest]
    ) -> Request[types.StoredCalibration]:
        """Choose the calibration that rule `jury` uses."""
        return put(path("/v1/panels/{}/active-calibration", panel), choice)

    @operation
    def plan_panel(self, panel: str, /, **prices: Unpack[types.PlanRequest]) -> Request[types.Plan]:
        """Find the cheapest judges that lose nothing."""
        return post(path("/v1/panels/{}/plan", panel), prices, is_slow=True)

    # Ensembles

    @operation
    def ask_ensemble(
        self, ensemble: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.AskRequest]
    ) -> Request[types.EnsembleElection]:
        """Put a question to an ensemble's models."""
        return post_once(path("/v1/ensembles/{}/ask", ensemble), request, idempotency_key, is_slow=True)

    @operation
    def compare_responses(
        self, ensemble: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.CompareRequest]
    ) -> Request[types.EnsembleElection]:
        """Have an ensemble's models judge responses in pairs."""
        return post_once(path("/v1/ensembles/{}/compare", ensemble), request, idempotency_key, is_slow=True)

    # Benchmarks

    @operation
    def create_benchmark(
        self, *, idempotency_key: str | None = None, **request: Unpack[types.BenchmarkRequest]
    ) -> Request[types.Accepted]:
        """Queue a benchmark of every rule, on a stored panel or a live ensemble."""
        return post_once("/v1/benchmarks", request, idempotency_key)

    @operation
    def get_benchmark(self, benchmark_id: str, /) -> Request[types.Benchmark]:
        """Read a benchmark's progress, or its results."""
        return get(path("/v1/benchmarks/{}", benchmark_id))

    @operation
    def get_benchmark_table(self, benchmark_id: str, /) -> Request[str]:
        """A finished benchmark as Markdown."""
        return Request("GET", path("/v1/benchmarks/{}/report.md", benchmark_id), reply="text")

    @operation
    def get_benchmark_chart(self, benchmark_id: str, /) -> Request[bytes]:
        """A finished benchmark as a PNG bar chart."""
        return Request("GET", path("/v1/benchmarks/{}/plot.png", benchmark_id), reply="bytes")

    # Reviews

    @operation
    def create_review(
        self, *, idempotency_key: str | None = None, **request: Unpack[types.ReviewRequest]
    ) -> Request[types.Review]:
        """Decide what to do with a fact-checker's report."""
        return post_once("/v1/reviews", request, idempotency_key, is_slow=True)

    @operation
    def get_review(self, review_id: str, /) -> Request[types.ReviewInFull]:
        """Read a review, as last decided."""
        return get(path("/v1/reviews/{}", review_id))

    @operation
    def answer_review(
        self, review_id: str, /, *, idempotency_key: str | None = None, **answer: Unpack[types.AnswerRequest]
    ) -> Request[types.Review]:
        """Answer a review's question, and have it decided again."""
        return post_once(path("/v1/reviews/{}/answer", review_id), answer, idempotency_key, is_slow=True)

    # The server

    @operation
    def check_health(self) -> Request[types.Health]:
        """Whether the process answers."""
        return get("/healthz")

    @operation
    def check_readiness(self) -> Request[types.Readiness]:
        """Whether it reaches its database, and how its Redis is."""
        return get("/readyz")

    @operation
    def get_metrics(self) -> Request[str]:
        """The metrics, in Prometheus's text format."""
        return Request("GET", "/metrics", reply="text")

"""Every operation of the API, as a method named after its id in the schema.

Path parameters come first, by position. All other arguments are keywords.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, Unpack

from jurybox.client import types
from jurybox.client.encoding import as_list, path, segment
from jurybox.client.request import Request, delete, get, operation, post, post_once, put, upload


class Operations:
    """The API's operations, which both clients inherit.

    A method that takes an `idempotency_key` makes a random one by default. Pass your own to repeat a call safely from
    another run of your program.
    """

    # Elections

    @operation
    def create_election(
        self, *, idempotency_key: str | None = None, **election: Unpack[types.ElectionRequest]
    ) -> Request[types.Election]:
        """Count a set of ballots, and store the election."""
        return post_once("/v1/elections", election, idempotency_key)

    @operation
    def create_elections(
        self, *, idempotency_key: str | None = None, **batch: Unpack[types.BatchRequest]
    ) -> Request[types.Batch]:
        """Count several elections. Either all are stored, in order, or none is."""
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
        system: str | None = None,
        has_outcome: bool | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[types.ListedElection]]:
        """Return one page of elections, newest first."""
        filters = {"panel": panel, "item": item, "rule": rule, "status": status, "since": since, "until": until}
        return get(
            "/v1/elections", filters | {"system": system, "has_outcome": has_outcome, "limit": limit, "cursor": cursor}
        )

    @operation
    def get_outcome(self, election_id: str, /, *, wait: float = 0) -> Request[types.Outcome | None]:
        """Return an election's outcome, after waiting up to `wait` seconds for one, or None if there is still none."""
        return Request("GET", path("/v1/elections/{}/outcome", election_id), query={"wait": wait}, wait=wait)

    @operation
    def record_outcome(self, election_id: str, /, **outcome: Unpack[types.OutcomeRequest]) -> Request[types.Outcome]:
        """Record what turned out to be right in an election. The latest outcome is the one that counts."""
        return put(path("/v1/elections/{}/outcome", election_id), outcome)

    @operation
    def withdraw_outcome(self, election_id: str, /, *, seen: int | None = None) -> Request[types.Outcome]:
        """Take an election's last word back. With `seen`, do so only if that is still its `receipt`'s sequence."""
        return replace(delete(path("/v1/elections/{}/outcome", election_id)), query={"seen": seen})

    @operation
    def recount_election(
        self, election_id: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.RecountRequest]
    ) -> Request[types.Election]:
        """Count the stored ballots under another rule, as a new election."""
        return post_once(path("/v1/elections/{}/recount", election_id), request, idempotency_key)

    # Theory

    @operation
    def list_rules(self) -> Request[types.Listing[types.RuleDescription]]:
        """List every voting rule, with the ballots that it reads, its options, its axioms and its weakness."""
        return get("/v1/rules")

    @operation
    def analyse_profile(self, **request: Unpack[types.AnalysisRequest]) -> Request[types.Analysis]:
        """Analyse a set of ballots, without storing anything."""
        return post("/v1/analysis", request)

    @operation
    def analyse_election(self, election_id: str, /, *, rule: types.RuleName | None = None) -> Request[types.Analysis]:
        """Analyse the ballots of a stored election."""
        return get(path("/v1/elections/{}/analysis", election_id), {"rule": rule})

    @operation
    def give_advice(self, **decision: Unpack[types.AdviceRequest]) -> Request[types.Advice]:
        """Recommend a voting rule for the decision that you describe."""
        return post("/v1/advice", decision)

    @operation
    def size_a_jury(self, **jurors: Unpack[types.JurySizeRequest]) -> Request[types.JurySize]:
        """Compute how accurate a majority is, and how many voters are worth their cost."""
        return post("/v1/jury-size", jurors)

    # Polls

    @operation
    def open_poll(
        self, *, idempotency_key: str | None = None, **request: Unpack[types.PollRequest]
    ) -> Request[types.Poll]:
        """Open a poll, whose ballots come one by one."""
        return post_once("/v1/polls", request, idempotency_key)

    @operation
    def cast_ballot(
        self, poll_id: str, voter_name: str, /, **ballot: Unpack[types.Ballot]
    ) -> Request[types.PollAfterBallot]:
        """Cast one voter's ballot in a poll. The voter's name may be any text."""
        return put(path("/v1/polls/{}/ballots/", poll_id) + segment(voter_name), ballot)

    @operation
    def get_poll(self, poll_id: str, /, *, wait: float = 0) -> Request[types.Poll]:
        """Read a poll, after waiting up to `wait` seconds for it to close."""
        return Request("GET", path("/v1/polls/{}", poll_id), query={"wait": wait}, wait=wait)

    # Panels

    @operation
    def get_panel(
        self,
        panel: str,
        /,
        *,
        topic: str | None = None,
        since: datetime | str | None = None,
        criterion: str | None = None,
    ) -> Request[types.PanelReport]:
        """Read a panel's report: each judge's accuracy and biases, and how many independent voters they are worth."""
        return get(path("/v1/panels/{}", panel), {"topic": topic, "since": since, "criterion": criterion}, is_slow=True)

    @operation
    def list_panels(
        self,
        *,
        topic: str | None = None,
        since: datetime | str | None = None,
        criterion: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[types.PanelReport]]:
        """Return one page of panels, ordered by name, each with its report."""
        filters = {"topic": topic, "since": since, "criterion": criterion}
        return get("/v1/panels", filters | {"limit": limit, "cursor": cursor}, is_slow=True)

    @operation
    def set_task(self, panel: str, /, **task: Unpack[types.Task]) -> Request[types.Task]:
        """Say what a panel decides: its instructions, rubric and labels or scale. With no keywords, remove its task."""
        return put(path("/v1/panels/{}/task", panel), task)

    @operation
    def get_task(self, panel: str, /) -> Request[types.Task]:
        """Read a panel's task."""
        return get(path("/v1/panels/{}/task", panel))

    @operation
    def import_history(
        self,
        panel: str,
        history: bytes | Iterable[Mapping[str, Any]],
        /,
        *,
        columns: Mapping[str, str] | str | None = None,
        voters: Sequence[str] | None = None,
        annotators: Sequence[str] | None = None,
        criteria: Sequence[str] | None = None,
        ignore: Sequence[str] | None = None,
        candidates: Sequence[str] | None = None,
        scale: Sequence[float] | str | None = None,
        missing: Sequence[str] | None = None,
        encoding: str | None = None,
        judges: Literal["scorers", "models"] | None = None,
        dry_run: bool | None = None,
        replace: bool | None = None,
        selected: bool | None = None,
        chosen_by: Literal["random", "outcome"] | None = None,
        idempotency_key: str | None = None,
    ) -> Request[types.Imported]:
        """Import recorded votes: the bytes of a table's file or of an evaluation's log, or a list of rows."""
        lists = {
            "columns": columns,
            "voters": voters,
            "annotators": annotators,
            "criteria": criteria,
            "ignore": ignore,
            "candidates": candidates,
            "scale": scale,
            "missing": missing,
        }
        query = {name: as_list(value) for name, value in lists.items()} | {"encoding": encoding, "judges": judges}
        switches = {"dry_run": dry_run, "replace": replace, "selected": selected, "chosen_by": chosen_by}
        return upload(path("/v1/panels/{}/history", panel), history, {**query, **switches}, idempotency_key)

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
        """Return one page of a panel's calibrations, newest first."""
        return get(path("/v1/panels/{}/calibrations", panel), {"limit": limit, "cursor": cursor})

    @operation
    def get_jury(self, panel: str, version: int, /) -> Request[dict[str, Any]]:
        """Return a calibration as plain data. Write it to a file as JSON, and `Jury.load` can read it."""
        return get(path("/v1/panels/{}/calibrations/", panel) + path("{}/jury.json", str(version)))

    @operation
    def activate_calibration(
        self, panel: str, /, **choice: Unpack[types.ActivationRequest]
    ) -> Request[types.StoredCalibration]:
        """Choose the calibration that rule `jury` uses."""
        return put(path("/v1/panels/{}/active-calibration", panel), choice)

    @operation
    def plan_panel(self, panel: str, /, **prices: Unpack[types.PlanRequest]) -> Request[types.Plan]:
        """Find the cheapest set of a panel's judges that loses no accuracy, and what accuracy each budget buys."""
        return post(path("/v1/panels/{}/plan", panel), prices, is_slow=True)

    @operation
    def change_judge(
        self, panel: str, voter_name: str, /, **change: Unpack[types.JudgeChange]
    ) -> Request[types.ChangedJudge]:
        """Rename, restart or retire a judge. With no change given, undo the earlier ones."""
        return put(path("/v1/panels/{}/judges/", panel) + segment(voter_name), change)

    @operation
    def withdraw_panel(self, panel: str, /) -> Request[types.Withdrawal]:
        """Withdraw a panel's record and its active calibration."""
        return delete(path("/v1/panels/{}", panel))

    # Getting outcomes

    @operation
    def create_sample(
        self, panel: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.SampleRequest]
    ) -> Request[types.Sample]:
        """Draw a sample of a panel's items for a person to label."""
        return post_once(path("/v1/panels/{}/samples", panel), request, idempotency_key, is_slow=True)

    @operation
    def get_sample(self, sample_id: str, /) -> Request[types.Sample]:
        """Read a sample's progress."""
        return get(path("/v1/samples/{}", sample_id))

    @operation
    def abandon_sample(self, sample_id: str, /) -> Request[types.Sample]:
        """Close a sample's queue and sheets. The answers that were given are kept."""
        return delete(path("/v1/samples/{}", sample_id))

    @operation
    def get_sample_sheet(
        self, sample_id: str, /, *, by: str | None = None, overlap: bool | None = None
    ) -> Request[str]:
        """Return a sample as CSV for the person `by` to fill in. With `overlap`, list only the items that need two."""
        query = {"by": by, "overlap": overlap}
        return Request("GET", path("/v1/samples/{}/sheet.csv", sample_id), query=query, reply="text", is_slow=True)

    @operation
    def import_outcomes(
        self,
        panel: str,
        outcomes: bytes | Iterable[Mapping[str, Any]],
        /,
        *,
        selected: bool | None = None,
        chosen_by: Literal["random", "outcome"] | None = None,
        encoding: str | None = None,
        missing: Sequence[str] | None = None,
        by: str | None = None,
        replace: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Request[types.Recorded]:
        """Record many outcomes, from the bytes of a filled sheet or from rows with `item` or `election`, and `gold`."""
        query = {"selected": selected, "chosen_by": chosen_by, "encoding": encoding, "missing": as_list(missing)}
        return upload(
            path("/v1/panels/{}/outcomes", panel), outcomes, query | {"by": by, "replace": replace}, idempotency_key
        )

    @operation
    def record_annotation(
        self, election_id: str, /, **annotation: Unpack[types.AnnotationRequest]
    ) -> Request[types.Annotation]:
        """Record one person's answer to an election's item. It corrects only their own earlier one."""
        return put(path("/v1/elections/{}/annotations", election_id), annotation)

    @operation
    def list_annotations(self, election_id: str, /) -> Request[types.ItemAnnotations]:
        """Return each person's answer to an election's item, and the outcome that they come to."""
        return get(path("/v1/elections/{}/annotations", election_id))

    @operation
    def withdraw_annotation(self, election_id: str, /, *, by: str) -> Request[types.Annotation]:
        """Take back the answer that a person gave with this client's key."""
        return replace(delete(path("/v1/elections/{}/annotations", election_id)), query={"by": by})

    @operation
    def list_conflicts(
        self, panel: str, /, *, limit: int | None = None, cursor: str | None = None
    ) -> Request[types.Listing[types.ItemInConflict]]:
        """Return one page of the items whose annotators have no majority, oldest first."""
        return get(path("/v1/panels/{}/conflicts", panel), {"limit": limit, "cursor": cursor})

    @operation
    def list_outcomes(
        self, *, panel: str | None = None, wait: float = 0, limit: int | None = None, cursor: str | None = None
    ) -> Request[types.FeedPage]:
        """Return the outcomes after `cursor`, oldest first. If there are none, wait up to `wait` seconds for one."""
        query = {"panel": panel, "wait": wait, "limit": limit, "cursor": cursor}
        return Request("GET", "/v1/outcomes", query=query, wait=wait)

    # Estimates

    @operation
    def get_estimate(
        self,
        panel: str,
        /,
        *,
        label: str | None = None,
        criterion: str | None = None,
        at_least: float | None = None,
        versus: str | None = None,
        population: Literal["similar", "items"] | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        by: str | None = None,
    ) -> Request[types.Estimate]:
        """Estimate a label's share or a mean grade, overall and by system, corrected by randomly drawn outcomes."""
        query = {
            "label": label,
            "criterion": criterion,
            "at_least": at_least,
            "versus": versus,
            "population": population,
            "since": since,
            "until": until,
            "by": by,
        }
        return get(path("/v1/panels/{}/estimate", panel), query, is_slow=True)

    @operation
    def get_leaderboard(self, panel: str, /, *, criterion: str | None = None) -> Request[types.Leaderboard]:
        """Rank systems by the panel's pairwise elections."""
        return get(path("/v1/panels/{}/leaderboard", panel), {"criterion": criterion}, is_slow=True)

    # Items

    @operation
    def list_items(
        self,
        panel: str,
        /,
        *,
        system: str | None = None,
        criterion: str | None = None,
        topic: str | None = None,
        disputed: bool | None = None,
        wrong: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[dict[str, Any]]]:
        """Return one page of a panel's items, oldest first, each as a flat dict."""
        query = {"system": system, "criterion": criterion, "topic": topic, "disputed": disputed, "wrong": wrong}
        return get(path("/v1/panels/{}/items", panel), query | {"limit": limit, "cursor": cursor}, is_slow=True)

    @operation
    def export_items_csv(
        self,
        panel: str,
        /,
        *,
        system: str | None = None,
        criterion: str | None = None,
        topic: str | None = None,
        disputed: bool | None = None,
        wrong: str | None = None,
    ) -> Request[str]:
        """Return a panel's items as the text of a CSV file."""
        query = {"system": system, "criterion": criterion, "topic": topic, "disputed": disputed, "wrong": wrong}
        return Request("GET", path("/v1/panels/{}/items.csv", panel), query=query, reply="text", is_slow=True)

    @operation
    def export_items_jsonl(
        self,
        panel: str,
        /,
        *,
        system: str | None = None,
        criterion: str | None = None,
        topic: str | None = None,
        disputed: bool | None = None,
        wrong: str | None = None,
    ) -> Request[str]:
        """Return a panel's items as the text of a JSON Lines file."""
        query = {"system": system, "criterion": criterion, "topic": topic, "disputed": disputed, "wrong": wrong}
        return Request("GET", path("/v1/panels/{}/items.jsonl", panel), query=query, reply="text", is_slow=True)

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

    @operation
    def grade_response(
        self, ensemble: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.GradeRequest]
    ) -> Request[types.GradeElections]:
        """Have an ensemble's models grade a response on each criterion."""
        return post_once(path("/v1/ensembles/{}/grade", ensemble), request, idempotency_key, is_slow=True)

    @operation
    def judge_item(
        self, ensemble: str, /, *, idempotency_key: str | None = None, **request: Unpack[types.JudgeRequest]
    ) -> Request[types.GradeElections]:
        """Have an ensemble's models judge an item on each criterion of a panel's task."""
        return post_once(path("/v1/ensembles/{}/judge", ensemble), request, idempotency_key, is_slow=True)

    # Chat

    @operation
    def create_chat_completion(
        self, /, *, idempotency_key: str | None = None, **request: Any
    ) -> Request[types.ChatCompletion]:
        """Answer an OpenAI chat request by the vote of the ensemble that `model` names."""
        return _chat("/v1/chat/completions", request, idempotency_key)

    @operation
    def create_response(
        self, /, *, idempotency_key: str | None = None, **request: Any
    ) -> Request[types.OpenAIResponse]:
        """Answer a request of OpenAI's Responses API by the vote of the ensemble that `model` names."""
        return _chat("/v1/responses", request, idempotency_key)

    @operation
    def create_message(
        self, /, *, beta: bool | None = None, idempotency_key: str | None = None, **request: Any
    ) -> Request[types.AnthropicMessage]:
        """Answer a request of Anthropic's Messages API by the vote of the ensemble that `model` names."""
        return _chat("/v1/messages", request, idempotency_key, beta=beta)

    @operation
    def list_models(self) -> Request[types.ChatModels]:
        """List the ensembles, in the form in which OpenAI's protocol lists models."""
        return get("/v1/models")

    @operation
    def get_model(self, ensemble: str, /) -> Request[types.ChatModel]:
        """Describe one ensemble, in the form in which OpenAI's protocol describes a model."""
        return get(path("/v1/models/{}", ensemble))

    # Usage

    @operation
    def get_usage(self, *, month: str | None = None) -> Request[types.KeySpending]:
        """Return what this client's API key has spent on models in a month such as `2027-01`, by default this one."""
        return get("/v1/usage", {"month": month})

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
        """Return the results of a finished benchmark as Markdown."""
        return Request("GET", path("/v1/benchmarks/{}/report.md", benchmark_id), reply="text")

    @operation
    def get_benchmark_chart(self, benchmark_id: str, /) -> Request[bytes]:
        """Return the results of a finished benchmark as a PNG bar chart."""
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
    def list_reviews(
        self,
        *,
        action: types.Action | None = None,
        open: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Request[types.Listing[types.ListedReview]]:
        """Return one page of reviews, newest first. An open review has a question that nobody has answered."""
        return get("/v1/reviews", {"action": action, "open": open, "limit": limit, "cursor": cursor})

    @operation
    def answer_review(
        self, review_id: str, /, *, idempotency_key: str | None = None, **answer: Unpack[types.AnswerRequest]
    ) -> Request[types.Review]:
        """Answer a review's question, and have it decided again."""
        return post_once(path("/v1/reviews/{}/answer", review_id), answer, idempotency_key, is_slow=True)

    # The server

    @operation
    def check_health(self) -> Request[types.Health]:
        """Check that the server's process answers."""
        return get("/healthz")

    @operation
    def check_readiness(self) -> Request[types.Readiness]:
        """Check that the server reaches its database, and report the state of its Redis."""
        return get("/readyz")

    @operation
    def get_metrics(self) -> Request[str]:
        """Return the server's metrics, in Prometheus's text format."""
        return Request("GET", "/metrics", reply="text")


def _chat(route: str, request: Mapping[str, Any], idempotency_key: str | None, **query: object) -> Request[Any]:
    """Describe a request to one of the chat routes. Raise ValueError if it asks for a stream."""
    if request.get("stream"):
        raise ValueError("This client does not stream. Leave `stream` out, or point a provider's SDK at the server.")
    return replace(post_once(route, request, idempotency_key, is_slow=True), query=query)

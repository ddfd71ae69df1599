"""What the API takes and gives. Generated from its schema by `python -m tests.support.client_types`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Generic, Literal, NotRequired, TypedDict, TypeVar

T = TypeVar("T")


class Listing(TypedDict, Generic[T]):
    """One page of a list. `next_cursor` is None on the last."""

    items: list[T]
    next_cursor: str | None


RuleName = Literal[
    "plurality",
    "majority",
    "threshold",
    "unanimity",
    "consensus",
    "approval",
    "borda",
    "stv",
    "copeland",
    "condorcet",
    "minimax",
    "schulze",
    "ranked_pairs",
    "kemeny",
    "maximal_lottery",
    "sequential",
    "bradley_terry",
    "opinion_pool",
    "log_pool",
    "score_mean",
    "score_median",
    "estimate_mean",
    "estimate_median",
    "dictator",
    "log_odds",
    "premise_wise",
    "conclusion_wise",
    "jury",
]


class AnswerOptions(TypedDict):
    """Options that say how free-text answers are grouped. Every rule that can read a choice takes these."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]


class ThresholdOptions(TypedDict):
    """Options of `threshold`: exactly one of `min_weight` and `min_share`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    min_weight: NotRequired[float | None]
    min_share: NotRequired[float | str | None]


class ConsensusOptions(TypedDict):
    """Options of `consensus`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]


class BranchOptions(TypedDict):
    """Options of `stv` and `ranked_pairs`, which can meet a tie on the way to a winner."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    internal_ties: NotRequired[Literal["all", "lexicographic", "random"]]


class SequentialOptions(TypedDict):
    """Options of `sequential`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    agenda: Sequence[str]


class LogPoolOptions(TypedDict):
    """Options of `log_pool`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    floor: NotRequired[float]


class Options(TypedDict):
    """The base of every rule's options. A rule that uses it directly takes none."""


class DictatorOptions(TypedDict):
    """Options of `dictator`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    voter: str


class LogOddsOptions(TypedDict):
    """Options of `log_odds`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    accuracy: Mapping[str, float]


class AllOf(TypedDict):
    """A formula that is true where all of its parts are."""

    all: "Sequence[Formula]"


class AnyOf(TypedDict):
    """A formula that is true where any of its parts is."""

    any: "Sequence[Formula]"


NotOf = TypedDict("NotOf", {"not": "Formula"})

Formula = str | AllOf | AnyOf | NotOf


class JudgementOptions(TypedDict):
    """Options of `premise_wise` and `conclusion_wise`."""

    conclusion: Formula


class JuryOptions(TypedDict):
    """Options of `jury`."""

    matching: NotRequired[Literal["normalised", "exact"]]
    same: NotRequired[Sequence[Sequence[str]] | None]
    by_field: NotRequired[bool]
    calibration: NotRequired[int | None]
    max_error: NotRequired[float | None]
    coverage: NotRequired[float]
    error_costs: NotRequired[Mapping[str, float] | None]
    escalation_cost: NotRequired[float | None]
    early_confidence: NotRequired[Sequence[float] | None]


RuleOptions = (
    AnswerOptions
    | ThresholdOptions
    | ConsensusOptions
    | BranchOptions
    | SequentialOptions
    | LogPoolOptions
    | Options
    | DictatorOptions
    | LogOddsOptions
    | JudgementOptions
    | JuryOptions
    | None
)


class Veto(TypedDict):
    """A candidate that cannot win unless each of these voters casts a counted ballot for it alone."""

    voters: Sequence[str]
    against: str


class CandidateInfo(TypedDict):
    """The facts about a candidate that a panel's report needs in order to check the judges for bias."""

    author: NotRequired[str | None]
    label: NotRequired[str | None]
    length: NotRequired[float | None]


class Comparison(TypedDict):
    """One comparison of a pair of candidates, in the order shown, with its winner."""

    first: str
    second: str
    winner: str | None


class Ballot(TypedDict):
    """One voter's ballot. Give exactly one of the fields from `choice` to `failed`. The other fields are optional."""

    voter: NotRequired[str | None]
    weight: NotRequired[float]
    reason: NotRequired[str | None]
    cites: NotRequired[Sequence[str] | None]
    kind: NotRequired[
        Literal[
            "choice",
            "ranking",
            "approval",
            "score",
            "distribution",
            "pairwise",
            "estimate",
            "judgement",
            "answer",
            "abstain",
            "failed",
        ]
        | None
    ]
    choice: NotRequired[str | bool | float | None]
    ranking: NotRequired[Sequence[str | Sequence[str]]]
    approved: NotRequired[Sequence[str]]
    scores: NotRequired[Mapping[str, float]]
    distribution: NotRequired[Mapping[str, float]]
    comparisons: NotRequired[Sequence[Comparison]]
    answer: NotRequired[str | bool | float | None]
    estimate: NotRequired[float]
    judgements: NotRequired[Mapping[str, bool]]
    abstain: NotRequired[Literal[True] | str]
    failed: NotRequired[Literal[True] | str]


class ProfileRequest(TypedDict):
    """An election's candidates and ballots, as a caller sends them."""

    candidates: NotRequired[Sequence[str] | None]
    ballots: Sequence[Ballot]
    silent: NotRequired[int]


class ElectionRequest(TypedDict):
    """The ballots of an election, and the settings with which to count them."""

    item: NotRequired[str | None]
    system: NotRequired[str | None]
    criterion: NotRequired[str | None]
    group: NotRequired[str | None]
    topic: NotRequired[str | None]
    rule: RuleName
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"]]
    seed: NotRequired[int | None]
    electorate: NotRequired[Sequence[str] | Mapping[str, float] | None]
    quorum: NotRequired[int | None]
    veto: NotRequired[Veto | None]
    top: NotRequired[int | None]
    panel: NotRequired[str | None]
    metadata: NotRequired[Mapping[str, Any] | None]
    candidate_info: NotRequired[Mapping[str, CandidateInfo] | None]
    occurred_at: NotRequired[datetime | str | None]
    scale: NotRequired[Sequence[float] | None]
    profile: ProfileRequest


class BatchRequest(TypedDict):
    """A batch of elections. Either all of them are stored, in order, or none is."""

    elections: Sequence[ElectionRequest]


class OutcomeRequest(TypedDict):
    """The last word on an item. It overrides any annotations."""

    truth: str | float | bool | Mapping[str, Any]
    selected: NotRequired[bool]
    chosen_by: NotRequired[Literal["random", "outcome"] | None]
    comment: NotRequired[str | None]
    by: NotRequired[str | None]
    seen: NotRequired[int | None]


class RecountRequest(TypedDict):
    """Another way to count the stored ballots. The recount keeps the electorate, the quorum and any veto."""

    rule: RuleName
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"] | None]
    seed: NotRequired[int | None]


class AnalysisRequest(TypedDict):
    """The ballots to analyse, and the rule under which to look for spoilers and manipulations."""

    profile: ProfileRequest
    rule: NotRequired[RuleName | None]
    options: NotRequired[RuleOptions]
    seed: NotRequired[int | None]
    axis: NotRequired[Sequence[str] | None]


class AdviceRequest(TypedDict):
    """The three facts about a decision that the advice depends on."""

    species: Literal["judgement", "preference", "hybrid"]
    options: NotRequired[int]
    stakes: NotRequired[bool]


class JurySizeRequest(TypedDict):
    """The jurors' accuracy, correlation and costs, with the size or the target accuracy to assess."""

    accuracy: float
    size: NotRequired[int | None]
    correlation: NotRequired[float | None]
    target: NotRequired[float | None]
    cost_per_vote: NotRequired[float | None]
    cost_per_error: NotRequired[float | None]
    hard_share: NotRequired[float | None]
    hard_accuracy: NotRequired[float | None]


class PollRequest(TypedDict):
    """An election whose ballots are still to come. Give either `electorate` or `seats`."""

    item: NotRequired[str | None]
    system: NotRequired[str | None]
    criterion: NotRequired[str | None]
    group: NotRequired[str | None]
    topic: NotRequired[str | None]
    rule: RuleName
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"]]
    seed: NotRequired[int | None]
    electorate: NotRequired[Sequence[str] | Mapping[str, float] | None]
    quorum: NotRequired[int | None]
    veto: NotRequired[Veto | None]
    top: NotRequired[int | None]
    panel: NotRequired[str | None]
    metadata: NotRequired[Mapping[str, Any] | None]
    candidate_info: NotRequired[Mapping[str, CandidateInfo] | None]
    occurred_at: NotRequired[datetime | str | None]
    scale: NotRequired[Sequence[float] | None]
    candidates: NotRequired[Sequence[str] | None]
    seats: NotRequired[int | None]
    deadline_seconds: NotRequired[float]
    close: NotRequired[Literal["when_full", "when_settled", "when_likely"]]
    audit_share: NotRequired[float]
    costs: NotRequired[Mapping[str, float] | None]
    budget: NotRequired[float | None]


class Criterion(TypedDict):
    """One quality to judge, and the answers that are allowed for it."""

    rubric: NotRequired[str | None]
    labels: NotRequired[Sequence[str | float | bool] | None]
    aliases: NotRequired[Mapping[str, Sequence[str | float | bool]] | None]
    scale: NotRequired[Sequence[float] | None]


class Task(TypedDict):
    """What a panel decides. A task with one criterion may give its rubric and answers at the top."""

    rubric: NotRequired[str | None]
    labels: NotRequired[Sequence[str | float | bool] | None]
    aliases: NotRequired[Mapping[str, Sequence[str | float | bool]] | None]
    scale: NotRequired[Sequence[float] | None]
    instructions: NotRequired[str | None]
    show: NotRequired[Sequence[str] | None]
    criteria: NotRequired[Mapping[str, Criterion] | None]
    chosen_by: NotRequired[Literal["random", "outcome"] | None]


class CalibrationRequest(TypedDict):
    """There is one procedure, and it has no settings."""


class ActivationRequest(TypedDict):
    version: int


class PlanRequest(TypedDict):
    costs: NotRequired[Mapping[str, float] | None]


class SampleRequest(TypedDict):
    size: NotRequired[int]
    purpose: NotRequired[Literal["measure", "teach", "compare", "certify"]]
    seed: NotRequired[int | None]
    system: NotRequired[str | None]
    criterion: NotRequired[str | None]
    topic: NotRequired[str | None]
    systems: NotRequired[Sequence[str] | None]
    max_error: NotRequired[float | None]
    overlap: NotRequired[int]


class AnnotationRequest(TypedDict):
    """One person's answer. It replaces only that person's own earlier answer."""

    truth: str | float | bool | Mapping[str, Any]
    selected: NotRequired[bool]
    chosen_by: NotRequired[Literal["random", "outcome"] | None]
    comment: NotRequired[str | None]
    by: str
    sample: NotRequired[str | None]


class EnsembleItemFields(TypedDict):
    """The fields that identify and describe the item. No model sees them."""

    item: NotRequired[str | None]
    system: NotRequired[str | None]
    criterion: NotRequired[str | None]
    group: NotRequired[str | None]
    topic: NotRequired[str | None]
    panel: NotRequired[str | None]
    occurred_at: NotRequired[datetime | str | None]
    metadata: NotRequired[Mapping[str, Any] | None]


class AskRequest(EnsembleItemFields):
    """A question for every member."""

    rule: NotRequired[RuleName]
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"] | None]
    seed: NotRequired[int | None]
    quorum: NotRequired[int | None]
    cache: NotRequired[bool]
    deadline_seconds: NotRequired[float | None]
    question: str
    close: NotRequired[Literal["when_full", "when_settled", "when_likely"]]
    audit_share: NotRequired[float]
    budget: NotRequired[float | None]
    scale: NotRequired[Sequence[float] | None]
    choices: NotRequired[Sequence[str] | None]
    samples: NotRequired[int]
    veto: NotRequired[Veto | None]
    top: NotRequired[int | None]
    shuffle: NotRequired[bool]


class CompareRequest(EnsembleItemFields):
    """Responses to a question, for the members to judge in pairs."""

    rule: NotRequired[RuleName]
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"] | None]
    seed: NotRequired[int | None]
    quorum: NotRequired[int | None]
    cache: NotRequired[bool]
    deadline_seconds: NotRequired[float | None]
    question: str
    responses: Mapping[str, str]
    rubric: NotRequired[str | None]
    candidate_info: NotRequired[Mapping[str, CandidateInfo] | None]


class GradeRequest(EnsembleItemFields):
    """A response for every member to grade."""

    rule: NotRequired[RuleName]
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"] | None]
    seed: NotRequired[int | None]
    quorum: NotRequired[int | None]
    cache: NotRequired[bool]
    deadline_seconds: NotRequired[float | None]
    question: str
    response: str
    criteria: Mapping[str, str]
    scale: Sequence[float]
    samples: NotRequired[int]


class JudgeRequest(TypedDict):
    """An item for every member to judge by a panel's task. Without a `criterion`, it is judged on all of the task's."""

    item: NotRequired[str | None]
    system: NotRequired[str | None]
    criterion: NotRequired[str | None]
    group: NotRequired[str | None]
    topic: NotRequired[str | None]
    panel: NotRequired[str | None]
    occurred_at: NotRequired[datetime | str | None]
    metadata: Mapping[str, Any]
    rule: NotRequired[RuleName]
    options: NotRequired[RuleOptions]
    tie_break: NotRequired[Literal["none", "lexicographic", "random"] | None]
    seed: NotRequired[int | None]
    quorum: NotRequired[int | None]
    cache: NotRequired[bool]
    deadline_seconds: NotRequired[float | None]
    close: NotRequired[Literal["when_full", "when_settled", "when_likely"]]
    audit_share: NotRequired[float]
    budget: NotRequired[float | None]
    samples: NotRequired[int]
    veto: NotRequired[Veto | None]


class ExamQuestion(TypedDict):
    """One question, and its right answer."""

    id: str | float | bool
    question: str
    options: NotRequired[Sequence[str | float | bool] | None]
    answer: str | float | bool
    topic: NotRequired[str | None]


class BenchmarkRequest(TypedDict):
    """Either `panel`, or all of `ensemble`, `questions` and `max_cost`."""

    panel: NotRequired[str | None]
    ensemble: NotRequired[str | None]
    questions: NotRequired[Sequence[ExamQuestion] | None]
    max_cost: NotRequired[float | None]


class Context(TypedDict):
    """Who means to use the answer, and for what."""

    role: NotRequired[str | None]
    use: NotRequired[str | None]
    stakes: Literal["high", "low"]
    accountable: NotRequired[str | None]


class ReviewRequest(TypedDict):
    """A report, the use to be made of it, and who judges it, if anyone."""

    context: Context
    ensemble: NotRequired[str | None]
    panel: NotRequired[str | None]
    relax: NotRequired[bool]
    evidence: NotRequired[Literal["full", "subspace"]]
    seed: NotRequired[int]
    report: Mapping[str, Any]
    ballots: NotRequired[Sequence[Ballot] | None]


class AnswerRequest(TypedDict):
    """The accountable person's answer to a review's question."""

    answer: Literal["confirmed", "denied", "inconclusive"]
    by: NotRequired[str | None]
    text: NotRequired[str | None]
    about: NotRequired[str | int | None]


class JudgeChange(TypedDict):
    """A judge's whole status, which replaces the earlier one. An empty body undoes every change to the judge."""

    same_as: NotRequired[str | None]
    since: NotRequired[datetime | str | None]
    retired: NotRequired[bool]


Status = Literal["decided", "consensus", "tie", "no_winner", "escalate"]


class Turnout(TypedDict):
    """How many of an election's seats were counted, abstained, failed or went unheard. Weights play no part."""

    seats: int
    counted: int
    abstained: int
    failed: int
    unheard: int
    missing_could_change: bool | None


class Details(TypedDict):
    """The intermediate figures behind a result. Which fields appear depends on the rule."""

    pairwise: NotRequired[dict[str, dict[str, float]] | None]
    cycle: NotRequired[list[str] | None]
    rounds: NotRequired[list[dict[str, Any]] | None]
    overruled: NotRequired[list[str | int]]
    weights: NotRequired[dict[str, float]]
    calibration: NotRequired[int | None]
    expected_costs: NotRequired[dict[str, float]]
    premises: NotRequired[dict[str, bool | None]]
    dilemma: NotRequired[bool]
    groups: NotRequired[dict[str, list[int]]]


class ShortList(TypedDict):
    """The best few candidates, with any who tie for the last places."""

    selected: list[str]
    tied: list[str]
    places: int


class Receipt(TypedDict):
    """A place in the audit log. Keep it elsewhere: `jurybox audit verify --receipt` then detects a rewritten log."""

    sequence: int
    hash: str


class Election(TypedDict):
    """A stored election."""

    rule: str
    status: Status
    reason: (
        Literal[
            "no_ballots",
            "no_quorum",
            "no_majority",
            "threshold_not_met",
            "cycle",
            "pairwise_tie",
            "disconnected",
            "judge_absent",
            "vetoed",
            "fields_conflict",
            "low_confidence",
            "not_certified",
        ]
        | None
    )
    winners: list[str]
    winner: str | None
    ranking: list[str] | None
    tiers: list[list[str]] | None
    scores: dict[str, float | None] | None
    tie_break: Literal["none", "lexicographic", "random"]
    note: str | None
    turnout: Turnout
    conventions: list[str]
    details: Details
    value: NotRequired[float | None]
    interval: NotRequired[list[float] | None]
    confidence: NotRequired[float | None]
    top: NotRequired[ShortList | None]
    seed: NotRequired[int]
    id: str
    created_at: str
    panel: str | None
    topic: str | None
    item: str | None
    system: str | None
    group: str | None
    criterion: str | None
    metadata: dict[str, Any] | None
    drift: NotRequired[list[str]]
    inherited: NotRequired[bool]
    inherited_from: NotRequired[str]
    text_erased: NotRequired[bool]
    recount_of: NotRequired[str]
    receipt: Receipt


class FaultDetail(TypedDict):
    """Where in the request a fault is, and what it is. Each of `suggestions` holds options that would settle it."""

    loc: list[str | int]
    msg: str
    suggestions: NotRequired[list[dict[str, str]]]


class ProblemDetails(TypedDict):
    """An error, as in RFC 9457. A 422 also has `errors`."""

    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[FaultDetail]]


class Outcome(TypedDict):
    """What turned out to be right."""

    election: str
    inherited_from: str | None
    truth: str
    selected: bool
    chosen_by: Literal["random", "outcome"] | None
    by: str | None
    comment: str | None
    from_annotations: bool
    withdrawn: bool
    text_erased: bool
    created_at: str
    actor: str
    receipt: Receipt


class ListedElection(Election):
    """A stored election, with its outcome."""

    outcome: Outcome | None


class Batch(TypedDict):
    items: list[Election]


class ElectionInFull(ListedElection):
    """A stored election, with its request and its outcome."""

    request: dict[str, Any]
    profile_as_sent: NotRequired[dict[str, Any]]
    actor: str
    engine: str
    poll: NotRequired[dict[str, Any]]
    asked: NotRequired[dict[str, Any]]
    choices: NotRequired[dict[str, str]]
    completions: NotRequired[dict[str, Any]]
    closed_by: NotRequired[str]
    usage: NotRequired[dict[str, Any]]
    replies: NotRequired[list[dict[str, Any]]]


class RuleDescription(TypedDict):
    """One rule: what it does, what it takes, what it guarantees and where it is weak."""

    name: str
    summary: str
    reads: list[str]
    ballots: list[
        Literal[
            "choice",
            "ranking",
            "approval",
            "score",
            "distribution",
            "pairwise",
            "estimate",
            "judgement",
            "answer",
            "abstain",
            "failed",
        ]
    ]
    options: dict[str, Any]
    axioms: list[str]
    weakness: str


class Spoiler(TypedDict):
    """A loser whose withdrawal would elect somebody else."""

    candidate: str
    winner: str


class Manipulation(TypedDict):
    """An insincere ranking that gets one voter a winner it prefers, while everyone else is sincere."""

    ballot: int
    ranking: list[str]
    winner: str


class Analysis(TypedDict):
    """The analysis of a profile: each rule's winners, any cycle, and who could have changed the winner."""

    winners_by_rule: dict[str, list[str] | None]
    rules_agree: bool | None
    pairwise: dict[str, dict[str, float]] | None
    condorcet_winner: str | None
    condorcet_loser: str | None
    cycle: list[str] | None
    smith_set: list[str] | None
    agenda_wins: dict[str, int] | None
    single_peaked: bool | None
    axis: list[str] | None
    rule: str
    winner: str | None
    spoilers: list[Spoiler] | None
    pivotal_voters: list[int] | None
    manipulations: list[Manipulation] | None
    skipped: list[str]
    notes: list[str]


class Advice(TypedDict):
    """The recommended rule, the reason for it, and cautions about using it."""

    rule: RuleName | None
    why: str
    cautions: list[str]


class CurvePoint(TypedDict):
    """The accuracy, effective size and expected cost of a jury of one size."""

    size: int
    majority_accuracy: float
    effective_size: float | None
    expected_cost: float | None


class JurySize(TypedDict):
    """The accuracy of a jury, and the sizes worth choosing."""

    majority_accuracy: float | None
    effective_size: float | None
    size_for_target: int | None
    cheapest_size: int | None
    best_size: int | None
    curve: list[CurvePoint]
    notes: list[str]


class Poll(TypedDict):
    """A poll as anyone may see it. While it is open, nothing here tells how anyone voted."""

    id: str
    status: Literal["open", "closed"]
    seats: int
    received: int
    deadline: str
    ask_next: list[str]
    ask_at_once: int
    closed_by: Literal["full", "settled", "likely", "deadline"] | None
    election: Election | None


class PollAfterBallot(Poll):
    """A poll, and what became of one ballot."""

    counted: bool


class LabelShare(TypedDict):
    """How common one label is."""

    votes: float | None
    outcomes: float | None


class LabelUse(TypedDict):
    """How one judge uses one label."""

    rate: float | None
    recall: float | None
    precision: float | None


class Judge(TypedDict):
    """One voter's record."""

    longer_rate: float | None
    longer_rate_interval: list[float] | None
    length_bias: float | None
    length_bias_interval: list[float] | None
    own_win_rate: float | None
    self_preference: float | None
    self_preference_interval: list[float] | None
    first_slot_rate: float | None
    first_slot_rate_interval: list[float] | None
    flip_rate: float | None
    flip_rate_interval: list[float] | None
    consistent_accuracy: float | None
    consistent_accuracy_interval: list[float] | None
    cycle_rate: float | None
    cycle_rate_interval: list[float] | None
    voter: str
    ballots: int
    failed: int
    abstained: int
    labelled: int
    accuracy: float | None
    accuracy_interval: list[float] | None
    agreement: float | None
    estimated_accuracy: float | None
    contribution: float | None
    contribution_interval: list[float] | None
    labels: dict[str, LabelUse] | None


class Pair(TypedDict):
    """Two judges, over the elections in which both voted."""

    accuracy_difference: float | None
    accuracy_difference_interval: list[float] | None
    mends: int
    breaks: int
    a: str
    b: str
    elections: int
    labelled: int
    agreement: float
    kappa: float | None
    error_correlation: float | None


class Grader(TypedDict):
    """One judge's grades, in points of the scale."""

    voter: str
    ballots: int
    mean: float
    leniency: float | None
    bias: float | None
    bias_interval: list[float] | None
    rmse: float | None
    correlation: float | None


class GraderPair(TypedDict):
    """Two judges, over the elections that both graded."""

    a: str
    b: str
    elections: int
    correlation: float | None


class GradesReport(TypedDict):
    """The elections that have a `scale`."""

    elections: int
    labelled: int
    fair: int
    criteria: list[str]
    alpha: float | None
    ordinal_alpha: float | None
    rmse: float | None
    error_correlation: float | None
    effective_size: float | None
    judges: list[Grader]
    pairs: list[GraderPair]


class CriterionAnnotators(TypedDict):
    """The people's figures on one criterion."""

    people: int
    items: int
    graded: int
    agreement: float | None
    alpha: float | None
    conflicts: int
    panel_agreement: float | None
    panel_minus_person: float | None
    panel_minus_person_interval: list[float] | None
    verdict: Literal["better", "as_good", "worse", "too_early"]
    note: str
    criterion: str | None


class Annotators(TypedDict):
    """The people's figures on all of the report's items."""

    people: int
    items: int
    graded: int
    agreement: float | None
    alpha: float | None
    conflicts: int
    panel_agreement: float | None
    panel_minus_person: float | None
    panel_minus_person_interval: list[float] | None
    verdict: Literal["better", "as_good", "worse", "too_early"]
    note: str
    criteria: list[CriterionAnnotators]


class Drift(TypedDict):
    """One way in which one judge has changed."""

    voter: str
    signal: Literal[
        "agreement", "label_rate", "leniency", "failures", "accuracy", "served_model", "model_id", "prompt", "rubric"
    ]
    since: str | None
    row: int | None
    before: float | str
    after: float | str
    label: str | None
    criterion: str | None


class PanelReport(TypedDict):
    """A panel's track record, with each item counted once."""

    panel: str
    active_calibration: int | None
    error_correlation: float | None
    effective_size: float | None
    effective_size_interval: list[float] | None
    simulated: bool
    elections: int
    labelled: int
    fair: int
    unexplained: int
    label_shares: dict[str, LabelShare] | None
    commonest_label_accuracy: float | None
    agreement: float | None
    alpha: float | None
    plurality_accuracy: float | None
    plurality_accuracy_interval: list[float] | None
    dawid_skene_accuracy: float | None
    unanimous: int
    wrong_when_unanimous: float | None
    wrong_when_unanimous_interval: list[float] | None
    warnings: list[str]
    next_steps: list[str]
    judges: list[Judge]
    pairs: list[Pair]
    grades: GradesReport | None
    annotators: Annotators
    drift: list[Drift]


class Withdrawal(TypedDict):
    """The receipt for withdrawing a panel's record."""

    panel: str
    created_at: str
    actor: str
    receipt: Receipt


class Imported(TypedDict):
    reading: str
    imported: int
    skipped: int
    outcomes: int
    corrected: int
    annotations: int
    conflicts: int
    voters: list[str]
    read_as: dict[str, str]
    warnings: list[str]


class LabelTerms(TypedDict):
    """What fixed labels add to the scores, as log-odds."""

    base: dict[str, float]
    leans: dict[str, dict[str, dict[str, float]]]
    systems: NotRequired[dict[str, dict[str, float]]]


class CertifiedLabel(TypedDict):
    """The decisions for one label. The guarantee is for all decisions together, so one label may err more often."""

    coverage: float
    error: float | None
    error_interval: list[float] | None


class Certified(TypedDict):
    """At this `max_error`, elections whose confidence reaches `threshold` are decided: about `coverage` of them."""

    max_error: float
    threshold: float
    coverage: float
    error: NotRequired[float]
    closes_early: NotRequired[bool]
    labels: NotRequired[dict[str, CertifiedLabel]]


class GradesSummary(TypedDict):
    """Errors are cross-validated, and null with fewer than two fair outcomes."""

    outcomes: int
    fair: int
    criteria: list[str]
    rmse: float | None
    mean_rmse: float | None
    constant_rmse: float | None


class RefitComparison(TypedDict):
    """A refit against the active calibration, on the fair outcomes since. With none, `no_worse` is false."""

    elections: int
    active_accuracy: float | None
    refit_accuracy: float | None
    gain_interval: list[float] | None
    active_rmse: NotRequired[float | None]
    refit_rmse: NotRequired[float | None]
    certifies_less: NotRequired[list[float]]
    no_worse: bool


class StoredCalibration(TypedDict):
    """A frozen, numbered model of a panel. Its accuracies are on elections that the weights did not see."""

    version: int | None
    method: Literal["joint", "log_odds", "equal", "best_judge"]
    outcomes: int
    fair: NotRequired[int]
    accuracy: float | None
    accuracy_interval: list[float] | None
    plurality_accuracy: float | None
    best_judge: str | None
    best_judge_accuracy: float | None
    commonest_label: NotRequired[str | None]
    commonest_label_accuracy: NotRequired[float | None]
    methods: dict[str, float]
    weights: dict[str, float]
    labels: NotRequired[LabelTerms | None]
    certified: list[Certified]
    grades: NotRequired[GradesSummary | None]
    notes: list[str]
    panel: str
    active: bool
    created_at: str
    actor: str
    fitted_through: int
    window: int | None
    comparison: RefitComparison | None
    receipt: Receipt


class PlannedSubset(TypedDict):
    """Some voters, their accuracy under rule `jury` on held-out elections, and the price of asking each once."""

    size: int
    voters: list[str]
    accuracy: float
    accuracy_interval: list[float] | None
    cost: float


class PlannedGraders(TypedDict):
    """The same for grades, with the root mean squared error of the learned value."""

    size: int
    voters: list[str]
    rmse: float
    rmse_interval: list[float] | None
    cost: float


class GradePlan(TypedDict):
    """A plan for the panel's grades."""

    subsets: list[PlannedGraders]
    recommended: PlannedGraders | None
    outcomes_needed: int | None
    note: str


class FrontierPoint(TypedDict):
    """What polls achieve on one budget, if their `audit_share` is 0."""

    cost: float
    accuracy: float
    accuracy_interval: list[float] | None
    budget: float
    cost_interval: list[float]
    calls: float
    order: list[str]


class PricedAccuracy(TypedDict):
    """The mean cost of a decision, and the share of held-out outcomes that it gets right."""

    cost: float
    accuracy: float
    accuracy_interval: list[float] | None


class PricedJudge(TypedDict):
    """One judge alone, on the fair outcomes of the elections in which it had a seat. A failure counts as wrong."""

    cost: float
    accuracy: float
    accuracy_interval: list[float] | None
    voter: str


class Plan(TypedDict):
    """The best subset of each size, and what asking by price achieves on each budget."""

    subsets: list[PlannedSubset]
    recommended: PlannedSubset | None
    outcomes_needed: int | None
    note: str
    grades: NotRequired[GradePlan]
    frontier: list[FrontierPoint]
    whole_jury: PricedAccuracy | None
    judges: list[PricedJudge]


class SampleItem(TypedDict):
    election: str
    item: str | None
    system: str | None
    criterion: str | None
    labelled: bool
    people: int
    conflict: bool


class Sample(TypedDict):
    """A list of items to label in order. Except in a `teach` sample, stopping early still leaves a fair sample."""

    id: str
    panel: str
    purpose: Literal["measure", "teach", "compare", "certify"]
    seed: int
    system: str | None
    criterion: str | None
    topic: str | None
    systems: list[str] | None
    max_error: float | None
    size: int
    labelled: int
    conflicts: int
    overlap: int
    overlap_answered: int
    abandoned: bool
    skipped: int
    created_at: str
    receipt: Receipt
    items: list[SampleItem]


class Recorded(TypedDict):
    reading: str
    recorded: int
    corrected: int
    unchanged: int
    conflicts: int | None
    warnings: list[str]


class Annotation(TypedDict):
    """One person's answer, or its withdrawal."""

    election: str
    truth: str
    by: str
    comment: str | None
    withdrawn: bool
    text_erased: bool
    created_at: str
    actor: str
    receipt: Receipt


class ItemAnnotations(TypedDict):
    """What people have said of the text that an election judged."""

    items: list[Annotation]
    conflict: bool
    outcome: Outcome | None


class ItemInConflict(TypedDict):
    """An item whose annotators have no majority."""

    election: str
    item: str | None
    system: str | None
    criterion: str | None
    annotations: list[Annotation]


class FeedOutcome(Outcome):
    """An outcome, a correction or a withdrawal."""

    panel: str | None
    item: str | None
    system: str | None
    criterion: str | None


class FeedPage(TypedDict):
    items: list[FeedOutcome]
    next_cursor: str


class Figures(TypedDict):
    """A share or a mean grade, over some items."""

    items: int
    fair: int
    skipped: int
    uncovered: int
    judged: float | None
    judged_interval: list[float] | None
    estimate: float | None
    interval: list[float] | None
    outcomes_worth: int | None


class SystemFigures(Figures):
    """A share or a mean grade for one system, corrected by that system's own outcomes."""

    system: str
    difference: NotRequired[float | None]
    difference_interval: NotRequired[list[float] | None]
    outcomes_needed: NotRequired[int | None]


class SliceFigures(Figures):
    """A share or a mean grade for one slice of the items, corrected by that slice's own outcomes."""

    slice: str | None


class Estimate(TypedDict):
    """How good the judged systems are."""

    overall: Figures
    systems: list[SystemFigures]
    slices: NotRequired[list[SliceFigures]]
    notes: list[str]


class Rating(TypedDict):
    """A Bradley-Terry rating. The mean is 1000, and 400 points are odds of ten to one."""

    comparisons: int
    rating: float
    interval: list[float]


class Standing(TypedDict):
    """One system, as the judges rate it."""

    comparisons: int
    rating: float
    interval: list[float]
    system: str
    rank_interval: list[int]
    by_outcomes: Rating | None


class Leaderboard(TypedDict):
    """Systems, ranked by pairwise elections."""

    systems: list[Standing]
    notes: list[str]


class Usage(TypedDict):
    """What some model calls used."""

    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    saved: float | None


class Exchange(TypedDict):
    """One prompt that was sent for one seat, and the member's reply."""

    voter: str
    model_id: str
    served_model: str | None
    shown: list[str] | None
    raw: str | None
    cached: bool
    failed: str | None
    detail: str | None
    notes: list[str]


class EnsembleElection(Election):
    """An election among an ensemble's members."""

    choices: NotRequired[dict[str, str]]
    closed_by: Literal["full", "settled", "likely", "deadline"]
    usage: Usage
    replies: list[Exchange]


class GradeElections(TypedDict):
    """The elections of a `grade` or `judge` request, one for each criterion, in the order of the `criteria`."""

    items: list[EnsembleElection]
    usage: Usage


class ChatUsage(TypedDict):
    """The tokens and cost, summed over the members. A cached reply adds nothing."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: NotRequired[dict[str, int]]
    completion_tokens_details: NotRequired[dict[str, int]]
    cost: float | None
    saved: NotRequired[float | None]


class FailedSeat(TypedDict):
    """A seat whose reply was not counted, and why."""

    voter: str
    cause: str


class ChatVote(TypedDict):
    """The election behind a chat's reply."""

    election: str
    status: Status
    votes: int
    seats: int
    confidence: float | None
    drift: list[str]
    failed: list[FailedSeat]
    differs: list[str]


class ChatCompletion(TypedDict):
    """One winning member's completion."""

    id: str
    object: str
    created: int
    model: str
    choices: list[dict[str, Any]]
    usage: ChatUsage
    jurybox: ChatVote


class OpenAIErrorDetails(TypedDict):
    message: str
    type: str
    param: str | None
    code: str | None


class OpenAIError(TypedDict):
    """An error, as OpenAI's SDKs read it."""

    error: OpenAIErrorDetails
    jurybox: NotRequired[ChatVote]


class OpenAIResponse(TypedDict):
    """One winning member's reply, as a response of OpenAI's Responses API."""

    id: str
    object: Literal["response"]
    created_at: int
    status: Literal["completed", "incomplete"]
    model: str
    output: list[dict[str, Any]]
    usage: dict[str, Any]
    jurybox: ChatVote


class AnthropicMessage(TypedDict):
    """One winning member's reply, as a message of Anthropic's Messages API."""

    id: str
    type: Literal["message"]
    role: Literal["assistant"]
    model: str
    content: list[dict[str, Any]]
    stop_reason: Literal["end_turn", "tool_use", "max_tokens"]
    usage: dict[str, Any]
    jurybox: ChatVote


class AnthropicError(TypedDict):
    """An error, as Anthropic's SDKs read it."""

    type: Literal["error"]
    error: OpenAIErrorDetails
    jurybox: NotRequired[ChatVote]


class ChatModel(TypedDict):
    """An ensemble."""

    id: str
    object: Literal["model"]
    created: int
    owned_by: str


class ChatModels(TypedDict):
    object: Literal["list"]
    data: list[ChatModel]


class MemberSpending(TypedDict):
    """What a key's calls to one member used. `calls` were sent, retries included, and `cached` replies were free."""

    member: str
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    calls_of_unknown_cost: int
    assumed_cost: float


class EnsembleSpending(TypedDict):
    """What a key spent on one ensemble. `spent` is the sum of its members' `cost` and `assumed_cost`."""

    ensemble: str
    spent: float
    members: list[MemberSpending]


class KeySpending(TypedDict):
    """What an API key spent on models in a calendar month (UTC), in the currency of the members' prices."""

    key: str
    month: str
    budget: float | None
    spent: float
    remaining: float | None
    reserved: float
    ensembles: list[EnsembleSpending]


class Accepted(TypedDict):
    id: str
    status: Literal["queued", "running", "done", "failed"]


class RuleScore(TypedDict):
    """A k-way tie that holds the gold answer scores 1/k, and no winner scores 0."""

    rule: str
    accuracy: float
    interval: list[float]
    delta: float | None
    delta_interval: list[float] | None
    standing: Literal["ahead", "behind", "unclear"] | None
    no_winner_rate: float
    tie_rate: float
    learned: bool


class Difference(TypedDict):
    """One way of deciding less another, on the same rows."""

    delta: float
    delta_interval: list[float]
    standing: Literal["ahead", "behind", "unclear"]


class CommonestLabelScore(TypedDict):
    """What always giving one label earns, with no judge at all."""

    label: str
    accuracy: float
    interval: list[float]
    jury_gain: Difference | None


class GradeScore(TypedDict):
    """`mean_outcome` is no rule: it always gives the criterion's mean outcome, with no judge at all."""

    rule: str
    rmse: float
    interval: list[float] | None
    gain: Difference | None
    learned: bool


class GradeScores(TypedDict):
    """The rows that have a scale, with one vote for each judge."""

    rows: int
    results: list[GradeScore]
    jury_over_mean_outcome: Difference | None


class NotApplicable(TypedDict):
    rule: str
    reason: str


class SamplesPoint(TypedDict):
    samples: int
    accuracy: float
    interval: list[float]


class SamplesCurve(TypedDict):
    """Plurality's accuracy against the number of samples, as the exact mean over every way of drawing them."""

    points: list[SamplesPoint]
    knee: int | None


class BenchmarkReport(TypedDict):
    """How often each rule found the gold answer, and all that is needed to repeat the measurement."""

    reading: NotRequired[str]
    source: str
    nature: Literal["recorded", "simulated", "mock"]
    summary: str
    results: list[RuleScore]
    commonest_label: NotRequired[CommonestLabelScore]
    grades: NotRequired[GradeScores]
    not_applicable: list[NotApplicable]
    best_judges: list[str]
    jury_over_best_judge: Difference | None
    samples: SamplesCurve | None
    notes: list[str]
    rows: int
    voters: list[str]
    data_sha256: str
    seed: int
    resamples: NotRequired[int]
    folds: int
    version: str
    created_at: str


class Benchmark(TypedDict):
    """A benchmark as it stands. `results` and `report` are null until it is done."""

    id: str
    status: Literal["queued", "running", "done", "failed"]
    created_at: str
    panel: str
    progress: float
    attempts: int
    error: str | None
    note: str | None
    spent: float | None
    results: list[RuleScore] | None
    report: BenchmarkReport | None


Action = Literal["APPROVE", "REWRITE", "PULL_SOURCE", "ESCALATE", "BLOCK"]


class Question(TypedDict):
    """The question that a review puts to the accountable person, about one claim or finding."""

    about: str
    to: str | None
    text: str


class Decision(TypedDict):
    """The action that a review decided on, how it was reached, and the question to put to a person."""

    action: Action
    baseline: Action
    floor: Action | None
    panel_added: bool
    panel_verdict: Action | None
    agreement: Literal["stable", "information_gap", "divided", "no_quorum"] | None
    must_not_miss: str | None
    reasons: list[str]
    question: Question | None


class Group(TypedDict):
    """The sources of one origin, with a reason for each merge."""

    sources: list[str]
    reasons: list[str]


class Dropped(TypedDict):
    """A source that was set aside as too early, with the reason."""

    id: str
    reason: str


class ClaimAudit(TypedDict):
    """The audit of one claim: its period, and how many of its sources are usable and independent."""

    id: str
    verdict: Literal["supported", "contradicted", "not_enough_evidence"]
    period_end: str | None
    forecast: bool
    listed: int
    usable: int
    origins: int
    groups: list[Group]
    dropped: list[Dropped]
    undated: list[str]
    verifier_flag: bool


class LoggedAnswer(TypedDict):
    """A person's answer as it was stored, with when it came and which key sent it."""

    about: str
    answer: Literal["confirmed", "denied", "inconclusive"]
    by: str | None
    text: str | None
    withdrawn: NotRequired[bool]
    created_at: str
    actor: str


class Review(Decision):
    """A review, as last decided."""

    id: str
    created_at: str
    claims: list[ClaimAudit]
    election: Election | None
    effective_size: float | None
    assignment: dict[str, list[str]] | None
    usage: Usage | None
    note: str | None
    answers: list[LoggedAnswer]
    before: Decision | None
    decisions: list[Decision]
    text_erased: bool
    receipt: Receipt


class ListedReview(Decision):
    """A review's latest decision."""

    id: str
    created_at: str
    open: bool
    answered: int
    text_erased: bool


class ReviewInFull(Review):
    """A review, with the request that it was made from."""

    request: dict[str, Any]


class ChangedJudge(TypedDict):
    """The present status of one of a panel's judges, and who set it."""

    panel: str
    voter: str
    same_as: str | None
    since: str | None
    retired: bool
    created_at: str
    actor: str
    receipt: Receipt


class Health(TypedDict):
    status: Literal["ok"]


class Readiness(TypedDict):
    status: Literal["ok"]
    redis: Literal["ok", "down", "not_configured"]

"""Reads an ensemble's replies together, as the decision that each one makes and the wording around it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from jurybox.core.decisions.answers import NO_TOOL, named_values, tools_answer, value_answers
from jurybox.core.decisions.fields import Field, Place, Role, fields_in, is_prose, line_up, project
from jurybox.core.decisions.plain import plain_answers, stand_in
from jurybox.core.decisions.replies import ExpectedReply, JsonReply, MemberReply, ToolCalls
from jurybox.core.decisions.schemas import Schema
from jurybox.core.decisions.wording import Weights, holding_most, most_typical, with_shared_values
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.answers.json_text import as_text, canonical, whole_json
from jurybox.core.voting.answers.whole_replies import stated_answer, word_count


class Decisions:
    """The replies of an ensemble's seats, by voter, each split into its decision and its wording.

    `vote_on` names the fields that make the decision, in place of those that the schema and the replies suggest.
    """

    def __init__(
        self, replies: Mapping[str, MemberReply], expected: ExpectedReply, vote_on: Sequence[str] = ()
    ) -> None:
        self._expected, self._vote_on = expected, vote_on
        self._replies = {**replies, **_json_in_plain_replies(replies)}
        self._places = self._line_up()
        self._fields = list({field: None for each in self._places.values() for field in _fields_of(each)})
        self._spellings: dict[str, str] = {}
        self._voted_on: set[Field] = set()
        self._decisions = self._decide()

    @property
    def voted_on(self) -> list[str]:
        """Return the names of the fields that make some reply's decision, in order."""
        return sorted({".".join(field.path) for field in self._voted_on if field.path})

    @property
    def are_structured(self) -> bool:
        """Return whether any reply is JSON or calls a tool."""
        return bool(self._places)

    @property
    def are_choices(self) -> bool:
        """Return whether every decision holds only what the request offered: tools, enums' values and booleans."""
        is_limited = all(field.role in (Role.VARIANT, Role.CHOICE) for field in self._voted_on)
        return len(self._places) == len(self._replies) and is_limited and bool(self._voted_on or self._expected.tools)

    @property
    def needs_consensus(self) -> bool:
        """Return whether the replies are only wording, so that there is no decision to vote on."""
        return self._decisions is None

    def ballots(self, longest: int) -> tuple[dict[str, str], dict[str, Any]]:
        """Return each voter's answer, of at most `longest` characters, and the options needed to count the answers."""
        if self._decisions is None:
            texts = {voter: _words(reply).strip()[:longest] or "no words" for voter, reply in self._replies.items()}
            return texts, {"matching": "exact"}
        answers = {voter: text if len(text) <= longest else stand_in(text) for voter, text in self._decisions.items()}
        if not self._places:
            return answers, {}
        options: dict[str, Any] = {"by_field": True} if any(map(whole_json, answers.values())) else {}
        if len(set(map(answer_key, answers.values()))) < len(set(answers.values())):
            options["matching"] = "exact"  # A program tells `data` from `Data`.
        return answers, options

    def sharing_values(self, weights: Weights) -> Weights:
        """Narrow these voters to those that hold the values which the others share, fractions included."""
        return with_shared_values(weights, self._fields)

    def choose(self, backers: Weights, preferred: Collection[str] = ()) -> str:
        """Return the voter whose reply is to be given, from among the winner's backers and their weights.

        Where only the wording is left to choose, a `preferred` voter comes before the others.
        """
        backers = holding_most(self.sharing_values(backers), [self._spellings, self._call_counts()])
        backers = {voter: weight for voter, weight in backers.items() if voter in preferred} or backers
        return most_typical(backers, {voter: _words(self._replies[voter]) for voter in backers})

    def agreeing_with(self, author: str, backers: Collection[str]) -> list[str]:
        """Return the backers whose replies also hold the values that the author's would have the caller act on.

        Those are its numbers and short strings, and any argument of a tool but prose and fractions. Where `vote_on`
        applies, the other fields are free, and so every backer agrees.
        """
        is_call = isinstance(self._replies[author], ToolCalls)

        def is_acted_on(field: Field) -> bool:
            value = field.values[author]
            is_command = is_call and field.role is Role.WORDING and value is not None and not is_prose(value)
            return field.role is Role.VALUE or is_command

        own = [] if self._follows_vote_on else [f for f in self._fields if author in f.values and is_acted_on(f)]
        return [
            voter for voter in backers if all(voter in f.values and f.values[voter] == f.values[author] for f in own)
        ]

    def differs(self, backers: Collection[str]) -> list[str]:
        """Return the names of the fields on which these voters' replies differ, in order."""
        leaves = [_values_by_name(self._replies[voter]) for voter in backers]
        names = {name for each in leaves for name in each if name}
        return sorted(name for name in names if any(each.get(name) != leaves[0].get(name) for each in leaves))

    def _call_counts(self) -> dict[str, int]:
        """Return the number of tool calls in each reply that calls tools, by voter."""
        return {voter: len(reply.calls) for voter, reply in self._replies.items() if isinstance(reply, ToolCalls)}

    def _line_up(self) -> dict[str, dict[str, Place]]:
        """Return each structured reply's places: one for each tool that it calls, or one under `NO_TOOL` for JSON.

        Only replies that call the same set of tools are lined up with each other.
        """
        alike: dict[frozenset[str], dict[str, dict[str, Any]]] = defaultdict(dict)
        for voter, reply in self._replies.items():
            if not isinstance(reply, str):
                parts = _calls_by_tool(reply) if isinstance(reply, ToolCalls) else {NO_TOOL: reply.value}
                alike[frozenset(parts)][voter] = parts
        places: dict[str, dict[str, Place]] = {}
        for tools, group in alike.items():
            lined_up = {
                tool: self._line_up_tool(tool, {v: parts[tool] for v, parts in group.items()}) for tool in tools
            }
            places |= dict.fromkeys(group, lined_up)
        return places

    def _line_up_tool(self, tool: str, values: Mapping[str, Any]) -> Place:
        """Line up the calls to one tool, as arrays only if some reply calls it twice, or else the replies in JSON."""
        if tool == NO_TOOL:
            return line_up(values, Schema.of(self._expected.schema))
        schema = Schema.of(self._expected.tools.get(tool))
        if all(len(calls) == 1 for calls in values.values()):
            return line_up({voter: calls[0] for voter, calls in values.items()}, schema, (tool,))
        return line_up(values, schema.array(), (tool,))

    def _decide(self) -> dict[str, str] | None:
        """Return each voter's decision as the answer of a ballot, or None where the replies make none."""
        texts = {voter: reply for voter, reply in self._replies.items() if isinstance(reply, str)}
        stated = plain_answers(texts) if texts else None
        self._spellings = stated or {}
        if not self._places:
            return stated
        decisions: dict[str, Any] = {voter: {NO_TOOL: answer} for voter, answer in _one_spelling(texts, stated).items()}
        for voter, places in self._places.items():
            kept = self._deciding(_fields_of(places))
            self._voted_on |= kept
            decisions[voter] = {
                tool: project(place, voter, kept) if kept.intersection(fields_in(place)) else None
                for tool, place in places.items()
            }
        tools = {tool for decision in decisions.values() for tool in decision}
        if tools == {NO_TOOL} and all(decision[NO_TOOL] is None for decision in decisions.values()):
            whole = {voter: _words(reply) for voter, reply in self._replies.items()}
            is_shared = 2 * max(map(list(whole.values()).count, whole.values())) > max(len(whole), 2)
            return {voter: stand_in(text) for voter, text in whole.items()} if is_shared else None
        if tools == {NO_TOOL} or (len(tools) == 1 and len(self._expected.tools) == 1 and self._voted_on):
            return value_answers({voter: decision[min(tools)] for voter, decision in decisions.items()})
        return {voter: tools_answer(decision) for voter, decision in decisions.items()}

    def _deciding(self, fields: Sequence[Field]) -> set[Field]:
        """Return those of a reply's fields that make its decision.

        They are its choices, or else its numbers and short strings, or a fraction that stands alone, or at last any
        prose that most replies share.
        """
        if self._follows_vote_on:
            return set(filter(self._is_named, fields))
        roles = {field.role for field in fields}
        alone = {Role.FRACTION} if len({field.path for field in fields}) == 1 else set()
        deciding = {Role.VARIANT, Role.CHOICE} if Role.CHOICE in roles else {Role.VARIANT, Role.VALUE, *alone}
        if roles.isdisjoint(deciding) and not self._expected.tools:
            return {field for field in fields if field.role is Role.WORDING and field.has_a_majority_and_dissent}
        return {field for field in fields if field.role in deciding}

    @cached_property
    def _follows_vote_on(self) -> bool:
        """Return whether `vote_on` names a field or tool of this chat, so that a misspelling cannot leave all free."""
        tools = self._expected.tools
        return any(map(self._is_named, self._fields)) or any(_is_within(name, tools) for name in self._vote_on)

    def _is_named(self, field: Field) -> bool:
        """Return whether `vote_on` names a field or an object around it, with or without the name of its tool."""
        is_argument = bool(field.path) and field.path[0] in self._expected.tools
        paths = [field.path, field.path[1:]] if is_argument else [field.path]
        return any(_is_within(".".join(path), self._vote_on) for path in paths)


def _is_within(dotted: str, names: Collection[str]) -> bool:
    """Return whether a dotted name is one of these names, or lies inside one."""
    return any(f"{dotted}.".startswith(f"{name}.") for name in names)


def _fields_of(places: Mapping[str, Place]) -> list[Field]:
    """Return every field at or inside any of these places in the replies."""
    return [field for place in places.values() for field in fields_in(place)]


def _json_in_plain_replies(replies: Mapping[str, MemberReply]) -> dict[str, JsonReply]:
    """Parse the plain replies that are wholly JSON, if most are, as they are when only the prompt asks for JSON.

    An object that just marks a final answer, such as `{"answer": 7}`, stays a plain reply.
    """
    texts = {voter: reply for voter, reply in replies.items() if isinstance(reply, str)}
    parsed = {voter: JsonReply(value) for voter, text in texts.items() if (value := whole_json(text))}
    are_marks = all((answer := stated_answer(texts[voter])) and not whole_json(answer) for voter in parsed)
    return parsed if 2 * len(parsed) > len(texts) and not are_marks else {}


def _calls_by_tool(reply: ToolCalls) -> dict[str, list[Any]]:
    """Return the arguments of each tool's calls, sorted by their short values, whatever those are called."""

    def short_values(arguments: Any) -> list[str]:
        values = (value for _, value in named_values(arguments) if isinstance(value, str | int))
        return sorted(text for text in map(as_text, values) if word_count(text, most=4) < 4)

    calls = defaultdict(list)
    for name, arguments in sorted(reply.calls, key=lambda call: (short_values(call[1]), canonical(call[1]))):
        calls[name].append(arguments)
    return calls


def _one_spelling(voters: Collection[str], answers: Mapping[str, str] | None) -> dict[str, str | None]:
    """Return each voter's answer in one spelling for each meaning, or None for each where there are no answers."""
    if answers is None:
        return dict.fromkeys(voters)
    spellings = {answer_key(answer): answer for answer in sorted(answers.values(), key=lambda text: (-len(text), text))}
    return {voter: spellings[answer_key(answer)] for voter, answer in answers.items()}


def _values_by_name(reply: MemberReply) -> dict[str, list[Any]]:
    """Return the plain values of a reply by their dotted names. Plain text has the empty name."""
    content = (
        _calls_by_tool(reply) if isinstance(reply, ToolCalls) else reply if isinstance(reply, str) else reply.value
    )
    leaves = defaultdict(list)
    for name, value in named_values(content):
        leaves[name].append(value)
    return leaves


def _words(reply: MemberReply) -> str:
    """Return the text of a reply that consensus compares: its values, without their names and in no field's order."""
    return "\n".join(sorted(as_text(value) for values in _values_by_name(reply).values() for value in values))

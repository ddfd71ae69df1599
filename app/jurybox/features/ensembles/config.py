"""Reads the ensembles file. Every error names its line, and none quotes the line, which might hold a key."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from jurybox.core.errors import Fault, InvalidInput, Loc, quote
from jurybox.core.voting.validation import StrictModel, validate
from jurybox.features.ensembles.members import ChatSettings, Ensemble, Member, refuse_budget_without_prices
from jurybox.infra.errors import Misconfigured

DEFAULT_NAME = "default"

_PANEL_NAME = re.compile(r"[A-Za-z0-9._-]{1,64}")


class _File(StrictModel):
    ensembles: dict[Any, Any] = Field(min_length=1)


class _Section(StrictModel):
    """One ensemble as the file gives it, before its defaults are applied to its members."""

    members: list[dict[Any, Any]] = Field(min_length=1)
    defaults: dict[Any, Any] = Field(default_factory=dict)
    chat: ChatSettings = Field(default_factory=ChatSettings)


class _Loader(yaml.SafeLoader):
    """A YAML loader that refuses a repeated key, of which PyYAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Read a mapping with every key as text, and refuse a key that is given twice."""
        node = super().compose_mapping_node(anchor)
        seen = set[str]()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{quote(key.value)} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
                key.tag = self.DEFAULT_SCALAR_TAG  # an ensemble may be called `2025` or `no`
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """Build a node's value, and report one that cannot be built as an error with its line."""
        try:
            return super().construct_object(node, deep)
        except ValueError as error:  # a date such as 2025-13-01
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from None


# YAML 1.1 reads 1e-3 as text.
_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+(\.\d*)?[eE][-+]?\d+$"), list("0123456789"))


def load_ensembles(path: Path) -> dict[str, Ensemble]:
    """Read the ensembles file, and return its ensembles by name. Raise `Misconfigured` with the line of each fault.

    A file that holds only a list of members, or one ensemble's fields, is the ensemble `default`.
    """
    root, document = _parse(path)
    try:
        if isinstance(document, list) or (isinstance(document, dict) and "members" in document):
            return {DEFAULT_NAME: _ensemble(DEFAULT_NAME, document, ())}
        sections = validate(_File, document).ensembles
        return {name: _ensemble(name, section, ("ensembles", name)) for name, section in sections.items()}
    except InvalidInput as error:
        lines = (f"{path}, line {_line_of(root, fault.loc)}: {fault}" for fault in error.faults)
        raise Misconfigured("\n".join(lines)) from None


def _parse(path: Path) -> tuple[yaml.Node, Any]:
    """Read a YAML file, and return its tree of nodes, which know their lines, and its data."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Misconfigured(f"{path}: {error.strerror}.") from None
    try:
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            raise Misconfigured(f"{path}, line 1: The file is empty.")
        return root, loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = f" ({error.context} on line {error.context_mark.line + 1})" if error.context_mark else ""
        raise Misconfigured(f"{path}, line {line}: Invalid YAML: {error.problem}{began}.") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise Misconfigured(f"{path}, line {line}: Not text in UTF-8: {error.reason}.") from None
    except RecursionError:
        raise Misconfigured(f"{path}: The file is nested too deeply.") from None


def _ensemble(name: str, written: Any, loc: Loc) -> Ensemble:
    """Validate and build one ensemble from its part of the file, which is at `loc`."""
    if not _PANEL_NAME.fullmatch(name):
        raise InvalidInput.at(loc, "An ensemble's name must have 1 to 64 letters, digits, '.', '_' or '-'.")
    flat = isinstance(written, list)
    try:
        section = validate(_Section, {"members": written} if flat else written)
    except InvalidInput as error:
        raise InvalidInput(Fault(loc + (at[1:] if flat else at), msg) for at, msg, _ in error.faults) from None
    members: dict[str, Member] = {}
    for position, fields in enumerate(section.members):
        here = (*loc, position) if flat else (*loc, "members", position)
        try:
            member = validate(Member, section.defaults | fields)
        except InvalidInput as error:
            inherited = section.defaults.keys() - fields.keys()
            raise InvalidInput(
                Fault(((*loc, "defaults") if at and at[0] in inherited else here) + at, msg)
                for at, msg, _ in error.faults
            ) from None
        if members.setdefault(member.name, member) is not member:
            raise InvalidInput.at((*here, "name"), f"Two members are named {quote(member.name)}.")
    ensemble = Ensemble(name, tuple(members.values()), section.chat)
    try:
        ensemble.chat.check([voter for voter, _, _ in ensemble.seats(ensemble.chat.samples)])
        if ensemble.chat.budget is not None:
            refuse_budget_without_prices(ensemble.members)
    except InvalidInput as error:
        raise error.under(*loc, "chat") from None
    return ensemble


def _line_of(node: yaml.Node, loc: Loc) -> int:
    """Return the line number of the deepest part of the path `loc` that the file holds."""
    line: int = node.start_mark.line
    for step in loc:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode) and (found := [pair for pair in node.value if pair[0].value == step]):
            key, node = found[-1]
            line = key.start_mark.line
        else:
            break
    return line + 1

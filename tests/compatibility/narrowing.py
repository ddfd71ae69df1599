"""A comparison of two OpenAPI schemas, which finds the routes, fields and values that the later one takes away.

The comparison errs towards objecting: a changed pattern counts as narrower, since nothing here can prove otherwise.
"""

import re
from math import inf

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_OPAQUE = ("pattern", "format", "multipleOf", "uniqueItems", "not", "allOf", "prefixItems")
_WITHIN = ("items", "additionalProperties", "propertyNames")


def losses(old, new):
    """Yield one line for each route or field of the old schema that the new one removes or narrows."""
    for path, methods in old["paths"].items():
        for method, before in methods.items():
            where, after = f"{method.upper()} {path}", new["paths"].get(path, {}).get(method)
            if after is None:
                yield f"{where}: removed"
                continue
            if after.get("security") and not before.get("security"):
                yield f"{where}: now needs a key"
            elif _scope(after) not in (None, _scope(before)):
                yield f"{where}: now needs the scope {_scope(after)}"
            yield from _Comparison(old, new, is_reply=False).losses(_request(before), _request(after), where)
            yield from _Comparison(old, new, is_reply=True).losses(_replies(before), _replies(after), where)


def _request(operation):
    """Return one object schema whose fields are the operation's parameters and its body."""
    parameters = {f"{given['in']}:{given['name']}": given for given in operation.get("parameters", [])}
    fields = {name: given["schema"] for name, given in parameters.items()}
    required = [name for name, given in parameters.items() if given.get("required")]
    if body := operation.get("requestBody"):
        fields["body"] = _by_media_type(body)
        required.append("body")
    return {"properties": fields, "required": required}


def _replies(operation):
    """Return one object schema whose fields are the operation's successful replies and its 422.

    All errors share the shape of the 422, and any other error may cease to occur.
    """
    kept = {status: reply for status, reply in operation["responses"].items() if status < "400" or status == "422"}
    return {"properties": {status: _by_media_type(reply) for status, reply in kept.items()}}


def _scope(operation):
    """Return the scope that the operation's description says a key needs, or None."""
    stated = re.search(r"Scope: `(\w+)`", operation.get("description", ""))
    return stated and stated[1]


def _by_media_type(message):
    """Return an object schema with one field for each media type of a request body or a reply."""
    return {"properties": {media: content["schema"] for media, content in message.get("content", {}).items()}}


class _Comparison:
    """Compares the schemas of requests, which may only widen, or of replies, which may only gain fields."""

    def __init__(self, old_document, new_document, is_reply):
        self._documents = old_document, new_document
        self._is_reply = is_reply
        self._open = set()

    def losses(self, old, new, where):
        """Return a line for each way in which the new schema breaks a program that relied on the old one."""
        pair = id(old), id(new)
        if pair in self._open:  # A recursive schema, which is being compared further up.
            return []
        self._open.add(pair)
        olds, news = (list(_alternatives(*side)) for side in zip((old, new), self._documents, strict=True))
        found = []
        for before in olds:
            rivals = (
                list(self._losses_of_alternative(before, after, where))
                for after in news
                if self._is_comparable(before, after)
            )
            found += min(rivals, key=len, default=[f"{where}: no longer {before.get('type', 'anything')}"])
        if self._is_reply:
            unknown = [after for after in news if not any(_type_includes(before, after) for before in olds)]
            found += [f"{where}: may now be {after.get('type', 'anything')}" for after in unknown]
        self._open.remove(pair)
        return found

    def _is_comparable(self, old, new):
        """Return whether the new alternative's type can stand in for the old one's."""
        return _type_includes(new, old) or (self._is_reply and "type" not in old)

    def _losses_of_alternative(self, old, new, where):
        """Yield what is lost between two schemas of one type: fields, allowed values and limits."""
        fields = new.get("properties", {})
        for name, field in old.get("properties", {}).items():
            yield from (
                self.losses(field, fields[name], f"{where} {name}") if name in fields else [f"{where} {name}: removed"]
            )
        for keyword in _WITHIN:
            before, after = old.get(keyword, True), new.get(keyword, True)
            if after is False and before is not False and not self._is_reply:
                yield f"{where}: {keyword} now refused"
            elif isinstance(after, dict) and before is not False:
                yield from self.losses({} if before is True else before, after, f"{where} {keyword}")
        before, after = _allowed_values(old), _allowed_values(new)
        if after is not None and (before is None or any(value not in after for value in before)):
            yield f"{where}: fewer values"
        was_required, is_required = set(old.get("required", [])), set(new.get("required", []))
        if self._is_reply:
            yield from (f"{where} {name}: may now be absent" for name in sorted(was_required - is_required))
        else:
            yield from (f"{where} {name}: now required" for name in sorted(is_required - was_required))
            yield from (f"{where}: stricter {keyword}" for keyword in _stricter_keywords(old, new))


def _stricter_keywords(old, new):
    """Yield each keyword, such as `maxLength`, by which the new schema accepts less or has another default."""
    yield from (keyword for keyword in _FLOORS if new.get(keyword, -inf) > old.get(keyword, -inf))
    yield from (keyword for keyword in _CEILINGS if new.get(keyword, inf) < old.get(keyword, inf))
    yield from (keyword for keyword in _OPAQUE if keyword in new and new[keyword] != old.get(keyword))
    if old.keys() & {"default", "x-default"} and _default(new) != _default(old):
        yield "default"


def _default(schema):
    """Return a parameter's `default`, or a field's `x-default`."""
    return schema.get("default", schema.get("x-default"))


def _alternatives(schema, document):
    """Yield the alternatives that a schema allows, each with one type at most and no reference at its top."""
    rest = {keyword: value for keyword, value in schema.items() if keyword not in ("$ref", "anyOf", "oneOf")}
    if "$ref" in schema:
        yield from _alternatives(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]] | rest, document)
    elif alternatives := schema.get("anyOf") or schema.get("oneOf"):
        for alternative in alternatives:
            yield from _alternatives(rest | alternative, document)
    elif isinstance(schema.get("type"), list):
        yield from (schema | {"type": kind} for kind in schema["type"])
    else:
        yield schema


def _type_includes(wide, narrow):
    """Return whether every value of the narrow schema's type also has the wide schema's type."""
    return wide.get("type") in (None, narrow.get("type")) or (wide["type"], narrow.get("type")) == ("number", "integer")


def _allowed_values(schema):
    """Return the schema's `const` or `enum` as a list, or None if it has neither."""
    return [schema["const"]] if "const" in schema else schema.get("enum")

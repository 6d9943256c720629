"""Writes the protocol's structs as TypeScript, so that `tsc` holds the sidecar to them.

After a change to `messages.py` or `requests.py`, run `scripts/body-types`.
"""

import json

from msgspec import inspect

from jevplayer_fsm.worlds.minecraft.body import messages, requests
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import SIDECAR

FILE = SIDECAR / "protocol.d.ts"

_HEADER = "// Made from messages.py and requests.py by scripts/body-types. Edit those, not this."
_ALIASES = {
    **{name: getattr(messages, name) for name in ("Cell", "Point", "Sighting", "Reason")},
    **{name: getattr(messages, name) for name in ("Capability", "Message")},
    **{name: getattr(requests, name) for name in ("Destination", "Primitive", "Request")},
}
_NAMED = [(inspect.type_info(alias), name) for name, alias in _ALIASES.items()]
_PLAIN = {
    inspect.BoolType: "boolean",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
}


def structs():
    """Every struct that crosses the line, each once."""
    found = {}

    def visit(kind):
        if isinstance(kind, inspect.StructType):
            found[kind.cls] = kind
            parts = [field.type for field in kind.fields]
        else:
            parts = [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
            parts += [getattr(kind, part, None) for part in ("item_type", "value_type")]
        for part in filter(None, parts):
            visit(part)

    visit(inspect.type_info(messages.Message))
    visit(inspect.type_info(requests.Request))
    return list(found.values())


def _spell(kind):
    return next((name for named, name in _NAMED if named == kind), None) or _spell_out(kind)


def _spell_out(kind):
    match kind:
        case inspect.StructType():
            return kind.cls.__name__
        case inspect.UnionType():
            return " | ".join(map(_spell, kind.types))
        case inspect.LiteralType():
            return " | ".join(json.dumps(value) for value in kind.values)
        case inspect.TupleType():
            return f"[{', '.join(map(_spell, kind.item_types))}]"
        case inspect.CollectionType():
            return f"Array<{_spell(kind.item_type)}>"
        case inspect.DictType():
            return f"Record<string, {_spell(kind.value_type)}>"
    return _PLAIN[type(kind)]


def _interface(struct):
    """The player writes every field, and a body may leave out those that have a default."""
    is_said = struct.cls.__module__ == messages.__name__
    lines = [f"{struct.tag_field}: {json.dumps(struct.tag)}"] if struct.tag else []
    for field in struct.fields:
        mark = "?" if is_said and not field.required else ""
        lines.append(f"{field.encode_name}{mark}: {_spell(field.type)}")
    body = "".join(f"  {line}\n" for line in lines)
    return f"export interface {struct.cls.__name__} {{\n{body}}}"


def declarations():
    aliases = [f"export type {name} = {_spell_out(kind)}" for kind, name in _NAMED]
    version = f"export type Version = {messages.PROTOCOL}"
    head = "\n".join([version, *aliases])
    return "\n\n".join([_HEADER, head, *map(_interface, structs())]) + "\n"


if __name__ == "__main__":
    FILE.write_text(declarations())

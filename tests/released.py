"""Describing the public API and the commands as plain data.

At a release, keep what this prints as `tests/fixtures/VERSION/interface.json`.
"""

import dataclasses
import enum
import inspect
import json
import re
import typing

import typer.main

import rarevec
from rarevec.cli.main import app

_OPERATORS = ("__call__", "__contains__", "__getitem__", "__iter__", "__len__")


def parameters(function):
    """Each as "name" or "name=default", with "*" before those that must be named."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind == each.KEYWORD_ONLY and "*" not in found:
            found.append("*")
        default = () if each.kind == each.VAR_POSITIONAL else each.default
        default = getattr(default, "value", default)
        found.append(each.name if default is each.empty else f"{each.name}={default!r}")
    return found


def members(kind):
    if issubclass(kind, enum.Enum):
        return {each.name: each.value for each in kind}
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    found = {each.name: "attribute" for each in fields}
    for owner in reversed(kind.__mro__):
        for name, member in vars(owner).items() if owner.__module__.startswith("rarevec") else ():
            if name in _OPERATORS or not name.startswith("_"):
                is_method = inspect.isroutine(getattr(kind, name)) and callable(getattr(kind, name))
                found[name] = parameters(getattr(kind, name)) if is_method else "attribute"
            elif name == "__init__" and inspect.isfunction(member):
                found[name] = parameters(member)
    if hasattr(kind, "_fields"):
        found["__init__"] = ["self", *parameters(kind)]
    return {name: each for name, each in found.items() if name in _OPERATORS or name[0] != "_"} | {
        "__init__": found.get("__init__", ["self"])
    }


def choices(annotation):
    if isinstance(annotation, enum.EnumType):
        return [each.value for each in annotation]
    return [value for inner in typing.get_args(annotation) for value in choices(inner)]


def flag(parameter):
    default = getattr(parameter.default, "value", parameter.default)
    return {
        "spellings": [*parameter.opts, *parameter.secondary_opts],
        "takes": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "repeats": parameter.multiple,
        "required": parameter.required,
        "default": default,
        "choices": choices(parameter.type_descriptor.annotation),
    }


def interface():
    names = {name: getattr(rarevec, name) for name in rarevec.__all__}
    commands = typer.main.get_command(app).commands
    return {
        "functions": {name: parameters(f) for name, f in names.items() if not inspect.isclass(f)},
        "classes": {name: members(kind) for name, kind in names.items() if inspect.isclass(kind)},
        "bases": {
            name: [each.__name__ for each in kind.__mro__[1:] if each in (*names.values(), tuple)]
            for name, kind in names.items()
            if inspect.isclass(kind)
        },
        "commands": {
            name: {each.opts[0]: flag(each) for each in command.params}
            for name, command in commands.items()
        },
    }


if __name__ == "__main__":
    text = json.dumps(interface(), indent=1, ensure_ascii=False)
    print(re.sub(r"\n {4,}|\n {3}(?=[]}])", " ", text))  # A line for each member and flag.

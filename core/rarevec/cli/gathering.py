"""Giving several commands the same group of flags, which each receives as one dataclass."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from typing import Any, TypeAlias

Command: TypeAlias = Callable[..., None]


def gathering(
    group: type[Any], parameter: str, flags: Mapping[str, object] | None = None
) -> Callable[[Command], Command]:
    """A decorator that replaces a command's `parameter` with a flag for each field of `group`.

    `flags` annotates the fields for typer, if the dataclass does not do so itself.
    """
    added = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=flags[field.name] if flags else field.type,
        )
        for field in fields(group)
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: Any) -> None:  # noqa: ANN401 (typer has checked the types)
            gathered = group(**{flag.name: given.pop(flag.name) for flag in added})
            command(**given, **{parameter: gathered})

        own = inspect.signature(command).parameters
        parameters = [*(own[name] for name in own if name != parameter), *added]
        gather.__dict__["__signature__"] = inspect.Signature(parameters)
        gather.__annotations__ = {each.name: each.annotation for each in parameters}
        return gather

    return decorate

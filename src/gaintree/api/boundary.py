"""What every public function has in common: a signature that lists its options, and notices logged once."""

import inspect
import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from msgspec import Struct

from gaintree.options.conversion import reject_unknown
from gaintree.options.fields import Field, fields_of

Function = TypeVar("Function", bound=Callable[..., Any])

LOGGER = logging.getLogger("gaintree")
_logged: ContextVar[set[str] | None] = ContextVar("logged", default=None)


def public(*groups: type[Struct], unlisted: Collection[str] = ()) -> Callable[[Function], Function]:
    """Mark a function that users call. Its `**options` are those of `groups`.

    They are listed in its signature and docstring, except for the `unlisted` ones. Any other is refused.
    """
    fields = fields_of(*groups)

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        known = dict.fromkeys([*fields, *(each.name for each in own if each.name != "self")])

        @wraps(function)
        def call(*arguments: Any, **options: Any) -> Any:
            with _outermost_call():
                reject_unknown(options, known)
                return function(*arguments, **options)

        if listed := {name: field for name, field in fields.items() if name not in unlisted}:
            parameters = [*own, *(_parameter(name, field) for name, field in listed.items())]
            call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
            lines = [f"    {name}: {field.help}" for name, field in listed.items()]
            call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
        return cast(Function, call)

    return decorate


def _parameter(name: str, field: Field) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=field.default, annotation=field.python_type)


@contextmanager
def _outermost_call() -> Iterator[None]:
    """Public functions call one another. The inner calls share the state of the outermost."""
    if _logged.get() is not None:
        yield
        return
    token = _logged.set(set())
    try:
        yield
    finally:
        _logged.reset(token)


def _is_new(record: logging.LogRecord) -> bool:
    """One call may read a table twice, as `diff` does, but it gives each notice once."""
    if (logged := _logged.get()) is None:
        return True
    if record.getMessage() in logged:
        return False
    logged.add(record.getMessage())
    return True


LOGGER.addFilter(_is_new)

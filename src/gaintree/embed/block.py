"""Checks the options of one block of a page, and finds its files inside the project."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gaintree.errors import GaintreeError, suggestion
from gaintree.options.conversion import by_name, checked, reject_unknown
from gaintree.options.declarations import AuditOptions, DiagramOptions, GrowOptions, ReadOptions
from gaintree.options.fields import fields_of, named_files, only

FITTING = (ReadOptions, GrowOptions)
SHOWN_WITH = {
    "diagram": DiagramOptions.__struct_fields__,
    "gains": ("node", "lang"),
    "working": ("node", "attribute", "lang"),
    "rules": ("colors", "lang"),
}
KEYS = ("table", "model", "show", "caption", "attribute", *fields_of(*FITTING, DiagramOptions))
SWITCHES = {"": True, "yes": True, "no": False}


@dataclass(frozen=True)
class Block:
    show: str
    files: dict[str, Path]
    """The table or model as "source", and other files by option."""
    fitting: dict[str, Any]
    appearance: dict[str, Any]
    caption: str


@dataclass(frozen=True)
class Site:
    """The folders and settings of a documentation project that apply to one page."""

    folders: Sequence[Path]
    """Where a file is looked for, in order. The last is the project's own."""
    allowed: Sequence[Path]
    """Folders outside the project that may be read."""
    allow_setting: str
    defaults: Mapping[str, Any]

    def find(self, name: str) -> Path:
        try:
            bounds = [folder.resolve() for folder in (self.folders[-1], *self.allowed)]
            places = [folder / name for folder in self.folders]
            inside = [path for path in places if any(map(path.resolve().is_relative_to, bounds))]
            found = next((path for path in inside if path.is_file()), None)
        except (OSError, RuntimeError, ValueError) as error:
            raise GaintreeError(f"Cannot read {name!r}: {error}.") from error
        if found:
            return found
        if not inside or any(path.is_file() for path in places):
            raise GaintreeError(
                f"{name} leads outside the documentation project. "
                f"Move it into {bounds[0]}, or list its folder in {self.allow_setting}."
            )
        folders = " or ".join(dict.fromkeys(map(str, self.folders)))
        raise GaintreeError(f"There is no file {name}. Give its path from {folders}.")


def read_block(pairs: Iterable[tuple[str, Any]], site: Site) -> Block:
    given = by_name(pairs, KEYS, "There is no option {!r}.")
    for name in given.keys() & {"full", "header"}:
        given[name] = SWITCHES.get(str(given[name]).lower(), given[name])
    sources = [given.pop(key) for key in ("table", "model") if key in given]
    if len(sources) != 1 or not sources[0] or not isinstance(sources[0], str):
        raise GaintreeError("It must name one table or one saved model, as in: table: data/lenses.csv")
    show = str(given.pop("show", "diagram"))
    if show not in SHOWN_WITH:
        raise GaintreeError(f"It cannot show {show!r}. {suggestion(show, SHOWN_WITH)}")
    for key in given:
        if key not in SHOWN_WITH[show] and any(key in keys for keys in SHOWN_WITH.values()):
            raise GaintreeError(f"{key!r} has no effect on {show}. Remove it.")
    if not isinstance(caption := given.get("caption", ""), str):
        raise GaintreeError("The caption must be text. Put it in quotes.")
    reject_unknown(site.defaults, fields_of(DiagramOptions))
    appearance = checked(only({**site.defaults, **given}, SHOWN_WITH[show]), AuditOptions, DiagramOptions)
    fitting = checked(given, *FITTING)
    names = {"source": sources[0], **named_files(fitting, *FITTING)}
    return Block(
        show, {key: site.find(str(name)) for key, name in names.items()}, fitting, appearance, caption
    )

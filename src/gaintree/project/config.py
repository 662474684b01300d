"""Reads a project file into a list of outputs, each with all the options that apply to it."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from gaintree.errors import GaintreeError
from gaintree.options.conversion import by_name, checked
from gaintree.options.fields import fields_of, named_files, only
from gaintree.project.outputs import KINDS, check_suffix, real_path
from gaintree.runtime.files import located
from gaintree.runtime.locations import input_files, is_url

NAMES = ("gaintree.toml", "pyproject.toml")
ALL_GROUPS = tuple(group for kind in KINDS.values() for group in kind.groups)


class Output(NamedTuple):
    dataset: str
    kind: str
    folder: Path
    """The project file's folder. Every path below is relative to it."""
    table: str
    name: str
    options: dict[str, Any]

    @property
    def path(self) -> Path:
        return self.folder / located(self.name)

    @property
    def inputs(self) -> dict[str, Path]:
        """The table and every file that an option names, by key."""
        table = {} if is_url(self.table) else {"table": located(self.table)}
        paths = table | named_files(self.options, *KINDS[self.kind].groups)
        return {key: self.folder / path for key, path in paths.items()}

    @property
    def databases(self) -> dict[str, str]:
        """The URLs among the tables, by key."""
        tables = {"table": self.table, **only(self.options, ("test", "validation"))}
        return {key: value for key, value in tables.items() if is_url(value)}


def find_project(place: Path) -> Path:
    if not place.exists():
        raise GaintreeError(f"There is no {place}. Check the path.")
    if not place.is_dir():
        return place
    for name in NAMES:
        if (place / name).is_file():
            return place / name
    raise GaintreeError(
        f"There is no gaintree.toml or pyproject.toml in {place.resolve()}. Write one, or name it."
    )


def read_project(file: Path) -> list[Output]:
    with _within(str(file)):
        document = _keys(_document(file), ("defaults", "datasets"))
        with _within("[defaults]"):
            defaults = _settings(document.get("defaults", {}))
        outputs = []
        for name, settings in _table(document.get("datasets", {}), "[datasets.NAME]").items():
            with _within(f"[datasets.{name}]"):
                outputs += _outputs(name, file.parent, defaults | _settings(settings))
        if not outputs:
            raise GaintreeError("It lists no dataset. Add a [datasets.NAME] with a table and an output.")
        _refuse_clashes(outputs)
    return outputs


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except GaintreeError as error:
        raise GaintreeError(f"{place}: {error}") from None


def _document(file: Path) -> Any:
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise GaintreeError("It is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise GaintreeError(f"It is not valid TOML: {error}.") from None
    if file.name != "pyproject.toml":
        return document
    if "gaintree" not in document.get("tool", {}):
        raise GaintreeError("It has no [tool.gaintree]. Add one, or write a gaintree.toml.")
    return document["tool"]["gaintree"]


def _table(value: Any, form: str = "KEY = VALUE") -> dict[str, Any]:
    if not isinstance(value, dict):
        raise GaintreeError(
            f"Expected {form}, but found {'a list' if isinstance(value, list) else repr(value)}."
        )
    return value


def _keys(table: Any, known: tuple[str, ...]) -> dict[str, Any]:
    for key in _table(table):
        name = key.replace("-", "_")
        if name not in known and name in (*fields_of(*ALL_GROUPS), *KINDS, "table"):
            raise GaintreeError(f"There is no key {key!r} here. It belongs under [defaults] or a dataset.")
    return by_name(table.items(), known, "There is no key {!r} here.")


def _settings(table: Any) -> dict[str, Any]:
    if {"output", "outputs"} & _table(table).keys():
        raise GaintreeError(f"Outputs are listed by kind. Use the keys {', '.join(KINDS)}.")
    settings = _keys(table, ("table", *KINDS, *fields_of(*ALL_GROUPS)))
    checked(settings, *ALL_GROUPS)
    return settings


def _outputs(dataset: str, folder: Path, settings: Mapping[str, Any]) -> list[Output]:
    table = _path(settings, "table", dataset)
    outputs = []
    for kind, (suffixes, groups) in KINDS.items():
        listed = settings.get(kind, [])
        for entry in listed if isinstance(listed, list) else [listed]:
            with _within(kind):
                own = _keys(
                    entry if isinstance(entry, dict) else {"path": entry}, ("path", *fields_of(*groups))
                )
                name = _path(own, "path", dataset)
                check_suffix(Path(name), suffixes)
                outputs.append(
                    Output(dataset, kind, folder, table, name, checked({**settings, **own}, *groups))
                )
    if not outputs:
        raise GaintreeError(f"It has no output. Add one of {', '.join(KINDS)}.")
    return outputs


def _path(settings: Mapping[str, Any], key: str, dataset: str) -> str:
    try:
        text = msgspec.convert(settings.get(key), str).replace("{name}", dataset)
        return text if is_url(text) else Path(text).as_posix()
    except msgspec.ValidationError:
        raise GaintreeError(f'A file name is needed. Write {key} = "…".') from None


def _refuse_clashes(outputs: list[Output]) -> None:
    inputs = {
        real_path(path) for output in outputs for each in output.inputs.values() for path in input_files(each)
    }
    makers: dict[str, Output] = {}
    for output in outputs:
        if real_path(output.path) in inputs:
            raise GaintreeError(f"{output.name} is both an input and an output. Rename the output.")
        other = makers.setdefault(str(real_path(output.path)).casefold(), output)
        if other is not output:
            raise GaintreeError(
                f"{output.name} is an output of {other.dataset} and again of {output.dataset}. "
                "Rename one, or put {name} in the path."
            )

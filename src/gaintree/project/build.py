"""Finds which of a project's outputs are out of date, and makes those."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gaintree.api.boundary import keeping_flags
from gaintree.options.declarations import FIT_GROUPS, LanguageOptions
from gaintree.options.fields import fields_of, only
from gaintree.project import lock
from gaintree.project.config import Output, find_project, read_project
from gaintree.project.outputs import KINDS, check_destination, make, prepare
from gaintree.project.pool import Job, Listener, Outcome, run_jobs

if TYPE_CHECKING:
    from gaintree.api.tree import Tree


class Project:
    def __init__(self, place: Path) -> None:
        file = find_project(place)
        self.outputs = read_project(file)
        self._lock = lock.lock_path(file)
        # Taken before any work, so that a table edited during a build still counts as changed.
        self._recipes = lock.recipes(self.outputs)
        self._stamps = only(lock.read_lock(self._lock), self._recipes)

    def stale(self) -> list[tuple[Output, tuple[str, object]]]:
        return [
            (output, reason)
            for output in self.outputs
            if (reason := lock.staleness(output, self._recipes[output.name], self._stamps.get(output.name)))
        ]

    def make(self, outputs: Sequence[Output], workers: int | None, listener: Listener) -> bool:
        """Returns whether all were made. A dataset that fails stays stale and does not stop the rest."""
        lock.check_replaceable(self._lock)
        inputs = {path for output in self.outputs for path in output.inputs.values()}
        by_dataset: dict[str, list[Output]] = {}
        for output in outputs:
            check_destination(output.path, KINDS[output.kind].suffixes, inputs)
            by_dataset.setdefault(output.dataset, []).append(output)
        failed = []

        def finished(dataset: str, outcome: Outcome) -> None:
            if outcome.failure:
                failed.append(dataset)
                return
            for output, files in zip(by_dataset[dataset], outcome.value, strict=True):
                self._stamps[output.name] = lock.stamped(self._recipes[output.name], files, output.folder)
                listener.wrote(output.path)
            lock.write_lock(self._lock, self._stamps)

        jobs: dict[str, Job] = {name: partial(_make_all, each) for name, each in by_dataset.items()}
        run_jobs(jobs, workers, listener, finished)
        return not failed


@keeping_flags()
def _make_all(outputs: Sequence[Output]) -> list[list[Path]]:
    """Make one dataset's outputs. Those with the same fitting options share one tree."""
    for output in outputs:
        prepare(output.kind, output.path)
    from gaintree.api.fitting import tree_from

    trees: dict[str, Tree] = {}
    written = []
    for output in outputs:
        options = output.options | {key: str(path) for key, path in output.inputs.items()}
        table = Path(options.pop("table")) if "table" in options else output.table
        key = repr(sorted(only(options, fields_of(*FIT_GROUPS, LanguageOptions)).items()))
        if key not in trees:
            trees[key] = tree_from(table, options)
        written.append(make(output.kind, trees[key], output.path, options))
    return written

"""Asks MkDocs or Zensical which page is being built. Python-Markdown itself does not know."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markdown import Markdown

from gaintree.errors import GaintreeError


@dataclass(frozen=True)
class Host:
    project: Path
    page: str | None = None
    page_folder: Path | None = None
    failure: Callable[[str], Exception] = GaintreeError
    """The error that stops a build without a traceback."""
    watched: list[Path] | None = None
    """For a generator that caches pages: the files and folders that it checks for changes."""

    def require_watched(self, files: Iterable[Path]) -> None:
        if self.watched is None:
            return
        for file in files:
            # Inside a watched folder, Zensical follows links to files but not links to folders.
            seen = file.parent.resolve() / file.name, file.resolve()
            if not any(path.is_relative_to(folder) for path in seen for folder in self.watched):
                folder = seen[0].parent
                name = folder.relative_to(self.project) if self.project in folder.parents else seen[0]
                raise GaintreeError(
                    f"Zensical would keep showing the old tree after {file.name} changed. "
                    f'Add "{name.as_posix()}" to the list `watch` in the site\'s configuration.'
                )


def host_of(md: Markdown) -> Host:
    if "rendering_context" in md.preprocessors:
        return _zensical(md.preprocessors["rendering_context"])
    if "relpath" in md.treeprocessors:
        return _mkdocs(md.treeprocessors["relpath"])
    return Host(Path.cwd())


def _zensical(context: Any) -> Host:
    config, page = context.config, context.page.path
    project = Path(config["root_dir"]).resolve()
    watched = [(project / path).resolve() for path in config["watch"]]
    return Host(project, page, (project / config["docs_dir"] / page).parent, watched=watched)


def _mkdocs(links: Any) -> Host:
    from mkdocs.exceptions import PluginError

    config, page = links.config, links.file.src_uri
    project = Path(config.config_file_path).absolute().parent if config.config_file_path else Path.cwd()
    return Host(project, page, Path(config.docs_dir, page).parent, PluginError)

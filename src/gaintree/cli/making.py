"""The commands that make documents and models."""

from pathlib import Path
from typing import Any

import click

from gaintree.cli.parameters import agreed_suffix, command, destination, output_option
from gaintree.cli.results import deliver, wrote
from gaintree.errors import GaintreeError
from gaintree.project.outputs import KINDS, stem_of


@command(
    "report",
    groups=KINDS["report"].groups,
    examples=[
        "report data/lenses.csv",
        "report data/credit-g.csv --algorithm c45 -o credit.html",
        "report data/play-tennis-zh.csv --lang zh --working all",
        "report data -o all-reports --format html",
    ],
)
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE|DIR", help="A .pdf, .html or .md file. Default: <name>.pdf.")
@click.option("--format", "form", type=click.Choice(["pdf", "html", "md"]), help="Of reports in a folder.")
def report(sources: tuple[str, ...], output: str | None, form: str | None, options: dict[str, Any]) -> int:
    """Write up a tree as PDF, HTML or Markdown.

    Several tables, or a folder of them, give one report each and an index, in the folder that -o names
    (default: reports).
    """
    import gaintree

    suffix = f".{form or 'pdf'}"
    source = sources[0]
    if output is None or output.endswith(("/", "\\")) or Path(output).is_dir() or not Path(output).suffix:
        output = str(Path(output or ".", stem_of(source) + suffix))
    path = _file(output, "report", source)
    agreed_suffix(path, form and suffix, suffix)
    gaintree.report(source, **options).save(path)
    wrote(path)
    return 0


@command(
    "diagram",
    groups=KINDS["diagram"].groups,
    examples=[
        "diagram data/lenses.csv -o tree.svg",
        "diagram data/credit-g.csv --depth 2 --direction left-right -o top.png",
        "diagram data/play-tennis.csv --row 5 --theme dark",
    ],
)
@click.argument("source")
@output_option("A .svg, .dot, .png or .pdf file, or - to print the SVG. Default: <name>.svg.")
def diagram(source: str, output: str | None, options: dict[str, Any]) -> None:
    """Draw a tree as SVG, DOT, PNG or PDF."""
    import gaintree

    path = destination(output or f"{stem_of(source)}.svg", KINDS["diagram"].suffixes, source)
    deliver(gaintree.diagram(source, **options).render(agreed_suffix(path, None, ".svg")[1:]), path)


@command(
    "fit",
    groups=KINDS["model"].groups,
    examples=["fit data/vote.csv -o model.json", "fit data/credit-g.csv --algorithm cart -o model.json"],
)
@click.argument("table")
@output_option("A .json file. Default: <name>.model.json.")
def fit(table: str, output: str | None, options: dict[str, Any]) -> None:
    """Grow a tree and save it with its record."""
    import gaintree

    path = _file(output or f"{stem_of(table)}.model.json", "model", table)
    gaintree.fit(table, **options).save(path)
    wrote(path)


@command("build", examples=["build", "build --check"])
def build() -> None:
    """Make every output that a project file lists."""


def _file(output: str, kind: str, source: str) -> Path:
    if path := destination(output, KINDS[kind].suffixes, source):
        return path
    raise GaintreeError(f"A {kind} cannot go to standard output. Give -o a file name.")

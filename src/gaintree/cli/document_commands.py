"""The commands `report`, `diagram` and `build`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import gaintree
from gaintree.api.exports import message
from gaintree.cli.destinations import agreed_suffix, default_output, destination, required_file
from gaintree.cli.output import deliver
from gaintree.cli.parameters import command, output_option
from gaintree.cli.status import STATUS
from gaintree.errors import GaintreeError
from gaintree.project.outputs import KINDS, prepare
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import located
from gaintree.runtime.locations import is_partitioned, is_url

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Tables at a time. Default: one per core."
)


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
@click.option(
    "--format", "form", type=click.Choice(["pdf", "html", "md"]), help="The format of reports in a folder."
)
@jobs_option
def report(
    sources: tuple[str, ...], output: str | None, form: str | None, jobs: int | None, options: dict[str, Any]
) -> int:
    """Write a report as PDF, HTML or Markdown.

    Several tables, or a folder of them, give one report each and an index, in the folder that -o names
    (default: reports).
    """
    suffix = f".{form or 'pdf'}"
    sources = tuple(each if each == "-" or is_url(each) else str(located(each)) for each in sources)
    source, *others = sources
    if output is None and len(others) == 1 and Path(others[0]).suffix.lower() in KINDS["report"].suffixes:
        raise GaintreeError(f"{others[0]} is not a table. To write the report there, put -o before it.")
    if others or (Path(source).is_dir() and not is_partitioned(Path(source))):
        from gaintree.project.batch import report_all

        if output and not _is_folder(output):
            raise GaintreeError(
                f"Several reports cannot go into {output}. Give -o a folder, and use --format."
            )
        return 0 if report_all(sources, located(output or "reports"), suffix, options, jobs, STATUS) else 2
    if output is None or _is_folder(output):
        output = default_output(source, suffix, output or ".")
    path = required_file(output, "report", source)
    agreed_suffix(path, form and suffix, suffix)
    prepare("report", path)
    gaintree.report(source, **options).save(path)
    STATUS.wrote(path)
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
@output_option("A .svg, .dot, .png, .pdf or .mmd file, or - to print the SVG. Default: <name>.svg.")
def diagram(source: str, output: str | None, options: dict[str, Any]) -> None:
    """Draw a tree as SVG, DOT, PNG, PDF or Mermaid."""
    path = destination(output or default_output(source, ".svg"), KINDS["diagram"].suffixes, source)
    deliver(gaintree.diagram(source, **options).render(agreed_suffix(path, None, ".svg")[1:]), path)


@command("build", examples=["build", "build --check", "build docs/gaintree.toml --all"])
@click.argument("project", default=".", metavar="[FILE]")
@click.option("--check", is_flag=True, help="Write nothing; list what is out of date, and exit 1 if any is.")
@click.option("--all", "everything", is_flag=True, help="Make every output, even those that are up to date.")
@jobs_option
def build(project: str, check: bool, everything: bool, jobs: int | None) -> int:
    """Make every output that a project file lists.

    Reads gaintree.toml, or [tool.gaintree] in pyproject.toml, and makes only what is out of date.
    """
    from gaintree.project.build import Project

    if check and everything:
        raise GaintreeError("--check writes nothing and --all writes everything. Give one of them.")
    plan = Project(located(project))
    say = partial(message, lang=plan.outputs[0].options.get("lang", "en"))
    stale = [] if everything else plan.stale()
    if not stale and not everything:
        STATUS.say(say("build.current", count=len(plan.outputs)))
        return 0
    if not check:
        outputs = plan.outputs if everything else [output for output, _ in stale]
        return 0 if plan.make(outputs, jobs, STATUS) else 2
    STATUS.finish()
    for output, (reason, subject) in stale:
        why = say(f"build.{reason}", subject=subject)
        print(safe(say("build.stale", dataset=output.dataset, path=output.path, why=why)))
    STATUS.say(say("build.remedy"))
    return 1


def _is_folder(output: str) -> bool:
    path = located(output)
    return output != "-" and (output.endswith(("/", "\\")) or path.is_dir() or not path.suffix)

"""A terminal view as plain text, for a file or a pipe: the same whatever the terminal."""

from io import StringIO

from rich.console import Console, RenderableType


def plain_text(view: RenderableType) -> str:
    page = StringIO()
    Console(
        file=page, width=110, height=25, force_terminal=False, force_jupyter=False, legacy_windows=False
    ).print(view)
    return "".join(f"{line.rstrip()}\n" for line in page.getvalue().splitlines())

"""The child process that runs WeasyPrint. It loads the library while its parent reads the table.

Two functions here replace parts of WeasyPrint that are not public, so pyproject.toml bounds its version.
"""

import gc
import io
import logging
import re
import sys
from datetime import datetime
from functools import lru_cache
from importlib.resources import files
from logging.handlers import BufferingHandler
from typing import Any

from gaintree.reporting.pdf.jobs import Job, Result
from gaintree.runtime.child_process import ParentProcess

NO_DATE = datetime(2000, 1, 1)
"""An attachment must have a date, and today's would change the bytes."""

MISSING_GLYPH = re.compile(r"\.notdef glyph.*\(U\+([0-9A-F]+)\)", re.DOTALL)
"""WeasyPrint's warning about a character that no font has."""


class Typesetter:
    def __init__(self) -> None:
        import weasyprint
        from weasyprint.text.fonts import FontConfiguration

        _draw_svg_text_in_runs()
        _fix_early_line_breaks()
        self.weasyprint = weasyprint
        self.fonts = FontConfiguration()
        self.fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        self.log = BufferingHandler(sys.maxsize)
        logging.getLogger("weasyprint").addHandler(self.log)
        self.style_sheet = lru_cache(maxsize=2)(self._parse)

    def warm_up(self) -> None:
        """Parse the built-in style sheet and find its fonts before the first job needs them."""
        css = files("gaintree_templates") / "css"
        sheet = "".join((css / name).read_text(encoding="utf-8") for name in ("base.css", "print.css"))
        self._lay_out(Job("<p>≤ <b>0</b>", sheet))

    def run(self, job: Job) -> Result:
        self.log.flush()
        pdf = self._lay_out(job).write_pdf(pdf_tags=True, attachments=self._attachments(job))
        warnings, missing = [], ""
        for message in dict.fromkeys(record.getMessage() for record in self.log.buffer):
            if glyph := MISSING_GLYPH.match(message):
                missing += chr(int(glyph[1], 16))
            else:
                warnings.append(message)
        return Result(pdf, warnings=tuple(warnings), missing_characters=missing)

    def _lay_out(self, job: Job) -> Any:
        page = self.weasyprint.HTML(string=job.html, url_fetcher=self.fetcher)
        return page.render(self.fonts, stylesheets=[self.style_sheet(job.css)], pdf_tags=True)

    def _parse(self, css: str) -> Any:
        return self.weasyprint.CSS(string=css, url_fetcher=self.fetcher, font_config=self.fonts)

    def _attachments(self, job: Job) -> list[Any]:
        if not job.attachment:
            return []
        name, description, content = job.attachment
        details = {"name": name, "description": description, "created": NO_DATE, "modified": NO_DATE}
        return [self.weasyprint.Attachment(file_obj=io.BytesIO(content), **details)]


class _WholeText(str):
    """A string that yields itself whole, and not its letters, in a loop."""

    def __iter__(self) -> Any:
        return iter([str(self)])


def _draw_svg_text_in_runs() -> None:
    """WeasyPrint draws SVG text letter by letter, which is slow, and wrong for Hebrew and Arabic."""
    from weasyprint.svg import Node

    plain_text = Node.text.fget
    Node.text = property(lambda node: (text := plain_text(node)) and _WholeText(text))


def _fix_early_line_breaks() -> None:
    """If only a text's final space overflows, WeasyPrint ends the line after its first word, not its last."""
    from weasyprint.layout import inline

    split = inline.split_first_line

    def split_first_line(
        text: str, style: Any, context: Any, room: float | None, *more: Any, **named: Any
    ) -> Any:
        line = split(text, style, context, room, *more, **named)
        length, rest = line[1:3]
        if room and rest and text.endswith(" ") and b" " not in text.encode()[:length].strip():
            # In a little less room the last word overflows too, and the line breaks before it.
            narrower = split(text, style, context, room - style["font_size"], *more, **named)
            return narrower if narrower[1] > length else line
        return line

    inline.split_first_line = split_first_line


def serve(parent: ParentProcess) -> None:
    # Laying out pages makes many objects and little garbage, so it is collected only between jobs.
    gc.disable()
    try:
        typesetter = Typesetter()
    except (OSError, ImportError) as error:
        failure = Result(failure="libraries" if isinstance(error, OSError) else "crash", cause=str(error))
        for _ in parent.requests():
            parent.answer(failure)
        return
    typesetter.warm_up()
    gc.freeze()
    for job in parent.requests():
        try:
            parent.answer(typesetter.run(job))
        except Exception as error:
            parent.answer(Result(failure="crash", cause=repr(error)))
        gc.collect()


if __name__ == "__main__":
    serve(ParentProcess())

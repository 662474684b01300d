"""The child process that runs WeasyPrint. It loads the library while its parent reads the table."""

import ctypes.util
import gc
import io
import logging
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from datetime import datetime
from functools import lru_cache
from importlib.resources import files
from logging.handlers import BufferingHandler
from typing import Any

from gaintree.drawing.font_families import font_stack
from gaintree.reporting.pdf.jobs import Attachment, Job, Result
from gaintree.runtime.child_process import ParentProcess

NO_DATE = datetime(2000, 1, 1)
"""An attachment must have a date, and today's would change the bytes."""

MISSING_GLYPH = re.compile(r"\.notdef glyph.*\(U\+([0-9A-F]+)\)", re.DOTALL)
"""WeasyPrint's warning about a character that no font has."""

SAMPLE = """<html lang=en style="font-family:{fonts}"><h1>A</h1><h2>A</h2><h3>A</h3>
<p class=lede>a ≤ <b>0</b> <code>a</code><p class=note>a₂ <b>a</b><p class=place>a
<table><tr><th>a<tr class=chosen><td>a<tr><td>a</table>
<svg width=9 height=9><rect width=9 height=9 /><text>a</text></svg>"""


class Typesetter:
    def __init__(self) -> None:
        if sys.platform == "linux":
            # WeasyPrint tries each library under its Windows names first. For each of those, this function
            # would run ldconfig, gcc and ld, only to find the name that WeasyPrint tries next.
            ctypes.util.find_library = lambda name: None
        import weasyprint
        from weasyprint.text.fonts import FontConfiguration

        from gaintree.reporting.pdf.corrections import correct_weasyprint
        from gaintree.reporting.pdf.shortcuts import shortcuts

        correct_weasyprint()
        self.weasyprint, self.shortcuts = weasyprint, shortcuts
        self.fonts = FontConfiguration()
        self.fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        self.log = BufferingHandler(sys.maxsize)
        logging.getLogger("weasyprint").addHandler(self.log)
        self.style_sheet = lru_cache(maxsize=2)(self._parse)

    def warm_up(self) -> None:
        """Parse the built-in style sheet and load its fonts before the first job needs them."""
        css = files("gaintree_templates") / "css"
        sheet = "".join((css / name).read_text(encoding="utf-8") for name in ("base.css", "print.css"))
        self.run(Job(SAMPLE.format(fonts=font_stack()), sheet, has_built_in_look=True), lambda: None)

    def run(self, job: Job, attachment: Callable[[], Attachment | None]) -> Result:
        """`attachment` is called once the pages are laid out."""
        self.log.flush()
        with self.shortcuts() if job.has_built_in_look else nullcontext():
            page = self.weasyprint.HTML(string=job.html, url_fetcher=self.fetcher)
            document = page.render(self.fonts, stylesheets=[self.style_sheet(job.css)], pdf_tags=True)
            pdf = document.write_pdf(pdf_tags=True, attachments=self._attachments(attachment()))
        warnings, missing = [], ""
        for message in dict.fromkeys(record.getMessage() for record in self.log.buffer):
            if glyph := MISSING_GLYPH.match(message):
                missing += chr(int(glyph[1], 16))
            else:
                warnings.append(message)
        return Result(pdf, warnings=tuple(warnings), missing_characters=missing)

    def _parse(self, css: str) -> Any:
        return self.weasyprint.CSS(string=css, url_fetcher=self.fetcher, font_config=self.fonts)

    def _attachments(self, attachment: Attachment | None) -> list[Any]:
        if not attachment:
            return []
        name, description, content = attachment
        details = {"name": name, "description": description, "created": NO_DATE, "modified": NO_DATE}
        return [self.weasyprint.Attachment(file_obj=io.BytesIO(content), **details)]


def serve(parent: ParentProcess) -> None:
    """The parent stops this process after any failure."""
    # Laying out pages makes many objects and little garbage, so it is collected only between jobs.
    gc.disable()
    requests = parent.requests()
    try:
        typesetter = Typesetter()
    except (OSError, ImportError) as error:
        failure = Result(failure="libraries" if isinstance(error, OSError) else "crash", cause=str(error))
        for _ in requests:
            parent.answer(failure)
        return
    typesetter.warm_up()
    gc.freeze()
    for job in requests:
        parent.answer(None)
        try:
            parent.answer(typesetter.run(job, lambda: next(requests)))
        except Exception as error:
            parent.answer(Result(failure="crash", cause=repr(error)))
        gc.collect()


if __name__ == "__main__":
    serve(ParentProcess())

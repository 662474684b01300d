"""The second process. It loads WeasyPrint while the first reads the table, then serves jobs."""

import gc
import io
import logging
import os
import pickle
import sys
from datetime import datetime
from functools import lru_cache
from importlib.resources import files
from logging.handlers import BufferingHandler
from queue import SimpleQueue
from threading import Thread
from typing import Any

from gaintree.reporting.pdf.jobs import Job, Result

NO_DATE = datetime(2000, 1, 1)
"""An attachment must have a date, and today's would change the bytes."""

POINTS_PER_PIXEL = 0.75


class Typesetter:
    def __init__(self) -> None:
        import weasyprint
        from weasyprint.text.fonts import FontConfiguration

        _draw_svg_text_in_runs()
        _mend_early_line_breaks()
        self.weasyprint = weasyprint
        self.fonts = FontConfiguration()
        self.fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
        self.log = BufferingHandler(sys.maxsize)
        logging.getLogger("weasyprint").addHandler(self.log)
        self.sheet = lru_cache(maxsize=2)(self._parse)

    def warm_up(self) -> None:
        """Parse the built-in style sheet and find its fonts before the first job needs them."""
        css = files("gaintree_templates") / "css"
        sheet = "".join((css / name).read_text(encoding="utf-8") for name in ("base.css", "print.css"))
        self.run(Job('<p id="end">≤ <b>0</b>', sheet, locate="end"))

    def run(self, job: Job) -> Result:
        self.log.flush()
        page = self.weasyprint.HTML(string=job.html, url_fetcher=self.fetcher)
        document = page.render(self.fonts, stylesheets=[self.sheet(job.css)], pdf_tags=True)
        if job.locate:
            return Result(position=document.pages[-1].anchors[job.locate][1] * POINTS_PER_PIXEL)
        pdf = document.write_pdf(pdf_tags=True, attachments=self._attachments(job))
        return Result(pdf, warnings=tuple(dict.fromkeys(each.getMessage() for each in self.log.buffer)))

    def _parse(self, css: str) -> Any:
        return self.weasyprint.CSS(string=css, url_fetcher=self.fetcher, font_config=self.fonts)

    def _attachments(self, job: Job) -> list[Any]:
        if not job.attachment:
            return []
        name, description, content = job.attachment
        details = {"name": name, "description": description, "created": NO_DATE, "modified": NO_DATE}
        return [self.weasyprint.Attachment(file_obj=io.BytesIO(content), **details)]


class _Run(str):
    """Text that is one item when iterated."""

    def __iter__(self) -> Any:
        return iter([str(self)])


def _draw_svg_text_in_runs() -> None:
    """WeasyPrint draws SVG text letter by letter, which is slow, reverses Hebrew and unjoins Arabic."""
    from weasyprint.svg import Node

    letters = Node.text.fget
    Node.text = property(lambda node: (text := letters(node)) and _Run(text))


def _mend_early_line_breaks() -> None:
    """If only a text's final space overflows, WeasyPrint ends the line after its first word, not its last."""
    from weasyprint.layout import inline

    split = inline.split_first_line

    def mended(text: str, style: Any, context: Any, room: float | None, *more: Any, **named: Any) -> Any:
        line = _, length, rest, *_ = split(text, style, context, room, *more, **named)
        if room and rest and text.endswith(" ") and b" " not in text.encode()[:length].strip():
            narrower = split(text, style, context, room - style["font_size"], *more, **named)
            return narrower if narrower[1] > length else line
        return line

    inline.split_first_line = mended


def _listen(jobs: "SimpleQueue[Job]") -> None:
    """The input closes when the first process ends, however it ends; this one then ends at once."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve() -> None:
    gc.disable()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=_listen, args=(jobs,), daemon=True).start()

    def reply(result: Result) -> None:
        pickle.dump(result, replies)
        replies.flush()

    try:
        typesetter = Typesetter()
    except (OSError, ImportError) as error:
        while jobs.get():
            reply(Result(failure="libraries" if isinstance(error, OSError) else "crash", cause=str(error)))
    typesetter.warm_up()
    gc.freeze()
    while job := jobs.get():
        try:
            reply(typesetter.run(job))
        except Exception as error:
            reply(Result(failure="crash", cause=repr(error)))
        if not job.locate:
            gc.collect()


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(1)  # Python cannot shut down cleanly while a thread is reading its input

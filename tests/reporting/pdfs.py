"""Reads a PDF back."""

import io
from functools import cached_property
from itertools import combinations

import pdfplumber
from pdfminer.pdftypes import resolve1

MARGIN = 50


class Pdf:
    def __init__(self, content):
        self.document = pdfplumber.open(io.BytesIO(content))
        self.pages = self.document.pages
        self.catalog = self.document.doc.catalog

    @cached_property
    def texts(self):
        return [page.extract_text(use_text_flow=True).replace("\xa0", " ") for page in self.pages]

    @property
    def text(self):
        return " ".join(" ".join(self.texts).split())

    @property
    def bookmarks(self):
        return [title for _, title, *_ in self.document.doc.get_outlines()]

    @property
    def attachment(self):
        files = resolve1(self.catalog["Names"]).get("EmbeddedFiles")
        return files and resolve1(resolve1(resolve1(files)["Names"][1])["EF"]["F"]).get_data()

    def check_typesetting(self):
        """Nothing is under 7 pt, outside the margins or on top of other text, and no page ends early.

        A page may end early before a split or a figure that would not have fitted, as those stay whole.
        """
        for page, following in zip(self.pages, [*self.pages[1:], None], strict=True):
            letters = [each for each in page.chars if each["text"].strip()]
            assert min(each["size"] for each in letters) >= 6.99
            assert min(each["x0"] for each in letters) >= MARGIN - 1
            assert max(each["x1"] for each in letters) <= page.width - MARGIN + 1
            assert not _overlapping(page)
            lowest = max(each["bottom"] for each in letters if each["bottom"] < page.height - MARGIN + 5)
            if following and lowest <= page.height * 0.7:
                assert lowest + _height_of_first_block(following) > page.height - MARGIN - 30, (
                    page.page_number
                )


def _height_of_first_block(page):
    """From the top of the page to the end of the split or the figure that starts near it, or 0."""
    tops = [
        each["top"] for each in page.search(r"(?m)^(#\d+ (Split on|按|The \d+ leaves|“)|(The tree|决策树)$)")
    ]
    if not tops or tops[0] > 200:
        return 0
    body = [each["bottom"] for each in page.chars if each["bottom"] < page.height - MARGIN + 5]
    return [*tops, max(body)][1] - MARGIN


def _overlapping(page):
    bands = {}
    for word in page.extract_words(use_text_flow=True):
        for band in range(int(word["top"] // 20), int(word["bottom"] // 20) + 1):
            bands.setdefault(band, []).append(word)
    return [
        (page.page_number, a["text"], b["text"])
        for words in bands.values()
        for a, b in combinations(words, 2)
        if min(a["x1"], b["x1"]) - max(a["x0"], b["x0"]) > 1.5
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 3
    ]

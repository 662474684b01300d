"""Draws page one of reports/credit-g.pdf, for the README and the quick start. `make reports` runs this."""

from pathlib import Path

import pdfplumber
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

ROOT = Path(__file__).resolve().parent.parent
FOOTER = 40
"""The height in points of the strip that holds the page number."""

with pdfplumber.open(ROOT / "reports/credit-g.pdf") as report:
    page = report.pages[0]
    words = page.extract_text()
    body = page.crop((0, 0, page.width, page.height - FOOTER))
    picture = body.to_image(resolution=120, antialias=True).original.convert("RGB")

picture = picture.crop(ImageOps.invert(picture).getbbox())
picture = ImageOps.expand(picture, 36, "white")
picture = ImageOps.expand(picture, 2, "lightgrey")
# A test compares these words with the report's, to tell when the picture is out of date.
notes = PngInfo()
notes.add_itxt("Description", words, zip=True)
few_colours = picture.quantize(128, Image.Quantize.MAXCOVERAGE)
few_colours.save(ROOT / "docs/assets/page-one.png", optimize=True, pnginfo=notes)

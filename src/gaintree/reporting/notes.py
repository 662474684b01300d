"""The user's own files: Markdown notes, made safe, and a style sheet."""

import logging
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from markupsafe import Markup

from gaintree.errors import GaintreeError

IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
TAGS = """a b blockquote br code dd del dl dt em h3 h4 h5 h6 hr i img li ol p pre strong sub sup
table tbody td th thead tr ul"""


def read_text(path: str, option: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise GaintreeError(f"--{option}: cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise GaintreeError(f"--{option}: {path} is not UTF-8 text. Save it as UTF-8.") from None


def style_sheet(path: str) -> Markup:
    """Fit to stand inside a style element."""
    return Markup(read_text(path, "css").replace("</", "<\\/"))


def notes_html(path: str) -> Markup:
    import markdown
    import nh3

    def embed_images(tag: str, attribute: str, value: str) -> str | None:
        return _embedded(Path(path).resolve().parent, value) if attribute == "src" else value

    html = markdown.markdown(
        read_text(path, "notes"),
        extensions=["tables", "fenced_code", "sane_lists", "toc"],
        extension_configs={"toc": {"baselevel": 3, "marker": ""}},
    )
    safe = nh3.clean(
        html,
        tags=set(TAGS.split()),
        attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
        attribute_filter=embed_images,
    )
    return Markup(safe)


def _embedded(folder: Path, address: str) -> str | None:
    """Only pictures in the notes' own folder are read."""
    try:
        image = (folder / unquote(address)).resolve()
        if image.is_relative_to(folder) and (kind := IMAGE_TYPES.get(image.suffix.lower())):
            return f"data:image/{kind};base64,{b64encode(image.read_bytes()).decode()}"
    except (OSError, ValueError):
        pass
    logging.getLogger("gaintree").warning(
        f"--notes: the picture {address!r} was left out. Use a PNG, JPEG, GIF or SVG in the notes' folder."
    )
    return None

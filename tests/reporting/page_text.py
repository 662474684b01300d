"""Reads the text of an HTML page."""

import re
from html import unescape


def plain(html):
    html = re.sub(r"<(style|script)\b.*?</\1>", "", html, flags=re.S)
    return " ".join(
        unescape(re.sub(r"<[^>]+>", " ", re.sub(r"</?(b|a|code|span)\b[^>]*>", "", html))).split()
    )

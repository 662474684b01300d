"""Messages name an option by its flag, such as --max-depth. This rewrites them for a Python caller."""

import re
from collections.abc import Iterable

from gaintree.options.declarations import FIT_GROUPS, DiagramOptions, ReportOptions
from gaintree.options.fields import fields_of

QUOTED = r"""(?<![A-Za-z0-9])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|“[^”]*”"""
FLAG = r"(?<!\S)--(?P<no>no-)?(?P<name>[a-z]+(?:-[a-z]+)*)(?![\w-]|\.\w)"
NEXT_WORD = rf"(?:(?P<joint>[ =])(?P<word>{QUOTED}|[A-Za-z0-9_-]+)|(?P<stop>\.$))?"
EXAMPLE_VALUE = re.compile(r"gbk|.*[A-Z0-9_].*")
"""A word after a flag that cannot be part of the sentence, as in `--missing NA` or `--encoding utf-8`."""


def in_python_spelling(message: str, users_texts: Iterable[str] = ()) -> str:
    """Text in quotes is the user's own and stays as it is. So do `users_texts`, such as a file's name."""
    like_flags = sorted((text for text in users_texts if re.search(FLAG, text)), key=len, reverse=True)
    skipped = "|".join([*map(re.escape, like_flags), QUOTED])
    return re.sub(f"{skipped}|{FLAG}{NEXT_WORD}", _as_keyword, message)


def _as_keyword(match: re.Match[str]) -> str:
    name = (match["name"] or "").replace("-", "_")
    field = fields_of(*FIT_GROUPS, DiagramOptions, ReportOptions).get(name)
    if field is None:
        return match[0]
    joint, word = match["joint"] or match["stop"] or "", match["word"] or ""
    if match.start() == 0:
        return f"{name}{joint}{word}"
    if not field.metavar and not field.choices:
        return f"{name}={not match['no']}{joint}{word}"
    if word.startswith(("'", '"')) or (word.isdecimal() and field.metavar == "N"):
        return f"{name}={word}"
    if joint == "=" or word in field.choices or EXAMPLE_VALUE.fullmatch(word):
        return f"{name}={word!r}"
    return f"{name}=…" if match["stop"] else f"{name}=…{joint}{word}"

"""The fonts that pictures and reports ask for."""

import re

from gaintree.errors import GaintreeError

# The Simplified Chinese faces must be named. Otherwise Chinese is drawn in the Japanese face.
FAMILIES = (
    *("Noto Sans", "Segoe UI", "Helvetica Neue", "Arial"),
    *("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", "Noto Sans Arabic"),
)


def families(font: str | None = None) -> tuple[str, ...]:
    if not font:
        return FAMILIES
    if not re.fullmatch(r"\w[\w .+-]*", font):
        raise GaintreeError(f"--font cannot be {font!r}. Give one family's name, such as 'Noto Serif'.")
    return (font, *FAMILIES)


def font_stack(font: str | None = None) -> str:
    """A value for CSS's font-family. After a blank, WeasyPrint takes a quote in SVG as part of the name."""
    return ",".join([*(f"'{family}'" for family in families(font)), "sans-serif"])

"""Spares WeasyPrint the work that it repeats for every cell of a table. The PDF's bytes stay the same.

The shortcuts replace parts of WeasyPrint that are not public, so pyproject.toml bounds its version. They hold
for the built-in style sheets, which have no floats, flex boxes, footnotes, ellipses or collapsed borders.
A report with the user's own style sheet or templates is set without them.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import cache
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

import pydyf
import weasyprint
from tinyhtml5 import inputstream
from weasyprint import css, draw, html, svg
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES
from weasyprint.formatting_structure import boxes
from weasyprint.layout import background, block, inline, preferred, table
from weasyprint.pdf import fonts
from weasyprint.svg import utils as svg_utils
from weasyprint.text import line_break
from weasyprint.text.ffi import pango

PASSED_ON = INHERITED | {"page"} | {name for name in INITIAL_VALUES if name.startswith("text_decoration")}
"""The properties that an element's children can depend on."""
CONSTANT = set(INITIAL_VALUES) - INITIAL_NOT_COMPUTED - PASSED_ON - {"position", "float"}
"""The properties that have their initial value unless they are declared."""
TEXT_PROPERTIES = itemgetter(
    *("font_family", "font_size", "font_style", "font_weight", "font_variant_numeric", "line_height"),
    *("letter_spacing", "white_space", "overflow_wrap", "text_decoration_line", "direction", "lang"),
)
LINKS_AND_LISTS = "a", "ul", "ol", "li", "dl", "dd"
WIDTH = 3
"""The place of the width in what `split_first_line` returns."""
LINE_BREAK = re.compile("[\n\r\u2028\u2029]")

Function = Callable[..., Any]
Shortcut = Callable[[Any], Any]
"""Takes a part of WeasyPrint, and returns what replaces it for one job."""

_shortcuts: list[tuple[Shortcut, str, tuple[object, ...]]] = []


@contextmanager
def shortcuts() -> Iterator[None]:
    with ExitStack() as undo:
        for shortcut, name, owners in _shortcuts:
            for owner in owners:
                original = getattr(owner, name)
                undo.callback(setattr, owner, name, original)
                setattr(owner, name, shortcut(original))
        yield


def _replaces(name: str, *owners: object) -> Callable[[Shortcut], None]:
    """`owners` are the class that has this name, or the modules that define or import it."""
    return lambda shortcut: _shortcuts.append((shortcut, name, owners))


# Styles


@_replaces("_ua_stylesheets", weasyprint.HTML)
def _match_default_rules_by_tag(original: Function) -> Function:
    """Some default rules are tried on every element, though in a report they suit only links and lists.

    Among them are six pseudo-elements, each of which would get a style.
    """
    sheet = copy(html.UA_STYLESHEET)
    matcher = sheet.matcher = copy(sheet.matcher)
    by_tag, untagged = matcher.lower_local_name_selectors, matcher.other_selectors
    matcher.lower_local_name_selectors = by_tag | {
        tag: by_tag.get(tag, []) + untagged for tag in LINKS_AND_LISTS
    }
    matcher.other_selectors = []
    return lambda page, forms: [sheet]


@_replaces("set_computed_styles", css.StyleFor)
def _share_equal_styles(original: Function) -> Function:
    """An id or a width of its own gives an element a new style. Its descendants need not get new ones."""
    styles: dict[object, Any] = {}
    heritages: dict[object, int] = {}

    def set_computed_styles(
        self: Any, element: Any, parent: Any, root: Any = None, pseudo_type: Any = None, **more: Any
    ) -> None:
        cascaded, computed = self.get_cascaded_styles(), self.get_computed_styles()
        if parent is None:
            original(self, element, parent, root, pseudo_type, **more)
            return
        above = computed[parent, None]
        # The style sheets' values are compared by identity. The styles that are kept here keep them alive.
        declared = [
            (name, id(above[name] if value == "inherit" else value))
            for name, (value, _) in cascaded.get((element, pseudo_type), {}).items()
        ]
        heritage = getattr(above, "heritage", None)
        key = heritage, pseudo_type, *declared
        if (style := styles.get(key)) is None:
            original(self, element, parent, root, pseudo_type, **more)
            style = styles[key] = computed[element, pseudo_type]
            passed_on = heritage, *(each for each in declared if each[0] in PASSED_ON)
            style.heritage = heritages.setdefault(passed_on, len(heritages))
        computed[element, pseudo_type] = style

    return set_computed_styles


@_replaces("__missing__", css.ComputedStyle)
def _look_up_undeclared_properties(original: Function) -> Function:
    def missing(style: Any, name: str) -> Any:
        if name not in style.cascaded and style.parent_style is not None:
            if name in INHERITED:
                return style.setdefault(name, style.parent_style[name])
            if name in CONSTANT:
                return style.setdefault(name, INITIAL_VALUES[name])
        return original(style, name)

    return missing


# Boxes


@_replaces("resolve_percentages", block, inline, table)
def _resolve_lengths_once(original: Function) -> Function:
    def resolve_percentages(box: Any, containing_block: Any) -> None:
        if isinstance(containing_block, tuple):
            room = containing_block
        else:
            room = containing_block.width, containing_block.height
        known = box.style.__dict__.setdefault("lengths", {})
        if (lengths := known.get(room)) is None:
            blank = SimpleNamespace(style=box.style)
            original(blank, room)
            lengths = known[room] = vars(blank)
        box.__dict__.update(lengths)

    return resolve_percentages


@_replaces("is_in_normal_flow", boxes.Box)
def _test_for_normal_flow_at_once(original: Function) -> Function:
    return lambda box: box.style["position"] in ("static", "relative") and box.style["float"] == "none"


@_replaces("layout_box_backgrounds", background)
def _pass_over_transparent_boxes(original: Function) -> Function:
    def layout_box_backgrounds(page: Any, box: Any, get_image: Any, *more: Any, **named: Any) -> None:
        if box is page or more or named or box.style["background_color"].alpha:
            original(page, box, get_image, *more, **named)
            return
        box.background = None
        box.border_top_left_radius = box.border_top_right_radius = (0, 0)
        box.border_bottom_left_radius = box.border_bottom_right_radius = (0, 0)
        for child in box.all_children():
            layout_box_backgrounds(page, child, get_image)

    return layout_box_backgrounds


@_replaces("draw_border", draw)
def _pass_over_absent_borders(original: Function) -> Function:
    def draw_border(stream: Any, box: Any) -> None:
        if box.border_top_width or box.border_right_width or box.border_bottom_width or box.border_left_width:
            original(stream, box)

    return draw_border


@_replaces("draw_outline", draw)
def _draw_no_outlines(original: Function) -> Function:
    return lambda stream, box: None


# Text


def _text_style(style: Any) -> object:
    """All that decides the glyphs of a text and their places."""
    if (key := style.__dict__.get("text_style")) is None:
        key = style.text_style = repr(TEXT_PROPERTIES(style))
    return key


def _once_per_text_style(original: Function) -> Function:
    known: dict[object, Any] = {}

    def remembered(style: Any) -> Any:
        if (key := _text_style(style)) not in known:
            known[key] = original(style)
        return known[key]

    return remembered


_replaces("strut", line_break, inline)(_once_per_text_style)
_replaces("get_font_description", line_break)(_once_per_text_style)
_replaces("can_break_text", inline)(cache)


@_replaces("split_first_line", line_break, inline, preferred)
def _measure_each_text_once(original: Function) -> Function:
    """A text that once fitted on one line has the same size wherever it has the room."""
    lines: dict[object, Any] = {}

    def split_first_line(text: str, style: Any, context: Any, room: Any, *more: Any, **named: Any) -> Any:
        key = text, _text_style(style)
        if (line := lines.get(key)) and (room is None or line[WIDTH] <= room):
            return line
        line = original(text, style, context, room, *more, **named)
        _, length, rest, width, *_ = line
        # A final space at the very end of the room may have been measured as nothing.
        is_tight = text.endswith(" ") and room is not None and width + style["font_size"] >= room
        if rest is None and length == len(text.encode()) and not is_tight:
            lines[key] = line
        return line

    return split_first_line


@_replaces("Layout", line_break)
def _keep_shaped_text(original: Any) -> type:
    """Pango shapes a text to measure it. The result is kept for drawing it, in place of shaping it again."""

    class Layout(original):  # type: ignore[misc]
        def set_text(self, text: str, justify: bool = False) -> None:
            super().set_text(text, justify)
            # Drawing sets this mode, and a change of mode would discard the glyphs.
            pango.pango_layout_set_single_paragraph_mode(self.layout, not LINE_BREAK.search(text))

        def deactivate(self) -> None:
            pass

        def reactivate(self, style: Any) -> None:
            if self.get_first_line()[1] is not None:
                super().reactivate(style)

    return Layout


# Pictures


_replaces("normalize", svg, svg_utils)(cache)
_replaces("size", svg, svg_utils)(cache)
_replaces("parse_url", svg)(cache)


@_replaces("color", svg)
def _parse_each_colour_once(original: Function) -> Function:
    parsed = cache(original)
    return lambda text: copy(parsed(text))  # The caller changes its opacity.


# Reading and writing


@_replaces("ffi", fonts)
def _parse_array_types_once(original: Any) -> object:
    """Each new length in a C type, such as `int[87]`, has cffi parse all of its declarations again."""

    class Ffi:
        def __getattr__(self, name: str) -> Any:
            return getattr(original, name)

        def new(self, type: str, *values: Any) -> Any:
            return original.new(re.sub(r"\[\d+]", "[]", type) if values else type, *values)

    return Ffi()


@_replaces("page_references", pydyf.PDF)
def _list_pages_once(original: Any) -> property:
    known: dict[int, Any] = {}

    def page_references(pdf: Any) -> Any:
        if (count := pdf.pages["Count"]) not in known:
            known[count] = original.fget(pdf)
        return known[count]

    return property(page_references)


@_replaces("characters_until_regex", inputstream)
def _compile_patterns_once(original: Any) -> object:
    """The HTML parser files its patterns under the wrong key, and so builds one anew for every word."""

    class Patterns(dict[Any, re.Pattern[str]]):
        def __missing__(self, key: tuple[frozenset[str], bool]) -> re.Pattern[str]:
            characters, wanted = key
            return self.setdefault(
                key, re.compile(f"[{'' if wanted else '^'}{re.escape(''.join(characters))}]+")
            )

    return Patterns()

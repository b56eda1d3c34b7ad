"""A lesson's text as HTML: Markdown, $formulas$ and {live numbers}. No markup passes through."""

import ast
import html
import json
import re
from dataclasses import asdict
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from app.lessons.references import parse, reference
from app.lessons.schema import Mistake, Step

_INSERT = re.compile(
    r"\$(?P<formula>[^$]+)\$(?P<stop>[.,:;?]?)|\{(?P<value>[^{}:]+)(?::(?P<style>[^{}]*))?\}"
)
# Only what shapes a formula: LaTeX can also ask for links, classes and styles.
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "accent", "form", "fence"),
    *("stretchy", "movablelimits", "linethickness", "width", "minsize", "maxsize"),
    *("lspace", "rspace", "columnalign"),
}


def paragraphs(text: str, step: Step) -> Markup:
    return Markup(_MARKDOWN.render(text, {"step": step}))


def phrase(text: str, step: Step) -> Markup:
    return Markup(_MARKDOWN.renderInline(text.strip(), {"step": step}))


def formula(latex: str, display: str = "block") -> Markup:
    try:
        tree = convert_to_element(latex.strip(), display=display)
    except Exception:  # The converter's errors have no class in common.
        raise Mistake(f'The formula "{latex}" cannot be read. Check its brackets.') from None
    for element in tree.iter("mi"):
        if re.fullmatch(r"\\\w+", element.text or ""):
            raise Mistake(f"The formula has an unknown command, {element.text}.")
    return Markup(_mathml(tree))


def _mathml(element: Element) -> str:
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name in _MATH_ATTRIBUTES
    )
    # The converter writes symbols as character references inside the text.
    text = html.unescape(element.text or "")
    # Browsers set these signs too loosely, and the names of functions too tightly.
    if element.tag == "mo" and text in ("|", "/", "∞") and "lspace" not in element.attrib:
        attributes += ' lspace="0" rspace="0"'
    elif element.tag == "mi" and len(text) > 1:
        attributes += ' class="function"'
    content = "".join([escape(text), *map(_mathml, element)])
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"


def _inline(latex: str, stop: str) -> Markup:
    """A browser would break the line between a formula and the full stop after it."""
    math = formula(latex, "inline")
    return Markup('<span class="unbroken">{}{}</span>').format(math, stop) if stop else math


def _live(text: str, style: str | None, step: Step) -> Markup:
    """An empty place that the page fills from an answer."""
    if style is not None and not re.fullmatch(r"%|[1-9]", style):
        raise Mistake(f'After the colon in "{{{text}:{style}}}", write % or a number of digits.')
    value = _pointer(parse(text), step) | {"style": style}
    return Markup('<span class="live" data-value="{}">…</span>').format(json.dumps(value))


def _pointer(node: ast.expr, step: Step) -> dict[str, Any]:
    def index(part: ast.expr) -> Any:
        written = ast.unparse(part)
        return int(written) if re.fullmatch(r"-?\d+", written) else _pointer(part, step)

    found = reference(node, step)
    if not found.path:
        raise Mistake(f'"{ast.unparse(node)}" is a whole answer. Name one of its fields.')
    path = [part if isinstance(part, str) else index(part) for part in found.path]
    return asdict(found.source) | {"path": path}


def _insert(state: StateInline, silent: bool) -> bool:
    match = _INSERT.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = str(
            _inline(match["formula"], match["stop"])
            if match["formula"]
            else _live(match["value"], match["style"], state.env["step"])
        )
    state.pos = match.end()
    return True


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])
_MARKDOWN.inline.ruler.after("escape", "insert", _insert)

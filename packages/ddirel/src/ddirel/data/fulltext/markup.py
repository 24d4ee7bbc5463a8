"""The text of XML elements with inline markup, as PubMed, JATS and drug labels have it."""

import re
from collections.abc import Collection

from ontoembed.io.input_file import Element

_BREAKS = frozenset({"br", "break", "p", "paragraph", "item", "list-item", "title", "label", "td", "th"})
"""Words on either side of these do not run together."""
_NO_TEXT = frozenset({"annotation", "annotation-xml", "tex-math", "object-id", "alt-text"})
"""Source code and metadata, which stand beside what is shown."""
_EXPONENT = re.compile(r"[-+−–]?\d")
_CITATION = re.compile(r"(?:\d+|[a-z])(?:[,–-] ?(?:\d+|[a-z]))*")
"""The marks of references and footnotes."""
_ENDS_IN_A_WORD = re.compile(r"[a-z]{4}$|[A-Z]{5}$")
_MATH_OPERATORS = {"msup": "^", "mfrac": "/"}


def local_name(element: Element) -> str:
    """The element's tag without its namespace. It is empty for a comment or an unresolved entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inline_text(element: Element, left_out: Collection[str] = ()) -> str:
    """The text within an element, on one line.

    An exponent is written as `10^6`, a raised citation as `warfarin[3]`, and a formula without its layout.

    Args:
        element: The element.
        left_out: The names of inner elements whose text does not belong there, such as footnotes.
    """
    return " ".join(_raw_text(element, "", left_out).split())


def _raw_text(element: Element, before: str, left_out: Collection[str]) -> str:
    text: str = element.text or ""
    for child in element:
        text += child_text(child, text or before, left_out) + (child.tail or "")
    return text


def child_text(child: Element, before: str, left_out: Collection[str] = ()) -> str:
    """What an inner element adds to the text `before` it."""
    name = local_name(child)
    if not name or name in _NO_TEXT or name in left_out:
        return ""
    if name == "math":
        return _formula(child)
    text = _raw_text(child, before, left_out)
    if name in _BREAKS:
        return f" {text} "
    if name == "sup" and before[-1:].isdigit() and _EXPONENT.match(text):
        return f"^{text}"
    if name in ("sup", "xref") and _CITATION.fullmatch(text) and _ENDS_IN_A_WORD.search(before[-5:]):
        return f"[{text}]"
    return text


def _formula(element: Element) -> str:
    """MathML, whose line breaks and indentation are no part of the text."""
    name = local_name(element)
    if not name or name in _NO_TEXT:
        return ""
    if len(element) == 0:
        return (element.text or "").strip()
    return _MATH_OPERATORS.get(name, "").join(_formula(child) for child in element)

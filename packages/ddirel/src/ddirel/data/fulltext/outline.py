"""Builds the text of a label or an article from its headings, paragraphs, lists and tables."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ddirel.data.document import Document, Section, Span
from ddirel.data.fulltext.markup import child_text, inline_text, local_name
from ddirel.data.fulltext.table_rows import footer_texts, row_sentences
from ddirel.data.sentences import number_sentences, sentence_spans
from ontoembed.io.input_file import Element

_BETWEEN_BLOCKS = "\n\n"
_LONGEST_LEAD_IN = 400
_TABLE_NUMBER = re.compile(r"^table\s+[\w.-]{1,6}\s*[.:–-]?\s+", re.IGNORECASE)
_FOOTNOTES = ("footnote", "fn")
_ITEMS = ("item", "list-item")
_BLOCKS = frozenset(
    {"paragraph", "p", "title", "caption", "fig", "fig-group", "boxed-text", "disp-quote", "def-list", "def-item"}
    | {"statement", "table-wrap-group", "table-wrap-foot", "supplementary-material", "sec", "highlight", "text"}
)
"""Of SPL and JATS: what stands apart from the text around it."""
_LEFT_OUT = frozenset({"label", "disp-formula", "graphic", "media", "ref-list", "permissions", "object-id"})


class Outline:
    """A document that grows block by block. A blank line parts the blocks, and no sentence runs over it."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._length = 0
        self._sentences: list[Span] = []
        self._sections: list[Section] = []
        self._titles: list[str] = []
        self._lead_in = ""
        """What the next paragraph goes on from, if it opens an item of a list."""
        self._last_sentence = ""
        self._after_heading = False

    @contextmanager
    def section(self, title: str, heading: bool = True) -> Iterator[None]:
        """What is added within belongs to a section of this title. With `heading`, the title is part of the text."""
        self._titles.append(title[:_LONGEST_LEAD_IN].rstrip(" :."))
        if heading and title:
            self.add_sentence(title)
            self._after_heading = True
        yield
        self._titles.pop()
        self._last_sentence = ""

    def add_sentence(self, text: str) -> None:
        """Add a block that is one sentence, whatever stops it holds."""
        self._add_block(text, [(0, len(text))])

    def add_paragraph(self, text: str) -> None:
        """Add a block of prose."""
        text = " ".join(text.split())
        lead_in = f"{self._lead_in}: " if self._lead_in else ""
        if not lead_in and self._after_heading and text.partition(" ")[0].isalpha() and text[:2].islower():
            lead_in = f"{self._last_sentence[-_LONGEST_LEAD_IN:]} "  # "Ask a doctor if you are", "taking sedatives."
        if spans := [(start + len(lead_in), end + len(lead_in)) for start, end in sentence_spans(text)]:
            self._add_block(lead_in + text, [(0, spans[0][1]), *spans[1:]])

    def add_element(self, element: Element) -> None:
        """Add a list, a table, or any other block of SPL or JATS."""
        name = local_name(element)
        if name == "list":
            self._add_list(element)
        elif name == "table":
            self.add_table(element)
        elif name == "table-wrap":
            self._add_wrapped_tables(element)
        elif name and name not in _LEFT_OUT:
            self.add_content(element)

    def add_content(self, element: Element) -> None:
        """Add all that is within an element of SPL or JATS. A footnote follows its paragraph."""
        text: str = element.text or ""
        footnotes: list[Element] = []
        for child in element:
            name = local_name(child)
            if name in ("list", "table", "table-wrap") or (name in _BLOCKS and not _is_bullet(child)):
                self.add_paragraph(text)
                text = ""
                self.add_element(child)
            elif name not in _LEFT_OUT and not _is_bullet(child):
                text += child_text(child, text, _FOOTNOTES)
                footnotes += child.iter("{*}footnote", "{*}fn") if name else ()
            text += child.tail or ""
        self.add_paragraph(text)
        for footnote in footnotes:
            self.add_paragraph(inline_text(footnote, ["label"]))

    def add_table(self, table: Element, caption: str = "") -> None:
        """Add each row as a sentence that starts with the caption, and then the table's notes."""
        if (inner := table.find("{*}caption")) is not None:
            caption = inline_text(inner, _FOOTNOTES)
        caption = _TABLE_NUMBER.sub("", caption)
        spans = sentence_spans(caption)
        title = caption[: spans[0][1]] if spans else ""
        rows = list(row_sentences(table, title))
        for sentence in rows:
            self.add_sentence(sentence)
        self.add_paragraph(caption.removeprefix(title) if rows else caption)
        for note in [*footer_texts(table), *map(inline_text, table.iter("{*}footnote"))]:
            self.add_paragraph(note)
        self._last_sentence = ""

    def document(self, id: str) -> Document:
        """The document, with its sentences and sections."""
        text, sentences = _BETWEEN_BLOCKS.join(self._blocks), number_sentences(id, self._sentences)
        return Document(id, text, sentences, sections=tuple(self._sections))

    def _add_wrapped_tables(self, wrap: Element) -> None:
        """JATS keeps the caption and the notes outside the table, which may be only a picture."""
        caption = " ".join(map(inline_text, wrap.iterfind("{*}caption")))
        tables = wrap.xpath("*[local-name()='table'] | */*[local-name()='table']")
        for table in tables:
            self.add_table(table, caption)
        if not tables:
            self.add_paragraph(caption)
        for foot in wrap.iterfind("{*}table-wrap-foot"):
            self.add_content(foot)

    def _add_list(self, element: Element) -> None:
        for caption in element.iterchildren("{*}caption", "{*}title"):
            self.add_paragraph(inline_text(caption))
        before, after_heading = self._last_sentence, self._after_heading
        for item in (child for child in element if local_name(child) in _ITEMS):
            words = inline_text(item, ["caption", "label"])
            is_sentence = words[:1].isupper() and words.endswith(".")
            # A heading such as "Do not use" leads in too, unless the item is complete without it.
            leads_in = before.endswith(":") or not (before.endswith((".", "?", "!")) or (after_heading and is_sentence))
            self._lead_in = before[-_LONGEST_LEAD_IN:].rstrip(" :") if leads_in else ""
            self.add_content(item)
        self._lead_in = self._last_sentence = ""

    def _add_block(self, text: str, sentences: list[Span]) -> None:
        start = self._length + len(_BETWEEN_BLOCKS) if self._blocks else 0
        title = ": ".join(dict.fromkeys(filter(None, self._titles)))
        last = self._sections[-1] if self._sections else None
        if last and last.title == title and last.end == self._length:
            self._sections[-1] = Section(title, last.start, start + len(text))
        elif title:
            self._sections.append(Section(title, start, start + len(text)))
        self._blocks.append(text)
        self._length = start + len(text)
        self._sentences += [(start + first, start + end) for first, end in sentences]
        self._last_sentence = text[sentences[-1][0] :]
        self._lead_in, self._after_heading = "", False


def _is_bullet(element: Element) -> bool:
    """In SPL, the caption of an item is its bullet or number."""
    is_caption = local_name(element) == "caption" and local_name(element.getparent()) == "item"
    return is_caption and len(inline_text(element)) <= 4

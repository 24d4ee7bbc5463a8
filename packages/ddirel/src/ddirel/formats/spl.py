"""Drug labels in the FDA's Structured Product Labeling, as DailyMed gives them."""

from collections.abc import Iterator
from dataclasses import replace

from ddirel.data.annotations import attempt
from ddirel.data.document import Document
from ddirel.data.fulltext.drug_labels import label_names, label_url
from ddirel.data.fulltext.markup import inline_text
from ddirel.data.fulltext.outline import Outline
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile

_NAMESPACE = "urn:hl7-org:v3"
_UNCLASSIFIED = "42229-5"
_PACKAGING = "51945-4"
"""The LOINC code of the sections that repeat what is printed on cartons and bottles."""


def recognises(file: InputFile) -> bool:
    return file.root == "document" and _NAMESPACE in file.head


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    for label in file.elements(f"{{{_NAMESPACE}}}document"):
        if label.getparent() is None:
            yield attempt(str(file), _document, file, label)


def _document(file: InputFile, label: Element) -> Document:
    outline = Outline()
    for section in label.iterfind("{*}component/{*}structuredBody/{*}component/{*}section"):
        if _attribute(section, "code", "code") != _PACKAGING:
            _add_section(outline, section)
    set_id = _attribute(label, "setId", "root")
    document = outline.document(set_id or file.stem)
    if not document.text:
        raise InputError(f"{file} is SPL without a section of text, such as an index. Give the label itself.")
    subject, aliases = _names(label)
    return replace(document, subject=subject, aliases=aliases, url=label_url(set_id))


def _add_section(outline: Outline, section: Element) -> None:
    title = _text(section.find("{*}title"))
    is_classified = _attribute(section, "code", "code") != _UNCLASSIFIED
    kind = _attribute(section, "code", "displayName").upper().removesuffix(" SECTION") if is_classified else ""
    with outline.section(title or kind, heading=bool(title)):
        for text in section.iterfind("{*}text"):
            outline.add_content(text)
        for text in section.iterfind("{*}excerpt/{*}highlight/{*}text"):
            with outline.section("Highlights", heading=False):
                outline.add_content(text)
        for inner in section.iterfind("{*}component/{*}section"):
            _add_section(outline, inner)


def _names(label: Element) -> tuple[str, tuple[str, ...]]:
    """Of the first product. The others are mostly its other strengths."""
    product = label.find(".//{*}subject/{*}manufacturedProduct/*[{*}name]")
    if product is None:
        return "", ()
    brand = product.findtext("{*}name", "").strip()  # without its suffix, such as "Extra Strength"
    generic = _text(product.find(".//{*}genericMedicine/{*}name"))
    return label_names(brand, generic, [_text(name) for name in product.iterfind(".//{*}activeMoiety/{*}name")])


def _attribute(parent: Element, child: str, name: str) -> str:
    element = parent.find(f"{{*}}{child}")
    return "" if element is None else str(element.get(name, ""))


def _text(element: Element | None) -> str:
    return "" if element is None else inline_text(element, ["footnote"])

"""Full texts in JATS, as PubMed Central gives them: one article, or a set of them."""

from collections.abc import Iterator
from dataclasses import replace

from ddirel.data.annotations import attempt
from ddirel.data.document import Document
from ddirel.data.fulltext.markup import inline_text, local_name
from ddirel.data.fulltext.outline import Outline
from ddirel.formats.pubmed import article_url
from ontoembed import InputError
from ontoembed.io.input_file import Element, InputFile


def recognises(file: InputFile) -> bool:
    return file.root in ("article", "pmc-articleset", "OAI-PMH") and "<front" in file.head


def read(file: InputFile, settings: object) -> Iterator[Document | InputError]:
    for number, article in enumerate(file.elements("{*}article"), 1):
        default_id = file.stem if article.getparent() is None else f"{file.stem}:{number}"
        yield attempt(f"{file}, line {article.sourceline}", _document, article, default_id)


def _document(article: Element, default_id: str) -> Document:
    outline, meta = Outline(), "{*}front/{*}article-meta"
    with outline.section("Title", heading=False):
        for title in article.iterfind(f"{meta}/{{*}}title-group/{{*}}article-title"):
            outline.add_paragraph(inline_text(title, ["fn", "xref"]))
    for abstract in article.iterfind(f"{meta}/{{*}}abstract"):
        with outline.section("Abstract", heading=False):
            _add_section(outline, abstract)
    for path in ("{*}body", "{*}back/{*}app-group/{*}app"):
        for part in article.iterfind(path):
            _add_section(outline, part)
    for floats in article.iterchildren("{*}floats-group", "{*}floats-wrap"):
        with outline.section("Figures and tables", heading=False):
            outline.add_content(floats)
    ids = {id.get("pub-id-type"): inline_text(id) for id in article.iterfind(f"{meta}/{{*}}article-id")}
    id, url = _id_and_url(ids)
    return replace(outline.document(id or default_id), url=url)


def _add_section(outline: Outline, section: Element) -> None:
    title = section.find("{*}title")
    with outline.section("" if title is None else inline_text(title, ["fn", "xref"])):
        for child in section:
            if local_name(child) == "sec":
                _add_section(outline, child)
            elif child is not title:
                outline.add_element(child)


def _id_and_url(ids: dict[str, str]) -> tuple[str, str]:
    if number := (ids.get("pmc") or ids.get("pmcid") or "").removeprefix("PMC"):
        return f"PMC{number}", f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{number}/"
    if pmid := ids.get("pmid"):
        return pmid, article_url(pmid)
    if doi := ids.get("doi"):
        return doi, f"https://doi.org/{doi}"
    return "", ""

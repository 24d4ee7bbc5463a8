"""Plain text: a document per file, or per line. It takes what no other reader does, but only if that is prose."""

import re
from collections.abc import Iterator

from ddirel.data.document import Document
from ddirel.formats.builtin import TextSettings
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_SAVE_AS_TEXT = "Save its text as a .txt file"
_STARTS = {
    r"\s*(?:\{\\rtf|%!PS)": f"is RTF or PostScript. {_SAVE_AS_TEXT}",
    r"\s*(?i:<\?xml|<!doctype|<html)": f"is XML or HTML of no known format. {_SAVE_AS_TEXT}",
    r'\s*(?:\[\s*(?:["{\[]|\]\s*$)|\{\s*["}])': 'is JSON without records. Give an object with a "text" for each',
    r"\s*```(?:json|xml|csv|tsv)": "is data within a Markdown fence. Remove the lines with ```",
    r"version https://git-lfs": "is a pointer of Git LFS. Fetch the file itself with `git lfs pull`",
    r"\s*1[.:] (?s:.*?)(?:\nPMID: \d|\. PMID: \d+[.;])": (
        "is PubMed's export in the format Abstract or Summary. Save the search in the format PubMed"
    ),
    r"(?:.*+\n){0,5}?(?:TY  - |@\w+\{[^,\s]*,|%0 \w)": "is RIS, BibTeX or EndNote. Export the references as CSV",
    r"(?:.*+\n){0,20}?\d+\|t\|": "is PubTator under other lines. Remove those above the first title",
}
"""By how the content starts: what it is instead, and the way out."""
_NOT_PROSE = {re.compile(start): cause for start, cause in _STARTS.items()}
_STRUCTURED = (".json", ".xml", ".nxml", ".html", ".htm", ".pubtator", ".nbib", ".ris", ".bib", ".conll", ".conllu")
_ROWS_LOOKED_AT = 50


def recognises(file: InputFile) -> bool:
    if not file.named and (file.suffix not in ("", ".txt") or (not file.suffix and "\0" in file.head)):
        return False
    if file.head.startswith("%PDF-") or "\0" in file.head or "\ufffd" in file.head:
        file.check_text()
    if cause := _why_not_prose(file):
        raise InputError(f"{file} {cause}. If it is prose after all, use --input-format text.")
    return True


def _why_not_prose(file: InputFile) -> str | None:
    for start, cause in _NOT_PROSE.items():
        if start.match(file.head):
            return cause
    if file.root and (file.suffix != ".txt" or f"</{file.root}>" in file.head):
        return f"is XML of no known format, with the root <{file.root}>. {_SAVE_AS_TEXT}"
    if file.suffix in _STRUCTURED:
        return f"does not start as a {file.suffix} file of a known format does. Remove what stands above its content"
    if "\t" in file.head and _is_table(file.head):
        return "is a table without a column text, title or abstract. Give it a header, or name one with --text-column"
    return None


def _is_table(head: str) -> bool:
    """Whether all lines have the same number of tabs between their words."""
    lines = [line.strip() for line in head.splitlines()[:_ROWS_LOOKED_AT] if line.strip()]
    whole_lines = lines[:-1] if len(lines) > 2 else lines
    tabs = {line.count("\t") for line in whole_lines}
    is_list = all(re.match(r"(?:[-*•]|\d+[.)])\t", line) for line in whole_lines)
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0} and not is_list


def read(file: InputFile, settings: TextSettings) -> Iterator[Document]:
    stem = file.stem
    if not settings.per_line:
        yield Document(stem, file.content())
        return
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                yield Document(f"{stem}:{number}", line.rstrip("\n"))

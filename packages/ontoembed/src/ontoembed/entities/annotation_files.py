"""Which terms describe which gene, disease or patient: from GAF, from HPO's files, or else from a table."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ontoembed.core.errors import InputError
from ontoembed.entities.annotation import Annotation, Frequency, parse_frequency
from ontoembed.entities.annotation_tables import read_table
from ontoembed.entities.settings import AnnotationColumns
from ontoembed.io.input_file import InputFile
from ontoembed.io.tables import Row

_GAF_ROW = re.compile(r"^[^!\t\n]+\t(?:[^\t\n]*\t){3}\w+:\w+\t(?:[^\t\n]*\t){3}[A-Z]\t", re.MULTILINE)
_GAF_PLACES = (1, 0, 2, 3, 4, 6, 8, 10)
_HPOA_ROW = re.compile(r"^\w+:\w+\t[^\t\n]*\t(NOT)?\tHP:\d+\t", re.MULTILINE)
_HPOA_PLACES = (0, 3, 1, 2, 7, 5, 10, 0)
_HPO_COLUMNS = ("database_id|ncbi_gene_id", "hpo_id", "disease_name|gene_symbol")
_HPO_OPTIONAL_COLUMNS = ("qualifier", "frequency", "evidence", "aspect", "disease_id|database_id")
_OLD_HPO_HEADER = re.compile(r"^#Format: *(.*<tab>.*?)\s*$", re.MULTILINE)
_OLD_HPO_COLUMNS = (
    *("entrez-gene-id", "hpo-term-id|hpo-id", "entrez-gene-symbol"),
    *("", "frequency-hpo", "", "", "disease-id for link"),
)
"""HPO's files of genes before 2023, in the order of `_HPO_COLUMNS` and `_HPO_OPTIONAL_COLUMNS`."""


def read_annotations(
    file: InputFile, is_term: Callable[[str], bool], columns: AnnotationColumns
) -> Iterator[Annotation]:
    """The format is told from the content. `is_term` knows the ontology's ids, which tells a header from a row."""
    if not file.disk_path.is_file():
        raise InputError(f"{file} {'is not a file' if file.path.exists() else 'does not exist'}. Check the path.")
    start = file.head[:10_000]
    if columns.are_named:
        return read_table(file, is_term, columns)
    if re.search(r"^\W*!\s*gaf-version", file.head, re.MULTILINE) or _GAF_ROW.search(start):
        return _read_gaf(file)
    if header := _OLD_HPO_HEADER.search(start):
        return _read_hpo(file, _fixed_cells(file, "HPO's table of genes", "#", _old_hpo_places(file, header[1])))
    if file.has_columns(*_HPO_COLUMNS):
        return _read_hpo(file, file.rows(*_HPO_COLUMNS, optional=_HPO_OPTIONAL_COLUMNS))
    if _HPOA_ROW.search(start):  # without its header, as grep leaves it
        return _read_hpo(file, _fixed_cells(file, "HPOA", "#", _HPOA_PLACES))
    return read_table(file, is_term, columns)


def _fixed_cells(file: InputFile, kind: str, comment: str, places: Sequence[int | None]) -> Iterator[Row]:
    """The line number and the cells at `places`, for a format of fixed columns. The first place holds the id."""
    last = max(place for place in places if place is not None)
    with file.text() as lines:
        for number, line in enumerate(lines, 1):
            if line.lstrip(' "\ufeff').startswith(comment) or not line.strip():
                continue
            cells = line.split("\t", last + 1)
            if len(cells) <= last or not cells[places[0] or 0]:
                raise InputError(
                    f"{file}, line {number}: this is not a row of {kind}, with an id and tabs between its columns. "
                    "The file is truncated, or was saved in another format; download it again."
                )
            yield number, ["" if place is None else cells[place].strip(' "\n\xa0') for place in places]


def _read_gaf(file: InputFile) -> Iterator[Annotation]:
    for _, cells in _fixed_cells(file, "GAF", "!", _GAF_PLACES):
        local_id, database, symbol, qualifier, term, evidence, aspect, synonyms = cells
        entity = local_id if local_id.startswith(f"{database}:") else f"{database}:{local_id}"
        negated = "NOT" in qualifier.upper().replace("|", " ").split()
        yield Annotation(entity, term, symbol, negated, evidence, aspect, source=database, synonyms=synonyms)


def _old_hpo_places(file: InputFile, header: str) -> list[int | None]:
    place_of = {name.strip().lower(): place for place, name in enumerate(header.split("<tab>"))}
    places = [
        next((place_of[name] for name in spellings.split("|") if name in place_of), None)
        for spellings in _OLD_HPO_COLUMNS
    ]
    if None in places[:2]:
        raise InputError(f"{file} has no columns entrez-gene-id and HPO-Term-ID. Give HPO's genes_to_phenotype.txt.")
    return places


def _read_hpo(file: InputFile, rows: Iterable[Row]) -> Iterator[Annotation]:
    """A frequency of zero says that the feature was looked for and never seen, as NOT does."""
    for number, cells in rows:
        entity, term, label, qualifier, frequency_text, evidence, aspect, disease = cells
        if not entity:
            raise InputError(f"{file}, line {number}: the row has no id. Fill it in.")
        frequency = parse_frequency(frequency_text)
        if frequency is None:
            raise InputError(
                f"{file}, line {number}: {frequency_text!r} is no frequency such as 3/12, 25% or HP:0040282. "
                "A spreadsheet may have turned it into a date; download the file again."
            )
        negated = qualifier.upper() == "NOT" or frequency.is_zero
        if negated and not frequency.is_zero:
            frequency = Frequency()
        yield Annotation(entity, term, label, negated, evidence, aspect, frequency, disease.partition(":")[0])

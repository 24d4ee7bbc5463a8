"""GA4GH phenopackets in JSON, versions 1 and 2: single, as a family or as a cohort."""

from collections.abc import Iterator
from typing import Any

from ontoembed.core.errors import InputError
from ontoembed.entities.query import Query
from ontoembed.io.decoding import parse_json
from ontoembed.io.input_file import InputFile

_PHENOPACKET_FIELDS = {"phenotypicFeatures", "phenotypic_features", "subject", "metaData", "meta_data"}


def read_phenopackets(file: InputFile) -> Iterator[Query]:
    """A query for each phenopacket. Of a family, only the proband counts."""
    if file.suffix in (".jsonl", ".ndjson"):
        for number, line in enumerate(file.lines(), 1):
            place = f"{file}, record {number}"
            yield from _read_value(parse_json(line, place), place, f"{file.stem}:{number}")
    else:
        yield from _read_value(file.json(), str(file), file.stem)


def _read_value(value: Any, place: str, default_id: str) -> Iterator[Query]:
    match value:
        case {"members": list(members)} | list(members):
            for number, member in enumerate(members, 1):
                yield _read_phenopacket(member, f"{place}, member {number}", f"{default_id}:{number}")
        case {"proband": phenopacket} | phenopacket:
            yield _read_phenopacket(phenopacket, place, default_id)


def _read_phenopacket(phenopacket: Any, place: str, default_id: str) -> Query:
    if not isinstance(phenopacket, dict) or not _PHENOPACKET_FIELDS & phenopacket.keys():
        raise InputError(f"{place} is not a phenopacket: it has no phenotypicFeatures. Give a phenopacket or a table.")
    features = phenopacket.get("phenotypicFeatures") or phenopacket.get("phenotypic_features") or []
    present: list[str] = []
    excluded: list[str] = []
    for number, feature in enumerate(features if isinstance(features, list) else [{}], 1):
        match feature:
            case {"type": {"id": str(term)}}:
                is_excluded = feature.get("excluded", feature.get("negated"))  # the latter in version 1
            case _:
                raise InputError(f"{place}: phenotypic feature {number} has no type with an id. Mend the file.")
        if not isinstance(is_excluded, bool | None):
            raise InputError(f"{place}: {term} has {is_excluded!r} for `excluded`. Write true or false, unquoted.")
        (excluded if is_excluded else present).append(term)
    return Query(present, excluded, str(phenopacket.get("id") or default_id))

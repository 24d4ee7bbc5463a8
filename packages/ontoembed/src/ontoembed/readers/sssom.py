"""SSSOM tables: mappings between the concepts of the other inputs."""

import re

from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.builtin import SSSOM_COLUMNS, SssomSettings

_PREFIX = re.compile(r"""^"?#\s+([\w.-]+):\s+['"]*(\w+://[^\s'",;]+)""", re.MULTILINE)
_EXACT = re.compile(r"(?i)[:#](exactMatch|equivalentClass|sameAs)$")


def read(source: InputFile, draft: Draft, settings: SssomSettings) -> None:
    prefixes = dict(_PREFIX.findall(source.head))

    def expanded(curie: str) -> str:
        prefix, _, local = curie.partition(":")
        return prefixes[prefix] + local if prefix in prefixes else curie

    for line, (subject, predicate, target, modifier) in source.rows(*SSSOM_COLUMNS, optional=["predicate_modifier"]):
        if not (subject and target):
            draft.warn(f"{source.name}, line {line}", "this mapping lacks an id, and is left out.")
        elif modifier or "sssom:NoTermFound" in (subject, target) or predicate.endswith("differentFrom"):
            draft.skipped["mappings that deny a match"] += 1
        else:
            use = "join" if settings.join and _EXACT.search(predicate) else "xref"
            draft.mappings.add(subject, expanded(subject), target, expanded(target), use)

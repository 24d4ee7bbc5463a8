"""An ontology as named arrays and JSON, for saved models."""

from typing import Any

import numpy as np
import pyarrow as pa

from ontoembed.io.tensors import Array
from ontoembed.ontology.columns import TEXT, Texts, texts, to_numpy
from ontoembed.ontology.model import ATTACHED, Ontology

_TABLES = ("concepts", *ATTACHED)


def pack_texts(name: str, values: Texts) -> dict[str, Array]:
    """`NAME.utf8` holds the texts end to end, and `NAME.offsets` their bounds."""
    _, offsets, data = values.buffers()
    bounds = np.frombuffer(offsets, np.int64)[values.offset : values.offset + len(values) + 1]
    content = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return {f"{name}.utf8": content, f"{name}.offsets": bounds - bounds[0]}


def unpack_texts(name: str, arrays: dict[str, Array]) -> Texts:
    """The column that `pack_texts` stored, without a copy."""
    offsets, data = arrays[f"{name}.offsets"], arrays[f"{name}.utf8"]
    values = pa.Array.from_buffers(TEXT, len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])
    values.validate()
    return values


def pack(ontology: Ontology) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays to save, and the facts for the manifest."""
    arrays = {"edges": ontology.edges}
    for name in _TABLES:
        table = getattr(ontology, name)
        for column in table.column_names:
            key, values = f"{name}.{column}", table[column]
            arrays |= pack_texts(key, texts(values)) if values.type == TEXT else {key: to_numpy(values)}
    facts = {
        "relations": ontology.relations,
        "relation_names": ontology.relation_names,
        "columns": {name: getattr(ontology, name).column_names for name in _TABLES},
        "info": ontology.info,
    }
    return arrays, facts


def unpack(arrays: dict[str, Array], facts: dict[str, Any]) -> Ontology:
    """The ontology that `pack` took apart."""

    def column(key: str) -> pa.Array:
        return pa.array(arrays[key]) if key in arrays else unpack_texts(key, arrays)

    tables = {name: pa.table({c: column(f"{name}.{c}") for c in facts["columns"][name]}) for name in _TABLES}
    return Ontology(
        edges=arrays["edges"],
        relations=tuple(facts["relations"]),
        relation_names=facts["relation_names"],
        info=facts["info"],
        **tables,
    )

"""Writes pairs as a network, for Cytoscape, Gephi or networkx."""

from collections.abc import Mapping
from typing import Any, TextIO

import pyarrow as pa
from lxml import etree

from ddirel.data.annotations import xml_safe
from ddirel.results.columns import iterate_rows, join_lists
from ddirel.results.summary import Summary

_EDGE_COLUMNS = (
    *("finding", "type", "documents", "denials", "probability", "precipitant", "change", "size", "symmetric"),
    *("other_findings", "best_document", "best_url", "best_sentence", "denial_document", "denial_sentence", "known"),
)
_GRAPHML_TYPES = {pa.int64(): "long", pa.float64(): "double", pa.bool_(): "boolean"}


def write_network(summary: Summary, pairs: pa.Table, stream: TextIO) -> None:
    """A node for each end, and an edge from head to tail for each row of `pairs`."""
    ends = summary.ends
    nodes = join_lists(pa.table({"label": ends.names, "concepts": ends.concepts, "spellings": ends.spellings}))
    edges = pairs.select([name for name in _EDGE_COLUMNS if name in pairs.column_names])
    node_ids = _name_nodes(nodes)

    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, table in (("node", nodes), ("edge", edges)):
        for field in table.schema:
            kind = _GRAPHML_TYPES.get(field.type, "string")
            _write_element(stream, "key", {"id": field.name, "for": owner, "attr.name": field.name, "attr.type": kind})
    stream.write('<graph edgedefault="directed">\n')
    for node_id, node in zip(node_ids, iterate_rows(nodes), strict=True):
        _write_element(stream, "node", {"id": node_id}, node)
    for head, tail, edge in zip(summary.heads, summary.tails, iterate_rows(edges), strict=True):
        _write_element(stream, "edge", {"source": node_ids[head], "target": node_ids[tail]}, edge)
    stream.write("</graph>\n</graphml>\n")


def _name_nodes(nodes: pa.Table) -> list[str]:
    """The concept's id, or else the name. Its number sets a node apart from an earlier one that is called the same."""
    node_ids: dict[str, None] = {}
    for number, node in enumerate(iterate_rows(nodes)):
        node_id = xml_safe(node["concepts"] or node["label"])
        while node_id in node_ids:
            node_id += f"#{number}"
        node_ids[node_id] = None
    return list(node_ids)


def _write_element(
    stream: TextIO, tag: str, attributes: Mapping[str, str], data: Mapping[str, Any] | None = None
) -> None:
    element = etree.Element(tag, attributes)
    for key, value in (data or {}).items():
        if value is not None:
            text = str(value).lower() if isinstance(value, bool) else xml_safe(str(value))
            etree.SubElement(element, "data", key=key).text = text
    stream.write(etree.tostring(element, encoding="unicode") + "\n")

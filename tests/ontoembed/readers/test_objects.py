from pathlib import Path

import networkx
import obonet
import owlready2
import pronto
import pytest
import rdflib

from ontoembed import EXAMPLE, InputError, load_ontology
from ontoembed.ontology.views import dump

OWL = Path(__file__).parent / "cases" / "rdfxml-equivalent-class" / "input.owl"


@pytest.mark.parametrize(
    ("path", "parse"),
    [
        (EXAMPLE, lambda path: pronto.Ontology(str(path), encoding="utf-8")),
        (EXAMPLE, obonet.read_obo),
        (OWL, lambda path: rdflib.Graph().parse(path, format="xml")),
        (OWL, lambda path: rdflib.Dataset().parse(path, format="xml")),
        (OWL, lambda path: owlready2.World().get_ontology(path.as_uri()).load()),
        (OWL, lambda path: owlready2.World().get_ontology(path.as_uri()).load().world),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_another_library_s_object_reads_as_its_file_does(path, parse):
    assert dump(load_ontology(parse(path))) == dump(load_ontology(path))


def test_a_networkx_graph_points_from_child_to_parent():
    graph = networkx.DiGraph([(1, 2), (2, 3, {"relation": "part_of"})])
    graph.add_node(4, name="alone")
    result = dump(load_ontology(graph))
    assert result["edges"] == [["1", "is_a", "2"], ["2", "part_of", "3"]]
    assert result["labels"] == {"4": "alone"}


def test_another_object_is_refused():
    with pytest.raises(InputError, match="dict is not an ontology"):
        load_ontology({})

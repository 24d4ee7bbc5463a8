import pytest

from ontoembed import InputError

CONCEPTS = "child,parent\nhttp://a.org/o#1,\nhttp://b.org/o#1,\n"


def alignment(relation, measure):
    return (
        '<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"'
        ' xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment><map><Cell>'
        '<entity1 rdf:resource="http://a.org/o#1"/><entity2 rdf:resource="http://b.org/o#1"/>'
        f"<measure>{measure}</measure><relation>{relation}</relation></Cell></map></Alignment></rdf:RDF>"
    )


@pytest.mark.parametrize(
    ("relation", "measure", "concepts", "xrefs"),
    [("=", 1.0, 1, 2), ("&lt;", 1.0, 2, 2), ("=", 0.2, 2, 0), ("?", 1, 2, 0)],
)
def test_only_a_confident_equivalence_joins(relation, measure, concepts, xrefs, read):
    ontology = read(CONCEPTS, alignment(relation, measure))["ontology"]
    assert len(ontology) == concepts
    assert len(ontology.xrefs) == xrefs


def test_a_cell_without_a_relation_is_refused(read):
    with pytest.raises(InputError, match="line 1: this cell lacks"):
        read(CONCEPTS, alignment("", 1))

import obonet
import pytest

import ontoembed
from ontoembed import InputError

TREE = "".join(f"[Term]\nid: T:{n}\nname: term {n}\nis_a: T:{n // 2}\n\n" for n in range(100))


def test_the_example_reads_as_obonet_reads_it(read):
    graph, result = obonet.read_obo(ontoembed.EXAMPLE), read(ontoembed.EXAMPLE.read_bytes())
    assert result["edges"] == {(s, r, t) for s, t, r in graph.edges(keys=True)}
    assert result["labels"] == dict(graph.nodes(data="name"))


@pytest.mark.parametrize(
    ("qualifier", "is_edge"),
    [
        ('cardinality="2"', True),
        ('minCardinality="1", maxCardinality="3"', True),
        ('cardinality="0"', False),
        ('maxCardinality="1"', False),
        ('source="x", all_only="true"', False),
    ],
)
def test_a_qualifier_can_take_the_edge_away(qualifier, is_edge, read):
    assert bool(read(f"[Term]\nid: A:1\nrelationship: has_part B:1 {{{qualifier}}} ! b\n")["edges"]) == is_edge


def test_obo_1_0_with_tabs_and_carriage_returns(read):
    result = read('[Term]\rid:\tA:1\rexact_synonym: "one" []\rsynonym: uno [X:1]\rrelationship:\tpart_of\tB:1\r')
    assert result["synonyms"] == {"A:1": ["one", "uno"]}
    assert result["edges"] == {("A:1", "part_of", "B:1")}


def test_an_idspace_joins_curies_to_the_iris_of_another_file(read, turtle):
    obo = "idspace: EX http://e.org/ex_\n\n[Term]\nid: EX:1\nname: one\n"
    result = read(obo, turtle(":B rdfs:subClassOf <http://e.org/ex_1> ."))
    assert result["edges"] == {("x:B", "is_a", "EX:1")}


def test_warnings_give_the_line_in_any_block(read, monkeypatch):
    monkeypatch.setattr("ontoembed.readers.obo.BLOCK_CHARACTERS", 500)
    result = read((TREE + "[Term]\nid: T:x\nis_a:\nstray\n").encode() + b"comment: \xe9\n")
    assert sorted(warning.partition(":")[0] for warning in result["warnings"]) == [
        f"file0, line {n}" for n in (503, 504, 505)
    ]


@pytest.mark.parametrize(
    "end",
    [
        "[Te",
        "[Term]\n",
        "[Term]\nid: T:10",
        "[Term]\nid: T:100\nname: te",
        '[Term]\nid: T:100\ndef: "a',
        "[Term]\nid: T:100\nis_a: T:",
        "[Term]\nid: T:100\nis_a: ",
    ],
)
def test_a_file_that_stops_within_a_term_is_refused(end, read):
    with pytest.raises(InputError, match="truncated"):
        read(TREE + end)


def test_a_whole_file_needs_no_final_line_break(read):
    assert len(read(TREE.rstrip())["concepts"]) == 100


def test_a_cut_between_terms_is_suspected_from_the_missing_parents(read):
    assert "truncated" in read("[Term]\nid: T:x\nis_a: T:100\n\n" + TREE)["warnings"][0]


def test_an_inch_mark_opens_no_quote_that_would_hide_a_comment(obo):
    path = obo('[Term]\nid: A:1\nname: 5" nail ! a "big" one\n\n[Term]\nid: A:2\nname: the "stop!" sign ! red\n')
    assert ontoembed.load_ontology(path).labels == ['5" nail', 'the "stop!" sign']


@pytest.mark.parametrize(
    ("last_line", "warnings"), [("name: warfa", 1), ("is_a: A:1", 0), ('def: "Whole." []', 0), ("name: warfarin\n", 0)]
)
def test_a_last_word_that_may_be_cut_gets_a_warning(last_line, warnings, read):
    assert len(read(f"[Term]\nid: A:1\n\n[Term]\nid: A:2\n{last_line}")["warnings"]) == warnings


def test_a_stated_licence_is_kept(read, turtle):
    licence = "https://creativecommons.org/licenses/by/4.0/"
    as_obo = f"format-version: 1.4\nproperty_value: terms:license {licence}\n\n[Term]\nid: A:1\n"
    as_owl = turtle(f":o a owl:Ontology ; <http://purl.org/dc/terms/license> <{licence}> . :A a owl:Class .")
    assert [source["licence"] for source in read(as_obo, as_owl)["sources"]] == [licence, licence]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("[Term]\nid: A:1\nname: pâté\n", "cp1252"),
        ("child\tparent\tlabel\r\nA:1\t\tpâté\r\n", "utf-16"),
        ('@prefix A: <A:> . A:1 a owl:Class ; rdfs:label "pâté" .', "cp1252"),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(text, encoding, read):
    with pytest.raises(InputError, match="--encoding"):
        read(text.encode(encoding))
    assert read(text.encode(encoding), encoding=encoding)["labels"] == {"A:1": "pâté"}

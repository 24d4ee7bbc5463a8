"""Each feature, against an answer worked out on paper or by another library."""

import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddirel import Document, Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.knowledge.embedded import EmbeddedOntology
from ddirel.papers.features import concepts
from ddirel.papers.features.inputs import Inputs
from ddirel.papers.features.parsing import Parser
from ddirel.papers.features.paths import dependency_paths
from ddirel.papers.features.vocabulary import keys, rows_in
from ddirel.papers.features.word_vectors import word_vectors
from ddirel.papers.features.wordnet import read_wordnet, word_classes
from ddirel.papers.settings import WordSettings
from ontoembed import Embedding, InputError


def lists(sequences, names):
    values, lengths = sequences.take()
    return [[names[value] for value in part] for part in np.split(values, np.cumsum(lengths)[:-1])]


def named(pairs):
    return ["".join(pairs.tokens.mentions[part].text for part in pair) for pair in pairs.mentions]


def test_a_pair_parts_its_sentence_in_three(pairs_of):
    pairs = pairs_of("Take care. Oral [valproic acid] (2.5 mg) slows [heparin]-like drugs. Ask first.")
    computed = {name: " ".join(lists(part, pairs.tokens.normal)[0]) for name, part in pairs.segments.items()}
    assert computed == {
        "left": "oral",
        "middle": "( 0 mg ) slows",
        "right": "- like drugs .",
        "sentence": "oral acid ( 0 mg ) slows heparin - like drugs .",
    }


def test_discontinuous_and_overlapping_mentions_are_tokens(pairs_of):
    spans = [((0, 5), (15, 23)), ((10, 23),), ((15, 23),)]
    mentions = tuple(Mention(f"T{number}", part, "drug", "blockers") for number, part in enumerate(spans))
    pairs = pairs_of(Document("d", "alpha and beta blockers", (), mentions))
    assert lists(pairs.segments["middle"], pairs.tokens.words) == [["and"], ["and"], []]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("[A] slows [B], [C], and [D].", ["AB", "AC", "AD"]),
        ("[A] slows: [B]*; [C] (1); [D]; hot weather; [E].", ["AB", "AC", "AD", "AE"]),
        ("Giving [A] and [B] is risky.", ["AB"]),
        ("With [A], [B] accumulates.", ["AB"]),
        ("A clash between [A] and [B], [C] or [D].", ["AB", "AC", "AD"]),
        ("[A] ([B]) and [C] such as [D] clash.", ["AC", "AD", "BC", "BD"]),
        ("[A] raises [B] and lowers [a].", ["AB", "Ba"]),
    ],
)
def test_filtering_rules_out_lists_synonyms_and_the_same_name(pairs_of, text, kept):
    assert named(pairs_of(text, filtering=True)) == kept


def test_the_candidate_rule_counts_characters_and_mentions_that_can_be_related(pairs_of):
    every = pairs_of("[A] [5|dose] [B] [C] [D] [E] [F]", max_between=3)
    assert len(every) == 14
    assert "AF" not in named(every)
    assert "AE" in named(every)
    assert named(pairs_of(f"[A]{' ' * 999}[B]{' ' * 1000}[C]", max_characters=999)) == ["AB"]


@pytest.mark.parametrize(
    ("masking", "other", "of_pair"),
    [
        ("all", "others drug", "pair drug"),
        ("pair", "a", "pair drug"),
        ("others", "others drug", "a"),
        ("none", "a", "a"),
    ],
)
def test_masking_hides_the_names_that_it_says(pairs_of, masking, other, of_pair):
    words = Inputs(pairs_of("[A] and [B]"), Knowledge(), masking=masking).words
    assert words[:, :2].tolist() == [keys([other, "and"]).tolist(), keys([of_pair, "and"]).tolist()]


def test_structure_keeps_only_the_shape_of_a_sentence(pairs_of):
    symbols = pairs_of("Use [A] (or [B], 5 mg) and [C].").tokens.structure()
    assert (
        " ".join(symbols) == "WORD DRUG PAREN OR DRUG-INPAREN COMMA NUMBER-INPAREN WORD-INPAREN PAREN AND DRUG PERIOD"
    )


@given(st.data())
def test_a_path_is_the_shortest_in_its_tree(data):
    heads = [0] + [data.draw(st.integers(0, token)) for token in range(data.draw(st.integers(0, 12)))]
    a, b = (data.draw(st.integers(0, len(heads) - 1)) for _ in "ab")
    computed = {name: lists(part, range(99))[0] for name, part in dependency_paths(np.array([[a, b]]), heads).items()}
    assert computed["path"] == nx.shortest_path(nx.Graph(enumerate(heads)), a, b)
    assert computed["path"] == computed["first"] + computed["second"][-2::-1]


def test_a_path_can_keep_negations_and_cross_sentences():
    words, heads = ["a", "does", "not", "slow", "b", "c", "helps"], [3, 3, 3, 3, 3, 6, 6]
    plain, kept = (dependency_paths(np.array([[0, 4], [4, 5]]), heads, part)["path"] for part in ((), words))
    assert lists(plain, words) == [["a", "slow", "b"], ["b", "slow", "helps", "c"]]
    assert lists(kept, words)[0] == ["a", "not", "slow", "b"]


def test_a_sentence_is_parsed_once_wherever_the_pipeline_lies(pairs_of, resources, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOEMBED_CACHE", str(tmp_path))
    pairs = pairs_of("Zebra. [A] raises [B]")
    first = Parser(resources["parser"]).parse(pairs)
    assert first.tags == ["", "", "NN", "VBZ", "NN"]
    assert first.heads == [0, 1, 3, 4, 4]
    monkeypatch.delattr("spacy.load")
    assert Parser(str(shutil.copytree(resources["parser"], tmp_path / "copy"))).parse(pairs) == first
    assert b"raises" not in next(tmp_path.glob("parses/*.sqlite")).read_bytes()


def test_a_word_has_the_class_of_its_commonest_sense(resources):
    words, tags = ["levels", "level", "raised", "mice", "raise", "of"], ["NNS", "VB", "VBD", "NNS", "NN", "IN"]
    assert word_classes(read_wordnet(Path(resources["wordnet"])), words, tags).tolist() == [7, 35, 30, 5, -1, -1]


def test_ancestors_run_from_general_to_specific(pairs_of, graph):
    edges = [("a", "acid"), ("acid", "thing"), ("b", "weak"), ("weak", "acid"), ("salt", "thing")]
    labels = {"X:a": "aspirin", "X:b": "warfarin", "X:salt": "sodium chloride"}
    ontology = graph([(f"X:{child}", "is_a", f"X:{parent}") for child, parent in edges], labels=labels)
    source = EmbeddedOntology(Embedding(ontology, np.eye(len(ontology), dtype=np.float32)))
    pairs = pairs_of("[aspirin] in sodium chloride slows [warfarin] and [xyzzy]")
    channels = concepts.ancestors(source, pairs) | {"sentence": concepts.in_sentence(source, pairs)[0]}
    shown = {
        name: [" ".join(row).replace("X:", "").strip() for row in lists(channel.sequences, channel.ids)]
        for name, channel in channels.items()
    }
    assert shown["common"] == ["thing acid", "", ""]
    assert shown["concatenated"][:2] == ["thing acid a thing acid weak b", "thing acid a"]
    assert shown["sentence"] == ["a salt b"] * 3


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin.gz"])
def test_word_vectors_come_from_a_gensim_file(tmp_path, name):

    written = pytest.importorskip("gensim.models").KeyedVectors(2)
    written.add_vectors(["Up", "down", "up", "other"], np.array([[3, 3], [-3, -3], [1, -1], [-1, 1]], np.float32))
    written.save_word2vec_format(str(tmp_path / name), binary="bin" in name)
    table = word_vectors(WordSettings(word_vectors=str(tmp_path / name)), [])
    computed = table["vectors"][rows_in(table["vector_keys"], keys(["up", "down", "unknown"]))]
    assert computed.tolist() == [[1, 1], [-1, -1], [0, 0]]


@pytest.mark.parametrize("content", [b"", b"3 2\nup 1 1\n", b"1 2\nup nan 1\n", b"\x80\x04\x95pickle"])
def test_a_file_that_holds_no_word_vectors_is_refused(write, content):
    with pytest.raises(InputError, match=r"bad (holds no|announces 3|has numbers|is not UTF-8)"):
        word_vectors(WordSettings(word_vectors=str(write("bad", content))), [])


def test_word_vectors_are_trained_once_on_the_text_and_the_corpus(write, monkeypatch):
    settings = WordSettings(text=(str(write("more.txt", "Green tea helps\n" * 20)),), word_dim=4)
    table = word_vectors(settings, [Document("d", "aspirin")], bigrams=True)
    assert rows_in(table["vector_keys"], keys(["green", "tea_helps", "aspirin"])).all()
    monkeypatch.delattr("gensim.models.Word2Vec")
    assert np.array_equal(word_vectors(settings, [Document("d", "aspirin")], True)["vectors"], table["vectors"])

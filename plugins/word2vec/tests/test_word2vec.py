import gzip
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ddirel
from ddirel.testing import check_source, make_corpus
from ddirel_word2vec.vocabulary import Vocabulary

WORDS = {"aspirin": [4, 0], "salicylic": [0, 2], "acid": [0, 4], "X:2": [7, 7], "nitric_oxide": [1, 2], "drug": [3, 3]}
TABLE = """id,name,parent
X:1,Aspirin,X:4
X:1,salicylic acid,
X:2,warfarin,X:4
X:3,nitric oxide,X:9
X:3,NO,
X:4,drug,X:9
X:5,"folic acid, raw",
X:5,drug,
X:6,salicylic,
X:6,ASA,
X:1,ASA,
"""


def write(folder, table=TABLE, name="words.txt"):
    content = b"%d 2\n" % len(WORDS)
    for word, vector in WORDS.items():
        numbers = np.array(vector, "<f4").tobytes() if ".bin" in name else b"%d %d" % tuple(vector)
        content += word.encode() + b" " + numbers + b"\n"
    (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    (folder / "names.csv").write_bytes(table.encode())
    return f"word2vec:{folder / name},names={folder / 'names.csv'}"


def opened(specification):
    return ddirel.Knowledge.open([specification]).sources[0]


def test_it_keeps_the_contract(tmp_path):
    check_source(write(tmp_path), ["aspirin", "nitric oxide"])


@pytest.mark.parametrize("name", ["words.txt", "words.bin", "words.bin.gz"])
def test_a_vector_is_that_of_the_id_or_the_mean_of_the_names(name, tmp_path, caplog):
    vectors = opened(write(tmp_path, name=name)).vectors(["X:1", "X:2", "X:3", "X:5", "X:9"])
    assert vectors.tolist() == [[2, 1.5], [7, 7], [1, 2], [3, 3], [0, 0]]
    assert "no vector for 1 of 7 concepts, such as X:9" in caplog.text


def test_the_longest_name_is_found_and_a_doubtful_one_is_not(tmp_path):
    text = "No drug but ASPIRIN, Salicylic-acid or salicylic balm; no ASA; NO."
    (matches,) = opened(write(tmp_path)).find([text])
    named = {"drug": "X:4", "ASPIRIN": "X:1", "Salicylic-acid": "X:1", "salicylic": "X:6", "NO": "X:3"}
    assert [(text[start:end], concept) for start, end, concept in matches] == list(named.items())


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("ab ", min_size=1).filter(str.strip), min_size=1, max_size=5), st.text("ab ,"))
def test_what_is_found_links_to_the_same_concept_and_does_not_overlap(names, text):
    concepts = {name: {"names": [name], "parents": []} for name in names}
    source = Vocabulary(concepts, np.ones((len(concepts), 1), "f"), "")
    (matches,) = source.find([text])
    mentions = [ddirel.Mention("", ((start, end),), "", text[start:end]) for start, end, _ in matches]
    assert source.link(mentions) == [concept for _, _, concept in matches]
    assert (places := [place for start, end, _ in matches for place in (start, end)]) == sorted(places)


def test_an_accent_may_be_written_either_way(tmp_path):
    source = opened(write(tmp_path, "id,name\nX:2,cafe\u0301ine\n"))
    assert source.find(["caf\u00e9ine", "cafe\u0301ine"]) == [[(0, 7, "X:2")], [(0, 8, "X:2")]]


def test_ancestors_come_nearest_first_and_end_in_a_cycle(tmp_path):
    assert opened(write(tmp_path, TABLE + "X:9,,X:1\n")).ancestors(["X:1", "X:5"]) == [["X:4", "X:9"], []]


def test_a_spreadsheets_file_reads_like_the_clean_one(tmp_path):
    clean = opened(write(tmp_path, "id,name\nX:1,aspirin\nX:2,warfarin\n")).fingerprint
    saved = '\ufeffMy drugs;;\r\n\r\n"Name";ID;\r\naspirin ;X:1;\r\n;;\r\n"warfarin";X:2;\r\n'
    assert opened(write(tmp_path, saved)).fingerprint == clean


def test_a_trained_model_gives_its_ids_after_the_files_are_gone(tmp_path):
    pytest.importorskip("ddirel_ngrams")
    (inputs := tmp_path / "inputs").mkdir()
    ddirel.train(make_corpus(20, seed=0), "ngrams", write(inputs), tmp_path / "model", tagger=False)
    shutil.rmtree(inputs)
    documents = ddirel.load(tmp_path / "model").predict(make_corpus(5, seed=1))
    linked = {
        (mention.text, *mention.concepts) for document in documents for mention in document.mentions if mention.concepts
    }
    assert linked == {("aspirin", "X:1"), ("warfarin", "X:2")}


@pytest.mark.parametrize(
    ("table", "more", "message"),
    [
        ("X:1,aspirin\n", "", "no column"),
        ("id,name\n", "", "lists no names"),
        ("id,name\nX:1,folic acid, raw\n", "", "line 2"),
        ('id,name\nX:1,aspirin\nX:2,"warf', "", "line 3"),
        ("id,name\nX:1,Wasser\n", "", "no id and no name"),
        ("id,name\nX:1,drug\n", ",limit=2", "no id and no name"),
        (TABLE, ",dim=3", "no option 'dim'"),
        (TABLE, "x", "is not a file"),
    ],
)
def test_a_slip_gets_one_message(table, more, message, tmp_path):
    with pytest.raises(ddirel.Error, match=message):
        opened(write(tmp_path, table) + more)


def test_a_truncated_file_of_vectors_is_refused(tmp_path):
    specification = write(tmp_path)
    (tmp_path / "words.txt").write_text("6 2\naspirin 4 0\n")
    with pytest.raises(ddirel.InputError, match="announces 6 vectors"):
        opened(specification)

import functools
import gzip
import http.server
import logging
import threading

import pytest

import ddirel
from ddirel.recipes.recipe import compile_rule, read_recipe
from ontoembed import InputError, ResourceError, SettingError

CUES = 'model = "cues"\ntagger = false'


@pytest.fixture(scope="module")
def trained(write_recipe, encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    recipe = write_recipe(folder, training='tagger_model = "cnn"\nadversarial = 0.0\ndistinct = true')
    ddirel.train_recipe(recipe, folder / "data", folder / "model", encoder=encoder, epochs=8)
    return ddirel.load(folder / "model")


@pytest.fixture
def server(tmp_path):
    """Serves tmp_path/data on this machine, and gives its address."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "data")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Codeine raises the level of digoxin 3-fold.", ("head", "increase", "3-fold")),
        ("The level of codeine treats digoxin.", ("tail", "decrease", None)),
        ("Avoid codeine with digoxin.", (None, None, None)),
    ],
)
def test_a_relation_has_the_roles_that_its_sentence_gives(trained, text, expected):
    [document] = trained.predict(text)
    assert [(r.precipitant, r.change, r.size) for r in document.relations] == [expected]


def test_a_denial_is_given_only_when_asked_for(trained):
    texts = ["Unlike the level of codeine, digoxin is not.", "We compared codeine and digoxin."]
    assert [document.relations for document in trained.predict(texts)] == [(), ()]
    assert [[r.negated for r in d.relations] for d in trained.predict(texts, negated=True)] == [[True], []]


def test_the_subject_is_the_partner_where_a_sentence_names_one_drug(trained):
    [document] = trained.predict(ddirel.Document("label", "We compared heparin 2. Avoid codeine 1.", subject="Zelvora"))
    assert [(r.head.text, r.head.implied, r.tail.text) for r in document.relations] == [("Zelvora", True, "codeine")]


def test_it_is_followed_into_the_next_sentence(trained):
    [document] = trained.predict("We compared heparin 2. It raises the level of digoxin 2-fold.")
    assert [(r.head.text, r.tail.text) for r in document.relations] == [("heparin", "digoxin")]


def test_a_drug_does_not_interact_with_itself(trained):
    assert trained.predict("Avoid codeine with codeine.")[0].relations == ()


def test_a_download_is_checked_and_its_licence_shown_and_kept(cues, write_recipe, server, tmp_path, run, caplog):
    recipe = write_recipe(tmp_path, f"{server}/sentences.txt", CUES)
    with caplog.at_level(logging.INFO):
        result = run("train", "--recipe", recipe, "-o", tmp_path / "model")
    assert "Our sentences. Licence: CC0." in result.output + caplog.text
    assert "Corpus: Our sentences, CC0." in (tmp_path / "model" / "README.md").read_text()


def test_a_changed_file_is_refused_whether_fetched_or_local(cues, write_recipe, server, tmp_path):
    recipe = write_recipe(tmp_path, f"{server}/sentences.txt", CUES)
    (tmp_path / "data" / "sentences.txt").write_text("something else")
    with pytest.raises(ResourceError, match="SHA-256"):
        ddirel.train_recipe(recipe)
    with pytest.raises(InputError, match="not the file that the recipe pins"):
        ddirel.train_recipe(recipe, tmp_path / "data")


def test_a_local_copy_may_be_compressed_and_the_ontology_left_out(cues, write_recipe, tmp_path):
    recipe, path = write_recipe(tmp_path, training=CUES), tmp_path / "data" / "sentences.txt"
    path.with_suffix(".txt.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    assert ddirel.train_recipe(recipe, tmp_path / "data", ontology=[]).context.knowledge.sources == ()


def test_a_wrong_option_is_refused_before_any_file_is_looked_for(cues, write_recipe, tmp_path):
    with pytest.raises(SettingError, match="no setting 'epoks'"):
        ddirel.train_recipe(write_recipe(tmp_path, training=CUES), tmp_path / "nowhere", epoks=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[corpus]", "not a recipe"),
        ('[[corpus]]\ntitle = "a"\nlicence = "b"\npath = "c"\nlables = {}', "unknown field `lables`"),
        ('[[corpus]]\ntitle = "a"\nlicence = "b"\npath = "c"\nurl = "http://127.0.0.1/c"', "needs its sha256"),
    ],
)
def test_a_faulty_recipe_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_recipe(write("recipe.toml", content))


def test_the_built_in_patterns_find_classes_by_enzyme():
    recipe, _ = read_recipe("interactions")
    patterns = list(map(compile_rule, recipe.mentions.patterns["group"]))
    for name in ("strong CYP3A4 inhibitors", "inducers of CYP2C9", "P-gp substrates", "MEK inhibitors"):
        assert any(pattern.fullmatch(name) for pattern in patterns), name

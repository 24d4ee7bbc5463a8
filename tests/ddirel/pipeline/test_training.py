import json
import logging
import shutil
import socket
from dataclasses import replace

import pytest

import ddirel
from ddirel.corpus.split import split
from ddirel.nn import loop
from ddirel.nn.optimiser import Optimiser
from ontoembed import InputError, OutputError, ResourceError, SettingError


def probabilities(model, documents):
    return [r.probability for document in model.predict(documents, min_probability=0) for r in document.relations]


def test_the_test_part_is_never_opened(cues, corpus, tmp_path, write):
    ddirel.write_corpus(corpus, tmp_path / "corpus" / "Train", "brat")
    write("corpus/Test/broken.xml", "<document><sentence")
    assert ddirel.train(tmp_path / "corpus", "cues", tagger=False).info["corpus"]["documents"] == len(corpus)


def test_the_split_ignores_order_and_keeps_equal_texts_together(corpus):
    doubled = corpus + [replace(document, id=f"copy of {document.id}") for document in corpus]
    learnt, held_out = split(doubled, 0.25, seed=0)
    assert len(held_out) == 20
    assert not {d.text for d in learnt} & {d.text for d in held_out}
    assert {d.id for d in split(doubled[::-1], 0.25, seed=0)[1]} == {d.id for d in held_out}


def test_a_text_without_annotations_is_not_a_negative_example(cues, corpus, tmp_path, write, caplog):
    ddirel.write_corpus(corpus, tmp_path / "corpus", "brat")
    write("corpus/later.txt", "Avoid aspirin with heparin.")
    assert ddirel.train(tmp_path / "corpus", "cues", tagger=False).info["corpus"]["documents"] == len(corpus)
    assert "1 documents are not annotated" in caplog.text


def test_a_resumed_run_equals_an_unbroken_one(corpus, quick, tmp_path, monkeypatch, caplog):
    options = quick | {"epochs": 2}
    unbroken = ddirel.train(corpus[:12], **options)
    step = Optimiser.step

    def interrupted(self, progress):
        if progress > 0.6:
            raise KeyboardInterrupt
        step(self, progress)

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Optimiser, "step", interrupted)
        ddirel.train(corpus[:12], output=tmp_path / "model", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["model.checkpoints"]
    with caplog.at_level(logging.INFO):
        resumed = ddirel.train(corpus[:12], output=tmp_path / "model", **options)
    assert "resuming after epoch 1" in caplog.text
    assert probabilities(resumed, corpus) == probabilities(unbroken, corpus)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_training_goes_on_from_a_saved_model(model, corpus, unseen, annotate):
    further = ddirel.train(unseen[:4], start=model, epochs=1, tagger=False, precision="fp32")
    assert ddirel.evaluate(further, unseen[4:])["relations"]["f1"] > 0.9
    assert further.info["corpus"]["documents"] == len(corpus) + 4
    with pytest.raises(InputError, match="no label other"):
        ddirel.train([*unseen, annotate("x", "[a] [b]", ("other", 0, 1))], start=model)
    with pytest.raises(SettingError, match="keeps its encoder"):
        ddirel.train(unseen, start=model, encoder="another")


def test_a_model_works_moved_and_offline_and_holds_no_sentence(model, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("The network was used."))
    moved = shutil.copytree(model, tmp_path / "elsewhere")
    [document] = ddirel.load(moved).predict("Avoid aspirin with warfarin.")
    assert [(r.type, r.head.text, r.tail.text) for r in document.relations] == [("advise", "aspirin", "warfarin")]
    files = [path for path in moved.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".safetensors", ".md"}
    assert not any(b"raises the level" in path.read_bytes() for path in files)
    card = (moved / "README.md").read_text()
    assert "Corpus: CC0" in card
    assert "Vocabulary: drugs.obo" in card
    assert json.loads((moved / "ddirel.json").read_text())["corpus"]["linked"] == [1.0]


def test_a_missing_encoder_fails_before_any_work_and_names_what_to_copy():
    with pytest.raises(ResourceError, match="hf download nobody/nothing"):
        ddirel.train("not even read", encoder="nobody/nothing")


def test_a_folder_that_is_no_model_is_never_replaced(corpus, quick, write):
    notes = write("mine/notes.txt", "precious")
    with pytest.raises(OutputError):
        ddirel.train(corpus, output=notes.parent, **quick)
    assert notes.read_text() == "precious"


def test_too_little_to_learn_from_is_said_plainly(cues, corpus, annotate):
    with pytest.raises(InputError, match="at least two documents"):
        ddirel.train(corpus[:1], "cues", tagger=False)
    with pytest.raises(InputError, match="has a relation"):
        ddirel.train([annotate("1", "[a] [b]")], "cues", tagger=False)


def test_a_demonstration_model_says_so_on_every_use(cues, tmp_path, caplog):
    corpus = ddirel.demo_corpus()
    assert all(document.text[m.start : m.end] == m.text for document in corpus for m in document.mentions)
    ddirel.train(corpus, "cues", output=tmp_path / "model", tagger=False)
    for use in (lambda model: model.predict(corpus[:1]), lambda model: ddirel.evaluate(model, corpus)):
        caplog.clear()
        use(ddirel.load(tmp_path / "model"))
        assert "demonstration corpus" in caplog.text


def test_settings_can_be_objects_and_keywords_win(corpus, encoder):
    settings = [ddirel.TrainingSettings(seed=3, tagger=False), ddirel.OnePassSettings(encoder=encoder, epochs=9)]
    info = ddirel.train(corpus[:8], settings=settings, epochs=1).info
    assert info.training["seed"] == 3
    assert len(info.history) == 1


def test_a_private_corpus_is_never_taken_for_a_public_one(cues, abstracts):
    assert ddirel.train(abstracts, "cues", tagger=False).info.corpus["licences"] == ["its licence was not stated"]
    assert ddirel.train(abstracts, "cues", tagger=False, licence="secret").info.corpus["licences"] == ["secret"]


def test_cleaning_up_spares_other_folders_and_other_runs(cues, corpus, write, tmp_path):
    others = [write("shared/507f1f77bcf86cd799439011/notes", "mine"), write(f"shared/ddirel-run-{'a' * 24}/state", "")]
    ddirel.train(corpus, "cues", tagger=False, checkpoints=tmp_path / "shared")
    assert [path for path in others if not path.exists()] == []


def test_a_negated_relation_is_no_example_of_a_relation(cues, corpus, annotate, caplog):
    stated = [annotate(f"n{n}", f"{n}: [aspirin] spares [heparin].", ("mechanism", 0, 1)) for n in range(20)]
    denied = [replace(document, relations=(replace(document.relations[0], negated=True),)) for document in stated]
    trained = ddirel.train([*corpus, *denied], "cues", tagger=False)
    assert trained.predict(stated[0])[0].relations == ()
    assert "does not learn the corpus's negated" in caplog.text
    with pytest.raises(SettingError, match="has not learnt negated"):
        trained.predict(stated[0], negated=True)


def test_raw_text_can_have_a_threshold_of_its_own(cues, corpus, annotate):
    trained = ddirel.train(corpus, "cues", raw_threshold=1.0)
    given = annotate("1", "Avoid [aspirin] with [heparin].")
    assert len(trained.predict(given)[0].relations) == 1
    assert len(trained.predict(given.text)[0].relations) == 0
    assert len(trained.predict(given.text, min_probability=0.5)[0].relations) == 1


def test_without_a_tagger_an_empty_list_of_mentions_gets_a_warning(cues, corpus, caplog):
    trained = ddirel.train(corpus, "cues", tagger=False)
    assert trained.predict(ddirel.Document("1", "Avoid aspirin with heparin.", mentions=()))[0].relations == ()
    assert "has no mentions, and the model has no tagger" in caplog.text


def test_one_label_can_have_a_higher_threshold_in_raw_text(cues, corpus):
    trained = ddirel.train(corpus, "cues", raw_label_threshold=["advise=1"])
    [document] = trained.predict("Avoid aspirin with heparin. Unlike codeine, aspirin raises the level of digoxin.")
    assert [relation.type for relation in document.relations] == ["mechanism"]

"""Every setting of the dissertation's models learns; and the layers compute what plain torch does."""

import shutil
from functools import cache

import numpy as np
import pytest
import torch

import ddirel
from ddirel.papers.networks.classifier import class_weights
from ddirel.papers.networks.recurrent import Recurrent
from ddirel.papers.networks.zhang import entity_attention
from ddirel.papers.settings import NetworkSettings
from ddirel.testing import annotate
from ontoembed import Embedding, ResourceError, SettingError

ONTOLOGY_SETTINGS = {"ancestors", "treatment", "sentence_concepts"}
SETTINGS = [
    ("zhang", {"filtering": False, "class_weights": True}),
    ("zhang", {"masking": "none"}),
    ("zhang", {"masking": "pair"}),
    ("zhang", {"masking": "others"}),
    ("zhang", {"structure": True, "words": False, "tags": False}),
    ("zhang", {"merge": "after"}),
    ("zhang", {"flat": True, "path": "none"}),
    ("zhang", {"attention": False}),
    ("zhang", {"path": "none", "tags": False, "parser": "not needed"}),
    ("zhang", {"path": "negations"}),
    ("zhang", {"three_stage": "advise"}),
    ("zhang", {"ancestors": "common"}),
    ("zhang", {"ancestors": "common", "treatment": "ab"}),
    ("zhang", {"sentence_concepts": "learnt", "words": False}),
    ("zhang", {"sentence_concepts": "ontology", "precision": "bf16"}),
    ("bo-lstm", {"ancestors": "concatenated", "treatment": "ab"}),
    ("bo-lstm", {"ancestors": "none", "word_classes": False, "wordnet": "not needed"}),
]


def f1(model, documents):
    return ddirel.evaluate(model, documents)["relations"]["f1"]


def probabilities(model, documents):
    return [r.probability for document in model.predict(documents, min_probability=0) for r in document.relations]


@pytest.fixture(scope="module")
def plain(small, corpus):
    """A model with its default settings, trained once."""
    return cache(lambda name, ontology: small(corpus, name, ontology=ontology))


@pytest.mark.parametrize(("name", "options"), SETTINGS, ids=str)
def test_each_setting_learns_changes_the_model_and_is_saved(
    small, plain, corpus, unseen, embedding, tmp_path, name, options
):
    ontology = embedding if options.keys() & ONTOLOGY_SETTINGS else ()
    model = small(corpus, name, ontology=ontology, output=tmp_path / "model", **options)
    assert f1(model, unseen) > 0.9
    probe = [*unseen, annotate("negated", "Not [aspirin] with [digoxin].")]
    assert probabilities(model, probe) != probabilities(plain(name, ontology), probe)
    loaded = ddirel.load(tmp_path / "model", precision=options.get("precision", "fp32"))
    assert probabilities(loaded, unseen) == pytest.approx(probabilities(model, unseen), abs=1e-5)


@pytest.fixture(scope="module")
def by_class(graph, tmp_path_factory):
    """Documents in which only the drugs' class tells a relation, as each drug is in one; and the ontology."""
    drugs = [f"X:{number}" for number in range(160)]
    ontology = graph([(drug, "is_a", f"X:{'ab'[number // 2 % 2]}") for number, drug in enumerate(drugs)])
    risky = {"X:a", *drugs[::4], *drugs[1::4]}
    vectors = np.random.default_rng(0).normal(0, 0.2, (len(ontology), 8)) + [[id in risky] for id in ontology.ids]
    folder = tmp_path_factory.mktemp("classes")
    Embedding(ontology, (vectors - 0.5).astype(np.float32)).save(folder)
    documents = [
        annotate(a, f"Give [p{a[2:]}|drug|{a}] with [q{b[2:]}|drug|{b}].", *[("effect", 0, 1)] * (a in risky))
        for a, b in zip(drugs[::2], drugs[1::2], strict=True)
    ]
    return documents[:60], documents[60:], folder


@pytest.mark.parametrize(
    ("name", "options", "informed"),
    [
        ("zhang", {"treatment": "none"}, False),
        ("zhang", {}, True),
        ("zhang", {"ancestors": "common"}, True),
        ("zhang", {"ancestors": "common", "treatment": "b"}, True),
        ("zhang", {"sentence_concepts": "ontology"}, True),
        ("bo-lstm", {"ancestors": "concatenated"}, True),
    ],
    ids=str,
)
def test_the_ontology_tells_what_the_text_does_not(small, by_class, name, options, informed):
    known, new, ontology = by_class
    assert (f1(small(known, name, ontology=ontology, **options), new) > 0.9) == informed


def test_three_stages_tell_three_labels_apart(small):
    cues = {"advise": "avoid", "effect": "worsens", "mechanism": "slows", None: "resembles"}
    documents = [
        annotate(f"{n}{cue}", f"[a{n}] {cue} [b].", *[(label, 0, 1)] * bool(label))
        for n in range(20)
        for label, cue in cues.items()
    ]
    model = small(documents[:72], "zhang", three_stage="effect", flat=True, path="none", epochs=3)
    assert f1(model, documents[72:]) == 1


def test_a_filtered_relation_counts_as_missed(small, corpus):
    same = annotate(
        "same", "Avoid [aspirin] with [aspirin]. Avoid [codeine] with [heparin].", ("advise", 0, 1), ("advise", 2, 3)
    )
    scores = ddirel.evaluate(small(corpus, "bow", filtering=True), [same])["relations"]
    assert scores["precision"] == 1
    assert scores["recall"] == 0.5


def test_a_saved_model_needs_neither_parser_nor_wordnet_and_can_go_on(small, corpus, unseen, resources, tmp_path):
    copies = {name: shutil.copytree(folder, tmp_path / name) for name, folder in resources.items()}
    small(corpus, "bo-lstm", ancestors="none", output=tmp_path / "model", **copies)
    for folder in copies.values():
        shutil.rmtree(folder)
    further = ddirel.train(corpus, start=tmp_path / "model", epochs=1, learning_rate=0, tagger=False)
    assert f1(further, unseen) > 0.9
    with pytest.raises(SettingError, match="keeps its units"):
        ddirel.train(corpus, start=tmp_path / "model", units=3, tagger=False)


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("zhang", {"parser": "no_such_pipeline"}, ResourceError, "spacy download.*--path none --no-tags"),
        ("zhang", {"treatment": "a"}, SettingError, "Give --ontology"),
        ("zhang", {"three_stage": "advice"}, SettingError, "has: advise, mechanism"),
        ("bo-lstm", {"ancestors": "none", "wordnet": "nowhere"}, ResourceError, "nowhere.*wordnet-base"),
        ("bo-lstm", {"path": "none"}, SettingError, "--path shortest"),
    ],
)
def test_what_is_missing_is_named(small, corpus, name, options, error, message):
    with pytest.raises(error, match=message):
        small(corpus, name, **options)


@pytest.mark.parametrize("summary", ["last", "cell", "max"])
def test_padding_in_groups_equals_an_lstm_on_each_sequence_alone(summary):
    torch.manual_seed(0)
    lengths = np.array([0, 1, 37, 5, 2, 0, 3, 30, 1, 4] * 2)
    ours, tokens = Recurrent(3, 4, summary=summary), torch.randn(lengths.sum(), 3, requires_grad=True)
    plain = torch.nn.LSTM(3, 4, bidirectional=True)
    for suffix, lstm in zip(("l0", "l0_reverse"), ours.directions, strict=True):
        weights = {"weight_ih": lstm.weight_ih_l0[:, :3], "weight_hh": lstm.weight_hh_l0, "bias_hh": torch.zeros(16)}
        weights["bias_ih"] = lstm.weight_ih_l0[:, 3]
        plain.load_state_dict({f"{name}_{suffix}": value for name, value in weights.items()}, strict=False)

    def alone(sequence):
        outputs, (last, cell) = plain(sequence)
        return {"last": last, "cell": cell, "max": outputs.max(dim=0).values}[summary].flatten()

    wanted = torch.stack([alone(part) if len(part) else torch.zeros(8) for part in tokens.split(lengths.tolist())])
    computed = ours(tokens, lengths)
    assert torch.allclose(computed, wanted, atol=1e-5)
    assert torch.allclose(
        *(torch.autograd.grad(part.square().sum(), tokens)[0] for part in (computed, wanted)), atol=1e-4
    )


def test_attention_is_the_mean_of_two_softmaxes_within_each_sequence():
    torch.manual_seed(0)
    words, mentions, sequence = torch.randn(5, 4), torch.randn(3, 2, 4), torch.tensor([0, 0, 2, 2, 2])
    computed = entity_attention(words, mentions[sequence], sequence, torch.tensor([2, 0, 3]))
    wanted = [
        (part @ mentions[n].T / 4).softmax(dim=0).mean(dim=1) * len(part)
        for n, part in enumerate(words.split([2, 0, 3]))
    ]
    assert torch.allclose(computed[:, 0], torch.cat(wanted))


def test_class_weights_give_each_class_an_equal_share():
    targets = np.array([0] * 6 + [1] * 2 + [2])
    assert class_weights(targets, 3, NetworkSettings(class_weights=True)) == pytest.approx([0.5, 1.5, 3])
    assert class_weights(np.array([0, 1]), 2, NetworkSettings(related_weight=0.7)) == pytest.approx([0.6, 1.4])

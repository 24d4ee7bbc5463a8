"""The six representations, on corpora in the shapes of MADE and CDR."""

import itertools

import numpy as np
import pytest
import torch

import ddirel
from ddirel.pairs.protocol import Context
from ddirel.papers.context.bert import FrozenBert
from ddirel.papers.context.words import SentenceVector
from ddirel.papers.features.vocabulary import keys
from ddirel.papers.settings import FrozenBertSettings

NOTES = [
    ("[{drug}|Drug] causes [{sign}|SSD].", ("adverse", 0, 1)),
    ("[{drug}|Drug] treats [{sign}|SSD].", ("reason", 0, 1)),
    ("[{sign}|SSD] with [{drug}|Drug].", ("adverse", 1, 0)),
    ("[{drug}|Drug] unlike [{sign}|SSD].", None),
    ("[{drug}|Drug] [5 mg|Dose].", ("do", 0, 1)),
]


@pytest.fixture(scope="module")
def made(annotate, tmp_path_factory):
    """Training and test notes as MADE lays them out: BioC without text, beside a text file."""
    root = tmp_path_factory.mktemp("made")
    cases = itertools.product(["aspirin", "codeine", "heparin", "digoxin"], ["rash", "fever", "pain"], NOTES)
    for number, (drug, sign, (template, relation)) in enumerate(cases):
        note = annotate("", f"Visit {number}. " + template.format(drug=drug, sign=sign), *filter(None, [relation]))
        items = [
            f'<annotation id="{m.id}"><infon key="type">{m.type}</infon>'
            f'<location length="{len(m.text)}" offset="{m.start}"/><text>{m.text}</text></annotation>'
            for m in note.mentions
        ] + [
            f'<relation id="9"><infon key="type">{r.type}</infon><node refid="{r.head.id}" role="annotation 1"/>'
            f'<node refid="{r.tail.id}" role="annotation 2"/></relation>'
            for r in note.relations
        ]
        folder = root / ("test" if drug == "digoxin" else "train")
        folder.mkdir(exist_ok=True)
        (folder / f"1_{number}").write_text(note.text)
        (folder / f"1_{number}.bioc.xml").write_text(
            f"<collection><document><id>1_{number}</id><passage><offset>0</offset>{''.join(items)}</passage>"
            "</document></collection>"
        )
    return root


@pytest.mark.parametrize("name", ["bow", "word-average", "sentence-vector", "cnn", "rnn", "frozen-bert"])
def test_each_representation_learns_labels_and_directions_in_mades_layout(small, made, name):
    assert ddirel.evaluate(small(made, name, held_out=0.2), made)["relations"]["f1"] > 0.9


@pytest.mark.parametrize(("name", "options"), [("bow", {}), ("zhang", {"epochs": 5})])
def test_relations_between_concepts_are_learnt_from_their_mentions(small, abstracts, name, options):
    assert ddirel.evaluate(small(abstracts[:50], name, **options), abstracts[50:])["relations"]["f1"] > 0.9


def test_a_sentence_vector_is_the_mean_of_the_known_words_and_bigrams_between(pairs_of):
    vectors = {"may": 1.0, "slow": 2.0, "may_slow": 6.0, "slow_b": 100.0}
    order = keys(vectors).argsort()
    table = np.append(0, np.array(list(vectors.values()))[order])[:, None]
    model = SentenceVector(None, None, {"vector_keys": keys(vectors)[order], "vectors": table})
    assert model.represent(pairs_of("[A] well may slow [B] [C]"))[[0, 2], 0].tolist() == [3, 0]


def test_bert_gives_the_mean_over_the_text_between(pairs_of, encoder):
    from transformers import AutoModel, AutoTokenizer

    model = FrozenBert(Context(None, None, "cpu", "fp32"), FrozenBertSettings(encoder=encoder), {})
    model.prepare(None, None)
    computed = model.represent(pairs_of("[A] causes rash [B] and a long list of other things [C] [D]"))
    states = AutoModel.from_pretrained(encoder)(
        **AutoTokenizer.from_pretrained(encoder)("causes rash", return_tensors="pt")
    )
    assert np.allclose(computed[0], states.last_hidden_state[0, 1:-1].mean(dim=0).detach(), atol=1e-5)
    assert not computed[-1].any()


def test_the_cnn_reads_each_text_as_if_alone(small, corpus):
    reader = small(corpus[:6], "cnn", epochs=1, device="cpu").classifier._trained.network
    words, lengths = torch.randn(9, 16, generator=torch.Generator().manual_seed(0)), [2, 0, 7]
    computed = reader.read(words, np.array(lengths))
    for row, text in zip(computed[::2], words.split(lengths)[::2], strict=True):
        padded = [torch.nn.functional.pad(text.T, (0, kernel.kernel_size[0] - 1)) for kernel in reader.kernels]
        wanted = [kernel(x).relu().max(dim=1).values for kernel, x in zip(reader.kernels, padded, strict=True)]
        assert torch.allclose(row, torch.cat(wanted), atol=1e-5)
    assert not computed[1].any()

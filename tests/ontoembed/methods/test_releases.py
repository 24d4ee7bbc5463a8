import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed.core.matrices import unit
from ontoembed.methods import hashes
from ontoembed.ontology.columns import texts

OLD = ontoembed.EXAMPLE.read_text(encoding="utf-8")
RELEASED = Path(__file__).parents[1] / "saved" / "v1-text-graph"


def stanza_of(label):
    return next(stanza for stanza in OLD.split("\n\n") if f"name: {label}\n" in stanza) + "\n\n"


def id_of(label):
    return stanza_of(label).split()[2]


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """With a new, a renamed, a moved, a merged and a removed concept."""
    text = OLD.replace(stanza_of("fentanyl"), "").replace(stanza_of("atenolol"), "")
    text = text.replace("name: metoprolol\n", f"name: metoprolol\nalt_id: {id_of('atenolol')}\n")
    text = text.replace("name: ibuprofen\n", "name: =ibuprofen sodium\n")
    text = text.replace("name: codeine\n", f"name: codeine\nis_a: {id_of('sedative')}\n")
    text = text.replace("[Term]", f"[Term]\nid: DRUG:0000\nname: oxacillin\nis_a: {id_of('penicillin')}\n\n[Term]", 1)
    path = tmp_path_factory.mktemp("releases") / "next.obo"
    path.write_text(text, encoding="utf-8")
    return path


@given(st.lists(st.text(max_size=6), max_size=8))
def test_a_texts_hash_depends_on_that_text_alone(values):
    together = hashes.hash_texts(texts(values)).tolist()
    assert together == [hashes.hash_texts(texts([value]))[0] for value in values]
    assert len(set(together)) == len(set(values))


def test_ids_with_the_same_digits_get_unrelated_random_rows():
    rows = hashes.random_rows(hashes.hash_texts(texts([f"X:{n:03}" for n in range(1000)])), 400)
    assert abs(rows @ rows.T - np.eye(1000)).max() < 0.3


def test_a_weighted_sample_follows_the_weights():
    weights, items = np.array([0, 1, 3]), hashes.hash_texts(texts("abc"))
    firsts = [hashes.weighted_sample(hashes.rehash(items, seed), weights, 1)[0] for seed in range(2000)]
    assert np.bincount(firsts) / 2000 == pytest.approx([0, 0.25, 0.75], abs=0.03)


def test_one_added_term_hardly_moves_a_fresh_training(drugs, drug_vectors):
    without = ontoembed.train(drugs.subset(np.delete(np.arange(len(drugs)), drugs.labels.index("amoxicillin"))))
    assert (unit(without.vectors) * unit(drug_vectors[without.ids])).sum(axis=1).mean() > 0.97


def test_the_order_of_the_concepts_does_not_matter(drugs, drug_vectors):
    backwards = ontoembed.train(drugs.subset(np.arange(len(drugs))[::-1]))
    np.testing.assert_allclose(backwards[drugs.ids], drug_vectors.vectors, atol=1e-3)


def test_another_seed_gives_another_space(drugs, drug_vectors):
    assert (unit(ontoembed.train(drugs, seed=1).vectors) * unit(drug_vectors.vectors)).sum(axis=1).mean() < 0.5


@pytest.mark.parametrize("method", ["released", "text-graph", "oliv", "autoencoder", "civ", "opev"])
def test_unchanged_concepts_stay_and_a_new_one_finds_its_siblings(drugs, next_release, method):
    old = ontoembed.load(RELEASED) if method == "released" else ontoembed.train(drugs, method, dim=48, seed=3)
    new = ontoembed.train(next_release, previous=old, seed=4)
    unchanged = sorted(set(drugs.ids) - {id_of(name) for name in ("fentanyl", "atenolol", "ibuprofen", "codeine")})
    assert np.array_equal(new[unchanged], old[unchanged])
    assert not np.array_equal(new["codeine"], old["codeine"])
    assert new[id_of("atenolol")].tolist() == old["metoprolol"].tolist()
    assert "cillin" in old.similar(new["oxacillin"], 1)[0].label


def test_an_updated_model_encodes_into_the_kept_space(next_release):
    old = ontoembed.load(RELEASED)
    assert "statin" in old.similar(ontoembed.train(next_release, previous=old).encode("rosuvastatin"), 1)[0].label


def test_the_command_inherits_the_settings_and_reports_what_moved(cli, drugs, next_release, tmp_path):
    ontoembed.train(drugs, "oliv", dim=16, hops=3).save(tmp_path / "old")
    result = cli(
        "train", next_release, "--from", tmp_path / "old", "--report", tmp_path / "r.tsv", "-o", tmp_path / "new"
    )
    assert "89 unchanged, 1 changed text, 1 changed edges, 1 new, 1 merged, 1 removed" in result.stderr
    info = ontoembed.load(tmp_path / "new").info
    assert info["method"] == "oliv"
    assert info["settings"]["hops"] == 3
    rows = list(csv.DictReader((tmp_path / "r.tsv").read_text().splitlines(), delimiter="\t"))
    assert {row["label"]: (row["change"], row["merged_into"], bool(row["similarity"])) for row in rows} == {
        "'=ibuprofen sodium": ("changed text", "", True),
        "codeine": ("changed edges", "", True),
        "oxacillin": ("new", "", False),
        "atenolol": ("merged", id_of("metoprolol"), True),
        "fentanyl": ("removed", "", False),
    }


def test_the_previous_model_is_replaced_only_if_it_is_named_as_the_output(cli, obo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("train", obo(OLD, "drugs.obo"), "--method", "opev")
    assert "would be lost" in cli("train", "drugs.obo", "--from", "drugs.model").stderr
    assert cli("train", "drugs.obo", "--from", "drugs.model", "-o", "drugs.model").exit_code == 0
    assert ontoembed.load("drugs.model").info["previous"]["changes"] == {"unchanged": 93}


def test_what_cannot_keep_the_space_is_refused(drugs, drug_vectors, graph):
    for message, ontology, options in [
        ("300 dimensions", drugs, {"previous": drug_vectors, "dim": 50}),
        ("oliv cannot keep", drugs, {"previous": drug_vectors, "method": "oliv"}),
        ("sparse", drugs, {"previous": ontoembed.train(drugs, "civ")}),
        ("cannot be trained here", drugs, {"previous": RELEASED.with_name("v1-entities")}),
        ("no id of this ontology", graph([("a", "is_a", "b")]), {"previous": drug_vectors}),
    ]:
        with pytest.raises(ontoembed.Error, match=message):
            ontoembed.train(ontology, **options)

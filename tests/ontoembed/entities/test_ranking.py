import dataclasses
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import ontoembed
from ontoembed import Query, rank
from ontoembed.entities import measures

LENS, CORE, VALVE, PULSE, FINGERS = (f"HP:{number:07}" for number in (11, 12, 21, 22, 31))


def hits(diseases, *query, **options):
    (ranking,) = rank(diseases, Query(*query), **options)
    return {hit.label: hit for hit in ranking.hits}


@pytest.mark.parametrize("measure", ["likelihood", "resnik", "lin"])
def test_the_disease_with_the_patients_terms_comes_first(diseases, measure):
    assert next(iter(hits(diseases, [CORE, "HP:0000013"], measure=measure))) == "Lens disease"


@pytest.mark.parametrize(("term", "best"), [(VALVE, "Valve disease"), (PULSE, "Pulse disease")])
def test_frequencies_tell_apart_diseases_with_the_same_terms(diseases, term, best):
    assert next(iter(hits(diseases, [term, FINGERS]))) == best


def test_an_excluded_term_lowers_only_the_diseases_that_have_it_or_a_term_below(diseases):
    before, after = hits(diseases, [FINGERS]), hits(diseases, [FINGERS], [LENS])
    assert after["Lens disease"].score < before["Lens disease"].score
    assert after["Valve disease"].score == before["Valve disease"].score


def test_a_hit_says_which_terms_matched(diseases):
    (match,) = hits(diseases, [LENS, VALVE])["Lens disease"].matches
    assert match[:4] == (LENS, "Cloudy lens", CORE, "Cloudy lens core")


@pytest.mark.parametrize(
    ("query", "disease", "objection"),
    [
        (([LENS, VALVE],), "Lens disease", (VALVE, "Leaky valve", "unexplained")),
        (([FINGERS], [PULSE]), "Pulse disease", (PULSE, "Slow pulse", "excluded")),
        (([PULSE, CORE],), "Pulse disease", (LENS, "Cloudy lens", "absent")),
    ],
)
def test_a_hit_says_what_speaks_against_it(diseases, query, disease, objection):
    assert objection in hits(diseases, *query)[disease].against


TERM_SETS = st.lists(st.sampled_from([LENS, CORE, VALVE, PULSE, FINGERS, "HP:0000010"]), min_size=1, max_size=4)


@given(st.lists(TERM_SETS, min_size=2, max_size=5), st.sampled_from(["likelihood", "resnik", "lin"]))
def test_an_answer_does_not_depend_on_the_other_queries(diseases, term_sets, measure):
    together = rank(diseases, map(Query, term_sets), measure=measure)
    for terms, ranking in zip(term_sets, together, strict=True):
        alone = {hit.id: hit.score for hit in hits(diseases, terms[::-1], measure=measure).values()}
        assert {hit.id: hit.score for hit in ranking.hits} == pytest.approx(alone, abs=2e-4)


def test_small_batches_give_the_same_hits(diseases, monkeypatch):
    queries = [Query([LENS, VALVE]), Query([CORE]), Query([PULSE], [VALVE])]
    expected = [[hit.id for hit in ranking.hits] for ranking in rank(diseases, queries)]
    monkeypatch.setattr(measures, "_CELLS_AT_ONCE", 1)
    assert [[hit.id for hit in ranking.hits] for ranking in rank(diseases, queries)] == expected


def test_sparse_term_vectors_rank_as_dense_ones_after_saving(signs, diseases, hpo_folder, tmp_path):
    sparse_signs = dataclasses.replace(signs, vectors=sparse.csr_array(signs.vectors))
    ontoembed.embed_entities(sparse_signs, hpo_folder / "phenotype.hpoa").save(tmp_path / "model")
    assert hits(ontoembed.load(tmp_path / "model"), [CORE, VALVE]) == hits(diseases, [CORE, VALVE])


def test_unknown_terms_are_listed_and_a_query_of_nothing_else_has_no_hits(diseases, caplog):
    partly, not_at_all = rank(diseases, [Query([LENS, "HP:9"]), Query(["HP:9"], id="second")])
    assert partly.unknown_terms == ["HP:9"]
    assert not_at_all.hits == []
    assert "'second'" in caplog.text


def test_what_cannot_be_ranked_is_refused(diseases, signs):
    with pytest.raises(ontoembed.InputError, match="knows none of the terms"):
        rank(diseases, Query(["GO:1"]))
    with pytest.raises(ontoembed.InputError, match="ontoembed entities"):
        rank(signs, Query([LENS]))
    with pytest.raises(ontoembed.InputError, match="as a Query"):
        rank(diseases, [LENS])


def test_the_command_takes_ids_and_names_as_one_query(cli, diseases_folder):
    result = cli("rank", diseases_folder, f"{VALVE},{FINGERS}", "heart sign", "--excluded", "Slow pulse", "--json")
    record = json.loads(result.stdout)
    assert record["hits"][0]["id"] == "OMIM:2"
    assert record["hits"][0]["against"] == [{"term": PULSE, "label": "Slow pulse", "reason": "excluded"}]


def test_the_output_follows_its_suffix_and_keeps_text_as_text(cli, diseases_folder, obo, tmp_path):
    table = obo(f"patient,term\n=1+1,{CORE}\n", "patients.csv")
    cli("rank", diseases_folder, table, "-k", 1, "-o", tmp_path / "hits.tsv")
    assert (tmp_path / "hits.tsv").read_text().splitlines()[1].startswith("'=1+1\t1\tOMIM:1\tLens disease\t")
    assert "Name a .jsonl" in cli("rank", diseases_folder, table, "-o", tmp_path / "hits.xlsx").stderr


def test_the_command_neither_replaces_its_queries_nor_takes_a_missing_file_for_a_term(cli, diseases_folder, obo):
    table = obo(f"a\t{CORE}\n", "patients.tsv")
    assert "also an input" in cli("rank", diseases_folder, table, "-o", table).stderr
    assert "does not exist" in cli("rank", diseases_folder, "missing.json").stderr

import json
import subprocess
import sys
from dataclasses import replace

import ddirel

TEXT = "We compared codeine and heparin. Avoid aspirin with warfarin."


def test_help_and_light_commands_do_not_import_torch(write):
    commands = [
        ["--help"],
        ["train", "--help"],
        ["predict", "--help"],
        ["plugins"],
        ["convert", str(write("a.txt", "x")), "--format", "documents"],
    ]
    code = f"import sys; from ddirel.cli import main\nfor c in {commands}: main(c, standalone_mode=False)"
    code += "\nassert 'torch' not in sys.modules"
    assert (
        "--encoder" in subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    )


def test_train_reports_the_schema_the_links_and_the_calibration(run, cues, corpus, embedding, tmp_path):
    ddirel.write_corpus(corpus, tmp_path / "c.zip", "bioc")
    result = run(
        "train", tmp_path / "c.zip", "--model", "cues", "--no-tagger", "--ontology", embedding, "-o", tmp_path / "m"
    )
    for part in ("Labels: advise", "Linked 100.0%", "0.0% of", "calibration error"):
        assert part in result.stderr
    assert result.exit_code == 0
    assert result.stdout == ""


def test_predict_goes_from_raw_text_to_relations_with_concepts(run, model, write, drugs):
    result = run("predict", model, write("note.txt", TEXT))
    [record] = map(json.loads, result.stdout.splitlines())
    assert record["document"] == "note"
    assert record["type"] == "advise"
    assert record["sentence"] == "Avoid aspirin with warfarin."
    assert TEXT[record["tail"]["start"] : record["tail"]["end"]] == record["tail"]["text"] == "warfarin"
    assert record["tail"]["concepts"] == [drugs.ids[drugs.labels.index("warfarin")]]
    assert "given: 0; tagged: 1" in result.stderr
    assert len(run("predict", model, write("note.txt", TEXT), "--min-probability", 0).stdout.splitlines()) == 2


def test_names_overrule_the_tagger_and_shards_follow_their_content(run, model, write, tmp_path):
    command = ["predict", model, write("note.txt", TEXT), "--format", "documents", "--shards", tmp_path / "s"]
    names = write("names.txt", "compared\nheparin\t-\n")
    document = json.loads(run(*command, "--names", names).stdout)
    assert [mention["text"] for mention in document["mentions"]] == ["compared", "codeine", "aspirin", "warfarin"]
    names.write_text("compared\n")
    assert "another names" in run(*command, "--names", names).stderr


def test_negated_relations_are_given_only_when_asked_for(run, quick, annotate, tmp_path):
    def statement(number, verb):
        document = annotate(str(number), f"[aspirin] {verb} [warfarin] {number}.", ("effect", 0, 1))
        relation = replace(document.relations[0], negated=verb == "treats")
        return replace(document, relations=(relation,), complete=("negated",))

    corpus = [statement(number, ("causes", "treats")[number % 2]) for number in range(80)]
    ddirel.train(corpus, output=tmp_path / "m", **quick)
    ddirel.write_corpus(corpus[:2], tmp_path / "in.jsonl", "documents")
    for options, expected in (([], [False]), (["--negated"], [False, True])):
        lines = run("predict", tmp_path / "m", tmp_path / "in.jsonl", *options).stdout.splitlines()
        assert [json.loads(line).get("negated", False) for line in lines] == expected


def test_a_faulty_document_is_left_out_and_the_status_says_so(run, model, write):
    result = run("predict", model, write("in.jsonl", "{broken\n" + json.dumps({"text": TEXT})))
    assert result.exit_code == 3
    assert len(result.stdout.splitlines()) == 1
    assert "in.jsonl, line 1" in result.stderr


def test_unknown_entity_types_are_an_error_until_they_are_mapped(run, model, annotate, tmp_path):
    document = annotate("1", "Avoid [aspirin|Chemical|MINE:1] with [heparin|Chemical]. Then [rash|Disease].")
    ddirel.write_corpus([document], tmp_path / "in.jsonl", "documents")
    result = run("predict", model, tmp_path / "in.jsonl", "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert not (tmp_path / "out").exists()
    assert "--map-type Chemical=drug" in result.stderr
    result = run("predict", model, tmp_path / "in.jsonl", "--map-type", "Chemical=drug", "--map-type", "Disease=-")
    assert json.loads(result.stdout)["head"]["concepts"] == ["MINE:1"]


def test_an_input_is_never_overwritten(run, model, write):
    path = write("note.txt", TEXT)
    assert "also an input" in run("predict", model, path, "--format", "tsv", "-o", path).stderr
    assert path.read_text() == TEXT


def test_convert_says_when_there_are_no_relations_to_write(run, write):
    assert "has no relations" in run("convert", write("note.txt", TEXT), "--format", "tsv").stderr


def test_convert_takes_the_format_from_a_suffix_that_has_one_meaning(run, write, tmp_path):
    path = write("note.dat", "5 µg".encode("cp1252"))
    run("convert", path, "--encoding", "cp1252", "--input-format", "text", "-o", tmp_path / "out.pubtator")
    assert (tmp_path / "out.pubtator").read_text("utf-8").startswith("note|t|5 µg")
    assert "Name the format" in run("convert", path, "-o", tmp_path / "out.jsonl").stderr


def test_evaluate_uses_the_test_part_and_agrees_with_predict(run, model, corpus, unseen, tmp_path):
    for name, documents in (("train", corpus), ("test", unseen)):
        ddirel.write_corpus(documents, tmp_path / "c" / name, "ddi")
    scores = json.loads(run("evaluate", model, tmp_path / "c", "--json").stdout)
    lines = run("predict", model, tmp_path / "c", "--part", "test", "--format", "semeval").stdout
    assert scores["documents"] == len(unseen)
    assert scores["relations"]["predicted"] == lines.count("|1|")
    assert "annotated \\ predicted" in run("evaluate", model, tmp_path / "c").stdout


def test_a_plugin_adds_a_format(run, write):
    class Plugin:
        @ddirel.hookimpl
        def ddirel_formats(self):
            return [
                ddirel.Format("ids", "Only ids", write=lambda documents, out: out.writelines(d.id for d in documents))
            ]

    with ddirel.plugged(Plugin()):
        assert run("convert", write("note.txt", TEXT), "--format", "ids").stdout == "note"
        assert "Only ids" in run("plugins").stdout

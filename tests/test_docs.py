"""The manual's examples run, or else fit the real commands; its links lead somewhere; its reference is current."""

import contextlib
import gzip
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import ddirel
import ddirel.cli
import ontoembed
import ontoembed.cli
from ddirel.models.builtin import DEFAULT_ENCODER

ROOT = Path(__file__).resolve().parent.parent
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, *sorted(ROOT.glob("plugins/*/README.md"))]
PROGRAMS = {"ontoembed": ontoembed.cli.main, "ddirel": ddirel.cli.main}
# These need a network, a cluster, real data or an environment of their own, so they are only checked.
NOT_RUN = re.compile(
    r"--download|--recipe interactions|--ray|--workers|"
    r"\b(DATA|CORPUS)\b|benchmarks/|dev\.py|^(pip|uv|pytest|source|ray) "
)
TEXT = "Ketoconazole raises the level of warfarin."

SIGNS = {
    "HP:0001166": "Arachnodactyly",
    "HP:0001083": "Ectopia lentis",
    "HP:0002616": "Aortic root aneurysm",
    "HP:0000098": "Tall stature",
}


def on(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(language, code):
    """Each command of a block, with the output that is shown for it."""
    code = code.replace("\\\n", " ")
    if language == "console":
        return re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.MULTILINE)
    return [(line, "") for line in code.splitlines() if language == "sh" and shlex.split(line, comments=True)]


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """A folder with something tiny under each name that the examples give to a user's own files."""
    folder, obo = tmp_path_factory.mktemp("stand-ins"), Path(ontoembed.EXAMPLE).read_text("utf-8")
    for name, text in {
        **dict.fromkeys(["chebi.obo", "go.obo", "go-basic.obo", "chebi.obo.gz"], obo),
        "mesh/desc.xml": "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D014859</DescriptorUI><DescriptorName>"
        "<String>Warfarin</String></DescriptorName></DescriptorRecord></DescriptorRecordSet>",
        "maps.sssom.tsv": "subject_id\tpredicate_id\tobject_id\nDRUG:0048\tskos:exactMatch\tMESH:D014859\n",
        "goa_human.gaf.gz": "!gaf-version: 2.2\n"
        + "".join(f"DB\t{x}\t{x}\t\tDRUG:0048\tR:1\tEXP\t\tP" + "\t" * 8 + "\n" for x in ("TP53", "MDM2")),
        "hp.obo": "[Term]\nid: HP:0000118\nname: Phenotypic abnormality\n"
        + "".join(f"\n[Term]\nid: {term}\nname: {label}\nis_a: HP:0000118\n" for term, label in SIGNS.items()),
        "phenotype.hpoa": "database_id\tdisease_name\thpo_id\n"
        + "".join(f"OMIM:{number % 2}\tA disease\t{term}\n" for number, term in enumerate(SIGNS)),
        "phenopackets/1.json": '{"id": "1", "phenotypicFeatures": [{"type": {"id": "HP:0001166"}}]}',
        "abstracts.txt": TEXT,
        "abstracts.csv": f"pmid,abstract\n1,{TEXT}\n",
        "baseline/pubmed0001.xml.gz": "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>"
        f"<ArticleTitle>{TEXT}</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
        "their-tool": '#!/bin/sh\nontoembed train "$1" --method civ --dim 8 -o their && ontoembed export their "$2"\n',
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    (folder / "their-tool").chmod(0o755)
    shutil.copytree(ROOT / "tests/ddirel/saved/v1-onepass/classifier/encoder", folder / DEFAULT_ENCODER)
    shutil.copytree(ROOT / "tests/ddirel/saved/v1-onepass", folder / "ddi.model")
    (folder / "drugs.obo").write_text(obo, "utf-8")
    with contextlib.chdir(folder):
        run("ontoembed train drugs.obo --method civ --dim 8")
    ddirel.train(ddirel.demo_corpus(), "ngrams", ontology=folder / "drugs.model", output=folder / "interactions.model")
    documents = [d for d in ddirel.demo_corpus() if d.relations and {m.type for m in d.mentions} == {"drug"}]
    for part, own in (("train", documents[:12]), ("test", documents[12:16])):
        ddirel.write_corpus(own, folder / "annotated" / part, "brat")
    shutil.make_archive(folder / "DDICorpus-2013", "zip", folder / "annotated")
    return folder


def run(command):
    """In this process where that is possible, which spares importing torch again."""
    program, *arguments = shlex.split(command, comments=True)
    if program not in PROGRAMS or {"|", ">", "<", "&&"} & set(arguments):
        return subprocess.check_output(["bash", "-euo", "pipefail", "-c", command], text=True)
    result = CliRunner().invoke(PROGRAMS[program], arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.stdout


@on([page for page in MANUAL if blocks(page)])
def test_a_pages_examples_run_in_order(page, stand_ins, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path / "work"))
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), str(Path.cwd()), os.environ["PATH"]]))
    monkeypatch.setenv("ONTOEMBED_CACHE", str(tmp_path / "cache"))
    namespace = {"__name__": __name__}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), namespace)
        if language == "toml" and "corpus" in tomllib.loads(code):
            Path("small.toml").write_text(code)
        for command, shown in commands(language, code):
            if not NOT_RUN.search(command):
                printed = run(command)
                assert not shown or printed == shown


def parse(program, arguments):
    """Raises if the command would not take these arguments."""
    context = click.Context(command := PROGRAMS[program], info_name=program)
    while isinstance(command, click.Group):
        name, command, arguments = command.resolve_command(context, arguments)
        context = click.Context(command, context, name)
    with contextlib.suppress(click.exceptions.Exit):  # --help
        command.parse_args(context, arguments)


@on(PAGES)
def test_every_command_fits_the_real_options_and_names_real_files(page):
    for command, _ in (found for block in blocks(page) for found in commands(*block)):
        words = shlex.split(command, comments=True)
        for path in re.findall(r"(?:^| |\./)((?:benchmarks|experiments|plugins|packages|tests)/[\w/.-]+)", command):
            assert (ROOT / path).exists(), command
        if words[0] in PROGRAMS and not {"|", ">"} & set(words):
            parse(words[0], words[1:])
        if words[0] == "python" and words[1].endswith(".py") and (ROOT / words[1]).exists():
            source = (ROOT / words[1]).read_text("utf-8")
            passed_on = options_of(ddirel.cli.main) if "parse_known_args" in source else set()
            assert all(f'"{word}"' in source or word in passed_on for word in words if word.startswith("--")), command


def options_of(command):
    context = click.Context(command)
    own = {flag for option in command.get_params(context) for flag in (*option.opts, *option.secondary_opts)}
    children = command.list_commands(context) if isinstance(command, click.Group) else ()
    return own.union(*(options_of(command.get_command(context, name)) for name in children))


@on(PAGES)
def test_every_option_that_the_text_names_exists(page):
    scripts = "".join(path.read_text("utf-8") for path in [ROOT / "dev.py", *ROOT.glob("benchmarks/*.py")])
    known = {*re.findall(r'"(--[\w-]+)"', scripts)}.union(*map(options_of, PROGRAMS.values()))
    assert set(re.findall(r"`(?:(?:ontoembed|ddirel) [^`]*?)?(--[a-z][\w-]*)", page.read_text("utf-8"))) <= known


@on(PAGES)
def test_links_lead_to_files_and_headings_that_exist(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "index.md").read_text("utf-8")
    assert [page.name for page in MANUAL[1:] if f"({page.name})" not in index] == ["index.md"]


def public_functions():
    for package in (ontoembed, ddirel):
        for name in package.__all__:
            value = getattr(package, name)
            methods = vars(value).items() if inspect.isclass(value) else [(name, value)]
            for method_name, function in methods:
                if inspect.isfunction(function) and not method_name.startswith("_"):
                    yield function


def test_every_public_function_describes_each_argument():
    undescribed = set()
    for function in public_functions():
        text = inspect.getdoc(function) or ""
        for argument in inspect.signature(function).parameters.keys() - {"self"}:
            if ":meta private:" not in text and not re.search(rf"^ +\**{argument}:|`{argument}`", text, re.MULTILINE):
                undescribed.add(f"{function.__module__}.{function.__qualname__}({argument})")
    assert not sorted(undescribed)


def test_the_reference_is_current(tmp_path):
    # In a process of its own, where no plugin has been loaded yet.
    subprocess.run([sys.executable, ROOT / "docs" / "reference.py", tmp_path], check=True)
    for name in ("commands.md", "api.md"):
        assert (tmp_path / name).read_bytes() == (ROOT / "docs" / name).read_bytes(), "Run `python dev.py docs`."

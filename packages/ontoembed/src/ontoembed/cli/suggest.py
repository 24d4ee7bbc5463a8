import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.io.atomic import check_writable, output
from ontoembed.io.input_file import InputFile
from ontoembed.io.options import encoding_option
from ontoembed.io.packing import format_suffix
from ontoembed.io.shell import print_table

if TYPE_CHECKING:
    from ontoembed.curation.suggestions.output import Answer
    from ontoembed.curation.suggestions.suggester import Suggester

log = logging.getLogger(__name__)
_PER_CONCEPT, _IN_ALL = 10, 100
_HEADER = re.compile(r'(?i)"?(label|name|term|id)s?"?([\t,;]|$)')
_SHAPE = "Give one new term a line: its label, and after a tab any definition."


@click.command()
@click.argument("model")
@click.argument("concepts", metavar="[CONCEPT]...", nargs=-1)
@click.option("--new", is_flag=True, help="Each CONCEPT is the label of a new term; do not look it up.")
@click.option("--definition", default="", help="The definition of the one new term; implies --new.")
@click.option("--parent", "parents", multiple=True, help="A known parent of the new terms; implies --new.")
@click.option("--texts", metavar="FILE", type=Path, help="New terms, one a line: a label, then any tab and definition.")
@click.option("--relation", default="is_a", show_default=True, help="The relation whose targets are suggested.")
@click.option("--subtree", multiple=True, metavar="CONCEPT", help="List only the edges that this branch lacks.")
@click.option("-k", "--count", type=click.IntRange(1), help=f"[default: {_PER_CONCEPT} a concept, or {_IN_ALL} edges]")
@click.option("-o", "--output", "out", metavar="FILE", help="Write a ROBOT template (.tsv) or JSON Lines (.jsonl).")
@encoding_option
@_shared.as_json
def command(
    model: str,
    concepts: tuple[str, ...],
    new: bool,
    definition: str,
    parents: tuple[str, ...],
    texts: Path | None,
    relation: str,
    subtree: tuple[str, ...],
    count: int | None,
    out: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Suggest parents for new terms, or edges that concepts lack.

    With no concept, it lists the ontology's likeliest missing edges.
    """
    from ontoembed.curation.suggestions.output import answers_of_edges, json_lines, robot_lines
    from ontoembed.curation.suggestions.suggester import Suggester

    new = new or bool(definition or parents)
    if definition and len(concepts) != 1:
        raise click.UsageError("--definition describes one new term. Give its label as the only CONCEPT.")
    if new and not concepts and not texts:
        raise click.UsageError("Give the new term's label as CONCEPT, or a file of labels with --texts.")
    if subtree and (concepts or texts):
        raise click.UsageError("--subtree narrows the list of missing edges. Give it without CONCEPT and --texts.")
    suffix = _check_output(None if out == "-" else out, as_json)
    new_terms = [ontoembed.NewConcept(label, parents, definition) for label in concepts if new]
    if texts:
        new_terms += _read_terms(InputFile(texts, encoding=encoding), parents)

    embedding = ontoembed.load(model)
    suggester = Suggester(embedding, relation)
    if concepts or texts:
        answers = _answer_old(embedding, suggester, () if new else concepts, count or _PER_CONCEPT)
        answers += _answer_new(embedding, suggester, new_terms, count or _PER_CONCEPT)
    else:
        answers = answers_of_edges(suggester.missing_edges(count or _IN_ALL, subtree))

    if suffix == ".tsv":
        with output(out) as file:
            file.writelines(robot_lines(answers, suggester.relation, embedding.ontology))
    elif suffix == ".jsonl":
        with output(out) as file:
            file.writelines(json_lines(answers, suggester.relation))
    else:
        print_table(
            (f"{hit.score:.2f}", answer.id or "new", answer.label, suggester.relation, hit.id, hit.label)
            for answer in answers
            for hit in answer.hits
        )


def _check_output(out: str | None, as_json: bool) -> str:
    """The suffix of the format to write; none for the table on the screen."""
    if not out:
        return ".jsonl" if as_json else ""
    suffix = format_suffix(out)
    if suffix not in ((".jsonl",) if as_json else (".tsv", ".jsonl")):
        raise ontoembed.OutputError(f"{out} must end in .jsonl for JSON Lines, or without --json in .tsv for ROBOT.")
    check_writable(out)
    return suffix


def _read_terms(file: InputFile, parents: tuple[str, ...]) -> "list[ontoembed.NewConcept]":
    file.check_text()
    lines = file.lines()
    if not lines:
        raise ontoembed.InputError(f"{file} is empty. {_SHAPE}")
    if _HEADER.match(lines[0]):
        raise ontoembed.InputError(f"{file} has a header, '{lines[0][:80]}'. {_SHAPE}")
    terms = []
    for line in lines:
        label, _, definition = (part.strip() for part in line.partition("\t"))
        if "\t" in definition:
            raise ontoembed.InputError(f"{file} has more than two columns, at '{label[:80]}'. {_SHAPE}")
        terms.append(ontoembed.NewConcept(label, parents, definition))
    return terms


def _answer_old(
    embedding: "ontoembed.Embedding", suggester: "Suggester", queries: tuple[str, ...], count: int
) -> "list[Answer]":
    from ontoembed.curation.suggestions.output import Answer
    from ontoembed.ontology.lookup import find_concepts

    ontology = embedding.ontology
    try:
        rows = find_concepts(ontology, queries)
    except ontoembed.NotFoundError as error:
        raise ontoembed.NotFoundError(f"{error} For a new term, add --new.") from error
    answers = zip(queries, rows, suggester.suggest(queries, count), strict=True)
    return [Answer(query, ontology.ids[row], ontology.labels[row], hits) for query, row, hits in answers]


def _answer_new(
    embedding: "ontoembed.Embedding", suggester: "Suggester", terms: "list[ontoembed.NewConcept]", count: int
) -> "list[Answer]":
    from ontoembed.curation.suggestions.output import Answer
    from ontoembed.ontology.lookup import try_concepts

    ontology, answers = embedding.ontology, []
    namesakes = try_concepts(ontology, [term.label for term in terms])
    for term, namesake, hits in zip(terms, namesakes, suggester.suggest(terms, count), strict=True):
        if namesake >= 0:
            log.warning(f"'{term.label}' already names {ontology.labels[namesake]} ({ontology.ids[namesake]}).")
        if not hits:
            log.warning(f"'{term.label}' shares nothing with the ontology, and gets no suggestion.")
        answers.append(Answer(term.label, "", term.label, hits, term.definition))
    return answers

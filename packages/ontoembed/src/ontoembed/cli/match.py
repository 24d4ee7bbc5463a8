from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io import atomic
from ontoembed.io.options import SettingsCommand, encoding_option

if TYPE_CHECKING:
    from ontoembed.ontology.model import Ontology


@click.command(cls=SettingsCommand, settings=_shared.reader_settings)
@click.argument("ontology", metavar="ONTOLOGY|MODEL")
@click.argument("texts", metavar="[TEXT...]", nargs=-1)
@click.option("--with", "more", metavar="ONTOLOGY", multiple=True, help="A further ontology or mapping to match with.")
@click.option("--subtree", metavar="CONCEPT", multiple=True, help="Only this concept and its descendants.")
@click.option("--type", "types", metavar="TYPE", multiple=True, help="Only this semantic type or namespace.")
@click.option("--ids", metavar="FILE", help="Only these concepts, one a line.")
@click.option("--names", metavar="FILE", help="Extra names: a table with the columns name and id.")
@click.option("--blocked", metavar="FILE", help="Names not to match: one a line, or a table of name and id.")
@click.option("--min-score", default=0.0, help="Drop less certain readings; 0.8 drops undefined three-letter synonyms.")
@click.option("--one-document", is_flag=True, help="Read each file as one document, not each line as one.")
@click.option("--mentions", is_flag=True, help="Link one mention a line, plain or as JSON with its document.")
@click.option("--learnt/--no-learnt", default=True, help="--no-learnt keeps to the names and their spelling rules.")
@click.option("--encoder", metavar="MODEL", help="A pretrained encoder that helps with --mentions, such as SapBERT.")
@encoding_option
@click.option("--scores", is_flag=True, help="Add each match's score.")
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def command(
    ontology: str,
    texts: tuple[str, ...],
    more: tuple[str, ...],
    subtree: tuple[str, ...],
    types: tuple[str, ...],
    ids: str | None,
    names: str | None,
    blocked: str | None,
    min_score: float,
    one_document: bool,
    mentions: bool,
    learnt: bool,
    encoder: str | None,
    encoding: str | None,
    scores: bool,
    output: str | None,
    **options: Any,
) -> None:
    """Find an ontology's concepts in text files or standard input, and print JSON Lines."""
    from ontoembed.io.input_file import InputFile
    from ontoembed.io.packing import check_format, format_suffix
    from ontoembed.matching.inputs import JSON_SUFFIXES, check_text, open_text, read_mentions
    from ontoembed.matching.matcher import Matcher
    from ontoembed.matching.output import link_records, match_records

    check_format(output, "JSON Lines", *JSON_SUFFIXES)
    if encoder and not mentions:
        raise click.UsageError("--encoder helps only in linking. Add --mentions, or leave it out.")
    for name in texts:
        check_text(name)
        if not mentions and format_suffix(name) in JSON_SUFFIXES:
            raise click.UsageError(
                f"{name} is JSON, not prose. Add --mentions to link its mentions, or give plain text."
            )

    def table(path: str) -> InputFile:
        return InputFile(Path(path), encoding=encoding)

    with atomic.output(output) as file:
        matcher = Matcher(
            _open_ontology(ontology, more, options),
            subtree=subtree or None,
            types=types or None,
            ids=table(ids).lines() if ids else None,
            names=table(names) if names else (),
            blocked=table(blocked) if blocked else (),
            min_score=min_score,
            learnt=learnt,
            encoder=encoder,
        )
        for name in texts or ["-"]:
            shown = name if len(texts) > 1 else None
            with open_text(name, encoding) as stream:
                if mentions:
                    file.writelines(link_records(matcher, read_mentions(stream, name), shown))
                else:
                    file.writelines(
                        match_records(matcher.find_in_lines(stream, one_document=one_document), shown, scores)
                    )


def _open_ontology(path: str, more: tuple[str, ...], options: dict[str, Any]) -> "Ontology":
    if not FORMAT.holds(path):
        return ontoembed.load_ontology(path, *more, **options)
    if more or any(value is not None for value in options.values()):
        raise click.UsageError(f"{path} is a saved model, which takes no --with and no reading option. Leave them out.")
    return ontoembed.load(path).ontology

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ontoembed
from ontoembed.cli import _shared
from ontoembed.embedding.folder import FORMAT
from ontoembed.io import shell
from ontoembed.io.options import SettingsCommand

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
@click.option("--one-document", is_flag=True, help="Abbreviations hold to the end of the file, not of their line.")
@click.option("--mentions", is_flag=True, help="Each line is one mention: print its ranked candidates.")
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
    scores: bool,
    output: str | None,
    **options: Any,
) -> None:
    """Find an ontology's concepts in text files or standard input, and print JSON Lines."""
    from ontoembed.io.input_file import Source
    from ontoembed.matching.inputs import check_text, open_text
    from ontoembed.matching.matcher import Matcher
    from ontoembed.matching.output import link_records, match_records

    for name in texts:
        check_text(name)
    with shell.output(output) as file:
        matcher = Matcher(
            _ontology(ontology, more, options),
            subtree=subtree or None,
            types=types or None,
            ids=Source(Path(ids)).lines() if ids else None,
            names=names or (),
            blocked=blocked or (),
            min_score=min_score,
        )
        for name in texts or ["-"]:
            with open_text(name) as stream:
                if mentions:
                    file.writelines(link_records(matcher, stream, name, len(texts) > 1))
                else:
                    parts = matcher.find_in_lines(stream, one_document=one_document)
                    file.writelines(match_records(parts, name if len(texts) > 1 else None, scores))


def _ontology(path: str, more: tuple[str, ...], options: dict[str, Any]) -> "Ontology":
    if not FORMAT.holds(path):
        return ontoembed.load_ontology(path, *more, **options)
    if more or any(value is not None for value in options.values()):
        raise click.UsageError(f"{path} is a saved model, which takes no --with and no reading option. Leave them out.")
    return ontoembed.load(path).ontology

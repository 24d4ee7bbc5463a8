import logging

import click

from ontoembed.io.cache import cache_folder, cache_limit, clear_cache, list_cache
from ontoembed.io.shell import print_table

log = logging.getLogger(__name__)


@click.command()
@click.argument("kinds", metavar="[KIND]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove the entries. They are fetched or computed again when needed.")
def command(kinds: tuple[str, ...], clear: bool) -> None:
    """Show or clear what ontoembed and ddirel keep on disk: all of it, or some kinds."""
    if clear:
        removed = clear_cache(kinds)
        log.info(f"Removed {len(removed):,} entries, {_megabytes(sum(entry.size for entry in removed))}.")
        return
    sizes: dict[str, list[int]] = {}
    for entry in list_cache():
        if not kinds or entry.kind in kinds:
            sizes.setdefault(entry.kind, []).append(entry.size)
    click.echo(f"{cache_folder()} (limit: {cache_limit() / 1e9:g} GB)")
    rows = [(kind, f"{len(sizes[kind]):,}", _megabytes(sum(sizes[kind]))) for kind in sorted(sizes)]
    print_table([("kind", "entries", "size"), *rows] if rows else [("It is empty.",)])


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"

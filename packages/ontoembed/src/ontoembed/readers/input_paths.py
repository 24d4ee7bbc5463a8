"""From what the user typed to a file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoembed.core.errors import InputError
from ontoembed.io.downloads import NotOnServerError, cached_path, download
from ontoembed.io.input_file import rereadable

OBO_FOUNDRY = "https://purl.obolibrary.org/obo/"


@contextmanager
def locate_input(given: str, may_download: bool) -> Iterator[Path]:
    """A file or folder that can be read more than once. A local file always wins over a download."""
    is_url = re.match(r"(?i)(https?|ftp)://", given)
    is_name = re.fullmatch(r"[A-Za-z][\w-]*", given)
    path = Path(given).expanduser()
    if not is_url and given and path.exists():
        with rereadable(path) as readable:
            yield readable
    elif may_download and (is_url or is_name):
        path = download(given) if is_url else _from_foundry(given.lower())
        try:
            yield path
        except InputError as error:
            path.unlink()  # or a sign-in page would stay in the cache for ever
            raise InputError(str(error).replace(str(path), given)) from error
    elif is_url:
        raise InputError(f"{given} is an address, and nothing is fetched unasked. Add --download (download=True).")
    else:
        hint = ", or add --download to fetch it from the OBO Foundry" if is_name else ""
        raise InputError(f"{given} does not exist. Check the path{hint}.")


def _from_foundry(name: str) -> Path:
    urls = [f"{OBO_FOUNDRY}{name}{suffix}" for suffix in (".obo", ".owl")]  # OBO is far smaller, but not all have it
    for url in sorted(urls, key=lambda url: not cached_path(url).is_file()):
        try:
            return download(url)
        except NotOnServerError:
            continue
    raise InputError(f"{name} is neither a file nor an ontology of the OBO Foundry. Check the name, or give a URL.")

"""Files from the web: fetched once, with progress, and never left half-written."""

import hashlib
import logging
import re
from pathlib import Path
from urllib.parse import urlsplit

from ontoembed.core.errors import ResourceError
from ontoembed.core.progress import progress
from ontoembed.io.atomic import replace_file
from ontoembed.io.cache import cache_path

log = logging.getLogger(__name__)
TIMEOUT_SECONDS = 60
MAX_BYTES = 64 << 30


class NotOnServerError(ResourceError):
    """The server answered that it has no such file."""


def cached_path(url: str) -> Path:
    """Where `download` keeps this URL."""
    name = re.sub(r"[^\w.-]", "_", urlsplit(url).path.rpartition("/")[2]).lstrip(".")[-100:]
    return cache_path("downloads", hashlib.sha256(url.encode()).hexdigest()[:16]) / (name or "download")


def download(url: str, sha256: str | None = None) -> Path:
    """The cached copy of an http or https URL, fetched first if there is none, or none with the given hash."""
    if not re.match(r"(?i)https?://[\w\[][^\s/]*", url):
        raise ResourceError(f"{url} is not an http or https address. Download the file, and give its path.")
    path = cached_path(url)
    if path.is_file() and _has_hash(path, sha256):
        log.info(f"Using {path}, downloaded earlier. Delete it to fetch it anew.")
        return path
    with replace_file(path) as staged:
        _fetch(url, staged)
        if not _has_hash(staged, sha256):
            raise ResourceError(f"{url} does not have the SHA-256 hash {sha256}. It has changed or was damaged.")
    return path


def _fetch(url: str, target: Path) -> None:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    log.info(f"Downloading {url}")
    try:
        with (
            urlopen(Request(url, headers={"User-Agent": "ontoembed"}), timeout=TIMEOUT_SECONDS) as response,
            progress(f"Downloading {target.name}", size := getattr(response, "length", None)) as advance,
            target.open("wb") as file,
        ):
            while chunk := response.read(1 << 18):
                advance(file.write(chunk))
                if max(size or 0, file.tell()) > MAX_BYTES:
                    raise ResourceError(f"{url} is over the limit of {MAX_BYTES >> 30} GB for downloads.")
            if size and file.tell() < size:
                raise ResourceError(f"{url} broke off after {file.tell():,} of {size:,} bytes. Try again.")
    except (OSError, HTTPException, ValueError) as error:
        kind = NotOnServerError if isinstance(error, HTTPError) and error.code in (404, 410) else ResourceError
        raise kind(f"Cannot download {url}: {error}. Check the address and the connection.") from error


def _has_hash(path: Path, sha256: str | None) -> bool:
    if sha256 is None:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256.lower()

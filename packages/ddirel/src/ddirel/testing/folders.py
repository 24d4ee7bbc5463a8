"""What the contracts ask of a saved folder."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontoembed.core.contracts import require

# The starts of pickle protocols 2 to 5, and the header of a NumPy array of objects, which is pickled.
_PICKLE = re.compile(rb"\x80[\x02\x03][^\x00]..[^\x00]|\x80[\x04\x05]\x95|\x93NUMPY.{,40}'\|O'", re.DOTALL)


@contextmanager
def saved_and_moved(save: Callable[[Path], None], private: Sequence[str] = ()) -> Iterator[Path]:
    """The folder that `save` filled, under another name. It may hold no pickle, and none of the `private` texts."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as space:
        (first := Path(space) / "first").mkdir()
        save(first)
        for name, content in _contents(first):
            require(not _PICKLE.match(content), f"{name} is a pickle, which runs code when it is opened")
            require(not any(text.encode() in content for text in private), f"{name} holds text of the corpus")
        yield first.rename(Path(space) / "moved")


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in filter(Path.is_file, folder.rglob("*")):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from ((path.name, archive.read(member)) for member in archive.namelist())
        else:
            yield path.name, path.read_bytes()

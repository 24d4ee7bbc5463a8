import errno
import gzip
import os
import subprocess
import sys

import pytest

from ontoembed import InputFile, OutputError
from ontoembed.io.atomic import atomic_file, atomic_folder, check_writable, output
from ontoembed.io.protection import note_input, protect_inputs

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and devices")


def write_by_stream(path):
    with output(path) as stream:
        stream.write("new")


def write_by_path(path):
    with atomic_file(path) as staged:
        staged.write_text("new")


each_writer = pytest.mark.parametrize("write", [write_by_stream, write_by_path])


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.txt").write_text("old")
    return tmp_path / "old.txt"


@each_writer
@pytest.mark.parametrize(("suffix", "magic"), [("gz", b"\x1f\x8b"), ("bz2", b"BZh"), ("XZ", b"\xfd7z"), ("zip", b"PK")])
def test_the_suffix_compresses(write, tmp_path, suffix, magic):
    write(path := tmp_path / f"a.txt.{suffix}")
    assert path.read_bytes().startswith(magic)
    assert InputFile(path).content() == "new"
    assert list(tmp_path.iterdir()) == [path]


@each_writer
@pytest.mark.parametrize("name", ["a.txt.zst", "a.tar.gz"])
def test_another_compression_is_refused(write, tmp_path, name):
    with pytest.raises(OutputError, match="not supported"):
        write(tmp_path / name)


def test_gzip_holds_no_time(tmp_path):
    write_by_stream(tmp_path / "a.gz")
    with gzip.open(tmp_path / "a.gz") as file:
        file.read()
        assert file.mtime == 0


@on_posix
@each_writer
def test_a_private_file_stays_private(write, old):
    old.chmod(0o600)
    write(old)
    assert old.stat().st_mode & 0o777 == 0o600


@on_posix
@each_writer
def test_a_descriptor_is_appended_to(write, old):
    with old.open("a") as file:
        write(f"/dev/fd/{file.fileno()}")
    assert old.read_text() == "oldnew"


@each_writer
@pytest.mark.parametrize(
    "read",
    [
        lambda path: InputFile(path).content(),
        lambda path: InputFile(path.with_name("partner")).beside(path.name),
        lambda path: note_input(path.parent),
    ],
)
def test_an_input_is_not_replaced_under_any_name(write, read, old, tmp_path):
    (tmp_path / "link").symlink_to(old)
    with protect_inputs(), pytest.raises(OutputError, match="also an input"):
        read(old)
        write(tmp_path / "link")
    assert old.read_text() == "old"


def test_the_clash_shows_as_soon_as_the_output_is_read(old):
    with protect_inputs():
        check_writable(old)
        with pytest.raises(OutputError, match="also an input"):
            InputFile(old).content()


def test_a_file_written_beside_the_result_does_not_replace_an_input(old, tmp_path):
    with protect_inputs(), pytest.raises(OutputError, match="also an input"), atomic_file(tmp_path / "a") as staged:
        InputFile(old).content()
        staged.write_text("new")
        staged.with_name(old.name).write_text("new")
    assert list(tmp_path.iterdir()) == [old]


def test_a_result_may_be_read_back_and_a_later_call_may_replace_it(old):
    with protect_inputs():
        write_by_stream(old)
        assert InputFile(old).content() == "new"
    with protect_inputs():
        write_by_stream(old)


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No room"), Exception(f"{os.strerror(errno.ENOSPC)} (28)")])
def test_a_full_disk_is_a_message_however_a_library_reports_it(old, error):
    with pytest.raises(OutputError, match=r"Cannot write .*old\.txt"), atomic_file(old):
        raise error
    assert old.read_text() == "old"


def test_what_a_killed_process_left_is_cleared_and_nothing_else(tmp_path):
    code = "import os, sys; from ontoembed.io.atomic import output\nwith output(sys.argv[1]): os._exit(0)"
    (users := tmp_path / ".partial-my-own-notes").mkdir()
    with output(tmp_path / "running") as stream:
        subprocess.run([sys.executable, "-c", code, tmp_path / "killed"], check=True)
        assert len(list(tmp_path.iterdir())) == 3
        write_by_stream(tmp_path / "later")
        stream.write("whole")
    assert set(tmp_path.iterdir()) == {users, tmp_path / "running", tmp_path / "later"}


def test_a_folder_that_fails_changes_nothing(old, tmp_path):
    with pytest.raises(ZeroDivisionError), atomic_folder(tmp_path) as staged:
        (staged / old.name).write_text(str(1 / 0))
    assert old.read_text() == "old"

import errno
import os
import stat

import pytest

import segkit
from segkit.io.safe_write import check_target, write_atomically
from segkit.testing import synthetic_meeting


@pytest.fixture
def existing(tmp_path):
    path = tmp_path / "folder" / "old.txt"
    path.parent.mkdir()
    path.write_text("old")
    return path


def test_an_input_is_known_by_any_name(existing, tmp_path):
    (tmp_path / "soft").symlink_to(existing)
    (tmp_path / "hard").hardlink_to(existing)
    (tmp_path / "door").symlink_to(existing.parent)
    for name in ("soft", "hard", "door/old.txt", "folder/missing/../old.txt"):
        with pytest.raises(segkit.OptionError, match="is an input"):
            check_target(tmp_path / name, force=True, inputs=[tmp_path / "gone", existing])
        with pytest.raises(segkit.OptionError, match="--force"):
            check_target(tmp_path / name, force=False)


def test_a_file_in_an_input_folder_is_an_input(cli, saved):
    meeting = saved(synthetic_meeting(), "corpus/only.jsonl")
    before = meeting.read_bytes()
    outcome = cli("segment", meeting.parent, "--segmenter", "none", "--output", meeting, "--force")
    assert "is an input, as part of" in outcome.err
    assert meeting.read_bytes() == before
    check_target(meeting.with_name("new.txt"), force=False, inputs=[meeting.parent])


def test_redirected_standard_input_is_an_input(command, saved):
    meeting = saved(synthetic_meeting())
    with meeting.open() as stream:
        outcome = command("convert", "-", "--output", meeting, "--force", stdin=stream)
    assert "is an input" in outcome.err


def test_places_that_cannot_be_written_are_short_errors(existing, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    for path in (tmp_path / "loop", existing / "inside", tmp_path / ("x" * 300), existing.parent):
        with pytest.raises(segkit.OptionError, match=r"cannot be written|is a folder"):
            check_target(path, force=True)
        with pytest.raises(segkit.OptionError, match="cannot be written"):
            write_atomically(path, "new")


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "full"), segkit.OptionError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_alone(existing, monkeypatch, fault, raised):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(existing, "new")
    assert [path.read_text() for path in existing.parent.iterdir()] == ["old"]


def test_a_reader_of_the_old_file_never_sees_the_new(existing):
    with existing.open() as stream:
        write_atomically(existing, "new")
        assert (stream.read(), existing.read_text()) == ("old", "new")


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_links_and_permissions_are_kept(existing, tmp_path, mode):
    existing.chmod(mode)
    (tmp_path / "link").symlink_to(existing)
    write_atomically(tmp_path / "link", "é\n")
    assert (tmp_path / "link").is_symlink()
    assert (existing.read_bytes(), stat.S_IMODE(existing.stat().st_mode)) == (b"\xc3\xa9\n", mode)


def test_new_folders_are_made(tmp_path):
    write_atomically(tmp_path / "a" / "b" / "c", b"\x00")
    assert (tmp_path / "a" / "b" / "c").read_bytes() == b"\x00"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as stream:
        check_target(pipe, force=False)
        write_atomically(pipe, "new")
        assert (stream.read(), pipe.is_fifo()) == ("new", True)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "0:00"), (59.99, "0:59"), (3600, "1:00:00"), (-0.5, "0:00"), (-61, "-1:01")],
)
def test_clock(seconds, text):
    assert segkit.clock(seconds) == text

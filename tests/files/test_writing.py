import errno
from pathlib import Path

import pytest

from rarevec import CancelledError, FileError
from rarevec.files.writing import check_output, replacing_file, replacing_folder

FULL = OSError(errno.ENOSPC, "No space left on device")


def test_a_file_is_replaced_only_when_whole(write, tmp_path):
    path = write("out", "old")
    path.chmod(0o640)
    with replacing_file(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_is_written_through(write, tmp_path):
    real, link = write("real", "old"), tmp_path / "link"
    link.symlink_to(real)
    with replacing_file(link) as file:
        file.write(b"new")
    assert real.read_text() == "new"


@pytest.mark.parametrize(("fault", "message"), [(FULL, "No space"), (CancelledError(), "Cancel")])
@pytest.mark.parametrize("replacing", [replacing_file, replacing_folder])
def test_a_fault_leaves_what_was_there(write, tmp_path, replacing, fault, message):
    kept = write("out" if replacing is replacing_file else "out/inside", "old")
    with pytest.raises((FileError, CancelledError), match=message), replacing(tmp_path / "out"):
        raise fault
    assert kept.read_text() == "old"
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_folder_is_replaced_whole(write, tmp_path):
    folder = write("out/old", "").parent
    with replacing_folder(folder) as temporary:
        (temporary / "new").touch()
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "new"]


def test_a_private_folder_stays_private(write):
    (folder := write("out/old", "").parent).chmod(0o700)
    with replacing_folder(folder):
        pass
    assert folder.stat().st_mode & 0o777 == 0o700


def test_a_folder_is_put_back_if_the_last_step_fails(write, monkeypatch):
    kept, rename = write("out/old", "old"), Path.rename

    def failing(source, target):
        if source == temporary:
            raise FULL
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(FileError), replacing_folder(kept.parent) as temporary:
        pass
    assert kept.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (".", "it is a folder"),
        ("absent/out", "there is no folder"),
        ("input/out", "there is no folder"),
        ("input", "one of the inputs"),
        ("x" * 300, "cannot be written"),
    ],
    ids=["folder", "no-parent", "parent-is-a-file", "input", "long-name"],
)
def test_unwritable_outputs_are_refused_beforehand(write, tmp_path, name, message):
    with pytest.raises(FileError, match=message):
        check_output(tmp_path / name, [write("input", "")])

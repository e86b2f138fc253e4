import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from rarevec.project.restoring import restore

from rarevec import Monitor, ReadOptions, Vectors, write_vectors
from rarevec.project import references
from rarevec.project.contents import SavedFile
from rarevec.project.references import Reference, fingerprint_file, is_remote
from rarevec.project.storage import read_project, write_project


def reopen(path):
    project, files = read_project(path, Monitor())
    places = {each.path: each.find(path, Monitor()) or each.last_place(path) for each in files}
    return restore(project, places, Monitor())


@pytest.fixture
def saved(project, base, tmp_path):
    write_vectors(base, vectors := tmp_path / "work" / "base.vec")
    settings = replace(project.settings, base=SavedFile(vectors, ReadOptions()))
    path = tmp_path / "work" / "mine.rarevec"
    write_project(replace(project, settings=settings, base=None), path, Monitor())
    return path


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_folder_uses_its_own_files(saved, tmp_path, carry):
    carry(saved.parent, tmp_path / "elsewhere")
    restored = reopen(tmp_path / "elsewhere" / saved.name)
    assert restored.project.settings.corpora[0].path == tmp_path / "elsewhere/texts/notes.jsonl"
    assert (restored.changed, restored.dropped) == ((), 0)
    assert restored.project.work["warfarin"].up_to_date


def test_a_project_moved_alone_prefers_its_files_to_namesakes(saved, write):
    moved = saved.rename(write("other/base.vec", "1 2\na 1 2\n").with_name(saved.name))
    assert reopen(moved).project.settings.base.path == saved.with_name("base.vec")


def test_a_changed_corpus_outdates_the_results(saved, notes):
    notes.write_text(notes.read_text().replace("Vein", "Vain"))
    restored = reopen(saved)
    assert restored.changed == ("notes.jsonl",)
    assert restored.project.work["warfarin"].inference
    assert not restored.project.work["warfarin"].up_to_date


def test_a_changed_base_drops_the_results_and_keeps_the_edits(saved, base, project):
    write_vectors(Vectors(base.words, -base.matrix), saved.with_name("base.vec"))
    restored = reopen(saved)
    assert (restored.changed, restored.dropped) == (("base.vec",), 1)
    assert restored.project.work["warfarin"].inference is None
    assert restored.project.work["warfarin"].edits == project.work["warfarin"].edits


def test_a_fingerprint_follows_content_and_not_place_or_time(write, monkeypatch):
    monkeypatch.setattr(references, "_MOST_BYTES", 1 << 18)
    large = bytes(1 << 20)
    contents = [large, large, b"x" + large[1:], large[:-1] + b"x", large + b"\0"]
    files = [write(f"{n}/file", content) for n, content in enumerate(contents)]
    for paths in (files, [file.parent for file in files]):
        prints = [fingerprint_file(path, Monitor()) for path in paths]
        assert prints[0] == prints[1]
        assert len(set(prints)) == 4


def test_a_project_from_windows_finds_its_files(write, tmp_path):
    file = write("texts/a.txt", "text")
    reference = Reference(Path(r"C:\Users\someone\texts\a.txt"), "texts/a.txt", "")
    assert reference.name == "a.txt"
    assert reference.find(tmp_path / "p.rarevec", Monitor()) == file


@pytest.mark.parametrize(
    ("path", "project", "remote"),
    [
        (r"\\server\share\a.txt", r"C:\p.rarevec", True),
        ("//server/share/a.txt", "/home/p.rarevec", True),
        (r"\\?\UNC\server\share\a.txt", r"C:\p.rarevec", True),
        (r"\\SERVER\share\a.txt", r"\\server\share\work\p.rarevec", False),
        (r"D:\a.txt", r"C:\p.rarevec", False),
    ],
)
def test_only_the_projects_own_share_is_looked_at(path, project, remote):
    assert is_remote(Path(path), Path(project)) == remote

import shutil
from pathlib import Path

import pytest

from rarevec import FileError, Monitor, Project, Vectors, write_vectors
from rarevec.project.fingerprints import fingerprint_file
from rarevec.project.places import FilePlace, is_remote

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def saved(make_project, base, tmp_path):
    write_vectors(base, vectors := tmp_path / "work" / "base.vec")
    make_project(vectors).save(path := tmp_path / "work" / "mine.rarevec")
    return path


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_folder_uses_its_own_files(saved, tmp_path, carry):
    carry(saved.parent, tmp_path / "elsewhere")
    project = Project.open(tmp_path / "elsewhere" / saved.name)
    assert project.pending == []
    (tmp_path / "elsewhere/texts/notes.jsonl").write_text('{"text": "No warfarin."}')
    project.update()
    assert project.result("warfarin").hits[-1].hit.snippet == "No warfarin."


def test_a_project_moved_alone_prefers_its_files_to_namesakes(saved, write, base):
    Project.open(saved).save(apart := write("projects/apart.rarevec", ""))
    moved = apart.rename(write("other/deep/base.vec", "1 2\na 1 2\n").with_name(saved.name))
    assert Project.open(moved).base.words == base.words


def test_a_changed_corpus_outdates_the_results(saved, notes, monitor):
    notes.write_text(notes.read_text().replace("Vein", "Vain"))
    project = Project.open(saved, monitor=monitor)
    assert monitor.texts[0].startswith("notes.jsonl has changed")
    assert project.result("warfarin").vector is not None
    assert project.pending == project.words


def test_a_lost_corpus_costs_no_vector_and_is_known_when_it_is_back(saved, notes, monitor):
    hidden = notes.rename(notes.with_name("away"))
    project = Project.open(saved, monitor=monitor)
    before = project.result("warfarin")
    project.update()
    project.save()
    assert "notes.jsonl was not found" in monitor.texts[0]
    assert project.result("warfarin") is before
    hidden.rename(notes)
    assert "warfarin" not in Project.open(saved).pending


def test_a_changed_base_drops_the_results_and_keeps_the_edits(saved, base, monitor):
    edits = Project.open(saved).edits("warfarin")
    write_vectors(Vectors(base.words, -base.matrix), saved.with_name("base.vec"))
    project = Project.open(saved, monitor=monitor)
    assert monitor.texts[0].startswith("The base, base.vec, has changed")
    assert (project.result("warfarin"), project.edits("warfarin")) == (None, edits)


def test_a_lost_base_is_named(saved):
    saved.with_name("base.vec").unlink()
    with pytest.raises(FileError, match=r"base\.vec, is no longer there"):
        Project.open(saved)


def test_a_fingerprint_follows_content_and_not_place_or_time(write):
    large = bytes(1 << 20)
    contents = [large, large, b"x" + large[1:], large[:-1] + b"x", large + b"\0"]
    files = [write(f"{n}/file", content) for n, content in enumerate(contents)]
    for paths in (files, [file.parent for file in files]):
        prints = [fingerprint_file(path, Monitor()) for path in paths]
        assert prints[0] == prints[1]
        assert len(set(prints)) == 4


def test_a_project_from_windows_finds_its_files(write, tmp_path):
    file = write("texts/a.txt", "text")
    reference = FilePlace(Path(r"C:\Users\someone\texts\a.txt"), "texts/a.txt", "")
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


def test_a_project_that_knew_its_files_by_a_sample_finds_them_unchanged(tmp_path, write):
    """The fixture is of format 2. It searched this folder, and its only word is up to date."""
    for number in range(300):
        write(f"texts/{number}.txt", "weir")
    write("texts/large.txt", "The zorvex is a blood clot.\n" * 8000)
    write("base.vec", "2 2\nblood 1 0\nclot 0 1\n")
    project = Project.open(shutil.copy(FIXTURES / "sampled-2.rarevec", tmp_path))
    assert (project.words, project.pending) == (["zorvex"], [])

"""A project holds the work, and not the corpus, its places or what the user has removed."""

import re
import shutil
import zlib
from dataclasses import replace

import pytest

from rarevec import Edits, Project, adapt
from rarevec.adaptation import model
from rarevec.inference.evidence import UNREAD
from rarevec.terms import stored
from tests.adaptation.world import World
from tests.project.records import execute

SECRET = "hunterxq"


def stored_text(path):
    rows = execute(path, "SELECT key, body FROM records")
    return " ".join(f"{key} {zlib.decompress(body).decode('latin-1')}" for key, body in rows)


def runs(text):
    words = re.findall(r"[a-z]+", text.lower())
    return set(zip(*(words[start:] for start in range(7)), strict=False))


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    with world.corpus.open("a") as corpus:
        corpus.writelines(f"\nThe {word} zorvex has the key {SECRET}." for word in world.topics[0])
    return world


@pytest.fixture(params=["adapted", "searched"])
def project(request, world):
    if request.param == "adapted":
        return adapt(world.corpus, world.file, words=world.base.words)
    project = Project(world.file, [world.corpus], lexicon="none")
    project.settings = replace(project.settings, method="fine")
    project.add_words(["zorvex", SECRET, *world.base.words])
    project.update()
    return project


def test_it_holds_no_passage_path_or_removed_word_and_shows_the_same_evidence(
    project, world, tmp_path_factory
):
    project.edit("zorvex", Edits(excluded_hits=project.result("zorvex").hits[-1].hit))
    project.remove_words(word for word in project.words if SECRET in word)
    project.update()
    project.save(path := world.folder / "a.rarevec")
    text, corpus = stored_text(path), runs(world.corpus.read_text())
    assert len(runs(text) & corpus) < len(corpus) / 1000
    assert (world.folder.name in text, SECRET in text) == (False, False)

    copy = shutil.copytree(world.folder, tmp_path_factory.mktemp("sent") / "copy")
    opened = Project.open(copy / "a.rarevec")
    assert opened.edits("zorvex") == project.edits("zorvex")
    assert opened.result("zorvex").hits == project.result("zorvex").hits
    assert all("zorvex" in read.hit.snippet for read in opened.result("zorvex").hits)
    assert SECRET not in opened.add_corpus(copy / "corpus.txt")


def test_passages_of_a_lost_corpus_are_named_as_unread(project, world, monitor):
    project.save(path := world.folder / "a.rarevec")
    count = len(project.result("zorvex").hits)
    world.corpus.unlink()
    hits = Project.open(path, monitor=monitor).result("zorvex").hits
    assert [read.hit.snippet for read in hits] == [UNREAD] * count


def test_an_edit_after_reopening_learns_nothing_again(world, monkeypatch):
    adapt(world.corpus, world.file).save(path := world.folder / "a.rarevec")
    monkeypatch.setattr(model, "learn", pytest.fail)
    monkeypatch.setattr(stored, "find_ranked_terms", pytest.fail)
    project = Project.open(path)
    project.edit("zorvex", Edits(added_words=world.topics[4][:3]))
    assert [change.after.word for change in project.update()] == ["zorvex"]
    assert world.topic_of(project.result("zorvex").vector) == 4


def test_a_result_is_outdated_by_what_it_depends_on_and_by_nothing_else(world, monkeypatch):
    project = adapt(world.corpus, world.file)
    usual = project.settings
    project.settings = replace(usual, epochs=3, related_words=2, step=0.5)
    assert project.pending == []
    project.settings = replace(usual, stop_words=["of"])
    assert project.pending == project.words
    monkeypatch.setattr("rarevec.project.recipe.TERMS_VERSION", stored.TERMS_VERSION + 1)
    project.settings = usual
    assert project.pending == project.words


def test_an_excluded_passage_stays_so_when_its_corpus_is_renamed_and_joined(
    project, world, monitor
):
    project.edit("zorvex", Edits(excluded_hits=project.result("zorvex").hits[0].hit))
    renamed = world.corpus.rename(world.folder / "renamed.txt")
    project.update(monitor=monitor)
    project.add_corpus(renamed, monitor=monitor)
    (more := world.folder / "more.txt").write_text(" ".join(world.topics[5]))
    project.add_corpus(more, monitor=monitor)
    project.update(monitor=monitor)
    assert project.result("zorvex").hits[0].dropped == "excluded by you"


def test_examples_are_unread_if_the_corpus_changes_while_the_project_is_open(world):
    adapt(world.corpus, world.file).save(path := world.folder / "a.rarevec")
    project = Project.open(path)
    world.corpus.write_text("\n".join(world.lines[5:]))
    assert {read.hit.snippet for read in project.result("zorvex").hits} == {UNREAD}

"""Ways in which work could be lost, each as a user would meet it."""

import json

import pytest

from rarevec import Monitor, Project, Vectors, write_vectors
from rarevec.project.storage import read_project


def stored(path):
    return read_project(path, Monitor())


@pytest.fixture
def saved(user, fused, tmp_path):
    user.save(tmp_path / "mine.rarevec")
    return tmp_path / "mine.rarevec"


@pytest.fixture
def definition(user, saved):
    user.select("warfarin")
    box = user.window.words.details.evidence.edit_bar.definition
    user.window.reveal(box)
    user.qtbot.keyClicks(box, "a blood drug")
    return box


def test_an_opening_cancelled_while_listing_leaves_the_file_whole(user, starter, hold, tmp_path):
    large, workspace = Project(sources=[]), user.window.workspace
    large.add_words(f"w{number}" for number in range(30_000))
    large.save(path := tmp_path / "large.rarevec")
    hold.arm(workspace.jobs, "Listing words", after=10_000)
    user.window.opener.open([path])
    hold.wait()
    user.click(user.window.status.cancel, wait=False)
    hold.release()
    user.wait()
    user.add_words("heparin")
    user.choose("Save project")
    user.pick_file(tmp_path / "other.rarevec")  # It asks, since the large one was never opened.
    assert len(stored(path).words) == 30_000


def test_recovered_work_does_not_replace_a_later_save_unasked(user, saved, launch_another):
    autosave = user.window.workspace.autosave
    user.add_words("before the crash")
    autosave.timer.timeout.emit()
    user.wait()
    autosave._own.lock.unlock()  # As the death of its process would.
    later = Project.open(saved)
    later.add_words("after the crash")
    later.save()
    heir = launch_another()
    heir.press("Recover")
    heir.choose("Save project")
    assert "changed by another" in heir.dialog.text()
    assert stored(saved).words == later.words
    heir.press("Save a copy…")
    heir.pick_file(saved.with_name("copy.rarevec"))
    assert "before the crash" in stored(saved.with_name("copy.rarevec")).words


def test_a_word_added_while_saving_to_quit_is_saved(user, saved, hold):
    user.add_words("heparin")
    user.window.close()
    hold.arm(user.window.workspace.jobs, "Saving")
    user.dialog.defaultButton().click()
    hold.wait()
    user.add_words("aspirin")
    hold.release()
    user.qtbot.waitUntil(user.window.isHidden)
    assert {"heparin", "aspirin"} <= set(stored(saved).words)


def test_a_word_added_while_another_project_opens_is_asked_about(user, saved, hold, tmp_path):
    Project(sources=[]).save(tmp_path / "other.rarevec")
    hold.arm(user.window.workspace.jobs, "Opening the project")
    user.window.opener.open([tmp_path / "other.rarevec"])
    hold.wait()
    user.add_words("aspirin")
    hold.release()
    user.wait()
    user.press("Save")
    assert "aspirin" in stored(saved).words
    assert user.window.workspace.session.name == "other"


def test_words_inferred_while_a_base_loads_are_asked_about(user, starter, source, hold, tmp_path):
    workspace = user.window.workspace
    user.choose("Use the starter model")
    write_vectors(Vectors(starter.words, -starter.matrix), tmp_path / "other.vec")
    hold.arm(workspace.jobs, "Reading other.vec")
    user.window.opener.open([tmp_path / "other.vec"])
    hold.wait()
    workspace.words.show("tablets")
    user.qtbot.waitUntil(lambda: workspace.words.entries.with_vector == 1, timeout=60_000)
    hold.release()
    user.wait()
    assert "discards 1 inferred word" in user.notices
    assert (workspace.base.is_starter, user.statuses) == (True, ["inferred"])


def test_a_definition_without_enter_is_saved(user, saved, definition):
    assert not user.window.close()
    user.press("Save")
    assert stored(saved).work["warfarin"].edits.definition == "a blood drug"


def test_a_definition_without_enter_stays_with_its_word(user, definition, write):
    user.drop(write("list.txt", "word\nheparin\naspirin\n"))
    user.infer("guitars")
    user.select("guitars")
    entries = user.window.workspace.words.entries.values()
    assert [(e.word, e.edits.definition) for e in entries if e.edits.definition] == [
        ("warfarin", "a blood drug")
    ]
    assert definition.text() == ""


@pytest.mark.parametrize("answer", ["Finish it, then quit", "Stop it and quit"])
def test_quitting_asks_about_an_export(user, saved, hold, tmp_path, answer):
    workspace = user.window.workspace
    hold.arm(workspace.jobs, "Writing")
    workspace.exporter.vectors(tmp_path / "out.vec", "text", merged=False)
    hold.wait()
    assert not user.window.close()
    next(button for button in user.dialog.buttons() if button.text() == answer).click()
    hold.release()
    user.qtbot.waitUntil(user.window.isHidden)
    assert (tmp_path / "out.vec").exists() == answer.startswith("Finish")


def test_a_corpus_that_is_edited_meanwhile_is_noticed(user, fused, source):
    with source.open("a") as file:
        file.write("\n" + json.dumps({"title": "Drum band", "text": "A warfarin song."}))
    user.window.workspace.watcher.timer.timeout.emit()
    user.wait()
    assert "medical.jsonl has changed" in user.notices
    assert set(user.statuses) == {"out of date"}
    user.click(user.window.words.infer)
    hits = user.window.workspace.words.entries["warfarin"].inference.hits
    assert "Drum band" in [read.hit.title for read in hits]

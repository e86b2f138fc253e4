import shutil
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import Monitor, TrainingSettings, read_vectors
from rarevec.project import refs
from rarevec.project.storage import read_project
from rarevec_gui.wording import describe_unexported
from tests.project.records import tamper

STATUSES = ["edited", "inferred", "no evidence", "known"]


def results(user):
    return {
        r.word: (r.summary, repr(r.hits), r.related, np.ravel(r.vector).tolist())
        for r in user.window.workspace.words.entries.inferences
    }


def autosave(user):
    user.window.workspace.autosave.timer.timeout.emit()
    user.wait()


@pytest.fixture
def saved(user, inferred, starter, tmp_path):
    user.select("warfarin")
    user.window.workspace.corrections.use_word("clot", False)
    user.wait()
    user.save(tmp_path / "mine.rarevec")
    return tmp_path / "mine.rarevec"


def test_a_reopened_project_shows_everything_without_inferring(
    user, saved, launch_another, monkeypatch
):
    monkeypatch.setattr("rarevec.project.estimators.infer_edited", pytest.fail)
    other = launch_another()
    other.press("mine.rarevec")
    window = other.window
    assert window.words.isVisible()
    assert other.read(window.words.list.table) == user.read(user.window.words.list.table)
    assert other.statuses == STATUSES
    assert results(other) == results(user)
    assert window.workspace.words.selected.edits.excluded_words == {"clot"}
    assert window.workspace.project.recipe.settings == user.window.workspace.project.recipe.settings
    assert window.status.inputs.text() == user.window.status.inputs.text()
    assert window.windowTitle() == "mine[*] – RareVec"
    assert window.close()


def test_a_new_project_starts_clean_after_offering_to_save(user, saved):
    workspace = user.window.workspace
    user.add_words("heparin")
    user.choose("New project")
    user.press("Cancel")
    assert "heparin" in user.listed
    user.choose("New project")
    user.press("Save")
    assert "heparin" in read_project(saved, Monitor()).words
    assert (user.listed, workspace.corpora.entries, workspace.session.path) == ([], [], None)
    assert workspace.base.is_starter
    assert workspace.project.recipe.settings.method == "fused"
    assert workspace.project.recipe.adapts
    assert workspace.project.setup.most_suggested is None
    assert not workspace.corrections.undo_stack.canUndo()
    assert user.window.close()


def test_the_window_stays_open_if_saving_fails(user, inferred, tmp_path):
    (tmp_path / "stick").mkdir()
    user.save(tmp_path / "stick" / "a.rarevec")
    user.add_words("heparin")
    shutil.rmtree(tmp_path / "stick")
    user.window.close()
    user.press("Save")
    assert "there is no folder" in user.notices
    assert user.window.isVisible()


def test_trained_vectors_survive_whether_or_not_they_are_the_base(user, saved, corpus):
    workspace = user.window.workspace
    user.drop(corpus)
    workspace.training.set_settings(TrainingSettings(dim=16, epochs=1))
    workspace.training.start()
    user.wait()
    trained = workspace.training.waiting.model
    for _ in ("waiting", "the base"):
        user.choose("Save project")
        user.choose("New project")
        user.drop(saved)
        workspace.training.adopt()
        user.wait()
        np.testing.assert_array_equal(workspace.base.vectors.matrix, trained.matrix)
        assert describe_unexported(workspace.project.state) == "the trained vectors"


def test_moved_files_are_asked_for_once(user, saved, vectors, source, tmp_path):
    before = results(user)
    user.choose("New project")
    (tmp_path / "moved").mkdir()
    for path in (vectors, source):
        shutil.move(path, tmp_path / "moved")
    user.drop(saved)
    assert user.dialog.text() == "Where is base.vec?"
    user.press("Locate…")
    user.pick_file(tmp_path / "moved" / "base.vec")
    assert user.dialog is None
    assert (results(user), user.statuses) == (before, STATUSES)
    assert user.window.workspace.session.has_unsaved_work


def test_without_its_base_a_project_keeps_its_edits_and_its_file(user, saved, vectors):
    user.choose("New project")
    vectors.unlink()
    user.drop(saved)
    user.press("Open without it")
    workspace = user.window.workspace
    assert "4 words belong to another base" in user.notices
    assert set(user.statuses) == {"not inferred"}
    assert workspace.words.entries["warfarin"].edits.excluded_words == {"clot"}
    assert workspace.session.path is None


def test_a_changed_corpus_is_named_and_outdates_the_results(user, saved, source):
    source.write_text(source.read_text().replace("Guitar", "Violin"))
    user.drop(saved)
    assert "medical.jsonl has changed" in user.notices
    assert set(user.statuses) == {"out of date"}


def test_a_pickled_base_needs_trust_at_every_opening(user, starter, vectors, tmp_path):
    KeyedVectors.load_word2vec_format(vectors).save(str(tmp_path / "model.kv"))
    user.drop(tmp_path / "model.kv")
    user.press("Trust and open")
    user.save(tmp_path / "a.rarevec")
    user.choose("New project")
    for answer, name in (("Cancel", "English starter model"), ("Trust and open", "model.kv")):
        user.drop(tmp_path / "a.rarevec")
        assert "can run any code" in user.dialog.informativeText()
        user.press(answer)
        assert user.window.workspace.project.recipe.base.name == name


def test_online_sources_stay_off_unless_the_user_agrees(user, starter, tmp_path):
    workspace = user.window.workspace
    workspace.sources.add_online("mediawiki:http://127.0.0.1:9/api.php")
    user.save(tmp_path / "a.rarevec")
    for answer, used in (("Stay offline", 0), ("Search online", 1)):
        user.drop(tmp_path / "a.rarevec")
        assert "127.0.0.1:9" in user.dialog.informativeText()
        user.press(answer)
        assert len(workspace.project.recipe.services) == used


def test_a_damaged_project_leaves_the_work_as_it_was(user, saved, write):
    user.drop(write("cut.rarevec", saved.read_bytes()[:5000]))
    assert "the project is damaged" in user.notices
    assert (user.statuses, user.window.workspace.session.path) == (STATUSES, saved)


def test_damaged_settings_are_reset_and_the_rest_opens(user, saved, tmp_path):
    tamper(saved, "settings", lambda settings: settings.update(hits="many"))
    user.drop(saved)
    assert "have been reset" in user.notices
    assert set(user.statuses) == {"out of date"}


def test_files_dropped_with_a_project_are_added_to_it(user, saved, write):
    user.drop(write("words.txt", "heparin\naspirin\n"), saved)
    assert {"warfarin", "heparin"} <= set(user.listed)


def test_an_opening_that_is_cancelled_never_lands(user, saved, gate, monkeypatch):
    def read_slowly(path, **_):
        arrived.append(path)
        return gate.wait() and read_vectors(path)

    arrived = []
    user.choose("New project")
    monkeypatch.setattr(refs, "read_vectors", read_slowly)
    user.window.opener.open([saved])
    user.qtbot.waitUntil(lambda: bool(arrived))
    user.click(user.window.status.cancel, wait=False)
    gate.set()
    user.wait()
    assert (user.listed, user.window.workspace.session.path) == ([], None)


def test_a_long_list_is_saved_whole_even_while_it_is_arriving(user, starter, tmp_path):
    workspace, words = user.window.workspace, [f"w{n}" for n in range(12_000)]
    workspace.words.add(words)
    workspace.session.save(tmp_path / "a.rarevec")
    user.wait()
    user.choose("New project")
    user.drop(tmp_path / "a.rarevec")
    assert list(workspace.words.entries) == words


def test_two_windows_share_no_autosave_and_do_not_overwrite_each_other(user, saved, launch_another):
    user.add_words("heparin")
    autosave(user)
    other = launch_another()
    assert not other.notices
    other.drop(saved)
    other.add_words("aspirin")
    other.choose("Save project")
    user.choose("Save project")
    assert "changed by another window" in user.dialog.text()
    user.press("Cancel")
    assert "aspirin" in read_project(saved, Monitor()).words


def test_the_autosave_goes_once_the_work_is_saved_or_given_up(user, saved, home):
    for finish in (
        lambda: [user.choose("Save project"), autosave(user)],
        user.window.workspace.close,
    ):
        user.add_words(f"word{len(user.listed)}")
        autosave(user)
        assert len(list(home.rglob("*.rarevec"))) == 1
        finish()
        assert not list(home.rglob("*.rarevec"))


def test_a_failing_autosave_is_reported(user, inferred, home):
    (home / "recovery").touch()
    autosave(user)
    assert "not being saved automatically" in user.notices


DOOMED = """
import sys, threading
from pathlib import Path
from PySide6.QtWidgets import QApplication
from rarevec.project import storage
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.project_commands import ProjectCommands

application = QApplication([])
workspace = Workspace(Path(sys.argv[1]))
workspace.autosave.timer.setInterval(0)
commands = ProjectCommands(None, workspace)
commands.open(Path(sys.argv[2]), then=lambda: workspace.words.show("tablets"))

def hang(parts, *rest):
    database = parts.database
    database.execute("PRAGMA cache_size = 1")  # So that the file itself is half written.
    database.execute("UPDATE records SET body = randomblob(99999)")
    print(flush=True)
    threading.Event().wait()

def go_on():
    held = workspace.autosave._own and workspace.autosave._own.held
    if held and "tablets" in held.work and storage.write_changes is not hang:
        storage.write_changes = hang
        workspace.words.add(["too late"])

workspace.autosave.lane.changed.connect(go_on)
application.exec()
"""


def test_work_is_recovered_after_a_kill_in_the_middle_of_an_autosave(
    user, workspace, saved, home, launch_another
):
    def offers():
        workspace.autosave.offer_recovery()
        return [notice for notice in workspace.notices.items if notice.level == "question"]

    with subprocess.Popen(
        [sys.executable, "-c", DOOMED, home, saved], stdout=subprocess.PIPE
    ) as run:
        try:
            assert run.stdout.readline()
            assert not offers()  # It is still alive.
        finally:
            run.kill()
    heir = launch_another()
    assert "did not close properly" in heir.notices
    assert not offers()  # Only one window makes the offer.
    heir.press("Recover")
    assert set(heir.listed) == {*user.listed, "tablets"}
    assert results(user).items() <= results(heir).items()
    assert not heir.notices
    assert "tablets" not in read_project(saved, Monitor()).words
    assert not heir.window.close()
    heir.press("Save")
    assert "tablets" in read_project(saved, Monitor()).work

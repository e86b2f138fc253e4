import logging
import shutil

from rarevec import read_corpus
from rarevec.files.cache import fingerprint
from rarevec_gui import diagnostics
from rarevec_gui.state.notices import Level


def sizes(user):
    return {kind.name: label.text() for kind, label in user.dialog.sizes.items()}


def test_showing_and_clearing(user, write, cache):
    read_corpus(write("a.txt", "An otter swims. " * 100))
    (service := cache / "answers" / fingerprint()).mkdir(parents=True)
    (service / f"{fingerprint()}.json").write_bytes(bytes(2500))
    user.choose("Cache…")
    dialog = user.dialog
    assert sizes(user)["corpora"].endswith("kB")
    for answer, left in (("Keep those, clear the rest", "2.5 kB"), ("Clear everything", "–")):
        user.press("Clear the cache")
        user.press(answer)
        assert (sizes(user)["corpora"], sizes(user)["answers"]) == ("–", left)
    assert not list(cache.glob("*/*"))
    assert not dialog.clear.isEnabled()


def test_the_pages_work_though_the_cache_is_deleted_before_each(
    user, cache, starter, corpus, write
):
    window, workspace = user.window, user.window.workspace

    def delete():
        assert [each.text for each in workspace.notices.items if each.level == Level.ERROR] == []
        shutil.rmtree(cache, ignore_errors=True)

    workspace.missing.set_limit(0)
    user.choose("Use the starter model")
    user.drop(corpus)
    user.choose("Glossary")
    window.words.filter.setText("blood clot")
    delete()
    user.wait()
    assert user.read(window.words.entry.uses)
    for word in ("blood clot", "guitar song"):  # By adapting, and then by searching.
        delete()
        user.infer(word)
        assert word in [each.word for each in workspace.words.entries.inferences]
        if window.words.adapts.isChecked():
            window.words.adapts.click()
    delete()
    window.train.preset.textActivated.emit("Quick trial")
    user.click(window.train.start)
    assert workspace.project.state.setup.waiting or workspace.project.recipe.base.is_trained
    user.drop(write("other.txt", corpus.read_text().replace("drum", "dose")))
    delete()
    user.click(window.comparison.compare)
    assert workspace.comparison.result


def test_the_copy_goes_when_an_open_corpus_is_deleted(user, write, cache):
    user.drop(path := write("a.txt", "An otter swims."))
    assert list(cache.glob("corpora/*"))
    path.unlink()
    user.window.workspace.watcher.check()
    user.wait()
    assert not list(cache.glob("corpora/*"))


def test_the_log_is_private_and_comes_back(cache, monkeypatch):
    logger = logging.getLogger("rarevec_gui")
    monkeypatch.setattr(logger, "handlers", [])
    diagnostics.start_logging()
    logger.error("first")
    shutil.rmtree(cache)
    logger.error("second")
    assert diagnostics.log_path().read_text().endswith("second\n")
    assert [path.stat().st_mode & 0o777 for path in (cache, diagnostics.log_path())] == [
        0o700,
        0o600,
    ]

import gc
import json
import random
import threading
import time
from contextlib import ExitStack, contextmanager
from string import Template

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel
from shiboken6 import isValid, ownedByPython

from rarevec import Monitor, Vectors, read_vectors, write_vectors
from rarevec.model.model import Model
from rarevec.project.refs import GLOSSARY
from rarevec_gui.export_dialog import Purpose
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import Theme
from rarevec_gui.window import MainWindow

PATIENCE_MS = 180_000  # The first run compiles the kernels.
MEDICINE = ["drug", "blood", "clot", "dose", "patient", "heart", "vein", "tablet"]
MUSIC = ["guitar", "song", "band", "album", "drum", "singer", "piano", "chord"]


class User:
    """Does to the window what a person can, and waits for the work that it starts."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    def wait(self):
        def is_idle():
            # A posted call may post the start of a job.
            for _ in range(4):
                QApplication.processEvents()
                if not self.window.workspace.jobs.is_idle:
                    return False
            return True

        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not is_idle():  # `waitUntil` would look only every 10 ms.
            assert time.monotonic() < deadline, "The jobs did not end."
            self.qtbot.wait(2)

    def drop(self, *paths, text=None):
        data = QMimeData()
        data.setText(text) if text else data.setUrls([QUrl.fromLocalFile(p) for p in paths])
        how = (Qt.CopyAction | Qt.MoveAction, data, Qt.LeftButton, Qt.NoModifier)
        # Sent to the native window, so that Qt finds the widget under the pointer, as it would.
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(700, 400), *how)
            QApplication.sendEvent(self.window.windowHandle(), event)
            assert event.isAccepted()
        self.wait()

    def click(self, button, wait=True):
        if any(page.isAncestorOf(button) for page in self.window.pages.values()):
            self.window.reveal(button)
        assert button.isVisible()
        assert button.isEnabled()
        self.qtbot.mouseClick(button, Qt.LeftButton)
        if wait:
            self.wait()

    def press(self, text):
        """Click the button with this text in the open dialog, or else in the window."""
        QApplication.processEvents()
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        next(b for b in buttons if b.isVisible() and b.text().replace("&", "") == text).click()
        self.wait()

    def choose(self, menu_item):
        menus = [action.menu() for action in self.window.menuBar().actions()]
        actions = [action for menu in menus for action in menu.actions()]
        next(a for a in actions if a.text().replace("&", "") == menu_item).trigger()
        self.wait()

    def pick_file(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.focusWidget().setText(str(path))
        dialog.accept()
        self.wait()

    def add_words(self, text):
        self.window.words.list.entry.insert(text)
        self.qtbot.keyClick(self.window.words.list.entry, Qt.Key_Return)

    def enter(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.qtbot.keyClick(line, Qt.Key_Return)
        self.wait()

    def use_method(self, name):
        self.window.words.method.editors["method"].widget.setCurrentText(name)
        self.wait()

    def select(self, word):
        table = self.window.words.list.table
        table.selectRow(self.listed.index(word))
        self.wait()

    def show(self, view):
        """Choose a view of the list of terms."""
        box = self.window.words.shown
        box.setCurrentIndex(place := box.findText(view))
        box.activated.emit(place)
        self.wait()

    def type(self, widget, keys, modifier=Qt.NoModifier, wait=True):
        """Give `widget` the keyboard, and press keys with no pause between them."""
        self.window.activateWindow()
        widget.setFocus()
        self.qtbot.waitUntil(widget.hasFocus)
        for key in keys:
            self.qtbot.keyClick(QApplication.focusWidget(), key, modifier)
        if wait:
            self.wait()

    def infer(self, text):
        self.add_words(text)
        self.click(self.window.words.infer)

    def save(self, path):
        self.choose("Save project as…")
        self.pick_file(path)

    def export(self, path, *, merged=False, format="word2vec text"):
        self.choose("Export…")
        purpose = "MAP" if format.startswith("Words") else "GENSIM"
        self.dialog.purposes[Purpose["EVIDENCE" if format.startswith("CSV") else purpose]].click()
        self.dialog.merged.setChecked(merged)
        self.dialog.format.setCurrentText(format)
        self.press("Export…")
        self.pick_file(path)

    @property
    def listed(self):
        return self.column("Term")

    @property
    def statuses(self):
        return self.column("Status")

    def column(self, title, table=None):
        model = (table or self.window.words.list.table).model()
        at = [column.title for column in model.columns].index(title)
        return [model.index(row, at).data() for row in range(model.rowCount())]

    @property
    def dialog(self):
        QApplication.processEvents()
        return next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None)

    @property
    def notices(self):
        QApplication.processEvents()
        labels = self.window.notice_bar.findChildren(QLabel)
        return " ".join(label.text() for label in labels if label.isVisible())

    @staticmethod
    def read(table):
        """The text of each row, without the columns that serve the review of words."""
        model, others = table.model(), ("✓", "Nearest words", "Kind")
        columns = [at for at, column in enumerate(model.columns) if column.title not in others]
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    # Python lists a thread of Qt's pool for ever; the `workspace` fixture checks those.
    started = set(threading.enumerate()) - before
    assert not [thread for thread in started if not isinstance(thread, threading._DummyThread)]


@pytest.fixture(autouse=True)
def compiled_in_this_process(monkeypatch):
    """`tests/runtime` tries the other way, which takes seconds for each cache."""
    monkeypatch.setattr("rarevec.runtime.compiling.Kernels.prepare", lambda *_: None)


@pytest.fixture(autouse=True)
def learned_in_this_process(monkeypatch, request):
    """As on a system that allows no more processes, unless a test asks for `worker`."""

    def refuse():
        raise BlockingIOError

    if "worker" not in request.fixturenames:
        monkeypatch.setattr("rarevec.runtime.worker._take_idle", refuse)


@pytest.fixture
def worker():
    """The window learns in another process, as it does for users."""


@pytest.fixture(autouse=True)
def collected_on_this_thread():
    """Unlike the application, tests drop whole windows, whose menus only the collector frees."""
    gc.disable()
    yield
    gc.collect(1)  # Nothing has aged, since nothing was collected meanwhile.
    gc.enable()


def qt_garbage():
    """The application's collector runs on any thread, and so it must never destroy a QObject."""
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect(0)
    gc.set_debug(0)
    found = [each for each in gc.garbage if issubclass(type(each), QObject)]
    gc.garbage.clear()
    return [type(each) for each in found if isValid(each) and ownedByPython(each)]


@pytest.fixture(scope="session", autouse=True)
def qts_own_settings(tmp_path_factory):
    """Qt's file dialog keeps a history, which must not be the user's."""
    folder = str(tmp_path_factory.mktemp("qt"))
    for kind in (QSettings.NativeFormat, QSettings.IniFormat):
        QSettings.setPath(kind, QSettings.UserScope, folder)


@pytest.fixture(scope="session")
def theme(qapp):
    return Theme(qapp)


@pytest.fixture(autouse=True)
def style_sheet(request, monkeypatch):
    """Styling a window takes longer than most tests, so only those marked `styled` have it."""
    if not request.node.get_closest_marker("styled"):
        monkeypatch.setattr("rarevec_gui.theme._STYLE_SHEET", Template(""))


@pytest.fixture
def home(tmp_path_factory):
    """Where the window keeps its preferences and autosaves, in place of the user's own folder."""
    return tmp_path_factory.mktemp("window")


@pytest.fixture(autouse=True)
def installed_wordnet(monkeypatch):
    """WordNet counts as installed only in a test that puts a path in this list."""
    paths = []
    monkeypatch.setattr("rarevec.project.refs.find_wordnet", lambda: next(iter(paths), None))
    return paths


@contextmanager
def new_workspace(home, qtbot):
    workspace = Workspace(home)
    workspace.watcher.check()
    yield workspace
    workspace.autosave.timer.stop()
    workspace.watcher.timer.stop()
    workspace.jobs.cancel_all()
    assert workspace.jobs.pool.waitForDone(PATIENCE_MS), "A job ignored being cancelled."
    qtbot.waitUntil(lambda: not workspace.jobs.running)
    workspace.close()
    workspace.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


@contextmanager
def new_window(workspace, theme):
    window = MainWindow(workspace, theme)
    window.show()
    yield window
    window.close_without_asking()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


@pytest.fixture
def workspace(home, qtbot):
    with new_workspace(home, qtbot) as workspace:
        yield workspace


@pytest.fixture
def window(workspace, theme, request):
    with new_window(workspace, theme) as window:
        yield window
        if "launch_another" not in request.fixturenames:
            assert qt_garbage() == []


@pytest.fixture
def launch_another(home, theme, qtbot, starter):
    """Launches one more window with the same preferences, and returns its user."""
    with ExitStack() as stack:

        def launch():
            workspace = stack.enter_context(new_workspace(home, qtbot))
            user = User(stack.enter_context(new_window(workspace, theme)), qtbot)
            workspace.base.use_starter()
            workspace.autosave.offer_recovery()
            user.wait()
            return user

        yield launch


@pytest.fixture
def user(window, qtbot):
    user = User(window, qtbot)
    user.wait()
    return user


@pytest.fixture
def gate():
    """Holds a job until the test sets it."""
    gate = threading.Event()
    yield gate
    gate.set()


@pytest.fixture
def before_each_word(monkeypatch):
    """Takes a function of a word and its edits. Words are then inferred one by one, after it."""

    def install(hook):
        def one_by_one(inferrer, words, monitor, keeps_hits=True):
            for word, edits in words:
                hook(word, edits)
                yield inferrer.infer(word, edits=edits)

        monkeypatch.setattr("rarevec.project.estimators.infer_edited", one_by_one)

    return install


@pytest.fixture
def corpus(write):
    rng = random.Random(0)
    lines = [" ".join(rng.choices(topic, k=12)) for topic in [MEDICINE, MUSIC] * 200]
    return write("general.txt", "\n".join(lines))


@pytest.fixture
def source(write):
    titles = ["Blood clot", "Vein clot", "Tablet dose", "Patient dose", "Guitar", "Drug dictionary"]
    documents = [{"title": title, "text": "They took warfarin daily."} for title in titles]
    documents.append({"title": "Piano song", "text": "A zither played."})
    return write("medical.jsonl", "\n".join(map(json.dumps, documents)))


@pytest.fixture
def vectors(tmp_path):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(16, 12)) + np.repeat(2 * rng.normal(size=(2, 12)), 8, axis=0)
    write_vectors(Vectors(MEDICINE + MUSIC, matrix), tmp_path / "base.vec")
    return tmp_path / "base.vec"


@pytest.fixture
def starter(vectors, monkeypatch):
    """Stands in for the starter model. It barely knows "tablet", and knows the rest well."""
    base = read_vectors(vectors)
    counts = np.array([1 if word == "tablet" else 10_000 for word in base.words])
    starter = Model(Vectors(base.words, base.matrix, counts))
    monkeypatch.setattr("rarevec.project.refs.load_starter", lambda *_: starter)
    return starter


@pytest.fixture
def fused(user, starter, source):
    """A window in which warfarin has been inferred by searching, and is selected."""
    user.window.words.adapts.click()
    user.window.workspace.missing.set_limit(0)
    user.choose("Use the starter model")
    user.drop(source)
    user.infer("warfarin, zither, tablets, drug")


@pytest.fixture
def inferred(user, vectors, source, wordnet):
    """The same by the paper's method, with no word of the base refined."""
    user.window.workspace.missing.set_limit(0)
    user.window.words.advanced.editors["refine"].widget.setChecked(False)
    user.use_method("Fine")
    user.window.workspace.sources.use(GLOSSARY, False)
    user.drop(vectors, source)
    user.infer("warfarin, zither, xqzt, drug")


class Hold:
    """Stops a job that the user can see at one of the points where it could be cancelled."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.jobs, self.checks, self.stage = None, 0, ""
        self.reached, self.released = threading.Event(), threading.Event()

    def arm(self, jobs, stage="", after=0):
        """Hold at the first check in a stage whose name starts with `stage`, or `after` later."""
        self.reached.clear()
        self.released.clear()
        self.jobs, self.checks, self.stage = jobs, after, stage

    def check(self, monitor):
        for job in self.jobs.shown if self.jobs else ():
            if job._monitor is monitor and (monitor._first.stage or job.title).startswith(
                self.stage
            ):
                self.checks -= 1
                if self.checks == -1:
                    self.reached.set()
                    self.released.wait()

    @property
    def is_holding(self):
        return self.reached.is_set() and not self.released.is_set()

    def wait(self):
        self.qtbot.waitUntil(self.reached.is_set, timeout=PATIENCE_MS)

    def release(self):
        self.jobs = None
        self.released.set()


@pytest.fixture
def hold(qtbot, monkeypatch):
    hold, check = Hold(qtbot), Monitor.check
    monkeypatch.setattr(Monitor, "check", lambda monitor: hold.check(monitor) or check(monitor))
    yield hold
    hold.release()

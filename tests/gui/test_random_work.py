"""Random work in the window's models, checked against a plain account of what must be kept.

Any job may be held at a point where it can be cancelled. The user then cancels it, or works on.
"""

import itertools
import random
import time
from contextlib import ExitStack

import pytest
from PySide6.QtWidgets import QApplication

from rarevec import Decision, GlossaryEntry, Monitor
from rarevec.project.storage import read_project, write_project
from rarevec.terms.glossary.compiling import Compiled
from rarevec.terms.glossary.concepts import Concept
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec_gui import dialogs
from rarevec_gui.jobs import Lane
from rarevec_gui.project_commands import ProjectCommands
from rarevec_gui.state.notices import Level
from rarevec_gui.state.words import Draft
from tests.gui.conftest import MEDICINE, PATIENCE_MS, new_workspace

GLOSSARY = object()
MEANWHILE = ("cancel", "add a word", "change the glossary", "wait")


def words_of(work):
    return {word: text for word, text in work.items() if word is not GLOSSARY}


class Driver:
    """`work` is what the window must show, and `files` what each file must hold.

    Work maps each word to its definition, and `GLOSSARY` to the glossary's edits.
    A file has work, and words that must have a result.
    """

    def __init__(self, chance, home, folder, hold, qtbot):
        self.chance, self.home, self.hold, self.qtbot = chance, home, hold, qtbot
        self.new_paths = (folder / f"{number}.rarevec" for number in itertools.count())
        self.new_words = (f"tablet{number}s" for number in itertools.count())
        self.files, self.orphans, self.questions, self.was_held = {}, {}, [], False
        self.stack, self.plan, self.answer = ExitStack(), None, None
        self.launch()

    def launch(self):
        self.stack.close()
        self.workspace = self.stack.enter_context(new_workspace(self.home, self.qtbot))
        self.workspace.autosave.timer.setInterval(10**9)
        self.commands, self.words = ProjectCommands(None, self.workspace), self.workspace.words
        self.work, self.inferred, self.path, self.seen = {}, set(), None, None
        self.workspace.launch()
        self.settle()

    def settle(self):
        deadline, quiet_turns = time.monotonic() + PATIENCE_MS / 1000, 0
        while quiet_turns < 5:  # One posted call may post another.
            assert time.monotonic() < deadline
            time.sleep(0.0005)
            QApplication.processEvents()
            is_still = self.hold.is_holding or self.workspace.jobs.is_idle
            quiet_turns = quiet_turns + 1 if is_still else 0

    def carry_out(self, start):
        """Returns whether it ran to its end, and was neither cancelled nor declined."""
        after, meanwhile = self.plan or (self.chance.randrange(40), self.chance.choice(MEANWHILE))
        self.was_held, is_whole, self.gave_up = False, True, False
        if meanwhile != "wait":
            self.hold.arm(self.workspace.jobs, after=after)
        start()
        while True:
            self.settle()
            if self.hold.is_holding:
                self.was_held = True
                if meanwhile == "cancel":
                    self.workspace.jobs.cancel_shown()
                    is_whole = False
                else:
                    self.change_glossary() if meanwhile == "change the glossary" else self.add()
                    self.gave_up = False  # That consent did not cover this word.
                self.hold.release()
            elif self.questions:
                answers = self.questions.pop()
                assert ("Save over it" in answers) <= (self.seen is not self.files.get(self.path))
                safe = [text for text in answers if text != "Save over it"]
                choice = self.answer or self.chance.choice([*safe, None])
                is_whole &= choice is not None
                self.gave_up = choice == "Don’t save"
                answers.get(choice, lambda: None)()
            else:
                self.hold.release()
                return is_whole

    def note_save(self, path):
        """A save holds the work as it was when the save began, and never replaces unseen work."""
        assert path not in self.files or (path == self.path and self.seen is self.files[path])
        self.files[path] = self.seen = self.saving
        self.path = path

    def require_kept(self):
        assert self.gave_up or self.work == self.files.get(self.path, ({}, set()))[0]

    def add(self):
        self.work[word := next(self.new_words)] = ""
        self.words.add_text(word)

    def edit(self):
        if words := words_of(self.work):
            self.words.select(word := self.chance.choice(list(words)))
            self.work[word] = " ".join(self.chance.sample(MEDICINE, 2))
            self.words.set_draft(Draft(word, self.work[word]))
            if self.chance.random() < 0.5:
                self.workspace.corrections.enter_draft()

    def change_glossary(self):
        """Type in an entry, decide on it, merge or split it, and perhaps undo and redo that."""
        glossary, history = self.workspace.glossary, self.workspace.corrections.undo_stack
        self.workspace.corrections.enter_draft()
        before, first, second = self.work.get(GLOSSARY), *self.chance.sample(MEDICINE, 2)
        edits, edit = before or GlossaryEdits(), EntryEdit((first,))
        if self.chance.random() < 0.5:
            compiled = Compiled(Concept(edit, []), GlossaryEntry(headword=first))
            for size in range(len(note := next(self.new_words))):
                glossary.type(compiled, "note", note[: size + 1])
            glossary.typing, after = None, edits.changed([edit], note=note)
        else:
            decided = edits.changed([edit], decision=self.chance.choice(list(Decision)))
            merged = edits.merged([edit, EntryEdit((second,))])
            after = self.chance.choice([decided, merged, edits.doubled(edit)])
            glossary.change("an entry", after)
        self.work[GLOSSARY] = after
        if after != edits and self.chance.random() < 0.5:
            history.undo()
            assert self.workspace.project.setup.glossary == edits
            history.redo()

    def infer(self):
        wanted = set(words_of(self.work))
        if self.carry_out(self.words.infer_pending):
            self.inferred |= wanted

    def save(self):
        self.carry_out(self.commands.save)

    def open(self):
        if self.files:
            path, opened = self.chance.choice(list(self.files)), []
            self.carry_out(lambda: self.commands.open(path, lambda: opened.append(path)))
            if opened:
                self.require_kept()
                self.take(self.files[path], path, self.files[path])

    def quit(self):
        closed = []
        self.carry_out(lambda: self.commands.quit(lambda: closed.append(True)))
        if closed:
            self.require_kept()
            self.launch()

    def crash(self):
        autosave = self.workspace.autosave
        autosave.timer.timeout.emit()
        self.settle()
        if (own := autosave._own) and own.path.exists():
            self.orphans[own.folder] = (dict(self.work), set(self.inferred)), self.path, self.seen
            own.lock.unlock()
            autosave._own = None
        else:
            self.gave_up = False
            self.require_kept()
        self.launch()

    def recover(self):
        offers = {each.about: each for each in self.workspace.notices.items if each.about}
        assert offers.keys() == self.orphans.keys()
        if offers:
            folder = self.chance.choice(sorted(offers, key=list(self.orphans).index))
            self.carry_out(offers[folder].remedy.apply)
            if (own := self.workspace.autosave._own) and own.folder == folder:
                self.require_kept()
                self.take(*self.orphans.pop(folder))

    def take(self, contents, path, seen):
        self.work, self.inferred, self.path, self.seen = (
            dict(contents[0]),
            set(contents[1]),
            path,
            seen,
        )

    def check(self):
        self.settle()
        entries = (state := self.workspace.session.snapshot()).words
        definitions = {word: entry.edits.definition for word, entry in entries.items()}
        assert definitions == words_of(self.work)
        assert state.setup.glossary == self.work.get(GLOSSARY, GlossaryEdits())
        assert all(entries[word].inference for word in self.inferred)
        assert self.workspace.session.path == self.path
        assert not [each for each in self.workspace.notices.items if each.level == Level.ERROR]
        for path, (work, inferred) in self.files.items():
            saved = read_project(path, Monitor())
            edits = {word: each.edits.definition for word, each in saved.work.items()}
            assert {word: edits.get(word, "") for word in saved.words} == words_of(work)
            assert saved.setup.glossary == work.get(GLOSSARY, GlossaryEdits())
            assert all(saved.work[word].senses for word in inferred)


@pytest.fixture
def driver(home, tmp_path, starter, hold, qtbot, monkeypatch):
    def ask(parent, question, details, answers, risky=None):
        driver.questions.append({**answers, **(risky or {})})

    def choose_output(parent, suggestion, then, *rest):
        then(next(driver.new_paths))

    def note_start(lane, title, *rest):
        if lane is driver.workspace.session.saving:
            driver.saving = dict(driver.work), set(driver.inferred)
        return submit(lane, title, *rest)

    def note_write(project, path, *rest):
        write_project(project, path, *rest)
        driver.note_save(path)

    driver, submit = Driver(random.Random(0), home, tmp_path, hold, qtbot), Lane.submit
    monkeypatch.setattr(dialogs, "ask", ask)
    monkeypatch.setattr(dialogs, "choose_output", choose_output)
    monkeypatch.setattr(Lane, "submit", note_start)
    monkeypatch.setattr("rarevec.project.storage.write_project", note_write)
    yield driver
    hold.release()
    driver.stack.close()


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_actions_loses_work(driver, seed):
    driver.chance.seed(seed)
    weights = {"add": 2, "edit": 2, "save": 2, "open": 2, "recover": 2}
    weights |= {"infer": 1, "crash": 1, "quit": 1, "change_glossary": 2}
    for action in driver.chance.choices(list(weights), list(weights.values()), k=80):
        getattr(driver, action)()
        driver.check()
    assert driver.files


@pytest.mark.parametrize("meanwhile", MEANWHILE[:2])
@pytest.mark.parametrize("action", ["infer", "save", "open", "quit", "recover"])
def test_nor_does_cancelling_or_working_on_at_any_point(driver, action, meanwhile):
    for point in itertools.count():
        driver.plan = (0, "wait")
        driver.launch()
        for step in ("add", "infer", "add", "save", "edit", *["crash"] * (action == "recover")):
            getattr(driver, step)()
        driver.plan, driver.answer = (point, meanwhile), "Save"
        getattr(driver, action)()
        driver.check()
        if not driver.was_held:
            break
        driver.files.clear()
        for folder in driver.orphans:
            (folder / "autosave.rarevec").unlink()
        driver.orphans.clear()
    assert point > 2

"""The changes that a user can make to the evidence and to the list, each of which can be undone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QUndoCommand, QUndoStack

from rarevec import Edits, Evidence, Hit, Meaning, SettingError
from rarevec.errors import counted
from rarevec.files.word_lists import split_typed_words
from rarevec.project.recipe import joined_edits
from rarevec.project.word_list import WordEntry
from rarevec.vectors.arrays import Longs
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.words import Words

_LONGEST_NAME = 30


class _Step(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text.replace("&", "&&"))  # A menu would take "&" for a shortcut's mark.
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()


class Corrections:
    def __init__(self, words: Words, notices: Notices) -> None:
        self.words = words
        self._notices = notices
        self.undo_stack = QUndoStack(words)
        words.project.replaced.connect(self.undo_stack.clear)
        words.leaving.connect(self.enter_draft)

    @property
    def edits(self) -> Edits:
        return self.words.selected.edits if self.words.selected else Edits()

    def use_hit(self, hit: Hit, used: bool) -> None:
        self._use("excluded_hits", hit, _quoted(hit.title or hit.snippet), used)

    def use_word(self, word: str, used: bool) -> None:
        self._use("excluded_words", word, _quoted(word), used)

    def use_evidence(self, evidence: Evidence, used: bool) -> None:
        self._use("excluded_evidence", evidence, evidence, used)

    def choose_meaning(self, meaning: Meaning) -> None:
        self._apply(f"the {meaning}'s meaning", replace(self.edits, meaning=meaning))

    def add_words(self, text: str) -> bool:
        """Add the typed related words. If the base lacks one, say so and add none."""
        self.enter_draft()
        edits, words = self.edits, split_typed_words(text)
        added = joined_edits(edits, Edits(added_words=tuple(words)))
        try:
            self.words.project.recipe.check_edits(added, edits)
        except SettingError as error:
            self._notices.withdraw(self)
            self._notices.post(Notice(Level.WARNING, str(error), topic=self))
            return False
        self._apply(f"add {_quoted(', '.join(words))}", added)
        return True

    def enter_draft(self) -> None:
        """Make what the user has typed the definition of the word that it was typed for."""
        if draft := self.words.draft:
            self.words.set_draft(None)
            if entry := self.words.entries.get(draft.word):
                edits = replace(entry.edits, definition=draft.definition.strip())
                self._apply("definition", edits, entry)

    def clear(self) -> None:
        self._apply("clear edits", Edits())

    def remove(self, numbers: Longs) -> None:
        """Take words off the list, by their numbers in it."""
        if len(numbers):
            first = _quoted(self.words.entries.words[numbers[0]])
            text = f"remove {first if len(numbers) == 1 else counted(len(numbers), 'word')}"
            change = partial(self.words.set_listed, numbers)
            self.undo_stack.push(_Step(text, partial(change, False), partial(change, True)))

    def _use(self, field: str, item: object, name: str, used: bool) -> None:
        excluded = getattr(self.edits, field)
        edits = replace(self.edits, **{field: excluded - {item} if used else excluded | {item}})
        self._apply(f"{'restore' if used else 'exclude'} {name}", edits)

    def _apply(self, text: str, edits: Edits, entry: WordEntry | None = None) -> None:
        if (entry := entry or self.words.selected) and edits != entry.edits:
            self._notices.withdraw(self)
            redo, undo = (partial(self.words.edit, entry.word, to) for to in (edits, entry.edits))
            self.undo_stack.push(_Step(f"{text} for {_quoted(entry.word)}", redo, undo))


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + '…'}”"

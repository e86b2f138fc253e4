"""The changes that a user can make to the evidence for the selected word."""

from dataclasses import replace

from rarevec import Edits, Hit
from rarevec.word_lists import split_typed_words
from rarevec_gui.state.base import Base
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.words import Words


class Corrections:
    def __init__(self, base: Base, words: Words, notices: Notices) -> None:
        self._base = base
        self._words = words
        self._notices = notices

    @property
    def edits(self) -> Edits:
        return self._words.selected.edits if self._words.selected else Edits()

    def use_hit(self, hit: Hit, used: bool) -> None:
        hits = self.edits.excluded_hits
        self._apply(replace(self.edits, excluded_hits=hits - {hit} if used else hits | {hit}))

    def use_word(self, word: str, used: bool) -> None:
        words = self.edits.excluded_words
        self._apply(replace(self.edits, excluded_words=words - {word} if used else words | {word}))

    def add_words(self, text: str) -> bool:
        """Add the typed related words. If the base lacks one, say so and add none."""
        edits, words = self.edits, split_typed_words(text)
        if lacking := [word for word in words if word not in (self._base.vectors or ())]:
            problem = f"The base lacks “{lacking[0]}”, so it cannot be a related word."
            self._notices.withdraw(self)
            self._notices.post(Notice(Level.WARNING, f"{problem} Try a commoner one.", topic=self))
            return False
        added = tuple(dict.fromkeys([*edits.added_words, *words]))
        excluded = edits.excluded_words.difference(words)
        self._apply(replace(edits, added_words=added, excluded_words=excluded))
        return True

    def define(self, definition: str) -> None:
        self._apply(replace(self.edits, definition=definition.strip()))

    def clear(self) -> None:
        self._apply(Edits())

    def _apply(self, edits: Edits) -> None:
        if self._words.selected and edits != self.edits:
            self._notices.withdraw(self)
            self._words.edit(self._words.selected, edits)

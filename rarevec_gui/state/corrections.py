"""The user's changes to the evidence, the list, synonyms and reading. Each can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QUndoCommand, QUndoStack

from rarevec import Edits, Evidence, Extra, Hit, Meaning, ReadOptions, SettingError
from rarevec.adaptation.sense_edits import with_choice, with_merged, with_name
from rarevec.errors import counted
from rarevec.files.queries import read_queries
from rarevec.files.word_lists import split_typed_words
from rarevec.inference.settings import SenseEdit
from rarevec.project.word_list import WordEntry
from rarevec.terms.review import Decision, typed_group, with_decision, with_group
from rarevec.terms.synonyms import SynonymGroup
from rarevec.vectors.arrays import Longs
from rarevec_gui.jobs import Call
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.words import Words

_LONGEST_NAME = 30
VERBS = {Decision.ACCEPTED: "accept", Decision.REJECTED: "reject", Decision.UNDECIDED: "reopen"}


class _Step(QUndoCommand):
    """Steps that follow each other and have the same `run` are undone as one."""

    def __init__(self, text: str, redo: Call, undo: Call, run: object = None) -> None:
        super().__init__(text.replace("&", "&&"))  # A menu would take "&" for a shortcut's mark.
        self._redo, self._undo, self._run = redo, undo, run

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()

    def id(self) -> int:
        return 0 if self._run else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if isinstance(other, _Step) and other._run is self._run:
            self._redo = other._redo
            return True
        return False


def _with_option(options: ReadOptions, option: str, value: object) -> ReadOptions:
    change: dict[str, Any] = {option: value}
    return replace(options, **change)


class Corrections:
    def __init__(self, words: Words, corpora: Corpora, notices: Notices) -> None:
        self.words = words
        self._corpora = corpora
        self._notices = notices
        self.undo_stack = QUndoStack(words)
        self.importing = words.project.new_lane()
        words.project.replaced.connect(self.undo_stack.clear)
        words.leaving.connect(self.enter_draft)

    @property
    def edits(self) -> Edits:
        return self.words.selected.edits if self.words.selected else Edits()

    def set_reading(self, entry: CorpusEntry, option: str, value: object, step: str) -> None:
        """Set a field of the corpus's `ReadOptions`. Raises `SettingError`."""

        def put(value: object) -> None:
            if found := self._corpora.find(path):
                self._corpora.set_options(found, _with_option(found.options, option, value))

        path, before = entry.path, getattr(entry.options, option)
        _with_option(entry.options, option, value)  # A bad value must not become a step.
        self.undo_stack.push(_Step(step, partial(put, value), partial(put, before)))

    def keep(self, entry: CorpusEntry, kind: Extra, is_kept: bool) -> None:
        kinds = {*entry.options.keep} - {kind} | ({kind} if is_kept else set())
        self.set_reading(entry, "keep", kinds, f"{'keep' if is_kept else 'leave out'} {kind}")

    def use_hit(self, hit: Hit, used: bool) -> None:
        self._use("excluded_hits", hit, quoted(hit.title or hit.snippet), used)

    def use_word(self, word: str, used: bool) -> None:
        self._use("excluded_words", word, quoted(word), used)

    def use_evidence(self, evidence: Evidence, used: bool) -> None:
        self._use("excluded_evidence", evidence, evidence, used)

    def set_hits(self, word: str, hits: tuple[Hit, ...]) -> None:
        """The user may have selected another word since asking for them."""
        self.enter_draft()
        if entry := self.words.entries.get(word):
            step = f"{'add' if hits else 'remove'} Wikipedia's results"
            self._apply(step, replace(entry.edits, added_hits=hits), entry)

    def choose_meaning(self, meaning: Meaning) -> None:
        self._apply(f"the {meaning}'s meaning", replace(self.edits, meaning=meaning))

    def name_sense(self, word: str, sense: SenseEdit, name: str) -> None:
        """The user may have selected another word since typing the name."""
        if entry := self.words.entries.get(word):
            self._apply("a sense's name", with_name(entry.edits, sense, name), entry)

    def merge_senses(self, senses: Sequence[SenseEdit]) -> None:
        self._apply("merge senses", with_merged(self.edits, senses))

    def choose_sense(self, sense: SenseEdit) -> None:
        self._apply("choose a sense", with_choice(self.edits, sense))

    def reset_senses(self) -> None:
        self._apply("reset senses", replace(self.edits, senses=()))

    def add_words(self, text: str) -> bool:
        """Add the typed related words. If the base lacks one, say so and add none."""
        self.enter_draft()
        try:
            self.edit(filter(None, [self.words.selected]), related=text)
        except SettingError as error:
            self._notices.withdraw(self)
            self._notices.post(Notice(Level.WARNING, str(error), topic=self))
            return False
        return True

    def edit(
        self, entries: Iterable[WordEntry], definition: str | None = None, related: str = ""
    ) -> None:
        """Give each word any `definition`, and add the `related` words. Raises `SettingError`."""
        words, changes = split_typed_words(related), {}
        for entry in entries:
            edits = entry.edits.joined(Edits(added_words=tuple(words)))
            if definition is not None:
                edits = replace(edits, definition=definition.strip())
            self.words.project.recipe.check_edits(edits, entry.edits)
            changes[entry.word] = edits
        self._apply_to(f"add {quoted(', '.join(words))}" if words else "definition", changes)

    def decide(self, numbers: Longs, decision: Decision, then_select: str) -> None:
        if len(numbers):
            self.enter_draft()
            entries = self.words.entries
            before = {old: numbers[entries.decided(old)[numbers]] for old in Decision}
            redo = partial(self.words.decide, {decision: numbers}, then_select)
            undo = partial(self.words.decide, before, entries.words[numbers[0]])
            self.undo_stack.push(_Step(f"{VERBS[decision]} {self._named(numbers)}", redo, undo))

    def decide_on_groups(self, groups: Sequence[SynonymGroup], decision: Decision) -> None:
        if groups:
            reviews = with_decision(self.words.project.setup.synonyms, groups, decision)
            first = quoted(", ".join(groups[0].terms))
            named = first if len(groups) == 1 else counted(len(groups), "group")
            self.change_setup(f"{VERBS[decision]} {named}", synonyms=reviews)

    def type_group(
        self, terms: Sequence[str], instead_of: SynonymGroup | None, *, is_one_way: bool = False
    ) -> SynonymGroup:
        """Raises `SettingError` for terms that make no group."""
        group = typed_group(terms, is_one_way=is_one_way)
        reviews = with_group(self.words.project.setup.synonyms, group, instead_of)
        text = f"{'edit' if instead_of else 'add'} {quoted(', '.join(group.terms))}"
        self.change_setup(text, synonyms=reviews)
        return group

    def import_queries(self, path: Path, options: ReadOptions) -> None:
        """They replace the project's."""

        def keep(queries: list[str]) -> None:
            self.change_setup("import queries", queries=tuple(queries))

        self.importing.start_over()
        self.importing.submit(f"Reading {path.name}", partial(read_queries, path, options), keep)

    def remove_queries(self) -> None:
        self.change_setup("remove the queries", queries=())

    def enter_draft(self) -> None:
        """Make what the user has typed the definition of the word that it was typed for."""
        if draft := self.words.draft:
            self.words.set_draft(None)
            if entry := self.words.entries.get(draft.word):
                edits = replace(entry.edits, definition=draft.definition.strip())
                self._apply("definition", edits, entry)

    def clear(self) -> None:
        self._apply("clear edits", Edits())

    def clear_each(self, entries: Iterable[WordEntry]) -> None:
        self._apply_to("clear edits", {entry.word: Edits() for entry in entries})

    def remove(self, numbers: Longs) -> None:
        """Take words off the list, by their numbers in it."""
        if len(numbers):
            text = f"remove {self._named(numbers)}"
            change = partial(self.words.set_listed, numbers)
            self.undo_stack.push(_Step(text, partial(change, False), partial(change, True)))

    def _use(self, field: str, item: object, name: str, used: bool) -> None:
        excluded = getattr(self.edits, field)
        edits = replace(self.edits, **{field: excluded - {item} if used else excluded | {item}})
        self._apply(f"{'restore' if used else 'exclude'} {name}", edits)

    def _apply(self, text: str, edits: Edits, entry: WordEntry | None = None) -> None:
        if entry := entry or self.words.selected:
            self._apply_to(text, {entry.word: edits})

    def _apply_to(self, text: str, edits: Mapping[str, Edits]) -> None:
        entries = self.words.entries
        if after := {word: new for word, new in edits.items() if new != entries[word].edits}:
            self._notices.withdraw(self)
            before = {word: entries[word].edits for word in after}
            redo, undo = (partial(self.words.edit, by_word) for by_word in (after, before))
            named = self._named([entries.numbers[word] for word in after])
            self.undo_stack.push(_Step(f"{text} for {named}", redo, undo))

    def change_setup(self, text: str, run: object = None, **after: object) -> None:
        """Change fields of the project's setup."""
        project = self.words.project
        before = {name: getattr(project.setup, name) for name in after}
        redo, undo = (partial(project.change, **fields) for fields in (after, before))
        self.undo_stack.push(_Step(text, redo, undo, run))

    def _named(self, numbers: Longs | Sequence[int]) -> str:
        first = quoted(self.words.entries.words[numbers[0]])
        return first if len(numbers) == 1 else counted(len(numbers), "word")


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + '…'}”"

"""Choosing the lexicon, and editing the stop words and the noise words."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from rarevec.files.word_lists import split_typed_words
from rarevec.inference.settings import language_of
from rarevec.project.inputs import InputKind
from rarevec.text.language import get_language
from rarevec_gui.commands import Commands
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Label, column, row
from rarevec_gui.widgets.chooser import Chooser

_LEXICONS = {
    "By language: WordNet for English, else none": None,
    "WordNet": "wordnet",
    "None: every word has one sense": "none",
}


class WordListEditor(QWidget):
    def __init__(
        self, title: str, note: str, apply: Callable[[frozenset[str] | None], object]
    ) -> None:
        super().__init__()
        self._shown: frozenset[str] | None = None
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(title)
        self.apply = Button("Apply", lambda: apply(self._typed))
        self.reset = Button("Restore", lambda: apply(None), "Go back to the language's own list")
        self.text.textChanged.connect(lambda: self.apply.setEnabled(self._typed != self._shown))
        explanation = Label(note, "muted", wrap=True)
        buttons = row(None, self.reset, self.apply)
        heading = Label(title, "section")
        self.setLayout(column(heading, explanation, self.text, buttons, grow=self.text))

    def show_words(self, words: frozenset[str], *, is_usual: bool) -> None:
        self.reset.setEnabled(not is_usual)
        if words != self._shown:  # Writing them again would wipe out what is half typed.
            self._shown = words
            self.text.setPlainText(", ".join(sorted(words)))

    @property
    def _typed(self) -> frozenset[str]:
        return frozenset(" ".join(split_typed_words(self.text.toPlainText())).split())


class LexiconTab(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.lexicon = Chooser("Lexicon", "What says how many senses a word has")
        self.lexicon.setMinimumContentsLength(36)
        self.lexicon.chosen.connect(workspace.sources.use_lexicon)
        self.stop_words = WordListEditor(
            "Stop words",
            "They are never taken as evidence.",
            lambda words: self._set_lists(stop_words=words),
        )
        self.noise_words = WordListEditor(
            "Noise words",
            "A title with one of these is dropped.",
            lambda words: self._set_lists(noise_words=words),
        )
        note = Label(
            "A word with many senses says little about a new word, so it counts for less among the "
            "related words. Your own lexicon can be MeSH (XML), Tongyici Cilin, or a table with a "
            "word and its number of senses in each row.",
            "muted",
            wrap=True,
        )
        lists = row(self.stop_words, self.noise_words)
        lists.setSpacing(24)
        lists.setContentsMargins(0, 12, 0, 0)
        add = Button("Add file…", commands.add_source_file)
        self.setLayout(
            column(row(Label("Lexicon"), self.lexicon, add, None), note, lists, grow=lists)
        )
        workspace.project.changed.connect(self._refresh)
        self._refresh()

    def _set_lists(self, **lists: frozenset[str] | None) -> None:
        project = self._workspace.project
        project.change_recipe(settings=replace(project.recipe.settings, **lists))  # type: ignore[arg-type]

    def _refresh(self) -> None:
        recipe, kinds = self._workspace.project.recipe, (InputKind.DICTIONARY, InputKind.LEXICON)
        files = (each for each in (*recipe.sources, recipe.lexicon) if each and each.path)
        offered = _LEXICONS | {each.name: str(each.path) for each in files if each.kind in kinds}
        self.lexicon.show_value(str(recipe.lexicon.key) if recipe.lexicon else None, offered)
        usual, own = get_language(recipe.settings.language), language_of(recipe.settings)
        self.stop_words.show_words(own.stop_words, is_usual=own.stop_words == usual.stop_words)
        self.noise_words.show_words(own.noise_words, is_usual=own.noise_words == usual.noise_words)

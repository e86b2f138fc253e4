"""The Sources page: where evidence comes from, the lexicon, and downloads."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from rarevec import OnlineOptions, RareVecError, SettingError
from rarevec.downloads.catalogue import Item, ItemKind
from rarevec.files.word_lists import split_typed_words
from rarevec.inference.settings import language_of
from rarevec.project.recipe import Recipe
from rarevec.project.refs import (
    WORDNET,
    BuiltInRef,
    DictionaryRef,
    FileRef,
    Ref,
    ServiceRef,
    ZimRef,
    title_of_source,
)
from rarevec.search.choosing import SERVICES, installed_plugins, kind_of, open_service
from rarevec.text.language import get_language
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.state.sources import USUAL_SOURCES, Downloads, Sources
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Chooser, Entry, FormDialog, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, ProgressBar, described, redraw_on
from rarevec_gui.widgets.layouts import column, row, tabbed
from rarevec_gui.widgets.table import Table, TableModel

_ANSWERS = {"Use them again": "use", "Use only them (offline)": "offline", "Ask afresh": "refresh"}
_ANSWERS_HELP = (
    "Answers are kept on this computer, so that an interrupted batch goes on where it stopped and "
    "a result can be made again without a connection."
)
_PRIVATE = "Nothing leaves this computer. Tick an online source to find evidence for more words."
_SENDING = "The words that you infer, and some of their parts, are sent to {}."
_CONTACT = "Sent with each search. Wikipedia answers 20 times as fast when it has one."
_ADD_ON = "An add-on, which may send your words anywhere"
_GOOD_FOR = {
    "glossary": "Keywords of English definitions, from dictionaries and Wikipedia",
    "wordnet": "Definitions and synonyms of English",
    DictionaryRef: "Definitions and synonyms",
    ZimRef: "The articles of a ZIM file",
    "wikipedia": "Names and technical terms",
    "wiktionary": "Slang, inflections and common misspellings",
    "europepmc": "Drugs, genes and diseases, from the abstracts of articles",
    "baidu": "The Chinese web. It soon asks for a captcha, and RareVec then stops",
    "searxng": "The whole web, through your own search server",
    "mediawiki": "The pages of this wiki",
}
_CODE = "The code stands before wikipedia.org in the address of that language's site."
_LEXICON_HELP = (
    "A word with many senses says little about a new word, so it counts for less among the related "
    "words. Your own lexicon can be MeSH (XML), Tongyici Cilin, or a table with a word and its "
    "number of senses in each row."
)
_LEXICONS = {
    "By language: a starter's own, WordNet or none": None,
    "WordNet": "wordnet",
    "None: every word has one sense": "none",
}
_ITEM_KINDS = {
    ItemKind.VECTORS: "Base vectors",
    ItemKind.PAIRS: "Benchmark",
    ItemKind.WORDNET: "Dictionary",
}


class SourcesPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self.search = SearchTab(workspace, commands)
        self.lexicon = LexiconTab(workspace, commands)
        self.downloads = DownloadsTab(workspace.downloads)
        tabs = {"Search": self.search, "Lexicon": self.lexicon, "Downloads": self.downloads}
        self.tabs = tabbed("Kinds of source", tabs, (12, 12, 12, 12))
        self.setLayout(column(Label("Sources", "title"), self.tabs, grow=self.tabs))


class SearchTab(QWidget):
    """Choosing what is searched for evidence, and how online sources are asked."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self._sources = sources = workspace.sources
        self.table = Table("Sources", TableModel(_COLUMNS, lambda each: each.is_used is None))
        self.privacy = ElidedLabel(lines=2)
        self.remove = Button("Remove", self._remove, "Take it off the list. A file is kept.")
        self.add_online = Button(
            "Add online source…",
            lambda: dialogs.show(AddOnlineDialog(self, sources)),
            "Your own SearXNG, any MediaWiki site, or Wikipedia in another language",
        )
        add_file = Button(
            "Add file…", commands.add_source_file, "A Kiwix ZIM file, MeSH, or Tongyici Cilin"
        )
        self.contact = Entry("Contact", "Your e-mail address (optional)")
        self.contact.editingFinished.connect(self._set_contact)
        self.contact_note = Label(_CONTACT, "muted", wrap=True)
        self.answers = Chooser("Earlier answers", _ANSWERS_HELP, letters=18)
        self.answers.chosen.connect(self._set_answers)
        buttons = row(self.privacy, self.remove, add_file, self.add_online, grow=self.privacy)
        contact = (Label("Contact"), self.contact, self.contact_note)
        online = row(*contact, Label("Earlier answers"), self.answers, grow=self.contact_note)
        self.contact.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        section = Label("Online sources", "section")
        self.setLayout(column(self.table, buttons, section, online, grow=self.table))
        self.table.selection_changed.connect(self._refresh_buttons)
        self.contact.setText(sources.online.contact)
        redraw_on(self._refresh, workspace.corpora.changed)

    def _refresh(self) -> None:
        rows, online = source_rows(self._workspace), self._sources.online
        place = self.table.currentIndex()
        self.table.items.set_rows(rows)
        self.table.setCurrentIndex(self.table.items.index(place.row(), place.column()))
        names = [each.name for each in rows if each.is_online and each.is_used]
        if not names:
            self.privacy.show_as("muted", _PRIVATE)
        elif online.offline:
            self.privacy.show_as("muted", "Nothing is sent: only earlier answers are used.")
        else:
            self.privacy.show_as("caution", _SENDING.format(" and ".join(names)))
        mode = "offline" if online.offline else "refresh" if online.refresh else "use"
        self.answers.show_value(mode, _ANSWERS)
        self._refresh_buttons()

    def _refresh_buttons(self) -> None:
        self.remove.setEnabled(any(each.remove for each in self.table.selected_rows()))

    def _remove(self) -> None:
        for remove in filter(None, (each.remove for each in self.table.selected_rows())):
            remove()

    def _set_contact(self) -> None:
        try:
            self._sources.set_online(replace(self._sources.online, contact=self.contact.text()))
        except SettingError as error:
            self.contact_note.show_as("caution", str(error))
        else:
            self.contact_note.show_as("muted", _CONTACT)

    def _set_answers(self, mode: str) -> None:
        online = replace(self._sources.online, offline=mode == "offline", refresh=mode == "refresh")
        self._sources.set_online(online)


@dataclass(frozen=True)
class SourceRow:
    """A source of whatever kind, as a row that can be ticked."""

    name: str
    note: str
    is_used: bool | None
    """`None` if it cannot be searched now."""
    use: Callable[[bool], object] = field(compare=False)
    remove: Callable[[], object] | None = field(default=None, compare=False)
    is_online: bool = False
    subject: object = None
    """What `use` acts on, where two rows might otherwise look the same."""


_COLUMNS: list[Column[SourceRow]] = [
    Column(
        "Search",
        lambda each: each.is_used,
        help="The results of all ticked sources are merged",
        on_tick=lambda each, is_used: each.use(is_used),
    ),
    Column("Source", lambda each: each.name),
    Column("Where", lambda each: "Online" if each.is_online else "This computer"),
    Column("Good for", lambda each: each.note, stretch=True),
]


def source_rows(workspace: Workspace) -> list[SourceRow]:
    corpora, sources = workspace.corpora, workspace.sources
    rows = []
    for entry in corpora.entries:
        note = "Cannot be read" if entry.problem else "Your own text"
        is_used = None if entry.problem else entry.source.is_used
        use = partial(corpora.use_for_search, entry)
        rows.append(SourceRow(entry.name, note, is_used, use, subject=entry))
    return rows + [_row(each, workspace.project.recipe, sources) for each in sources.offered]


def _row(source: Ref, recipe: Recipe, sources: Sources) -> SourceRow:
    obstacle, is_online = _obstacle(source, recipe), isinstance(source, ServiceRef)
    kind = type(source) if isinstance(source, FileRef) else kind_of(source.name)
    good_for = _GOOD_FOR.get(kind, _ADD_ON)
    is_usual = any(source.key == usual.key for usual in USUAL_SOURCES)
    return SourceRow(
        _title(source, recipe.settings.language),
        obstacle or good_for,
        None if obstacle else source.is_used,
        partial(sources.use, source),
        None if is_usual else partial(sources.remove, source),
        is_online,
        source.key,
    )


def _obstacle(source: Ref, recipe: Recipe) -> str:
    if type(source) is FileRef:
        return "Numbers of senses only. See the Lexicon tab"
    if isinstance(source, BuiltInRef) and source.is_default and not recipe.pack.has_glossary:
        return "It has only English words"
    if source.key not in recipe.absent:
        return ""
    is_wordnet = source.key == WORDNET.key
    return "Not installed. See the Downloads tab" if is_wordnet else "Not found"


def _title(source: Ref, language: str) -> str:
    """The name that its hits carry. An add-on is not loaded just to ask."""
    with suppress(RareVecError):
        if isinstance(source, ServiceRef) and kind_of(source.name) in SERVICES:
            return open_service(source.name, language, OnlineOptions()).name
    return title_of_source(source.name)


class _Kind(NamedTuple):
    name: str
    title: str
    asks_for: str
    example: str
    note: str


_KINDS = [
    _Kind(
        "searxng",
        "SearXNG (the whole web)",
        "Address",
        "http://localhost:8888",
        "A search server that you or your organisation run. Its settings must allow JSON, which "
        "most public ones do not.",
    ),
    _Kind(
        "mediawiki",
        "Any MediaWiki site",
        "Address",
        "https://wiki.example.org/w/api.php",
        "The wiki's page Special:Version gives the address of its api.php.",
    ),
    _Kind("wikipedia", "Wikipedia in another language", "Language", "de", _CODE),
    _Kind("wiktionary", "Wiktionary in another language", "Language", "de", _CODE),
]


class AddOnlineDialog(FormDialog):
    def __init__(self, parent: QWidget, sources: Sources) -> None:
        self._sources = sources
        self._kinds = _KINDS + [
            _Kind(name, f"{name} (add-on)", "Setting", "", "See the add-on's own manual.")
            for name in installed_plugins()
        ]
        self.kind = drop_down("Kind", [kind.title for kind in self._kinds])
        self.argument, self._asks_for = Entry("Address", ""), Label()
        self.note = Label(role="muted", wrap=True)
        self.note.setMinimumHeight(4 * self.note.fontMetrics().lineSpacing())
        form = QFormLayout()
        form.addRow(Label("Kind"), self.kind)
        form.addRow(self._asks_for, self.argument)
        form.addRow(Label(), self.note)
        super().__init__(parent, "Add an online source", [form], self._add, "Add")
        redraw_on(self._show_kind, self.kind.currentIndexChanged)
        self.argument.setFocus()

    def _show_kind(self) -> None:
        kind = self._kinds[self.kind.currentIndex()]
        self._asks_for.setText(kind.asks_for)
        self.argument.setAccessibleName(kind.asks_for)
        self.argument.setPlaceholderText(kind.example)
        self.note.setText(kind.note)

    def _add(self) -> None:
        kind, argument = self._kinds[self.kind.currentIndex()], self.argument.text().strip()
        self._sources.add_online(f"{kind.name}:{argument}" if argument else kind.name)


class WordListEditor(QWidget):
    def __init__(
        self, title: str, note: str, apply: Callable[[frozenset[str] | None], object]
    ) -> None:
        super().__init__()
        self._shown: frozenset[str] | None = None
        self.text = described(QPlainTextEdit(tabChangesFocus=True), title)
        self.apply = Button("Apply", lambda: apply(self._typed))
        self.reset = Button("Restore", lambda: apply(None), "Go back to the language's own list")
        self.text.textChanged.connect(lambda: self.apply.setEnabled(self._typed != self._shown))
        texts = (Label(title, "section"), Label(note, "muted", wrap=True), self.text)
        self.setLayout(column(*texts, row(None, self.reset, self.apply), grow=self.text))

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
        self.lexicon = Chooser("Lexicon", "What says how many senses a word has", letters=36)
        self.lexicon.chosen.connect(workspace.sources.use_lexicon)
        self.stop_words = WordListEditor(
            "Stop words", "They are never taken as evidence.", partial(self._set_list, "stop_words")
        )
        self.noise_words = WordListEditor(
            "Noise words",
            "A title with one of these is dropped.",
            partial(self._set_list, "noise_words"),
        )
        lists = row(self.stop_words, self.noise_words, gap=24, margins=(0, 12, 0, 0))
        add = Button("Add file…", commands.add_source_file)
        choice = row(Label("Lexicon"), self.lexicon, add, None)
        self.setLayout(column(choice, Label(_LEXICON_HELP, "muted", wrap=True), lists, grow=lists))
        redraw_on(self._refresh, workspace.project.changed)

    def _set_list(self, name: str, words: frozenset[str] | None) -> None:
        project, change = self._workspace.project, {name: words}
        project.change_recipe(settings=replace(project.recipe.settings, **change))  # type: ignore[arg-type]

    def _refresh(self) -> None:
        recipe = self._workspace.project.recipe
        files = (file for file in recipe.files if type(file) in (DictionaryRef, FileRef))
        offered = _LEXICONS | {file.name: str(file.path) for file in files}
        self.lexicon.show_value(str(recipe.lexicon.key) if recipe.lexicon else None, offered)
        usual, own = get_language(recipe.settings.language), language_of(recipe.settings)
        self.stop_words.show_words(own.stop_words, is_usual=own.stop_words == usual.stop_words)
        self.noise_words.show_words(own.noise_words, is_usual=own.noise_words == usual.noise_words)


class DownloadsTab(QWidget):
    def __init__(self, downloads: Downloads) -> None:
        super().__init__()
        self._downloads = downloads
        self.table = Table("Downloads", self._columns(), single=True)
        self.table.items.set_rows(downloads.items)
        self.note = Label(role="muted", wrap=True)
        self.progress = ProgressBar()
        self.cancel = Button("Cancel", self._cancel)
        self.get = Button("Download", lambda: downloads.use(self._item), primary=True)
        footer = row(self.note, self.progress, self.cancel, self.get, grow=self.note)
        self.setLayout(column(self.table, footer, grow=self.table))
        self.table.selectRow(0)
        redraw_on(self._refresh, downloads.changed, self.table.selectionModel().currentChanged)

    @property
    def _item(self) -> Item:
        return self._downloads.items[self.table.currentIndex().row()]

    def _columns(self) -> list[Column[Item]]:
        return [
            Column("Kind", lambda item: _ITEM_KINDS[item.kind]),
            Column("Contents", lambda item: item.description, stretch=True),
            Column("MB", lambda item: item.megabytes, ",", "The size of the download, roughly"),
            Column("Licence", lambda item: item.licence),
            Column("Status", self._status),
        ]

    def _status(self, item: Item) -> str:
        if job := self._downloads.job_of(item):
            progress = job.progress
            return f"{progress.done / progress.total:.0%}" if progress.total else "Waiting…"
        return "Downloaded" if self._downloads.is_here(item) else ""

    def _refresh(self) -> None:
        self.table.items.refresh()
        item = self._item
        job, is_here = self._downloads.job_of(item), self._downloads.is_here(item)
        origin = f"It is fetched from its publisher, at {urlsplit(item.url).hostname}."
        self.note.setText("It is on this computer." if is_here else origin)
        self.get.setText("Open" if is_here else "Download")
        self.get.setEnabled(not job and not (is_here and item.kind == ItemKind.WORDNET))
        for widget in (self.progress, self.cancel):
            widget.setVisible(job is not None)
        if job:
            self.progress.show_progress(job.progress)

    def _cancel(self) -> None:
        if job := self._downloads.job_of(self._item):
            job.cancel()

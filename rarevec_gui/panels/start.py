"""The first screen: the jobs, each with a way to begin on the user's texts or on a sample."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from rarevec.samples import SUGGESTED_WORD, Sample
from rarevec_gui.commands import Commands
from rarevec_gui.jobs import Call
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import boxed, column, framed, row
from rarevec_gui.wording import plain_caption

_JOBS = {
    Sample.VECTORS: (
        "Vectors for my texts",
        "Vectors for your jargon, names and phrases, in a general model. For gensim or spaCy.",
    ),
    Sample.WORD: (
        "Look into one word",
        "See a rare word get its vector: what was found, what counted, and each step of tuning.",
    ),
    Sample.GLOSSARY: (
        "A glossary",
        "The terms that your texts introduce, with definitions and examples. For Excel or TBX.",
    ),
    Sample.SEARCH: (
        "Search and synonyms",
        "Search your texts by meaning, and make a synonym file for Solr or Elasticsearch.",
    ),
    Sample.COMPARE: (
        "Compare",
        "Follow words through years or groups, or find those that two sides use differently.",
    ),
}
_COLUMNS = 3
_MOST_RECENT = 4
_WIDEST = 1200
"""Pixels. On a large screen, the tiles stay together."""
_MARGINS = 18, 16, 12, 16
_DROPPABLE = "Drop documents, spreadsheets, web pages, archives or folders anywhere on this window."


class StartPanel(QWidget):
    def __init__(
        self, workspace: Workspace, commands: Commands, begin: Callable[[Sample], None]
    ) -> None:
        """`begin` turns to a job, once there is text for it."""
        super().__init__()
        self._workspace = workspace
        self.entry = Entry("Word to look into", f"Such as {SUGGESTED_WORD}")
        self.entry.returnPressed.connect(partial(begin, Sample.WORD))
        self.first_box = self.entry
        self.own, self.samples = dict[Sample, Button](), dict[Sample, Button]()
        tiles = [self._tile(job, commands, partial(begin, job)) for job in _JOBS]
        self._recent = [
            Button("", partial(self._open_recent, at), role="link") for at in range(_MOST_RECENT)
        ]
        opening = Button("Open a project or any file…", commands.open_anything, role="link")
        links = (row(link, None) for link in (*self._recent, opening))
        going_on = column(Label("Go on with", "section"), *links, None, gap=0, margins=_MARGINS)
        grid = QGridLayout()
        for at, tile in enumerate([*tiles, boxed(going_on)]):
            grid.addWidget(tile, *divmod(at, _COLUMNS))
            grid.setColumnStretch(at % _COLUMNS, 1)
        grid.setSpacing(16)
        grid.setContentsMargins(0, 12, 0, 0)
        self.texts = ElidedLabel("muted")
        self.folder = Button("Choose a folder…", commands.add_folder, role="link")
        texts = row(self.texts, self.folder, grow=self.texts)
        content = boxed(column(Label("What would you like to do?", "title"), texts, grid))
        content.setMaximumWidth(_WIDEST)
        content.setMinimumHeight(28 * self.fontMetrics().height())
        middle = row(None, content, None, margins=(16, 0, 16, 0), grow={content: 100})
        self.setLayout(column(None, middle, None))
        redraw_on(self._refresh, workspace.preferences.recent_changed, workspace.corpora.changed)

    def _tile(self, job: Sample, commands: Commands, begin: Call) -> QWidget:
        (title, purpose), is_word = _JOBS[job], job == Sample.WORD
        own = Button("Go", begin if is_word else partial(commands.with_texts, begin), primary=True)
        sample = Button("Try the sample", partial(commands.open_sample, job), role="link")
        self.own[job] = described(own, title)
        self.samples[job] = described(sample, f"{title}: try the sample")
        buttons = row(self.entry, own, sample) if is_word else row(own, None, sample)
        texts = Label(title, "title"), Label(purpose, wrap=True)
        return framed("tile", column(*texts, None, buttons, margins=_MARGINS))

    def _open_recent(self, place: int) -> None:
        self._workspace.opener.open([self._workspace.preferences.recent[place]])

    def _refresh(self) -> None:
        names = ", ".join(entry.name for entry in self._workspace.corpora.own)
        self.texts.setText(f"Your texts: {names}. Choose a job." if names else _DROPPABLE)
        for job, button in self.own.items():
            button.setText("Go" if names or job == Sample.WORD else "Choose files…")
        recent = self._workspace.preferences.recent
        for at, link in enumerate(self._recent):
            link.setVisible(at < len(recent))
            link.setText(plain_caption(recent[at].name) if at < len(recent) else "Recent file")

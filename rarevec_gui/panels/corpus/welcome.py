"""What a new project shows: the three ways to begin, and recent files."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from rarevec_gui.commands import Commands
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.theme import application_icon
from rarevec_gui.widgets.basics import Button, Entry, Label, boxed, column, row
from rarevec_gui.wording import plain_caption

_WIDTH = 520
_MOST_RECENT = 4


class Welcome(QFrame):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.setObjectName("placeholder")
        icon = Label()
        icon.setPixmap(application_icon().pixmap(56))
        self.entry = Entry("Word to try", "Type a rare word, such as hepatectomy")
        self.entry.returnPressed.connect(self._try_word)
        texts = (
            icon,
            Label("Good vectors for rare and unseen words", "title"),
            Label("Drop your texts here", "section"),
            Label(
                "Documents, spreadsheets, web pages, archives or whole folders. Vectors, word "
                "lists, rated pairs and projects can be dropped anywhere too.",
                "muted",
                wrap=True,
            ),
        )
        attempt = Label("Or try one word", "section")
        self._recent_heading = Label("Recent", "section")
        for label in (*texts, attempt, self._recent_heading):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._recent = column()
        self._recent.setSpacing(0)
        self._links: list[Button] = []
        sample = Button("Open sample", commands.open_sample, "An excerpt of Wikipedia")
        content = column(
            *texts,
            row(None, Button("Open files…", commands.open_anything, primary=True), sample, None),
            attempt,
            row(self.entry, Button("Infer", self._try_word), grow=self.entry),
            self._recent_heading,
            self._recent,
        )
        for heading in (texts[2], attempt, self._recent_heading):
            content.insertSpacing(content.indexOf(heading), 18)
        middle = boxed(content)
        middle.setFixedWidth(_WIDTH)
        self.setLayout(column(None, row(None, middle, None), None))
        workspace.preferences.recent_changed.connect(self._show_recent)
        self._show_recent()

    def _try_word(self) -> None:
        self._workspace.words.try_text(self.entry.text())
        self.entry.clear()

    def _show_recent(self) -> None:
        for link in self._links:
            link.hide()
            link.deleteLater()
        self._links = [
            Button(
                plain_caption(path.name), partial(self._workspace.opener.open, [path]), str(path)
            )
            for path in self._workspace.preferences.recent[:_MOST_RECENT]
        ]
        for link in self._links:
            link.setProperty("role", "link")
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignCenter)
        self._recent_heading.setVisible(bool(self._links))

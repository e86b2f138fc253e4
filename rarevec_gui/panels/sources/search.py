"""Choosing what is searched for evidence, and how online sources are asked."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from rarevec import SettingError
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.panels.sources.adding import AddOnlineDialog
from rarevec_gui.panels.sources.rows import SourceRow, source_rows
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Entry, Label, column, row
from rarevec_gui.widgets.chooser import Chooser
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel

_ANSWERS = {"Use them again": "use", "Use only them (offline)": "offline", "Ask afresh": "refresh"}
_PRIVATE = "Nothing leaves this computer. Tick an online source to find evidence for more words."
_SENDING = "The words that you infer, and some of their parts, are sent to {}."
_CONTACT = "Sent with each search. Wikipedia answers 20 times as fast when it has one."


class SearchTab(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self._sources = sources = workspace.sources
        self.table = Table("Sources", TableModel(_columns(), lambda each: each.is_used is None))
        self.privacy = Label(wrap=True)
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
        self.answers = Chooser(
            "Earlier answers",
            "Answers are kept on this computer, so that an interrupted batch goes on where it "
            "stopped and a result can be made again without a connection.",
        )
        self.answers.setMinimumContentsLength(18)
        self.answers.chosen.connect(self._set_answers)
        buttons = row(self.privacy, self.remove, add_file, self.add_online, grow=self.privacy)
        online = row(
            Label("Contact"),
            self.contact,
            self.contact_note,
            Label("Earlier answers"),
            self.answers,
            grow=self.contact_note,
        )
        self.contact.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        section = Label("Online sources", "section")
        self.setLayout(column(self.table, buttons, section, online, grow=self.table))
        workspace.corpora.changed.connect(self._refresh)
        self.table.selectionModel().selectionChanged.connect(self._refresh_buttons)
        self.contact.setText(sources.online.contact)
        self._refresh()

    def _refresh(self) -> None:
        rows, online = source_rows(self._workspace), self._sources.online
        place = self.table.currentIndex()
        self.table.items.set_rows(rows)
        self.table.setCurrentIndex(self.table.items.index(place.row(), place.column()))
        names = [each.name for each in rows if each.is_online and each.is_used]
        is_sending = bool(names) and not online.offline
        self.privacy.setText(_SENDING.format(" and ".join(names)) if is_sending else _PRIVATE)
        if names and online.offline:
            self.privacy.setText("Nothing is sent: only earlier answers are used.")
        self.privacy.set_role("caution" if is_sending else "muted")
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
            self.contact_note.setText(str(error))
            self.contact_note.set_role("caution")
        else:
            self.contact_note.setText(_CONTACT)
            self.contact_note.set_role("muted")

    def _set_answers(self, mode: str) -> None:
        online = replace(self._sources.online, offline=mode == "offline", refresh=mode == "refresh")
        self._sources.set_online(online)


def _columns() -> list[Column[SourceRow]]:
    return [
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

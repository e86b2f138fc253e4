"""The catalogue of vectors, WordNet and benchmark sets."""

from urllib.parse import urlsplit

from PySide6.QtWidgets import QWidget

from rarevec.downloads.catalogue import Item, ItemKind
from rarevec_gui.state.sources import Downloads
from rarevec_gui.widgets.basics import Button, Label, ProgressBar, column, row
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel

_KINDS = {
    ItemKind.VECTORS: "Base vectors",
    ItemKind.PAIRS: "Benchmark",
    ItemKind.WORDNET: "Dictionary",
}


class DownloadsTab(QWidget):
    def __init__(self, downloads: Downloads) -> None:
        super().__init__()
        self._downloads = downloads
        self.table = Table("Downloads", TableModel(self._columns()))
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.items.set_rows(downloads.items)
        self.note = Label(role="muted", wrap=True)
        self.progress = ProgressBar()
        self.cancel = Button("Cancel", self._cancel)
        self.get = Button("Download", lambda: downloads.use(self._item), primary=True)
        footer = row(self.note, self.progress, self.cancel, self.get, grow=self.note)
        self.setLayout(column(self.table, footer, grow=self.table))
        self.table.selectRow(0)
        self.table.selectionModel().currentChanged.connect(self._refresh)
        downloads.changed.connect(self._refresh)
        self._refresh()

    @property
    def _item(self) -> Item:
        return self._downloads.items[self.table.currentIndex().row()]

    def _columns(self) -> list[Column[Item]]:
        return [
            Column("Kind", lambda item: _KINDS[item.kind]),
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

"""One line above the list: what adapting would do, or what it did and what to check first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from rarevec.project.views import Summary, TermView, summarise
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, redraw_on
from rarevec_gui.widgets.layouts import row

_VIEWS = TermView.TO_CHECK, TermView.SHIFTED, TermView.SENSES, TermView.WITHOUT_VECTOR


class SummaryBar(QFrame):
    def __init__(self, workspace: Workspace, show_view: Callable[[TermView], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self.setObjectName("tile")
        self.text = ElidedLabel()
        self.leads = {view: Button(view, partial(show_view, view), role="link") for view in _VIEWS}
        self.train = Button("Train on this text", workspace.training.start, role="link")
        self.fetch = Button("", workspace.fetch_base, "Download them, and adapt them", role="link")
        buttons = *self.leads.values(), self.train, self.fetch
        self.setLayout(row(self.text, *buttons, grow=self.text, gap=2, margins=(10, 0, 4, 0)))
        self.setFixedHeight(self.fontMetrics().height() + 18)
        words, work = (
            workspace.words,
            (workspace.downloads.changed, workspace.training.lane.changed),
        )
        changes = words.updated, words.listed, words.lane.changed, workspace.missing.changed
        redraw_on(self._refresh, *changes, *work)

    def _refresh(self) -> None:
        workspace, recipe = self._workspace, self._workspace.project.recipe
        words, offered = workspace.words, workspace.offered_base
        needs_base = workspace.needs_base and bool(recipe.corpora)
        self.train.setVisible(needs_base and not workspace.training.lane.current)
        self.fetch.setVisible(needs_base and offered is not None)
        if offered:
            size = f" ({offered.megabytes / 1000:.1f} GB)" * (
                not workspace.downloads.is_here(offered)
            )
            self.fetch.setText(f"Use fastText's vectors{size}")
            self.fetch.setEnabled(not workspace.downloads.job_of(offered))
        text, leads = Summary("Making the vectors…")
        if needs_base:
            text = (
                f"{recipe.pack.rules.name} has no starter model. Train one, or drop your vectors."
            )
        elif not words.lane.current:
            text, leads = summarise(words.entries, recipe, workspace.missing.found)
        self.text.setText(text or "Drop your texts anywhere on the window, or type words below.")
        for view, lead in self.leads.items():
            lead.setVisible(view in leads)
            lead.setText(leads.get(view, view))

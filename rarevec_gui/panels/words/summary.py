"""One line above the list: what adapting would do, or what it did and what to check first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from rarevec.project.views import LEADS, Summary, TermView, describe_missing_base, summarise
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, redraw_on
from rarevec_gui.widgets.layouts import row


class SummaryBar(QFrame):
    def __init__(self, workspace: Workspace, show_view: Callable[[TermView], None]) -> None:
        super().__init__()
        self._workspace, words = workspace, workspace.words
        self.setObjectName("tile")
        self.text = ElidedLabel()
        self.leads = {view: Button(view, partial(show_view, view), role="link") for view in LEADS}
        self.train = Button("Train on this text", workspace.training.start, role="link")
        self.fetch = Button("", workspace.fetch_base, "Download them, and adapt them", role="link")
        buttons = *self.leads.values(), self.train, self.fetch
        self.setLayout(row(self.text, *buttons, grow=self.text, gap=2, margins=(10, 0, 4, 0)))
        self.setFixedHeight(self.fontMetrics().height() + 18)
        work = workspace.downloads, workspace.training.lane, workspace.missing, words.lane
        changes = words.updated, words.listed, workspace.base.loading_changed
        redraw_on(self._refresh, *changes, *(part.changed for part in work))

    def _refresh(self) -> None:
        workspace, recipe = self._workspace, self._workspace.project.recipe
        needs_base, offered = workspace.needs_base and bool(recipe.corpora), workspace.offered_base
        self.train.setVisible(needs_base and not workspace.training.lane.current)
        self.fetch.setVisible(needs_base and offered is not None)
        if offered:
            is_here = workspace.downloads.is_here(offered)
            size = "" if is_here else f" ({offered.megabytes / 1000:.1f} GB)"
            self.fetch.setText(f"Use fastText's vectors{size}")
            self.fetch.setEnabled(not workspace.downloads.job_of(offered))
        if workspace.words.lane.current:
            text, leads = Summary("Making the vectors…")
        elif needs_base:
            text, leads = Summary(describe_missing_base(recipe))
        else:
            text, leads = summarise(workspace.words.entries, recipe, workspace.missing.found)
        self.text.setText(text)
        for view, lead in self.leads.items():
            lead.setVisible(view in leads)
            lead.setText(leads.get(view, view))

"""The notices that float over the pages, and the bar with the base, sources and running jobs."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QStatusBar, QWidget

from rarevec.errors import counted
from rarevec_gui.jobs import Job, Jobs, Lane
from rarevec_gui.panels.sources import source_rows
from rarevec_gui.state.notices import Choice, Level, Notice, Notices
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Key, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, ProgressBar, described, redraw_on
from rarevec_gui.widgets.layouts import boxed, column, framed, row
from rarevec_gui.wording import describe_progress, duration, size_of

_MOST_SHOWN = 3
_LONGEST_TEXT = 600
_WIDEST_CHOICE = 280
_NOTICE_WIDTH = 680
"""Pixels, at the opening size of the window about the half that holds no list."""
_LEAST_TEXT_WIDTH = 320
_MARGIN = 10
_HEADINGS = {
    Level.DONE: "Done",
    Level.WARNING: "Note",
    Level.QUESTION: "Question",
    Level.ERROR: "Problem",
}
_JOB_LIST_WIDTH = 440
_FOOTER_LINES = 5
"""Of text, which are as high as two rows of buttons."""


class NoticeBar(QWidget):
    """Banners for errors, warnings and questions. They lie over the page, and never move it."""

    def __init__(self, notices: Notices, pages: QWidget) -> None:
        super().__init__(pages)
        self._pages = pages
        self._notices = notices
        self._banners: list[QWidget] = []
        self._layout = column(gap=4)
        self.setLayout(self._layout)
        redraw_on(self._refresh, notices.changed)

    def place(self) -> None:
        """On the right, above the rows of buttons at the foot of the page."""
        wanted = max(_NOTICE_WIDTH, self._layout.minimumSize().width() + _LEAST_TEXT_WIDTH)
        footer = _FOOTER_LINES * self.fontMetrics().height()
        room = self._pages.rect().adjusted(_MARGIN, 0, -_MARGIN, -_MARGIN - footer)
        height = self._layout.heightForWidth(width := min(room.width(), wanted))
        self.setGeometry(room.right() - width, room.bottom() - height, width, height)
        self.raise_()

    def take_focus(self) -> None:
        """Give the keyboard to the first control of the most urgent notice."""
        for banner in self._banners[:1]:
            controls: list[QWidget] = [*banner.findChildren(QComboBox)]
            controls += banner.findChildren(Button)
            controls[0].setFocus()

    def _refresh(self) -> None:
        for banner in self._banners:
            banner.hide()
            banner.deleteLater()
        # A flood of warnings must not bury an error or a question.
        by_urgency = sorted(
            self._notices.items, key=lambda own: own.level == Level.ERROR or bool(own.remedy)
        )
        shown = by_urgency[::-1][:_MOST_SHOWN]
        self._banners = [self._banner(notice, notice is shown[-1]) for notice in shown]
        for banner in self._banners:
            self._layout.addWidget(banner)
            banner.show()
        self.setVisible(bool(shown))
        self.place()

    def _banner(self, notice: Notice, is_last: bool) -> QWidget:
        notices, is_long = self._notices, len(notice.text) > _LONGEST_TEXT
        text = Label(notice.text[:_LONGEST_TEXT] + "…" * is_long, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = _HEADINGS[notice.level]
        layout = row(Label(heading, "section"), text, grow=text, margins=(14, 8, 10, 8))
        for remedy in filter(None, [notice.remedy, *notice.alternatives]):
            if isinstance(remedy, Choice):
                layout.addLayout(self._chooser(notice, remedy))
            else:
                layout.addWidget(Button(remedy.label, partial(notices.accept, notice, remedy)))
        if is_last and len(notices.items) > _MOST_SHOWN:
            layout.addWidget(Button(f"Dismiss all {len(notices.items):,}", notices.clear))
        dismiss = partial(notices.dismiss, notice)
        layout.addWidget(Button("Dismiss", dismiss))
        banner = described(framed(notice.level, layout), f"{heading}: {notice.text}")
        escape = QShortcut(Key.Cancel, banner, dismiss)
        escape.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return banner

    def _chooser(self, notice: Notice, choice: Choice) -> QBoxLayout:
        box = drop_down(choice.name, choice.answers)
        box.setMaximumWidth(_WIDEST_CHOICE)

        def answer() -> None:
            self._notices.answer(notice, choice, choice.answers[box.currentIndex()])

        return row(Label(choice.name), box, Button(choice.label, answer))


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self.setContentsMargins(8, 0, 8, 0)
        self.inputs = ElidedLabel()
        self.doing = ElidedLabel()
        self.doing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = ProgressBar()
        self._bar.setFixedWidth(140)
        self.cancel = described(Button("Cancel", self._cancel), "Cancel the running job")
        # Or it would get the focus from the button that began the job, and Space would cancel.
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.job_list = JobList(self, workspace.jobs)
        self.all_jobs = Button("", self.job_list.pop_up, "Show every job that is running")
        self.all_jobs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._job = boxed(row(self.doing, self._bar, self.cancel, self.all_jobs, grow=self.doing))
        self.inputs.setMinimumHeight(self.fontMetrics().height() + 10)
        self.addPermanentWidget(self.inputs, 3)
        self.addPermanentWidget(self._job, 2)
        redraw_on(self._show_inputs, workspace.corpora.changed)
        redraw_on(self._show_job, workspace.jobs.changed)

    def _cancel(self) -> None:
        if jobs := self._workspace.jobs.shown:
            jobs[-1].lane.cancel()

    def _show_inputs(self) -> None:
        base = self._workspace.project.recipe.base
        shown = "none" if base.model is None else f"{base.name} ({size_of(base.model)})"
        if base.model is None and base.space:
            shown = f"{base.name} (not loaded yet)"
        sources = ", ".join(own.name for own in source_rows(self._workspace) if own.is_used)
        self.inputs.setText(f"Base: {shown}   ·   Sources: {sources or 'none'}")

    def _show_job(self) -> None:
        jobs = self._workspace.jobs.shown
        self._job.setVisible(bool(jobs))
        if jobs:
            job = jobs[-1]
            texts = _describe_lane(job.lane), _time_left(job)
            self.doing.setText("  ·  ".join(filter(None, texts)))
            self.all_jobs.setText(counted(len(jobs), "job"))
            self._bar.show_progress(job.progress)
            self.cancel.setEnabled(not job.cancelled)


def _describe_lane(lane: Lane) -> str:
    if (job := lane.current) is None:
        return ""
    if job.cancelled:
        return "Stopping…"
    return "Paused" if job.paused else describe_progress(job.progress)


def _time_left(job: Job) -> str:
    left = job.progress.seconds_left
    return f"{duration(left)} left" if left and not (job.cancelled or job.paused) else ""


class _JobRow(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self._doing, self._details, self._bar = ElidedLabel(), Label(role="muted"), ProgressBar()
        self._cancel = Button("Cancel", lane.cancel)
        progress = column(row(self._doing, self._details, grow=self._doing), self._bar, gap=4)
        self.setLayout(row(progress, self._cancel, grow=progress))

    def refresh(self) -> None:
        self.setVisible(self._lane.current is not None)
        if job := self._lane.current:
            waiting = self._lane.waiting
            details = filter(None, [_time_left(job), f"{waiting} waiting" if waiting else ""])
            self._doing.setText(
                f"{job.title}: paused" if job.paused else _describe_lane(self._lane)
            )
            self._details.setText("  ·  ".join(details))
            self._bar.show_progress(job.progress)
            self._cancel.setAccessibleName(f"Cancel: {job.title}")
            self._cancel.setEnabled(not job.cancelled)


class JobList(QFrame):
    """Every job that is running, each with its progress and its own Cancel."""

    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("jobs")
        self.setAccessibleName("Running jobs")
        self.setFixedWidth(_JOB_LIST_WIDTH)
        self._anchor = parent
        self._jobs = jobs
        self._rows: dict[Lane, _JobRow] = {}
        self._idle = Label("Nothing is running.", "muted")
        self._layout = column(
            Label("Running jobs", "section"), self._idle, margins=(14, 12, 14, 14)
        )
        self.setLayout(self._layout)
        jobs.changed.connect(self._follow)

    def pop_up(self) -> None:
        self._refresh()
        self.show()

    def _follow(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        for job in self._jobs.shown:
            if job.lane not in self._rows:
                self._rows[job.lane] = _JobRow(job.lane)
                self._layout.addWidget(self._rows[job.lane])
        for job_row in self._rows.values():
            job_row.refresh()
        self._idle.setVisible(not self._jobs.shown)
        self.adjustSize()
        corner = self._anchor.mapToGlobal(self._anchor.rect().topRight())
        self.move(corner.x() - self.width() - 6, corner.y() - self.height() - 4)

"""Every job that is running, each with its progress and its own Cancel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from rarevec_gui.jobs import Jobs, Lane
from rarevec_gui.widgets.basics import Button, ElidedLabel, Label, ProgressBar, column, row
from rarevec_gui.wording import describe_progress, duration

_WIDTH = 440


def describe_lane(lane: Lane) -> str:
    if (job := lane.current) is None:
        return ""
    if job.cancelled:
        return "Stopping…"
    return "Paused" if job.paused else describe_progress(job.progress)


class _JobRow(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self._doing, self._details, self._bar = ElidedLabel(), Label(role="muted"), ProgressBar()
        self._cancel = Button("Cancel", lane.cancel)
        progress = column(row(self._doing, self._details, grow=self._doing), self._bar)
        progress.setSpacing(4)
        self.setLayout(row(progress, self._cancel, grow=progress))

    def refresh(self) -> None:
        self.setVisible(self._lane.current is not None)
        if job := self._lane.current:
            left, waiting = job.progress.seconds_left, self._lane.waiting
            details = [
                f"{duration(left)} left" if left else "",
                f"{waiting} waiting" * bool(waiting),
            ]
            self._doing.setText(f"{job.title}: paused" if job.paused else describe_lane(self._lane))
            self._details.setText("  ·  ".join(filter(None, details)))
            self._bar.show_progress(job.progress)
            self._cancel.setAccessibleName(f"Cancel: {job.title}")
            self._cancel.setEnabled(not job.cancelled)


class JobList(QFrame):
    def __init__(self, parent: QWidget, jobs: Jobs) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("jobs")
        self.setAccessibleName("Running jobs")
        self.setFixedWidth(_WIDTH)
        self._anchor = parent
        self._jobs = jobs
        self._rows: dict[Lane, _JobRow] = {}
        self._idle = Label("Nothing is running.", "muted")
        self._layout = column(Label("Running jobs", "section"), self._idle)
        self._layout.setContentsMargins(14, 12, 14, 14)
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
        for each in self._rows.values():
            each.refresh()
        self._idle.setVisible(not self._jobs.shown)
        self.adjustSize()
        corner = self._anchor.mapToGlobal(self._anchor.rect().topRight())
        self.move(corner.x() - self.width() - 6, corner.y() - self.height() - 4)

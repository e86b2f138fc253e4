"""The status bar: the base, the sources, and the job that is running."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar

from rarevec.errors import counted
from rarevec_gui.panels.job_list import JobList, describe_lane
from rarevec_gui.panels.sources.rows import source_rows
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, ProgressBar, boxed, row
from rarevec_gui.wording import size_of


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.inputs = ElidedLabel()
        self.doing = ElidedLabel()
        self.doing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = ProgressBar()
        self._bar.setFixedWidth(140)
        self.cancel = Button("Cancel", self._cancel)
        self.cancel.setAccessibleName("Cancel the running job")
        # Or it would get the focus from the button that began the job, and Space would cancel.
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.job_list = JobList(self, workspace.jobs)
        self.all_jobs = Button("", self.job_list.pop_up, "Show every job that is running")
        self.all_jobs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._job = boxed(row(self.doing, self._bar, self.cancel, self.all_jobs, grow=self.doing))
        self.inputs.setMinimumHeight(self.fontMetrics().height() + 10)
        self.addPermanentWidget(self.inputs, 3)
        self.addPermanentWidget(self._job, 2)
        workspace.corpora.changed.connect(self._show_inputs)
        workspace.jobs.changed.connect(self._show_job)
        self._show_inputs()
        self._show_job()

    def _cancel(self) -> None:
        if jobs := self._workspace.jobs.shown:
            jobs[-1].lane.cancel()

    def _show_inputs(self) -> None:
        base = self._workspace.project.recipe.base
        described = "none" if base.vectors is None else f"{base.name} ({size_of(base.vectors)})"
        sources = ", ".join(each.name for each in source_rows(self._workspace) if each.is_used)
        self.inputs.setText(f"Base: {described}   ·   Sources: {sources or 'none'}")

    def _show_job(self) -> None:
        jobs = self._workspace.jobs.shown
        self._job.setVisible(bool(jobs))
        if jobs:
            job = jobs[-1]
            self.doing.setText(describe_lane(job.lane))
            self.all_jobs.setText(counted(len(jobs), "job"))
            self._bar.show_progress(job.progress)
            self.cancel.setEnabled(not job.cancelled)

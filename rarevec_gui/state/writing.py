"""Saving what a view shows, such as a table or a figure."""

from collections.abc import Callable
from pathlib import Path

from rarevec import Monitor
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace


def write_in_job(
    workspace: Workspace, what: str, write: Callable[[Path, Monitor], object], path: Path
) -> None:
    """In the lane of exports, which quitting asks about, and never over a file of the project."""
    lane, project = workspace.exporter.lane, workspace.project.state.snapshot()

    def work(monitor: Monitor) -> None:
        project.check_outputs([path])
        write(path, monitor)

    done = Notice(Level.DONE, f"Saved {what} to {path}")
    workspace.notices.withdraw(lane)
    lane.submit(f"Writing {path.name}", work, lambda _: workspace.notices.post(done))

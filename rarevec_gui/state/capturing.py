"""Making a project of what is open."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from rarevec import Monitor
from rarevec.project.contents import Project, ProjectSettings, Trained, Work

if TYPE_CHECKING:
    from rarevec_gui.state.workspace import Workspace


@dataclass(frozen=True)
class Stamp:
    """Cheap to take, and equal to an earlier one only if there is nothing new to save."""

    settings: ProjectSettings = field(default_factory=ProjectSettings)
    base: Trained | None = None
    waiting: Trained | None = None
    revision: int = -1


def take_stamp(workspace: "Workspace", revision: int) -> Stamp:
    settings = ProjectSettings(
        base=workspace.base.saved_file,
        corpora=workspace.corpora.snapshot(),
        language=workspace.corpora.options.language,
        training=workspace.training.settings,
        inference=workspace.setup.snapshot(),
        benchmarks=workspace.benchmarks.snapshot(),
        most_suggested=workspace.missing.limit,
    )
    return Stamp(settings, workspace.base.trained, workspace.training.waiting, revision)


def capture(workspace: "Workspace", stamp: Stamp) -> Callable[[Monitor], Project]:
    """Freeze the workspace. The function that is returned does the slow part, in a job."""
    words, base, recipe = workspace.words, workspace.base, workspace.setup.recipe
    entries = words.snapshot()
    prints = {entry.path: entry.fingerprint for entry in workspace.corpora.entries}
    project = Project(
        settings=stamp.settings,
        fingerprints=prints | ({base.path: base.fingerprint} if base.path else {}),
        starter=base.fingerprint if base.is_starter else "",
        selected=words.selected.word if words.selected else "",
        base=stamp.base,
        waiting=stamp.waiting,
    )

    def build(monitor: Monitor) -> Project:
        listed, suggested, work = [], [], {}
        for entry in monitor.track(entries.values(), "Gathering the words"):
            listed.append(entry.word)
            if entry.suggested:
                suggested.append(entry.word)
            if entry.inference or entry.is_edited:
                is_current = entry.recipe == recipe and entry.edits == entry.applied_edits
                work[entry.word] = Work(entry.edits, entry.inference, is_current, entry.exported)
        return replace(
            project, words=listed, suggested=suggested, dismissed=entries.dismissed, work=work
        )

    return build

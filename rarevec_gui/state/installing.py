"""Putting a project in the place of all that is open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rarevec import Edits, RareVecError
from rarevec.errors import counted
from rarevec.project.contents import Project, Work
from rarevec.project.restoring import Restored
from rarevec_gui.state.ledger import WordEntry
from rarevec_gui.state.missing import DEFAULT_LIMIT
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.recipe import Recipe, online_in

if TYPE_CHECKING:
    from rarevec_gui.state.workspace import Workspace


def install(workspace: "Workspace", restored: Restored, *, online: bool) -> None:
    """Without `online`, the project's online sources are unticked."""
    project = restored.project
    settings, faults = project.settings, list[Exception]()
    workspace.opener.lane.cancel()
    workspace.notices.clear(keep=workspace.autosave)
    workspace.words.select(None)
    workspace.words.restore([])
    workspace.corpora.restore(settings, project.fingerprints)
    workspace.base.restore(restored)
    workspace.training.restore(settings.training, project.waiting)
    limit = settings.most_suggested
    workspace.missing.set_limit(DEFAULT_LIMIT if limit is None else max(limit, 0))
    with _resetting_on_fault(workspace.setup.restore, faults):
        workspace.setup.restore(settings.inference, online=online)
    is_as_saved = not faults and (online or not online_in(settings.inference))
    with _resetting_on_fault(workspace.benchmarks.restore, faults):
        workspace.benchmarks.restore(settings.benchmarks)
    recipe = workspace.setup.recipe if is_as_saved else None
    workspace.words.restore(_Entries(project, recipe), project.dismissed)
    for text in _describe_differences(restored, faults):
        workspace.notices.post(Notice(Level.WARNING, text))


class _Entries:
    """A project's words as entries, made only as they are asked for: there may be a million."""

    def __init__(self, project: Project, recipe: Recipe | None) -> None:
        self._project = project
        self._recipe = recipe

    def __len__(self) -> int:
        return len(self._project.words)

    def __contains__(self, entry: object) -> bool:
        return any(entry == each for each in self)

    def __iter__(self) -> Iterator[WordEntry]:
        suggested, untouched = set(self._project.suggested), Work(Edits())
        for word in self._project.words:
            work = self._project.work.get(word, untouched)
            yield WordEntry(
                word,
                inference=work.inference,
                recipe=self._recipe if work.up_to_date else None,
                exported=work.exported,
                suggested=word in suggested,
                edits=work.edits,
                applied_edits=work.edits,
            )


@contextmanager
def _resetting_on_fault(
    reset: Callable[[dict[str, object]], object], faults: list[Exception]
) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, RareVecError) as error:
        faults.append(error)
        reset({})


def _describe_differences(restored: Restored, faults: list[Exception]) -> Iterator[str]:
    if faults:
        yield f"Some of the project's settings are damaged ({faults[0]}), and have been reset."
    changed = f"{', '.join(restored.changed)} has changed since the project was saved. "
    changed = changed.replace(" has ", " have ") if len(restored.changed) > 1 else changed
    if restored.dropped:
        yield (
            f"{changed if restored.changed else ''}The results of "
            f"{counted(restored.dropped, 'word')} belong to another base, so they were left out. "
            "Your words and edits are here: infer them again. The project file is untouched."
        )
    elif restored.changed:
        yield f"{changed}Results that may rest on it are marked as out of date."

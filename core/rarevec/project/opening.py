"""Opening a saved project: fitting it to its files as they are now."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rarevec.errors import FileError, counted
from rarevec.inference.result import with_library
from rarevec.model.starter import EARLIER_STARTERS
from rarevec.monitor import Monitor
from rarevec.project.contents import ListBasis, SavedProject, Setup
from rarevec.project.fingerprints import has_fingerprint
from rarevec.project.listing import current_basis
from rarevec.project.migrations import AS_SAVED
from rarevec.project.places import locate
from rarevec.project.recipe import UNKNOWN, Provenance, Recipe
from rarevec.project.refs import BaseRef, FileRef
from rarevec.project.state import ProjectState
from rarevec.project.storage import read_project
from rarevec.project.word_list import WordResult
from rarevec.search.online.source import OnlineOptions
from rarevec.terms.review import Decision
from rarevec.text.language import DEFAULT_LANGUAGE

EARLIER_STARTER_NOTE = (
    "This project's results came from an earlier starter model. They are kept and can be exported, "
    "but inferring them again gives better vectors."
)


def open_project(
    path: Path, monitor: Monitor, online: OnlineOptions, *, trust_pickle: bool = False
) -> ProjectState:
    """Open a project with nobody to ask: a lost base is an error, and other files a warning."""
    saved = read_project(path, monitor)
    found = locate(saved.places, path.absolute(), monitor)
    if (base := saved.setup.recipe.base.file) and base.path not in found:
        raise FileError(
            path,
            f"its base, {base.path}, is no longer there. Put that file back or beside the "
            "project, or open the project in the window to say where it is.",
        )
    state = restore_project(saved, found, monitor, trust_pickle=trust_pickle)
    state.file = saved.file
    state.set_recipe(replace(state.recipe, online=online))
    if state.is_from_earlier_starter:
        monitor.warn(EARLIER_STARTER_NOTE)
    for source in state.recipe.lacking:
        monitor.warn(
            f"{source.key} was not found. Results that may rest on it are kept as they are, "
            "and other words are inferred without it. Add it from its new place, or remove it."
        )
    return state


def restore_project(
    saved: SavedProject, found: Mapping[Path, Path], monitor: Monitor, *, trust_pickle: bool = False
) -> ProjectState:
    """Fit a saved project to its files as they are now, and warn of what has changed.

    `found` says where each file that was found is. The starter stands in for a lost base.
    """
    home = saved.file.path if saved.file else Path()
    paths = {place.path: place.last_place(home) for place in saved.places} | dict(found)
    setup = saved.setup.with_each_file(lambda file: replace(file, path=paths[file.path]))
    stored = base = setup.recipe.base
    if is_lost := bool(stored.file and stored.file.path not in found.values()):
        base = BaseRef()
    elif stored.file and trust_pickle:
        options = replace(stored.file.options, trust_pickle=True)
        base = replace(stored, file=replace(stored.file, options=options))
    recipe = replace(setup.recipe, base=base).checked(monitor)
    as_saved = _as_saved(setup, recipe, monitor)
    state = _with_words(saved, replace(as_saved, recipe=recipe), as_saved, monitor)

    is_upgraded = stored.is_starter and stored.space in EARLIER_STARTERS
    is_same_base = not is_lost and _has_same_vectors(stored, recipe.base, monitor)
    provenance = UNKNOWN if is_upgraded else as_saved.recipe.provenance
    if is_same_base or is_upgraded:
        _add_results(state, saved, provenance, monitor)
    was_english = as_saved.recipe.base != recipe.base
    made_with = (work.provenance.sources for work in saved.work.values() if work.senses)
    is_released = any(sources in (AS_SAVED, "") for sources in made_with)
    is_earlier = is_upgraded or (was_english and is_released)
    state.is_from_earlier_starter = is_earlier and bool(state.words.inferences)
    entries = (state.words.get(word) for word, work in saved.work.items() if work.senses)
    dropped = sum(not entry.result for entry in entries if entry)
    if changed := recipe.changed_since(as_saved.recipe):
        monitor.warn(describe_changes(changed, "since the project was saved"))
    if dropped:
        monitor.warn(
            f"The base, {stored.name}, {'was not found' if is_lost else 'has changed'}. The "
            f"results of {counted(dropped, 'word')} belong to another base, so they were left out. "
            "Your words and edits are kept, to be inferred again."
        )
    # A project that lost results is kept apart from its file, which still has them.
    state.file, state.is_copy = None if dropped else saved.file, bool(dropped)
    state.saved = None if changed or dropped else state.stamp
    return state


def describe_changes(changed: Sequence[FileRef], since: str) -> str:
    names, is_one = ", ".join(file.name for file in changed), len(changed) == 1
    return (
        f"{names} {'has' if is_one else 'have'} changed {since}. "
        f"Results that may rest on {'it' if is_one else 'them'} are out of date."
    )


def _as_saved(setup: Setup, checked: Recipe, monitor: Monitor) -> Setup:
    """The saved setup with its models loaded, and with today's fingerprints where none changed.

    It gives a meaning to `AS_SAVED`, which is from releases that had only the English starter.
    """
    contents = {file.path: file.content for file in checked.files}

    def renew(file: FileRef) -> FileRef:
        content = contents.get(file.path, file.content)
        is_same = content == file.content or has_fingerprint(file.path, file.content, monitor)
        return replace(file, content=content) if is_same else file

    setup, benchmarks = setup.with_each_file(renew), setup.benchmarks
    not_installed = frozenset(key for key in checked.absent if isinstance(key, str))
    base = checked.base
    if base.language != DEFAULT_LANGUAGE:
        base = BaseRef(is_fixed=True).checked(monitor)
    recipe = replace(setup.recipe, base=base, absent=not_installed)
    if benchmarks.scored_with == AS_SAVED:
        benchmarks = replace(benchmarks, scored_with=recipe.fingerprint)
    waiting = setup.waiting and setup.waiting.checked(monitor)
    return replace(setup, recipe=recipe, benchmarks=benchmarks, waiting=waiting)


def _with_words(
    saved: SavedProject, setup: Setup, as_saved: Setup, monitor: Monitor
) -> ProjectState:
    """With the words, and the user's edits and decisions."""
    # Another starter calls for other words, but the list stays as it is until an update.
    listed_on = replace(as_saved, recipe=replace(as_saved.recipe, base=setup.recipe.base))
    present = current_basis(listed_on).suggestions, current_basis(as_saved).complete
    pairs = zip(saved.list_basis[:2], present, strict=True)
    suggestions, complete = (now if stored == AS_SAVED else stored for stored, now in pairs)
    basis = ListBasis(suggestions, complete, saved.list_basis.changed)
    state = ProjectState(setup, list_basis=basis, selected=saved.selected)
    words, suggested, stage = state.words, set(saved.suggested), "Listing words"
    words.add(words.register(w for w in monitor.track(saved.words, stage) if w not in suggested))
    words.suggest(words.register(monitor.track(saved.suggested, stage)))
    words.dismissed_earlier = frozenset(saved.dismissed)
    words.decide(words.register(saved.accepted), Decision.ACCEPTED)
    words.decide(words.register(saved.rejected), Decision.REJECTED)
    for word, work in saved.work.items():
        if word in words:
            words.set_edits(words.numbers[word], work.edits)
    return state


def _add_results(
    state: ProjectState, saved: SavedProject, as_saved: Provenance, monitor: Monitor
) -> None:
    words, dim = state.words, state.recipe.base.load(monitor).dim
    for word, work in monitor.track(saved.work.items(), "Listing words"):
        provenance = work.provenance
        if provenance.fingerprint == AS_SAVED:
            provenance = provenance._replace(
                fingerprint=as_saved.fingerprint, sources=as_saved.sources
            )
        is_usable = all(sense.vector is None or len(sense.vector) == dim for sense in work.senses)
        if word in words and work.senses and is_usable:
            result = with_library(replace(work.senses[0], senses=work.senses[1:]), state.library)
            words.store(WordResult(result, provenance, work.edits))
            words.mark_exported([result] if work.exported else [])


def _has_same_vectors(saved: BaseRef, loaded: BaseRef, monitor: Monitor) -> bool:
    """A project may know a file of vectors only by the file's own fingerprint."""
    if saved.file and not saved.space:
        return has_fingerprint(saved.file.path, saved.file.content, monitor)
    return saved.is_trained or saved.space == loaded.space

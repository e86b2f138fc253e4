"""Opening a saved project: fitting it to its files as they are now."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rarevec.errors import FileError, counted
from rarevec.inference.result import with_evidence, without_evidence
from rarevec.model.starter import EARLIER_STARTERS
from rarevec.monitor import Monitor
from rarevec.project.contents import SavedProject, Setup
from rarevec.project.fingerprints import has_fingerprint
from rarevec.project.inputs import Base, Input
from rarevec.project.recipe import Provenance, Recipe
from rarevec.project.references import locate
from rarevec.project.state import ProjectState
from rarevec.project.storage import read_project
from rarevec.project.version1 import AS_SAVED
from rarevec.project.word_list import WordResult
from rarevec.search.online.source import OnlineOptions
from rarevec.terms.review import Decision

EARLIER_STARTER_NOTE = (
    "This project's results came from an earlier starter model. They are kept and can be exported, "
    "but inferring them again gives better vectors."
)
_UNKNOWN = Provenance("")


def open_project(
    path: Path, monitor: Monitor, online: OnlineOptions, *, trust_pickle: bool = False
) -> ProjectState:
    """Open a project with nobody to ask: a lost base is an error, and other files a warning."""
    saved = read_project(path, monitor)
    places = locate(saved.references, path.absolute(), monitor)
    if (base := saved.setup.recipe.base.file) and base.path not in places:
        raise FileError(
            path,
            f"its base, {base.path}, is no longer there. Put that file back or beside the "
            "project, or open the project in the window to say where it is.",
        )
    state = restore_project(saved, places, monitor, trust_pickle=trust_pickle)
    state.file = saved.file
    state.set_recipe(replace(state.recipe, online=online))
    if state.is_from_earlier_starter:
        monitor.warn(EARLIER_STARTER_NOTE)
    for each in state.recipe.lacking:
        monitor.warn(
            f"{each.key} was not found. Results that may rest on it are kept as they are, "
            "and other words are inferred without it. Add it from its new place, or remove it."
        )
    return state


def restore_project(
    saved: SavedProject,
    places: Mapping[Path, Path],
    monitor: Monitor,
    *,
    trust_pickle: bool = False,
) -> ProjectState:
    """Fit a saved project to its files as they are now, and warn of what has changed.

    `places` says where each file that was found is. The starter stands in for a lost base.
    """
    home = saved.file.path if saved.file else Path()
    moves = {each.path: each.last_place(home) for each in saved.references} | dict(places)
    setup = saved.setup.with_each(
        lambda each: replace(each, path=moves[each.path]) if each.path else each
    )
    before = setup.recipe
    is_lost = bool(before.base.file and before.base.file.path not in places.values())
    base = Base() if is_lost else before.base
    if base.file and trust_pickle:
        options = replace(base.file.options, trust_pickle=True)
        base = replace(base, file=replace(base.file, options=options))
    recipe = replace(before, base=base).checked(monitor)
    stored, before = before, _with_whole_fingerprints(before, recipe, monitor)
    waiting = setup.waiting and setup.waiting.checked(monitor)
    state = ProjectState(replace(setup, recipe=recipe, waiting=waiting), selected=saved.selected)

    is_upgraded = before.base.is_starter and before.base.vectors_fingerprint in EARLIER_STARTERS
    is_same_base = not is_lost and _has_same_vectors(before.base, recipe.base)
    not_installed = frozenset(key for key in recipe.absent if isinstance(key, str))
    as_stored, as_saved = (
        replace(each, base=recipe.base, absent=not_installed).provenance
        for each in (stored, before)
    )
    renamed = dict.fromkeys([AS_SAVED, as_stored], _UNKNOWN if is_upgraded else as_saved)
    dropped = _fill(state, saved, renamed, monitor, keep_results=is_same_base or is_upgraded)
    state.is_from_earlier_starter = is_upgraded and bool(state.words.inferences)
    changed = recipe.changed_since(before)
    state.listed_contents = frozenset(
        source.content
        for source in before.sources
        if source.lists_words and source.content not in saved.unlisted
    )
    if changed:
        monitor.warn(describe_changes(changed, "since the project was saved"))
    if dropped:
        cause = "was not found" if is_lost else "has changed"
        monitor.warn(
            f"The base, {before.base.name}, {cause}. The results of "
            f"{counted(dropped, 'word')} belong to another base, so they were left out. Your "
            "words and edits are kept, to be inferred again."
        )
    # A project that lost results is kept apart from its file, which still has them.
    state.file, state.is_copy = None if dropped else saved.file, bool(dropped)
    state.saved = None if changed or dropped else state.stamp
    return state


def describe_changes(changed: Sequence[Input], since: str) -> str:
    names, is_one = ", ".join(each.name for each in changed), len(changed) == 1
    return (
        f"{names} {'has' if is_one else 'have'} changed {since}. "
        f"Results that may rest on {'it' if is_one else 'them'} are out of date."
    )


def _with_whole_fingerprints(saved: Recipe, checked: Recipe, monitor: Monitor) -> Recipe:
    """`saved`, with today's fingerprint for each unchanged file that it knows by a sample."""
    files = (*checked.sources, checked.lexicon, checked.base.file)
    contents = {file.path: file.content for file in files if file}

    def renew(file: Input) -> Input:
        content = contents.get(file.path, file.content)
        if file.path and content != file.content:
            is_same = has_fingerprint(file.path, file.content, monitor)
            return replace(file, content=content) if is_same else file
        return file

    return Setup(recipe=saved).with_each(renew).recipe


def _fill(
    state: ProjectState,
    saved: SavedProject,
    renamed: Mapping[Provenance, Provenance],
    monitor: Monitor,
    *,
    keep_results: bool,
) -> int:
    """List the saved words with their work. Returns how many results were left out."""
    words, base, dropped = state.words, state.recipe.base.load(monitor), 0
    suggested, stage = set(saved.suggested), "Listing words"
    own = (word for word in monitor.track(saved.words, stage) if word not in suggested)
    words.add(words.register(own))
    words.suggest(words.register(monitor.track(saved.suggested, stage)))
    words.set_listed(words.register(monitor.track(saved.dismissed, stage)), False)
    words.decide(words.register(saved.accepted), Decision.ACCEPTED)
    words.decide(words.register(saved.rejected), Decision.REJECTED)
    for word, work in monitor.track(saved.work.items(), stage):
        if word not in words:
            continue
        words.set_edits(words.numbers[word], work.edits)
        if (inference := work.inference) is None:
            continue
        if keep_results and (inference.vector is None or len(inference.vector) == base.dim):
            inference = with_evidence(*without_evidence(inference), base)
            provenance = work.provenance or _UNKNOWN
            words.store(WordResult(inference, renamed.get(provenance, provenance), work.edits))
            words.mark_exported([inference] if work.exported else [])
        else:
            dropped += 1
    return dropped


def _has_same_vectors(saved: Base, loaded: Base) -> bool:
    """Version 1 knew a file of vectors only by the file's own fingerprint."""
    if saved.file and loaded.file and not saved.vectors_fingerprint:
        return saved.file.content == loaded.file.content
    return saved.is_trained or saved.vectors_fingerprint == loaded.vectors_fingerprint

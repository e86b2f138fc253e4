"""Fitting a saved project to the files as they are now."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rarevec.files.cache import fingerprint
from rarevec.inference.model import load_starter
from rarevec.monitor import Monitor
from rarevec.project.contents import Project, Work
from rarevec.project.references import fingerprint_or_none, with_paths
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors

_ROWS_SKIPPED = 997


@dataclass(frozen=True)
class Restored:
    project: Project
    base: Vectors
    changed: tuple[str, ...]
    """The names of the inputs that are no longer as they were."""
    dropped: int
    """How many results were left out, because they mean nothing beside the base as it is now."""


def fingerprint_starter(starter: Vectors) -> str:
    # Only the signs, because scaling the rows may differ in the last bit between processors.
    return fingerprint(len(starter), (starter.matrix[::_ROWS_SKIPPED] > 0).tobytes())


def restore(
    saved: Project, places: Mapping[Path, Path], monitor: Monitor, *, trust_pickle: bool = False
) -> Restored:
    """Load the base, and outdate the results whose inputs have changed.

    `places` says where each file should be now. The starter stands in for a base that is lost.
    """
    settings = with_paths(saved.settings, places)
    prints = {new: fingerprint_or_none(new, monitor) or "" for new in places.values()}
    differing = [new for old, new in places.items() if prints[new] != saved.fingerprints.get(old)]
    changed = [path.name for path in differing if prints[path]]
    if saved.base:
        base, is_same = saved.base.vectors, True
    elif settings.base and prints[settings.base.path]:
        options = replace(settings.base.options, trust_pickle=trust_pickle)
        base = read_vectors(settings.base.path, options=options, monitor=monitor)
        is_same = settings.base.path not in differing
    else:
        base = load_starter()
        is_same = saved.starter == fingerprint_starter(base)
        if saved.starter and not is_same:
            changed.append("The starter model")
        settings = replace(settings, base=None)
    unsearched = {corpus.path for corpus in settings.corpora if not corpus.for_search}
    is_current = not set(differing) - unsearched

    def fit(work: Work) -> Work:
        if work.inference is None:
            return work
        vector = work.inference.vector
        if not is_same or (vector is not None and len(vector) != base.dim):
            return Work(work.edits)
        return work if is_current else replace(work, up_to_date=False)

    work = {word: fit(each) for word, each in saved.work.items()}
    dropped = sum(each.inference is not work[word].inference for word, each in saved.work.items())
    known = {new: prints[new] or saved.fingerprints.get(old, "") for old, new in places.items()}
    project = replace(saved, settings=settings, fingerprints=known, work=work)
    return Restored(project, base, tuple(changed), dropped)

"""Indexing a command's corpora on another core, while the base is loaded and the words listed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rarevec.corpus.files import CorpusFiles
from rarevec.errors import FileError
from rarevec.monitor import Monitor
from rarevec.processes import preparing, usable_cores
from rarevec.project.inputs import Input
from rarevec.search.local_index import build_index, cached_index

_FEWEST_BYTES = 2_000_000
"""Less is indexed in the time that a process takes to start."""


@contextmanager
def indexing_meanwhile(
    sources: Sequence[Input], jobs: int | None, monitor: Monitor
) -> Iterator[bool]:
    """Gives whether there is anything to index. The end of the block waits for that.

    The other process gives no warnings, so the block must read these corpora too.
    """
    corpora = list(filter(_is_slow_to_open, sources)) if (jobs or usable_cores()) > 1 else []
    if not corpora:
        yield False
        return
    with preparing(partial(_index, corpora)) as wait:
        yield True
        wait(f"Indexing {' and '.join(each.name for each in corpora)}", monitor)


def _is_slow_to_open(source: Input) -> bool:
    try:
        files = CorpusFiles.find(source.key, source.options)
        return files.size >= _FEWEST_BYTES and not cached_index(files).exists()
    except FileError:  # It is reported when the source is opened.
        return False


def _index(corpora: Sequence[Input], monitor: Monitor) -> None:
    for each in corpora:
        build_index(each.key, options=each.options, monitor=monitor)

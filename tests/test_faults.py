"""A full disk, a kill, a damaged index, and two instances at once."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

from rarevec import (
    Monitor,
    RareVecError,
    Vectors,
    build_index,
    open_source,
    read_corpus,
    read_vectors,
    write_vectors,
)
from rarevec.files.spreadsheets import write_csv

resource = pytest.importorskip("resource")

VECTORS = Vectors([f"w{n}" for n in range(3000)], np.random.default_rng(0).random((3000, 100)))
TEXT = "".join(f"The otter swims past willow {n}.\n" for n in range(3000))
NO_ROOM = r"cannot be written \(File too large\)"
WRITERS = {
    "a.txt": lambda path: write_vectors(VECTORS, path),
    "a.bin.gz": lambda path: write_vectors(VECTORS, path),
    "a.kv": lambda path: write_vectors(VECTORS, path),
    "a.tsv": lambda path: write_vectors(VECTORS, path),
    "a.csv": lambda path: write_csv(path, ["word"], VECTORS.matrix),
}


@contextmanager
def full_disk():
    """No file can grow past 20 kB: the system itself refuses the write."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def hits(source):
    return [hit.snippet for hit in source.search("otter", 1, Monitor())]


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_keeps_earlier_files(tmp_path, name):
    write_vectors(Vectors("a", [[1]]), tmp_path / name)
    before = contents(tmp_path)
    with pytest.raises(RareVecError, match="cannot be written"), full_disk():
        WRITERS[name](tmp_path / name)
    assert contents(tmp_path) == before


# With more text, the disk fills while documents are still being added.
@pytest.mark.parametrize("repeats", [1, 30])
def test_a_full_disk_keeps_an_earlier_index(tmp_path, write, repeats):
    build_index(write("old.txt", "An old otter."), tmp_path / "index")
    corpus = write("new.txt", TEXT * repeats)
    before = contents(tmp_path)
    with pytest.raises(RareVecError, match=NO_ROOM), full_disk():
        build_index(corpus, tmp_path / "index")
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_no_half_entry_in_the_cache(tmp_path, write, cache, monkeypatch):
    corpus = write("corpus.txt", TEXT)
    write_vectors(VECTORS, tmp_path / "a.bin")
    read_corpus(write("small.txt", "So that the kernels are compiled."))
    before = contents(cache)
    monkeypatch.setattr("rarevec.vectors.files._SMALLEST", 0)
    with full_disk():
        assert read_vectors(tmp_path / "a.bin").words == VECTORS.words
        for work in (read_corpus, build_index):
            with pytest.raises(RareVecError, match=f"{NO_ROOM}.* clear the cache"):
                work(corpus)
    assert contents(cache) == before
    assert read_corpus(corpus).count("otter") == 3000


@pytest.mark.parametrize(
    "work",
    [
        "write_vectors(Vectors('abcdefghi', [[1] * 99_999] * 9), 'out/a.bin', monitor=m)",
        "build_index('new.txt', 'out/index', monitor=m)",
    ],
    ids=["vectors", "index"],
)
def test_a_kill_keeps_earlier_files_and_its_remains_are_cleared(tmp_path, write, work):
    out = write("out/a.bin", "old").parent
    build_index(write("old.txt", "An old otter."), out / "index")
    write("new.txt", TEXT)
    before = contents(out)
    script = (
        "import os, rarevec.monitor; from rarevec import *; rarevec.monitor._REPORT_INTERVAL = 0;"
        f"m = Monitor(lambda progress: progress.done and os.kill(os.getpid(), 9)); {work}"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False)
    assert ended.returncode == -signal.SIGKILL
    assert contents(out).items() >= before.items()
    (remains,) = out.glob(".*.part")
    write_csv(out / "b.csv", [], [])
    assert remains.exists()  # For all that is known, another instance is still writing it.
    for path in (remains, *remains.glob("*")):
        os.utime(path, (time.time() - 2 * 86400,) * 2)
    write_csv(out / "b.csv", [], [])
    assert not remains.exists()


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: b"\x55" * 16 + data[16:]])
def test_a_cached_index_rebuilds_itself_whichever_file_is_damaged(write, cache, damage):
    corpus = write("a.txt", "The otter swims.")
    open_source(corpus)
    for suffix in sorted({path.suffix for path in cache.glob("indexes/*/[!.]*")}):
        for path in cache.glob(f"indexes/*/[!.]*{suffix}"):
            data = damage(path.read_bytes())
            path.unlink()  # It may still be mapped.
            path.write_bytes(data)
        assert hits(open_source(corpus)) == ["The otter swims."], suffix


def test_two_instances_at_once(tmp_path, write, cache, monkeypatch):
    corpus, out = write("a.txt", "The otter swims."), tmp_path / "a.bin"
    monkeypatch.setattr("rarevec.vectors.files._SMALLEST", 0)
    write_vectors(VECTORS, source := tmp_path / "source.bin")
    both_at_work = threading.Barrier(2, timeout=120)

    def in_step(stage):
        """A monitor that waits, the first time that it is in `stage`, for the other instance."""
        waits = [both_at_work.wait]
        return Monitor(lambda at: at.stage.startswith(stage) and waits and waits.pop()())

    def instance(_):
        ids = read_corpus(corpus, monitor=in_step("Reading")).read_ids(1, 4).tolist()
        found = hits(open_source(corpus, monitor=in_step("Indexing")))
        write_vectors(
            read_vectors(source, monitor=in_step("Caching")), out, monitor=in_step("Writ")
        )
        return ids, found

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(instance, range(2))) == [([0, 1, 2], ["The otter swims."])] * 2
    assert out.read_bytes() == source.read_bytes()
    assert sorted(path.parent.name for path in cache.glob("*/*")) == [
        "corpora",
        "indexes",
        "vectors",
    ]

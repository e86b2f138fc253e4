"""Any workers give the same corpus, warnings and errors."""

import gzip
import multiprocessing
import zipfile
from pathlib import Path

import pytest

from rarevec import CancelledError, FileError, Monitor
from rarevec.corpus import reader
from rarevec.corpus.encoded import encode_corpus, written_text
from rarevec.corpus.files import CorpusFiles
from rarevec.monitor import WithoutWarnings
from rarevec.runtime.executor import THIS_PROCESS, Workers


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    """Sound, doubtful, faulty and large files, by a relative path, in several blocks."""
    for number in range(12):
        write(
            f"texts/{number}.html",
            f"<title>Page {number}</title><nav>Home</nav><p>An otter{number} swims.",
        )
        write(f"texts/{number}.csv", "text\nA mink hunts.\nA vole hides.\n")
        write(f"texts/{number}.txt", f"The naïve heron{number} is at the café.".encode("cp1252"))
    write("texts/3.jsonl", '{"text": "a stoat", "title": "Stoats"}\n' * 300 + "{broken")
    write("texts/4.png", b"\x89PNG")
    write("texts/5.txt.gz", gzip.compress(b"a long reed\n" * 50_000))
    with zipfile.ZipFile(tmp_path / "texts/6.zip", "w") as archive:
        archive.writestr("in/vole.txt", "A vole digs.")
        archive.writestr("in/vole.png", b"\x89PNG")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 2000)
    return CorpusFiles.find("texts")


@pytest.fixture
def read(files, tmp_path_factory, monkeypatch):
    def read(workers):
        monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        corpus = encode_corpus(files, Monitor(on_warning=(told := []).append), workers=workers)
        return (
            corpus.digest,
            corpus.words,
            corpus.left_out,
            list(written_text(corpus).documents("", Monitor())),
            told,
        )

    return read


def test_processes_read_what_this_one_does(read, monkeypatch):
    expected, opened = read(THIS_PROCESS), []
    open_input = reader.open_input
    monkeypatch.setattr(
        reader, "open_input", lambda path, *rest: opened.append(path) or open_input(path, *rest)
    )
    assert read(Workers(2)) == expected
    assert opened == [Path("texts/3.jsonl"), Path("texts/4.png")]


def test_a_cluster_reads_what_this_process_does(read):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        assert read(Workers(scheduler=cluster.scheduler_address)) == read(THIS_PROCESS)


@pytest.mark.parametrize("limit", ["_LARGEST_SHARED", "_MOST_BLOCK_TEXT"])
def test_what_is_too_large_for_a_block_is_streamed(read, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 100)
    assert read(Workers(None)) == read(THIS_PROCESS)


@pytest.mark.parametrize(("jobs", "seconds"), [(1, 0), (None, 1e9)])
def test_no_process_starts_unless_it_is_allowed_and_pays(read, monkeypatch, jobs, seconds):
    monkeypatch.setattr(reader, "_SECONDS_WORTH_SHARING", seconds)
    monkeypatch.delattr(multiprocessing.process.BaseProcess, "start")
    assert "vole" in read(Workers(jobs))[1]


def test_the_error_is_that_of_the_first_file_if_none_can_be_read(write, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 1)
    paths = [write(f"{number}.png", b"\x89PNG") for number in range(3)]
    with pytest.raises(FileError, match=r"0\.png: it is an image"):
        encode_corpus(CorpusFiles.find(paths), Monitor(), workers=Workers(None))


def test_reading_ahead_can_be_cancelled(files):
    (monitor := Monitor()).cancel()
    texts = reader._read_ahead(
        files.files, files.size, files.options, Workers(None), WithoutWarnings(monitor)
    )
    with pytest.raises(CancelledError):
        next(texts)

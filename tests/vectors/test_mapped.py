import os

import numpy as np
import pytest

from rarevec import Monitor, ReadOptions, read_vectors
from rarevec.vectors import files, text_formats

ROWS = "otter 0.5 1\nheron 1 2\notter 3 4\n"


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that were really read. Even tiny ones are cached."""
    names, read_text = [], text_formats.read_text
    monkeypatch.setattr(files, "_SMALLEST", 0)
    monkeypatch.setattr(
        text_formats,
        "read_text",
        lambda file, *rest: names.append(file.path.name) or read_text(file, *rest),
    )
    return names


def test_a_reopened_file_is_mapped_and_warns_again(write, parsed, monitor):
    path, told = write("a", ROWS), []
    read_vectors(path, monitor=monitor)
    again = read_vectors(path, monitor=Monitor(on_warning=told.append))
    assert (again.words, again.matrix.tolist()) == (("otter", "heron"), [[0.5, 1], [1, 2]])
    assert (parsed, told) == (["a"], list(monitor.warnings))
    assert isinstance(again.matrix.base.base, np.memmap)


def test_a_change_of_file_options_or_version_is_read_afresh(write, parsed, monkeypatch):
    read_vectors(path := write("a", "otter 1 2\nheron 3 4\n"))
    assert read_vectors(path, options=ReadOptions(first_words=1)).words == ("otter",)
    assert read_vectors(write("a", "reed 1 2\n")).words == ("reed",)
    monkeypatch.setattr(files, "CACHE_VERSION", 0)
    read_vectors(path)
    assert len(parsed) == 4


@pytest.mark.parametrize("name", ["matrix.f32", "words.jsonl", "summary.json"])
@pytest.mark.parametrize("damage", [lambda data: data[:-8], lambda data: data[::-1], None])
def test_a_damaged_entry_is_made_again(write, cache, parsed, name, damage):
    read_vectors(path := write("a", "otter 1 2\n"))
    (file,) = cache.glob(f"vectors/*/{name}")
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    assert [read_vectors(path)["otter"].tolist() for _ in range(2)] == [[1, 2]] * 2
    assert len(parsed) == 2


def test_the_longest_unused_make_room(write, cache, parsed, monkeypatch):
    monkeypatch.setattr(files, "_MOST_BYTES", 10_000)
    paths = {name: write(name, "w" + " 1" * 1000) for name in "abc"}
    paths["huge"] = write("huge", "w" + " 1" * 3000)
    for name in ["a", "b", "a", "c", "huge", "a", "c", "b", "huge"]:
        for entry in cache.glob("vectors/*"):  # A minute passes.
            os.utime(entry, (entry.stat().st_mtime - 60,) * 2)
        read_vectors(paths[name])
    assert parsed == ["a", "b", "c", "huge", "b", "huge"]
    assert len(list(cache.glob("vectors/*"))) == 2


def test_an_unusable_cache_only_costs_time(write, parsed, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE", str(write("a file", "")))
    assert read_vectors(write("a", "otter 1 2\n")).words == ("otter",)


def test_the_copy_goes_when_the_file_changes(write, cache, parsed):
    earlier = read_vectors(path := write("a", "otter 1 2\nheron 3 4\n"))
    read_vectors(path, options=ReadOptions(first_words=1))
    assert len(list(cache.glob("vectors/*"))) == 2
    read_vectors(write("a", "reed 1 2\n"))
    assert len(list(cache.glob("vectors/*"))) == 1
    assert earlier["heron"].tolist() == [3, 4]

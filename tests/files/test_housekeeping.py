"""The cache is private, current and small, and can be deleted at any time."""

import os
import pickle
import shutil
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from rarevec import (
    Monitor,
    ReadOptions,
    SettingError,
    TrainingSettings,
    build_index,
    read_corpus,
    train,
)
from rarevec.comparison.ordering import KeyedCorpus, sorted_by_content
from rarevec.contexts.concordance import quote_uses
from rarevec.corpus.encoded import encode_corpus, encode_together
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.wrapping import unwrapped
from rarevec.files import snapshot
from rarevec.files.cache import (
    cache_entry,
    clear_cache,
    fingerprint,
    measure_cache,
    store_file,
    tidy_cache,
)
from rarevec.files.housekeeping import Origin
from tests.permissions import as_another_user, using_umask

KEY = fingerprint()
TABLE = "text,note,kind\nthe secret otter,one remark,a\nthe secret heron,other remark,b\n"
WRAPPED = "The secret otter swims. It goes past the reeds and then the old\n" * 5


def holding(cache, word):
    """The entries that have a copy of a text with this word."""
    files = [*cache.glob("*/*/words.jsonl"), *cache.glob("*/*/*.store")]
    return {file.parent for file in files if word.encode() in file.read_bytes()}


def entries(cache):
    return list(cache.glob("*/*"))


def put(path, size=1, days=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"x" * size)
    for each in (path, path.parent):
        os.utime(each, (time.time() - days * 86400,) * 2)
    return path


def is_private(path):
    return path.stat().st_mode & 0o077 == 0


def read_in_every_way(table, wrapped, other):
    monitor, by_text = Monitor(), ReadOptions(text_column="text")
    files = CorpusFiles.find(table, by_text)
    for options in (by_text, ReadOptions(text_column="note"), replace(by_text, language="de")):
        read_corpus(table, options=options)
    encode_corpus(files, monitor, as_in_paper=True)
    sorted_by_content([KeyedCorpus.read(files, monitor)], monitor)
    encode_together([files, CorpusFiles.find(other)], monitor)
    build_index(table, options=by_text)
    unwrapped(read_corpus(wrapped), monitor)
    read_corpus([wrapped, other])
    read_corpus(other)


@pytest.fixture
def texts(write):
    paths = write("a.csv", TABLE), write("b.txt", WRAPPED), write("c.txt", "a public heron")
    read_in_every_way(*paths)
    return paths


def test_ways_of_reading_one_file_stay_side_by_side(texts, cache):
    marks = [put(entry / ".mark") for entry in entries(cache)]
    read_in_every_way(*texts)
    assert [mark.exists() for mark in marks] == [True] * 12


@pytest.mark.parametrize("is_deleted", [False, True])
def test_no_copy_outlives_a_change_or_a_deletion(texts, cache, is_deleted):
    assert len(holding(cache, "secret")) == 9
    for path in texts[:2]:
        path.unlink() if is_deleted else path.write_text("blank")
    kept = read_corpus(texts[2]).folder
    assert entries(cache) == [kept]


def test_a_folder_that_gains_or_loses_a_file(write, cache):
    folder, other = write("texts/a.txt", "otter").parent, write("b.txt", "heron")
    read_corpus([folder, other])
    build_index(folder)
    added = write("texts/b.txt", "secret")
    assert [read_corpus(folder).folder] == entries(cache)
    added.unlink()
    tidy_cache()
    assert not entries(cache)


def test_a_file_that_is_named_twice_through_a_link_evicts_nothing(write, cache):
    folder, other = write("texts/a.txt", "otter").parent, write("b.txt", "heron")
    (folder / "link.txt").symlink_to(other)
    for paths in (folder, [folder, other], other):
        read_corpus(paths)
    assert len(entries(cache)) == 3


def test_a_relative_path_is_found_from_another_folder(write, cache, monkeypatch):
    monkeypatch.chdir(write("a.txt", "otter").parent)
    folder = read_corpus("a.txt").folder
    monkeypatch.chdir(cache)
    tidy_cache()
    assert folder.exists()


def test_what_goes_with_time_and_what_an_earlier_release_left(cache):
    gone = [
        put(cache / "corpora" / KEY / "text.utf8"),
        put(cache / "indexes" / KEY / "rarevec-index.json"),
        put(cache / "corpora" / ".rarevec-0123456789ab.part" / "text.utf8", days=2),
        put(cache / "vectors" / KEY / "matrix.f32", days=31),
        put(cache / "cells" / f"{KEY}.json", days=31),
    ]
    kept = [
        put(cache / "corpora" / ".rarevec-ba9876543210.part" / "text.utf8"),
        put(cache / "vectors" / fingerprint(1) / "matrix.f32", days=29),
        put(cache / "fits" / f"{KEY}.npz", days=31),
        put(cache / "answers" / KEY / f"{KEY}.json", days=400),
        checkpoint := put(cache / "checkpoints" / f"{KEY}.npz", days=31),
    ]
    cache_entry("fits", f"{KEY}.npz")
    assert [path for path in gone + kept if path.exists()] == kept
    cache_entry("checkpoints", f"{fingerprint(1)}.npz")
    assert not checkpoint.exists()


def test_a_new_cache_is_private(write, cache, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE", str(cache / "new"))
    with using_umask(0):
        build_index(write("a.txt", "otter"))
        store_file(cache_entry("fits", f"{KEY}.npz"), lambda file: file.write(b"x"))
    made = [cache / "new", *cache.glob("new/*"), *cache.glob("new/*/*")]
    assert list(map(is_private, made)) == [True] * 5


def test_an_earlier_releases_cache_is_made_private(write, cache):
    with using_umask(0o022):
        answer, log = put(cache / "answers" / KEY / f"{KEY}.json"), put(cache / "rarevec.log")
    cache.chmod(0o755)
    read_corpus(write("a.txt", "otter"))
    assert all(map(is_private, [cache, cache / "answers", answer.parent, log]))


def test_another_users_cache_names_the_remedy(public_folder, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE", str(public_folder))
    (text := public_folder / "a.txt").write_text("otter")
    read_corpus(text)
    work = f"try: rarevec.read_corpus('{text}')\nexcept rarevec.FileError as error: print(error)"
    assert "(Permission denied). Set RAREVEC_CACHE" in as_another_user(work)


def test_a_folder_for_everyone_stays_open(cache):
    cache.chmod(0o1777)
    tidy_cache()
    assert cache.stat().st_mode & 0o7777 == 0o1777


def test_the_users_own_files_are_not_changed_counted_or_removed(write, cache, monkeypatch):
    names = ["notes.txt", "corpora/thesis/summary.json", f"corpora/{KEY}/a.txt", f"fits/{KEY}.pdf"]
    with using_umask(0o022):
        for name in names:
            put(cache / name, 1000, days=400)
        (cache / "corpora" / fingerprint(1)).symlink_to(cache / "corpora" / "thesis")
    cache.chmod(0o755)
    before = {path: path.stat().st_mode for path in (cache, *cache.rglob("*"))}
    assert measure_cache().size == 0
    monkeypatch.setenv("RAREVEC_CACHE_GB", "0")
    with using_umask(0o022):
        assert is_private(read_corpus(write("a.txt", "otter")).folder)
    clear_cache()
    assert {path: path.stat().st_mode for path in (cache, *cache.rglob("*"))} == before


def test_the_longest_unused_go_first_but_never_what_cannot_be_made_again(write, cache, monkeypatch):
    paths = [
        put(cache / "answers" / KEY / f"{KEY}.json", 10_000, days=9),
        put(cache / "checkpoints" / f"{KEY}.npz", 10_000, days=8),
        put(cache / "fits" / f"{KEY}.npz", 10_000, days=7),
        put(cache / "vectors" / KEY / "matrix.f32", 10_000, days=6),
        put(cache / "bases" / f"{KEY}.npz", 10_000, days=5),
    ]
    monkeypatch.setenv("RAREVEC_CACHE_GB", str(35_000 / 1e9))
    read_corpus(write("a.txt", "otter"))
    assert [path.exists() for path in paths] == [True, True, False, False, True]
    monkeypatch.setenv("RAREVEC_CACHE_GB", "0")
    store_file(cache_entry("fits", f"{KEY}.npz"), lambda file: file.write(bytes(2_000_000)))
    assert [path.exists() for path in paths] == [True, True, True, False, False]


def test_what_is_in_use_survives_any_limit(write, cache, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE_GB", "0")
    held = read_corpus(write("a.txt", "otter"))
    read_corpus(write("b.txt", "heron"))
    latest = read_corpus(write("c.txt", "reed")).folder
    index = build_index(write("d.txt", "willow")).path
    assert set(entries(cache)) == {held.folder, latest, index}


@pytest.mark.parametrize("limit", ["5 GB", "-1", "nan", "inf"])
def test_a_bad_limit_is_named(write, monkeypatch, limit):
    monkeypatch.setenv("RAREVEC_CACHE_GB", limit)
    with pytest.raises(SettingError, match=f"RAREVEC_CACHE_GB .* not “{limit}”"):
        read_corpus(write("a.txt", "otter"))


@pytest.mark.parametrize("in_memory", [0, 1 << 30])
def test_a_corpus_and_an_index_outlive_the_cache_and_the_text(write, cache, monkeypatch, in_memory):
    monkeypatch.setattr(snapshot, "_LARGEST_IN_MEMORY", in_memory)
    path = write("a.txt", "".join(f"The otter passes willow w{n}.\n" for n in range(1000)))
    corpus, index = read_corpus(path), build_index(path)
    trained = partial(train, settings=TrainingSettings(dim=4, epochs=1, threads=1))
    expected = trained(pickle.loads(pickle.dumps(corpus)))
    ids = np.fromfile(corpus.folder / "tokens.i32", np.int32).tolist()
    read_corpus(write("a.txt", "Another text."))
    shutil.rmtree(cache)
    assert corpus.read_ids(1500, len(ids) + 1).tolist() == [*ids[1500:], -1]
    assert quote_uses(corpus, ["w999"], Monitor())[0].text == "The otter passes willow w999."
    assert "w999" in index.search("w999", 1)[0].snippet
    assert np.array_equal(trained(corpus).matrix, expected.matrix)


@pytest.mark.parametrize("work", [read_corpus, build_index])
@pytest.mark.parametrize("delete", [shutil.rmtree, lambda _: clear_cache()])
def test_the_cache_is_deleted_while_an_entry_is_written(write, cache, work, delete):
    once = [partial(delete, cache)]
    monitor = Monitor(lambda _: once and once.pop()())
    assert work(write("a.txt", "otter"), monitor=monitor).documents == 1
    assert (once, len(entries(cache))) == ([], 1)


def test_the_cache_is_deleted_while_a_file_is_written(cache):
    once, entry = [partial(shutil.rmtree, cache)], cache_entry("checkpoints", f"{KEY}.npz")
    store_file(entry, lambda file: (file.write(b"x"), once and once.pop()()))
    assert entry.read_bytes() == b"x"


def test_many_corpora_are_not_all_looked_at_for_each(write, monkeypatch):
    monkeypatch.setattr("rarevec.files.cache._COPIES_SEEN_A_MINUTE", 10)
    seen, read = [], Origin.read
    monkeypatch.setattr(Origin, "read", lambda entry: seen.append(entry) or read(entry))
    for number in range(30):
        read_corpus(write(f"{number}.txt", "otter"))
    assert len(seen) < 100


def test_the_copy_goes_with_any_one_of_very_many_files(cache, write):
    files = [write(f"many/{number:04}.txt", "secret") for number in range(1002)]
    os.utime(files[0].parent, (0, 0))
    read_corpus(files[0].parent)
    files[1].unlink()
    assert holding(cache, "secret")
    tidy_cache()
    assert not holding(cache, "secret")

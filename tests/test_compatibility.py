"""Files that release 0.1 stored. Never write them again: a new format gets files of its own.

The project's fixture is opened in `tests/project/test_storage.py`.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import rarevec
from rarevec import Hit, OnlineOptions, TrainingSettings
from rarevec.corpus import encoded
from rarevec.experiments import cells
from rarevec.inference.fused import fit
from rarevec.vectors import files as vector_files

STORED = Path(__file__).parent / "fixtures" / "0.1"
TEXT = "otter river fish\nheron river reed\n" * 40
SETTINGS = TrainingSettings(dim=4, epochs=10, sample=0, threads=1)


@pytest.fixture
def stored(tmp_path, cache):
    """A copy, since opening a file may change it. What belongs in the cache is put there."""
    for kind in ("answers", "checkpoints"):
        shutil.copytree(STORED / kind, cache / kind)
    return shutil.copytree(STORED, tmp_path / "stored")


def test_an_index(stored, monitor):
    index = rarevec.open_source(stored / "index")
    hit = Hit("Otter", "水獺 swims in IL-6.", "notes.jsonl", "notes.jsonl")
    assert [index.search(word, 5, monitor) for word in ("水獭", "il-6", "heron")] == [
        [hit],
        [hit],
        [],
    ]


def test_a_checkpoint(stored, write, monitor):
    resumed = rarevec.train(write("text.txt", TEXT), SETTINGS, monitor=monitor)
    assert monitor.texts[0].startswith("Resuming an unfinished run from 33%")
    whole = rarevec.train(write("text.txt", TEXT), SETTINGS)
    np.testing.assert_allclose(resumed.matrix, whole.matrix, atol=1e-3)


def test_an_index_of_words_that_are_now_split_otherwise(stored, monitor):
    index = rarevec.open_source(stored / "index-of-marked-words")
    assert [len(index.search(word, 5, monitor)) for word in ("Crohn's disease", "كِتَاب")] == [1, 1]


def test_a_checkpoint_of_words_that_are_now_split_otherwise(stored, write, monitor):
    path = write("text.txt", "otter's river otter\nheron's fish heron\n" * 40)
    interrupted = rarevec.Monitor(on_warning=lambda _: interrupted.cancel())
    with pytest.raises(rarevec.CancelledError):
        rarevec.train(path, SETTINGS, monitor=interrupted)
    assert "otter's" in rarevec.train(path, SETTINGS, monitor=monitor).words
    assert monitor.texts[0].startswith("Resuming an unfinished run")
    assert "otter's" not in rarevec.train(path, SETTINGS).words


def test_a_kept_answer(stored, monitor):
    wiki = rarevec.open_source("wikipedia:de", online=OnlineOptions(offline=True))
    assert list(wiki.search("Otter", 5, monitor)) == [
        Hit(
            "Fischotter", "Ein Otter.", "Wikipedia (de)", "https://de.wikipedia.org/wiki/Fischotter"
        )
    ]


# The rest are caches. A release may stop reading one, but only by raising its version.


def version_of(folder):
    return json.loads((folder / "summary.json").read_bytes())["summary"]["version"]


def test_corpora_and_vectors_whose_warnings_have_no_fields_are_outdated(stored):
    assert version_of(stored / "corpus") < encoded.FORMAT_VERSION
    assert version_of(stored / "vectors") < vector_files.CACHE_VERSION


def test_a_fit():
    with np.load(STORED / "fit.npz") as arrays, pytest.raises(ValueError, match="version 1"):
        fit.Fit.from_arrays(arrays)
    with np.load(STORED.parent / "fit-2.npz") as arrays:
        read = fit.Fit.from_arrays(arrays)
    assert (read.maps.shape, read.gates.shape, read.thresholds) == ((9, 4, 4), (9, 7), [1, 1])
    assert (read.kinds[1], read.kinds[8], read.providers["hits"]) == ("contexts", "typo", 1)


def test_a_cell_of_an_experiment(stored, monkeypatch):
    monkeypatch.setattr(cells, "_path", lambda _: stored / "cell.json")
    pairs = rarevec.PairSet("set", (rarevec.Pair("a", "b", 1), rarevec.Pair("a", "c", 2)))
    assert cells.recall(cells.InferenceCell(None, (pairs,))).cosines == [(0.5, None)]

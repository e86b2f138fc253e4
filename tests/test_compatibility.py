"""Files that releases stored. Never write them again: a new format gets files of its own.

The projects' fixtures are opened in `tests/project`.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rarevec
from rarevec import CancelledError, FileError, Hit, Monitor, OnlineOptions, TrainingSettings
from rarevec.training.checkpoint import Checkpoint
from tests.permissions import as_another_user

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = "otter river fish\nheron river reed\n" * 40
SETTINGS = TrainingSettings(dim=4, epochs=10, sample=0, threads=1)

of_both_releases = pytest.mark.parametrize("release", ["0.1", "fa8f65e"])


@pytest.fixture
def release():
    return "0.1"


@pytest.fixture
def stored(release, tmp_path, cache):
    """A copy, since opening a file may change it. What belongs in the cache is put there."""
    for kind in ("answers", "checkpoints"):
        shutil.copytree(FIXTURES / release / kind, cache / kind)
    return shutil.copytree(FIXTURES / release, tmp_path / "stored")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@of_both_releases
def test_an_index_gives_the_hits_of_a_fresh_one(stored):
    manifest = json.loads((stored / "index-of-texts" / "rarevec-index.json").read_bytes())
    index = rarevec.open_source(stored / "index-of-texts")
    fresh = rarevec.build_index(FIXTURES / "texts")
    for word in ("otter", "crohn", "Crohn's disease", "anticoagulant", "heron", "reed", "كتاب"):
        assert index.search(word, 9) == fresh.search(word, 9) != [], word
    assert (index.name, index.documents) == ("texts", fresh.documents)
    assert index.fingerprint == manifest["fingerprint"]


def test_an_old_index_is_migrated_once_and_stays_as_it_was(stored):
    folder, stages = stored / "index-of-texts", []
    before = contents(folder)
    cancelling = Monitor(lambda _: cancelling.cancel())
    with pytest.raises(CancelledError):
        rarevec.open_source(folder, monitor=cancelling)
    rarevec.open_source(folder)
    assert rarevec.open_source(folder, monitor=Monitor(stages.append)).search("otter", 1)
    assert (stages, contents(folder)) == ([], before)


@pytest.mark.parametrize("name", ["meta.json", "*.store"])
def test_a_damaged_old_index_is_not_served_from_the_cache(stored, name):
    rarevec.open_source(stored / "index")
    (file,) = (stored / "index").glob(name)
    file.unlink()
    file.write_bytes(bytes(40))
    with pytest.raises(FileError, match="is damaged"):
        rarevec.open_source(stored / "index")


def test_a_read_only_old_index_is_searched_or_called_damaged(public_folder):
    for name in ("sound", "damaged"):
        shutil.copytree(FIXTURES / "0.1" / "index-of-texts", public_folder / name).chmod(0o755)
    next((public_folder / "damaged").glob("*.store")).write_bytes(bytes(40))
    for file in public_folder.glob("*/*"):
        file.chmod(0o644)
    (cache := public_folder / "cache").mkdir()
    cache.chmod(0o777)
    work = f"""
os.environ["RAREVEC_CACHE"] = "{cache}/own"
print(rarevec.open_source("{public_folder}/sound").search("crohn", 1)[0].title)
try:
    rarevec.open_source("{public_folder}/damaged")
except rarevec.FileError as error:
    print(error)
"""
    found, refusal = as_another_user(work).splitlines()
    assert found == "Crohn's disease"
    assert "is damaged" in refusal


def test_a_chinese_index(stored, monitor):
    index = rarevec.open_source(stored / "index")
    hit = Hit("Otter", "水獺 swims in IL-6.", "notes.jsonl", "notes.jsonl")
    assert [index.search(word, 5, monitor) for word in ("水獭", "il-6", "heron")] == [
        [hit],
        [hit],
        [],
    ]


@of_both_releases
def test_a_checkpoint(stored, write, monitor, monkeypatch):
    """Its first steps had other random draws, so it only comes near to a whole run."""
    restore, steps = Checkpoint.restore, []
    monkeypatch.setattr(Checkpoint, "restore", lambda *a: steps.append(restore(*a)) or steps[-1])
    resumed = rarevec.train(write("text.txt", TEXT), SETTINGS, monitor=monitor)
    assert monitor.texts[0].startswith("Resuming an unfinished run from")
    whole = rarevec.train(write("text.txt", TEXT), SETTINGS, resume=False)
    monkeypatch.setattr(Checkpoint, "restore", lambda *_: steps[0])
    without_weights = rarevec.train(write("text.txt", TEXT), SETTINGS, monitor=monitor)
    gap, control = (np.abs(run.matrix - whole.matrix).max() for run in (resumed, without_weights))
    assert gap < min(0.03, control / 3), (gap, control)


def test_a_checkpoint_of_words_that_are_now_split_otherwise(stored, write, monitor):
    path = write("text.txt", "otter's river otter\nheron's fish heron\n" * 40)
    rarevec.train(path, replace(SETTINGS, dim=5))  # No checkpoint can be of this run.
    assert "otter's" not in rarevec.train(path, SETTINGS, monitor=monitor).words
    (warning,) = monitor.texts
    assert "words were then split in another way. Training starts from the beginning" in warning


def test_a_kept_answer(stored, monitor):
    wiki = rarevec.open_source("wikipedia:de", online=OnlineOptions(offline=True))
    assert list(wiki.search("Otter", 5, monitor)) == [
        Hit(
            "Fischotter", "Ein Otter.", "Wikipedia (de)", "https://de.wikipedia.org/wiki/Fischotter"
        )
    ]


@pytest.mark.parametrize("release", ["fa8f65e"])
def test_a_kept_definition(stored, monitor):
    wiktionary = rarevec.open_source("wiktionary", online=OnlineOptions(offline=True))
    assert [hit.snippet for hit in wiktionary.search("otter", 5, monitor)] == [
        "A mammal that swims."
    ]

"""A value of the wrong kind gets a clear message, and never a raw exception from deep inside."""

import math

import numpy as np
import pytest

import rarevec
from rarevec import Overlay, RareVecError, ReadOptions, SettingError, TrainingSettings, Vectors
from rarevec.errors import require_at_least

BASE = Vectors(["otter", "heron"], [[1, 0], [1, 1]])
NOT_COUNTS = [2.5, "3", True, np.True_, [1], math.nan, math.inf, -1, 2**63, 2.0**63, 10**400]
COUNTS = ["theta", "negatives", "dim", "window", "epochs", "min_count", "seed", "threads"]


@pytest.mark.parametrize("value", NOT_COUNTS, ids=lambda value: repr(value)[:20])
def test_what_is_no_count_is_refused(value):
    with pytest.raises(SettingError, match="related-words must be"):
        require_at_least(0, related_words=value)
    for name in COUNTS:
        with pytest.raises(SettingError, match=f"{name.replace('_', '-')} must be"):
            TrainingSettings(**{name: value})
    with pytest.raises(SettingError, match="first-words must be"):
        ReadOptions(first_words=value)
    for table in (BASE, Overlay(BASE, {})):
        with pytest.raises(SettingError, match="topn must be"):
            table.most_similar("otter", value)


@pytest.mark.parametrize("one", [1.0, np.int64(1), np.uint8(1), np.float32(1)], ids=repr)
def test_any_whole_number_is_a_count(write, one):
    require_at_least(1, hits=one, most=2**63 - 1, automatic=None)
    settings = TrainingSettings(**dict.fromkeys(COUNTS, one), sample=0)
    assert rarevec.train(write("a.txt", "otter river fish\n" * 9), settings).dim == 1
    options = ReadOptions(first_words=one)
    assert len(rarevec.read_vectors(write("b.txt", "a 1 2\nb 3 4\n"), options=options)) == 1
    assert len(Overlay(BASE, {"reed": [0, 1]}).most_similar("otter", one)) == 1


@pytest.mark.parametrize("name", ["sample", "learning_rate"])
def test_real_settings_are_real_and_finite(name):
    assert getattr(TrainingSettings(**{name: 0.25}), name) == 0.25
    for value in (math.nan, math.inf, -0.5, "0.1", True):
        with pytest.raises(SettingError, match="finite"):
            TrainingSettings(**{name: value})


REFUSED = {
    "dim must be a whole number": lambda: TrainingSettings(dim=None),
    "text_column must be str": lambda: ReadOptions(text_column=2),
    "language must be str": lambda: ReadOptions(language=1),
    "trust_pickle must be True or False": lambda: ReadOptions(trust_pickle="no"),
    "contact must be str": lambda: rarevec.OnlineOptions(contact=None),
    "settings must be TrainingSettings": lambda: rarevec.train("a.txt", "paper"),
    "checkpoint-seconds must be": lambda: rarevec.train("a.txt", checkpoint_seconds=math.nan),
    "No corpus was given": lambda: rarevec.read_corpus(""),
    "needs a name or a path": lambda: rarevec.open_source(""),
    "format must be one of": lambda: rarevec.write_vectors(BASE, "a", format="glove"),
    "vectors must be Vectors": lambda: rarevec.write_vectors({"otter": [1, 2]}, "a"),
    "base must be Vectors": lambda: Overlay("glove.txt", {}),
    "rating of “a” and “b”": lambda: rarevec.PairSet("set", [("a", "b", math.nan)]),
    "each of its 5 words": lambda: Vectors("otter", [[1, 2]]),
    "each of its 1 words": lambda: Vectors(["otter"], [[]]),
    "one count for each word": lambda: Vectors(["otter"], [[1]], counts=[1, 2]),
    "needs the base's 2 values": lambda: Overlay(BASE, {"reed": [1, 2, 3, 4]}),
    "query needs 2 values": lambda: BASE.most_similar(["otter"]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_other_mistakes_are_named(tmp_path, monkeypatch, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((RareVecError, ValueError), match=message):
        REFUSED[message]()


def test_an_empty_table_can_be_searched_and_added_to():
    empty = Vectors([], np.zeros((0, 2)))
    assert (empty.most_similar(np.ones(2)), "otter" in empty) == ([], False)
    assert Overlay(empty, {"otter": [1, 0]}).merged().words == ("otter",)

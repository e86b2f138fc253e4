"""`compare`, and the part of it that another process can run."""

import pickle

import numpy as np
import pytest

from rarevec import Monitor, SettingError, Vectors, compare
from rarevec.comparison import compare_sides
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import Grouping
from rarevec.model.model import Model
from tests.comparison.halves import TOPICS, TRADED, lines


def test_a_table_gives_the_same_through_pickled_arguments_and_results(write):
    rows = [f"{side},{line}" for side in (0, 1) for line in lines(side, traded=bool(side))]
    table = write("talk.csv", "\n".join(["party,text", *rows]))
    base = Vectors(TOPICS[5], np.random.default_rng(0).normal(size=(15, 8)))
    found = compare(str(table), by="party", groups="0", vectors=base)
    assert {word.term for word in found.words[:4]} == set(TRADED)
    sides = Grouping.read(CorpusFiles.find(table), "party", Monitor()).pair(["0"])
    sent = pickle.loads(pickle.dumps((sides, Model(base))))
    assert pickle.loads(pickle.dumps(compare_sides(*sent, Monitor()))).records() == found.records()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give two corpora"),
        ({"second": "b.txt", "by": "party"}, "Give two corpora"),
        ({"second": "b.txt", "groups": "Red"}, "Give two corpora"),
        ({"by": 1}, "by must be the name of a column"),
        ({"second": "b.txt", "min_count": 2}, "min-count must be at least 3"),
    ],
)
def test_a_mistake_is_named_before_anything_is_read(given, message):
    with pytest.raises(SettingError, match=message):
        compare("a.txt", **given)

"""`compare`, and the part of it that another process can run."""

import csv
import io
import pickle
from itertools import pairwise

import numpy as np
import pytest

from rarevec import Monitor, ReadOptions, SettingError, Vectors, compare
from rarevec.comparison.comparing import compare_sides
from rarevec.comparison.ordering import KeyedCorpus, sorted_by_content
from rarevec.comparison.settings import ComparisonSettings
from rarevec.corpus.encoded import written_text
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import RowGrouping
from rarevec.model.model import Model
from tests.comparison.halves import TOPICS, TRADED, lines


def unplaced(comparison):
    """Its records, without the files and rows that the examples are from."""
    records = comparison.records()
    for side in (side for record in records for side in record["sides"]):
        assert len(side.pop("example_sources")) == len(side["examples"])
    return records


def test_a_table_gives_the_same_through_pickled_arguments_and_results(write):
    rows = [f"{side},{line}" for side in (0, 1) for line in lines(side, traded=bool(side))]
    table = write("talk.csv", "\n".join(["party,text", *rows]))
    base = Vectors(TOPICS[5], np.random.default_rng(0).normal(size=(15, 8)))
    found = compare(str(table), by="party", groups="0", vectors=base)
    assert {word.term for word in found.words[:4]} == set(TRADED)
    settings = ComparisonSettings(grouping=RowGrouping("party", groups=("0",)))
    sent = pickle.loads(pickle.dumps(([CorpusFiles.find(table)], settings, Model(base))))
    assert pickle.loads(pickle.dumps(compare_sides(*sent, Monitor()))).records() == found.records()


def documents(seed):
    """Of many lengths, with copies, a shared footer, and words with more uses than are sampled."""
    random, made = np.random.default_rng(seed), lines(seed, traded=bool(seed % 2), count=1200)
    cuts = [0, 300, *np.sort(random.choice(range(301, 1200), 40, replace=False)), 1200]
    footer = " ".join(topic[1] for topic in TOPICS)
    texts = ["\n".join([*made[start:stop], footer]) for start, stop in pairwise(cuts)]
    often = " ".join(random.choice(TOPICS[0][:3], 1500))
    return [*texts, *texts[5:8], often]


@pytest.mark.parametrize("seed", [0, 2])
def test_the_order_of_a_tables_rows_changes_nothing(write, seed):
    rows = [
        (side, f"Title {at}", text)
        for side in (0, 1)
        for at, text in enumerate(documents(seed + side))
    ]

    def found(name):
        csv.writer(table := io.StringIO()).writerows([("side", "title", "text"), *rows])
        whole = compare(write(name, table.getvalue()), by="side", vectors=base, phrases=False)
        return unplaced(whole), [(word.score, word.p_value) for word in whole.words]

    base = Vectors(TOPICS[5], np.random.default_rng(0).normal(size=(15, 8)))
    before = found("before/talk.csv")
    np.random.default_rng(seed).shuffle(rows)
    assert found("after/talk.csv") == before


def test_the_names_and_order_of_files_change_nothing(write):
    def found(seed):
        folders = []
        for side in (0, 1):
            texts = np.random.default_rng(seed).permutation(documents(side))
            paths = [write(f"{seed}/{side}/{at}.txt", text) for at, text in enumerate(texts)]
            folders.append(paths[0].parent)
        return unplaced(compare(*folders, phrases=False, options=ReadOptions(language="de")))

    assert found(0) == found(1)


def test_sorting_keeps_each_document_whole_even_if_it_is_read_in_blocks(write):
    long = "\n".join(lines(0, count=4000))
    texts = [f"{long}\nOne end.", f"{long}\nAnother end.", "Short."]

    def read(folder, order):
        paths = [write(f"{folder}/{at}.txt", text) for at, text in enumerate(order)]
        keyed = KeyedCorpus.read(CorpusFiles.find(paths), Monitor())
        corpus, _ = sorted_by_content([keyed], Monitor())
        assert corpus.documents == 3
        return "".join(written_text(corpus).blocks("", Monitor()))

    stored = read("a", texts)
    assert stored == read("b", texts[::-1])
    assert all(text in stored for text in texts)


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

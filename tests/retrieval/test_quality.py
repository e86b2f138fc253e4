"""Floors under the encoder and search, by people's judgements."""

import numpy as np

import rarevec
from benchmarks.judged import Collection
from benchmarks.text_peers import BagOfWords, mistyped


def test_both_beat_bm25_and_search_bears_typing_errors(shared):
    judged = Collection.read(shared / "data" / "retrieval" / "cisi")
    project, bag = rarevec.adapt(judged.corpus), BagOfWords(judged.texts)
    typed, encode = mistyped(judged.queries, bag), project.encoder().encode

    def by_scores(scores):
        return judged.ndcg(np.argsort(-scores)[:, :10].tolist()).mean()

    def by_search(queries):
        return judged.ndcg([hit.document for hit in project.search(q).hits] for q in queries).mean()

    bm25, search = by_scores(bag.bm25(judged.queries)), by_search(judged.queries)
    assert bm25 > 41
    assert by_scores(encode(judged.queries) @ encode(judged.texts).T) > bm25 + 2
    assert search > bm25 + 3
    assert search - by_search(typed) < (bm25 - by_scores(bag.bm25(typed))) / 3

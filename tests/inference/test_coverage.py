import numpy as np

from rarevec import Monitor, Vectors, read_corpus
from rarevec.inference.missing import Familiarity, measure_coverage


def test_every_word_has_one_standing_and_can_be_selected(write):
    corpus = read_corpus(write("a.txt", "the the the the warfarin warfarin war dose dose dose 42"))
    base = Vectors(["The", "dose"], np.eye(2), [5000, 1])
    coverage = measure_coverage(corpus, base, Monitor())
    assert {level: coverage.portions[level] for level in Familiarity} == {
        Familiarity.KNOWN: (1, 4),
        Familiarity.BARELY_KNOWN: (1, 3),
        Familiarity.MISSING: (2, 3),
        Familiarity.NUMBER: (1, 1),
    }

    def select(**how):
        return [corpus.words[each] for each in coverage.select(Monitor(), **how)]

    assert select() == ["the", "dose", "warfarin", "war", "42"]
    assert select(familiarity=[Familiarity.MISSING]) == ["warfarin", "war"]
    assert select(containing="war") == ["war", "warfarin"]
    assert select(containing="zzz") == []

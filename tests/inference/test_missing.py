import numpy as np
import pytest

from rarevec import SettingError, Vectors, missing_words, read_corpus

BASE = Vectors(["the", "Heron", "vole", "mink"], np.eye(4), counts=[9000, 9000, 1, 5])


@pytest.fixture
def corpus(write):
    text = "The heron il-6 stoat 3.14 <unk> 2024 mink mink vole vole Otter otter OTTER"
    return read_corpus(write("corpus.txt", text))


def test_lacking_and_barely_known_words_come_most_used_first(corpus):
    # The base saw "mink" more often than the corpus uses it, so there is little to learn.
    expected = [("otter", 3, False), ("vole", 2, True), ("il-6", 1, False), ("stoat", 1, False)]
    assert missing_words(corpus, BASE) == expected
    assert missing_words(corpus, BASE, min_count=2) == expected[:2]
    assert missing_words(corpus, BASE, min_count=4) == []


def test_min_count_must_be_positive(corpus):
    with pytest.raises(SettingError, match="min-count"):
        missing_words(corpus, BASE, min_count=0)


def test_uses_add_up_over_several_corpora(write):
    texts = {"a.txt": "quokka numbat numbat", "b.txt": "quokka quokka"}
    corpora = [read_corpus(write(name, text)) for name, text in texts.items()]
    assert missing_words(corpora, BASE, min_count=3) == [("quokka", 3, False)]

"""One word, however it is written, is one word in training, search, inference and evaluation."""

import unicodedata

import pytest

import rarevec
from rarevec import InferenceSettings, Inferrer, Pair, PairSet, TrainingSettings

DECOMPOSED = unicodedata.normalize("NFD", "café")
# As the text has it, as a user types it, and a look-alike that is another word.
WORDS = [
    ("IL-6", "il-6", "IL-60"),
    ("COVID\u201119", "Covid-19", "COVID"),
    ("don’t", "don't", "don"),
    ("ﬁbrosis", "fibrosis", "brosis"),
    ("C++", "c++", "C"),
    (DECOMPOSED, "Café", "cafe"),
    ("café", DECOMPOSED, "cafe"),
    ("CI/CD", "ci/cd", "CD"),
    ("Three.js", "three.js", "js"),
    ("dose–response", "dose-response", "response"),
    ("\u00b5m", "\u03bcm", "m"),
    ("salt_marsh", "Salt marsh", "marsh"),
]


@pytest.mark.parametrize(("written", "typed", "other"), WORDS)
def test_every_stage_finds_the_word_and_not_its_look_alike(write, monitor, written, typed, other):
    lines = [f"The otter ({written}), they said.", f"A heron: {other}!"]
    corpus = write("text.txt", "\n".join(lines * 20))
    trained = rarevec.train(corpus, TrainingSettings(dim=8, epochs=1, threads=1))
    assert trained.find(typed) == trained.find(written) not in (None, trained.find(other))

    source = rarevec.open_source(corpus)
    assert {hit.snippet for hit in source.search(typed, 99, monitor)} == {lines[0]}

    base = rarevec.Vectors(["otter", "heron"], [[1, 0], [0, 1]])
    settings = InferenceSettings(method="coarse")
    inferrer = Inferrer(base, [source], settings, lexicon=rarevec.open_lexicon("none"))
    assert [each.word for each in inferrer.infer(typed).related] == ["otter"]

    pairs = PairSet("set", (Pair(typed, "otter", 9), Pair(written, "heron", 1)))
    assert rarevec.evaluate(pairs, inferrer).cosines == (1, 0)
    assert rarevec.evaluate(pairs, trained).missed == 0

import json
import lzma

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from rarevec import Vectors, read_corpus
from rarevec.search.glossary import CONTEXTS, WIKIPEDIA, WORDNET, GlossarySense
from rarevec.vectors.arrays import unit
from starter_build.contexts import context_entries
from starter_build.definitions import Definition, main_senses, read_definitions
from starter_build.keywords import KeywordChooser
from starter_build.teaching import rotated_onto, teach
from starter_build.vocabulary import clean_words

DOCUMENTS = {
    "wiktionary": {
        "otters": "plural of otter",
        "holt": "(obsolete) A copse.\n(countable, zoology) The lair of an otter.",
    },
    "english-wordnet": {"holt, den": "a lair\nthe otter left its holt"},
    "medical": {"Zorbex": "What is it? A sedative; was MH 1978-92\nAlso known as: ZBX; zorbexin."},
    "enwiki-leads": {
        "Reed Water (lake)": "Reed Water (also known as Reedmere) is a lake (of 3 ha) in Cumbria.",
        "Reed": "Reed may refer to:",
    },
}


def test_definitions_are_read_with_their_names_and_without_the_rest(tmp_path, monitor):
    for name, documents in DOCUMENTS.items():
        lines = (json.dumps({"title": title, "text": text}) for title, text in documents.items())
        (tmp_path / f"{name}.jsonl.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    read = read_definitions(tmp_path, monitor)
    assert {key: [x.text or x.form_of for x in main_senses(read[key])] for key in read} == {
        "otters": ["otter"],
        "holt": ["The lair of an otter. (zoology)", "a lair"],
        "den": ["a lair"],
        **{name: ["A sedative"] for name in ("zorbex", "zbx", "zorbexin")},
        "reedwater": ["a lake in Cumbria."],
        "reedmere": ["Reed Water: a lake in Cumbria."],
    }


def test_junk_is_left_out_of_the_vocabulary():
    definitions = [
        Definition(WORDNET, ("river", "bank", "reed"), "with theriver and riparian plants"),
        Definition(WIKIPEDIA, ("Lake Wendo",), "theriver is riparian"),
    ]
    words = ["river", "the", "rivers", "wendo", "riparian", "reed-bank", "1984", "19th-century"]
    junk = ["theriver", "riv-ur-bangk", "colspan", "formula_3", "800-555-0199", "123456", "3.14"]
    counts = dict.fromkeys(words + junk, 50) | {"river": 9000, "the": 90_000}
    assert clean_words(counts, definitions) == words


def test_words_with_one_definition_are_drawn_together():
    random, words = np.random.default_rng(0), [f"w{n}" for n in range(400)]
    meanings = unit(random.normal(size=(200, 30)).astype(np.float32))
    trained = Vectors(words, random.normal(size=(400, 20)), [100] * 400)
    senses = [[Definition(WORDNET, (word,), str(n // 2))] for n, word in enumerate(words)]
    senses[1] = [Definition(WORDNET, ("w1",), "", form_of="w0")]
    taught = teach(
        trained,
        senses,
        lambda texts: unit(random.normal(size=(len(texts), 30)).astype(np.float32)),
        lambda texts: meanings[[int(text.split()[-1]) for text in texts]],
    )
    paired = [np.sum(unit(v.matrix)[::2] * unit(v.matrix)[1::2]) / 200 for v in (trained, taught)]
    assert paired[0] < 0.1 < 0.4 < paired[1]


def test_rotation_agrees_with_scipy():
    new, old = np.random.default_rng(0).normal(size=(2, 50, 6))
    words = list(map(str, range(50)))
    rotated = rotated_onto(Vectors(words, new), Vectors(words[::-1], old[::-1]))
    assert rotated.matrix == pytest.approx(new @ orthogonal_procrustes(new, old)[0], abs=1e-4)


@pytest.fixture
def base():
    return Vectors(["fish", "river", "fur", "kind", "the", "song"], np.eye(6), [10] * 6)


def test_keywords_are_those_that_lead_to_the_target(base, monitor):
    target = np.float32([1, 3, 2, 0, 9, 0])
    words = ["the", "kind", "fish", "fur", "unknown", "river"]
    assert KeywordChooser(base, monitor).choose(words, target) == ("river", "fur", "fish")


def test_a_word_with_no_definition_gets_keywords_from_its_own_lines(base, write, monitor):
    text = "river zorbex fish\nsong\nzorbex river fur\nonce song\nholt song holt"
    entries = context_entries(read_corpus(write("a.txt", text)), base, {"holt", *base}, monitor)
    assert list(entries) == [("zorbex", GlossarySense(CONTEXTS, (), ("river", "fish", "fur")))]

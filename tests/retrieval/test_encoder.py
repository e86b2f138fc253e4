import csv
import json
import random

import numpy as np
import pytest
from model2vec import StaticModel

from rarevec import Edits, FileError, TextEncoder, adapt
from rarevec.retrieval import learning
from tests.prose import prose

AWKWARD = [
    "",
    "?! …",
    "never-seen wordz",
    "The TIDE\n gauge’s tide-gauges, and a tide_gauge",
    "WHO isn't who; c++ at&t 3.14 u.s.a. https://example.org/tide",
    "ﬁshing İstanbul 潮汐 🌊 [UNK] ni\u00adght",
]


@pytest.fixture
def texts(library):
    """The last has thousands of words, and ends in another topic than it begins."""
    return [*AWKWARD, *library.texts[-10:], library.texts[0] * 30 + library.texts[1] * 60]


def test_model2vec_gives_the_same_vectors(encoder, texts, tmp_path):
    encoder.save(tmp_path / "out")
    ours = encoder.encode(texts)
    assert StaticModel.from_pretrained(tmp_path / "out").encode(texts) == pytest.approx(
        ours, abs=1e-5
    )
    assert np.array_equal(TextEncoder.load(tmp_path / "out").encode(texts), ours)
    assert np.linalg.norm(ours, axis=1) == pytest.approx([0, 0, 0] + [1] * (len(texts) - 3))


def test_sentence_transformers_gives_the_same_vectors(encoder, texts, tmp_path):
    peer = pytest.importorskip("sentence_transformers", reason="it needs torch, which is large")
    encoder.save(tmp_path / "out")
    model = peer.SentenceTransformer(str(tmp_path / "out"), local_files_only=True)
    assert model.encode(texts) == pytest.approx(encoder.encode(texts), abs=1e-5)


def test_a_text_is_the_mean_of_its_tokens_in_any_batch(encoder, library):
    rng, words = random.Random(0), " ".join(library.texts[-30:] + AWKWARD).split()
    texts = [" ".join(rng.choices(words, k=rng.randrange(20, 90))) for _ in range(30)]
    means = np.array([encoder.table[encoder.tokenizer.encode(text).ids].mean(0) for text in texts])
    expected = means / np.linalg.norm(means, axis=1, keepdims=True)
    assert encoder.encode(texts * 50)[-30:] == pytest.approx(expected, abs=1e-5)
    assert encoder.encode(texts[0] + " \ud83d") == pytest.approx(expected[0], abs=1e-5)


def test_forms_share_a_row_and_a_phrase_has_its_own(encoder):
    def cosine(first, second):
        return float(encoder.encode(first) @ encoder.encode(second))

    assert cosine("tide gauge", "Tide-\ngauge’s") == pytest.approx(1)
    assert cosine("gauge", "gauges") == pytest.approx(1)
    assert cosine("tide gauge", "gauge tide") < 0.9999
    assert cosine("WHO", "who") < 0.99


def test_a_word_finds_its_topic_even_if_only_the_base_has_it(encoder, library):
    documents = encoder.encode(library.texts)
    for word, topic in [(library.unused, 4), ("zorvex", 0), (library.world.shifted, 2)]:
        nearest = np.argsort(-documents @ encoder.encode(word))[:10]
        assert set(map(library.topic_of, nearest)) == {topic}


def test_it_follows_an_edit_and_leaves_the_word_vectors_alone(library):
    project = adapt(library.corpus, library.base, words="novelo")
    project.edit("novelo", Edits(added_words=library.topics[7][:3]))
    project.update()
    before = project.vectors().matrix.copy()

    def nearest_topic():
        encoder = project.encoder()
        return library.topic_of(np.argmax(encoder.encode(library.texts) @ encoder.encode("novelo")))

    assert nearest_topic() == library.topic_of(project.search("novelo").hits[0].document) == 7
    assert np.array_equal(project.vectors().matrix, before)
    project.edit("novelo", Edits(added_words=library.topics[9][:3]))
    project.update()
    assert nearest_topic() == library.topic_of(project.search("novelo").hits[0].document) == 9


def test_only_a_sample_of_a_large_corpus_is_learned_from(library, monkeypatch):
    monkeypatch.setattr(learning, "MOST_PASSAGES", 50)
    project = adapt(library.corpus, library.base)
    assert project.search("breakwater").hits[0].title == "Tides"
    assert library.topic_of(project.search(library.unused).hits[0].document) == 4


@pytest.mark.parametrize(
    "text", ["anchor", "The anchor holds.", prose("en", 3), prose("en", 400), "anchor rope " * 3000]
)
def test_any_amount_of_text_will_do(library, write, text):
    project = adapt(write("a.txt", text), library.base)
    word, encoder = "anchor" if "anchor" in text else "the", project.encoder()
    assert word in project.search(word).hits[0].passage
    assert np.isfinite(encoder.table).all()
    same, other = encoder.encode([library.topics[0][1], library.topics[1][0]]) @ encoder.encode(
        library.topics[0][0]
    )
    assert same > other + 0.2


def test_only_an_encoder_is_replaced(encoder, write, tmp_path):
    encoder.save(folder := tmp_path / "out")
    encoder.save(folder)
    kept = [write("out/notes.txt", "mine"), write("theirs/config.json", "{}"), write("a", "mine")]
    for path in (folder, tmp_path / "theirs", tmp_path / "a"):
        with pytest.raises(FileError):
            encoder.save(path)
    assert [path.read_text() for path in kept] == ["mine", "{}", "mine"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", "[", "not a folder to which"),
        ("config.json", '{"rarevec_encoder": 2}', "later RareVec"),
        ("tokenizer.json", "{", "damaged"),
        ("model.safetensors", "", "damaged"),
    ],
)
def test_a_damaged_folder_is_named(encoder, tmp_path, name, content, message):
    encoder.save(tmp_path / "out")
    (tmp_path / "out" / name).write_text(content)
    with pytest.raises(FileError, match=message):
        TextEncoder.load(tmp_path / "out")


def test_documents_are_exported_whole_and_their_labels_stay_text(library, write, tmp_path):
    long = "\n".join(library.world.lines[::12] * 90)
    records = [*library.corpus.read_text().splitlines()[-9:], json.dumps({"text": long})]
    project = adapt(write("a.jsonl", "\n".join(records)), library.base)
    expected = project.encoder().encode([*library.texts[-9:], long])
    assert project.export_documents(tmp_path / "a.npy") == project.export_documents(
        tmp_path / "b.tsv"
    )
    assert np.load(tmp_path / "a.npy") == pytest.approx(expected, abs=1e-3)
    assert np.loadtxt(tmp_path / "b.tsv") == pytest.approx(expected, abs=1e-3)
    with (tmp_path / "a_metadata.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [row["document"] for row in rows] == list("0123456789")
    assert [rows[3]["label"], rows[8]["label"]] == ["Tides", "'=1+1 ”Nets”"]
    with pytest.raises(FileError, match=r"\.npy"):
        project.export_documents(tmp_path / "a.csv")

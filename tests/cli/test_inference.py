import json
from pathlib import Path

import pytest
from gensim.models import KeyedVectors

from rarevec import SourceError, load_starter
from rarevec.search.local_index import LocalIndex

BASE = {"river": [1, 0, 0], "fur": [0, 1, 0], "stone": [0, 0, 1], "willow": [1, 1, 0]}
DOCUMENTS = {
    "River": "The otter swims in the river.",
    "Fur": "The otter has fur, and so has the mink by the willow.",
    "Stone dictionary": "An otter or a mink may break shells on a stone, as all the books say.",
}
# German has no lexicon and no default source, so that these do not depend on WordNet.
SMALL = "--vectors base.txt --language de"
INFER = f"infer -o out.txt {SMALL}"
COARSE = f"{INFER} --source corpus.jsonl --method coarse"


@pytest.fixture(autouse=True)
def inputs(write):
    write("base.txt", "".join(f"{word} {x} {y} {z}\n" for word, (x, y, z) in BASE.items()))
    records = (json.dumps({"title": title, "text": text}) for title, text in DOCUMENTS.items())
    write("corpus.jsonl", "\n".join(records))
    write("pairs.csv", "otter,willow,9\nriver,willow,5\nriver,stone,1\n")


@pytest.fixture
def failing_source(monkeypatch):
    def fail(*_):
        raise SourceError("the disk is away.")

    monkeypatch.setattr(LocalIndex, "search", fail)


def written():
    vectors = KeyedVectors.load_word2vec_format("out.txt")
    return {word: vectors[word].tolist() for word in vectors.index_to_key}


def test_a_word_needs_nothing_but_the_installation(run, monkeypatch):
    monkeypatch.setattr("rarevec.lexicons.wordnet.find_wordnet", lambda: None)
    status, output, messages = run("infer Hosptial 'river otter' -o out.txt")
    assert (status, output) == (0, "")
    assert list(written()) == ["Hosptial", "river_otter"]
    assert len(written()["Hosptial"]) == load_starter().dim
    assert "guessed from spelling alone: “Hosptial”." in messages


@pytest.mark.parametrize(
    ("arguments", "is_searched"),
    [
        ("", True),
        ("--missing-from corpus.jsonl", True),
        ("--source corpus.jsonl --source glossary", True),
        ("--source corpus.jsonl", False),
        ("--no-glossary", False),
        ("--method spelling", False),
        ("--language de", False),
    ],
)
def test_the_glossary_is_the_default_source(run, arguments, is_searched):
    status, output, _ = run(f"infer thaumaturge -o out.txt --explain {arguments}")
    assert (status, "[Wiktionary]" in output) == (0, is_searched)


def test_listed_words_are_written_and_one_without_evidence_is_named(run, write):
    write("words.txt", "fur\nxqzt\notter\n")
    status, _, messages = run(f"{COARSE} otter --words words.txt")
    assert status == 0
    assert written() == {"otter": [0.5, 0.5, 0], "fur": BASE["fur"]}
    assert "no vector for “xqzt”. It was not found in corpus.jsonl." in messages
    assert "Wrote 2 words to out.txt (1 known, 1 inferred)." in messages


def test_merge_writes_the_whole_base_too(run):
    run(f"{COARSE} otter --merge")
    assert written() == BASE | {"otter": [0.5, 0.5, 0]}


def test_a_big_batch_of_guesses_is_one_short_warning(run):
    _, _, messages = run(f"{INFER} {' '.join(f'willow{number}' for number in range(25))}")
    assert len(written()) == 25
    assert "“willow9” and 15 more." in messages


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", ["otter", "mink", "stoat"]),
        ("--min-count 2", ["otter", "mink"]),
        ("--limit 1", ["otter"]),
        ("--limit 1 fur", ["fur", "otter"]),
        ("--refine --limit 2", ["willow", "otter"]),
    ],
)
def test_missing_from(run, write, arguments, words):
    write("first.txt", "mink fur\n" * 2 + "otter river\n" * 2)
    write("second.txt", "otter stone\nstoat stone\n" + "willow 7\n" * 50)
    corpora = "--missing-from first.txt --missing-from second.txt"
    assert run(f"{INFER} {corpora} --method coarse {arguments}")[0] == 0
    assert list(written()) == words
    assert written()["otter"] == pytest.approx([0.5, 0, 0.5])


def test_a_source_that_is_named_twice_counts_once(run):
    _, output, _ = run(f"{COARSE} otter --source ./corpus.jsonl --explain")
    assert "in 3 titles" in output


def test_explaining_the_papers_method(run):
    _, output, _ = run(f"{COARSE} otter --method fine --explain")
    for line in [
        "otter: inferred. From river, fur in 3 titles.",
        "Nearest in the base: willow 1.00",
        "* river  1 ÷ 1 = 1.00",
        "Fine-tuning: 0 moves",
        "1. River  [corpus.jsonl, record 1]\n         The otter swims in the river.",
        "3. Stone dictionary  [corpus.jsonl, record 3]  (dropped: has the noise word “dictionary”)",
    ]:
        assert line in output
    assert "Confidence" not in output


def test_explaining_the_fused_method(run):
    _, output, _ = run(f"{INFER} otter --source corpus.jsonl --explain --exclude-hit 2")
    for part in ["Confidence: low", "% contexts", "% titles", "(dropped: excluded by you)"]:
        assert part in output
    assert "(title dropped: has the noise word" in output
    assert "Fine-tuning" not in output


def test_a_batch_is_explained_with_fewer_hits(run, write):
    write("many.txt", "otter river\n" * 30)
    command = f"{INFER} --source many.txt --method coarse --explain otter"
    assert "30. otter river" in run(command)[1]
    assert "… and 20 more" in run(f"{command} fur")[1]


@pytest.mark.parametrize(
    ("edit", "vector"),
    [
        ("--exclude-hit 1", [0, 1, 0]),
        ("--exclude-word fur", [1, 0, 0]),
        ("--add-word stone", [1 / 3, 1 / 3, 1 / 3]),
        ("--define 'a stone' --exclude-hit 1", [0, 0.5, 0.5]),
    ],
)
def test_corrections(run, edit, vector):
    assert run(f"{COARSE} otter {edit}")[0] == 0
    assert written()["otter"] == pytest.approx(vector, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no words to infer"),
        ("xqzt", "No word has a vector"),
        ("otter mink --define fur", "a single word"),
        ("otter --exclude-hit 4", "no hit 4: “otter” has 3 hits"),
        ("otter --add-word heron", "the base lacks it"),
        ("fur --add-word stone", "Add --refine"),
        ("otter --limit 3", "--missing-from"),
        ("--missing-from corpus.jsonl --min-count 99", "every word of corpus.jsonl that is used"),
        ("otter --source wikipedia:de/x", "not a wiki's language"),
        ("otter --source absent.txt", "absent.txt"),
        ("otter --hits 0", "hits must be at least 1"),
        ("otter -o base.txt", "one of the inputs"),
        ("--missing-from . -o pairs.csv", "one of the inputs"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, arguments, message):
    status, _, messages = run(f"{COARSE} {arguments}")
    assert status == 1
    assert message in messages.splitlines()[-1]
    assert not Path("out.txt").exists()


def test_a_word_that_the_shell_could_not_decode_is_refused(run):
    status, _, messages = run(f"{INFER} willow\udcff")
    assert status == 1
    assert "not valid text" in messages


@pytest.mark.parametrize("words", ["otter", "otter fur"])
def test_infer_fails_with_its_source_but_writes_what_it_can(run, failing_source, words):
    status, _, messages = run(f"{COARSE} {words}")
    assert status == 1
    assert ". corpus.jsonl failed: the disk is away." in messages
    assert Path("out.txt").exists() == ("fur" in words)

import io
import json
import pickle
import random

import numpy as np
import pytest

from rarevec import (
    ChoiceError,
    FileError,
    RareVecError,
    ReadOptions,
    Vectors,
    read_vectors,
    write_vectors,
)
from rarevec.file_kinds import FileKind, identify, plausible_kinds
from rarevec.project.fingerprints import fingerprint_file
from rarevec.vectors.files import files_read
from tests.saved_files import zipped
from tests.test_mutated_input import mutated
from tests.vectors.test_files import assert_same, in_gensim

WORDS = ["kiln", "salt glaze", "café", "1990"]
MATRIX = np.arange(12).reshape(4, 3) / 4 - 1
EXPECTED = Vectors(WORDS, MATRIX)


def npy(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def npz(*unnamed, **named):
    np.savez_compressed(out := io.BytesIO(), *unnamed, **named)
    return out.getvalue()


def lines(row="{w}", first=0):
    return "".join(row.format(w=word, n=n) + "\n" for n, word in enumerate(WORDS, first))


ARCHIVES = {
    "usual": npz(words=WORDS, vectors=MATRIX),
    "unnamed": npz(MATRIX.astype(">f2"), WORDS),
    "bytes": npz(vocab=[word.encode() for word in WORDS], W=MATRIX.astype("f4")),
    "by column": npz(tokens=np.c_[WORDS], table=np.asfortranarray(MATRIX)),
    "more": npz(a=["n"] * 4, words=WORDS, context=-MATRIX, embeddings=MATRIX, config={"dim": 3}),
    "in a zip": zipped({"README": "Read me.", "a.npz": npz(WORDS, MATRIX)}),
    "zipped pair": zipped({"a.npy": npy(MATRIX), "vocab.txt": lines()}),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives(write, name):
    path = write("a", ARCHIVES[name])
    assert plausible_kinds(path) == [FileKind.VECTORS]
    assert_same(read_vectors(path), EXPECTED)


LISTS = {
    "my_vectors.vocab": lines(),
    "my_vectors.txt": "\ufeff" + lines().replace("\n", "\r\n") + "\r\n",
    "my_vectors_words.txt": lines("{w} 7"),
    "my_words.npy": npy(WORDS),
    "my.vocab": lines("{w}\t-{n}.5"),
    "words.txt": "".join(reversed(lines("{n}\t{w}").splitlines(True))),
    "vocab.csv": ",0\n" + lines("{n},{w}"),
    "words.csv": '"x"\n' + lines('"{w}"'),
    "vocab.json": json.dumps(WORDS),
    "word2id.json": json.dumps({w: WORDS.index(w) for w in sorted(WORDS)}, indent=1),
    "my_vectors.json": json.dumps(dict(enumerate(WORDS, 1))),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_beside_the_matrix(write, name):
    path, words = write("my_vectors.npy", npy(MATRIX)), write(name, LISTS[name])
    write("other_words.txt", "a\nb\nc\nd\n")
    assert plausible_kinds(path) == [FileKind.VECTORS]
    assert_same(read_vectors(path), EXPECTED)
    assert files_read(path) == [path, words]


def test_labels_come_after_words(write):
    write("labels.txt", "a\nb\na\nb\n")
    write("vocab.txt", "id\tpos\tword\n" + "".join(f"{n}\tx\t{w}\n" for n, w in enumerate(WORDS)))
    archive = npz(labels=list("abab"), vocab=WORDS, vectors=MATRIX)
    for path in (write("a.npy", npy(MATRIX)), write("b.npz", archive)):
        assert_same(read_vectors(path), EXPECTED)


def test_a_header_does_not_make_up_for_a_missing_word(write):
    write("vocab.csv", "word,id\na,0\nb,1\nc,2\n")
    with pytest.raises(FileError, match=r"4 rows, but vocab\.csv has 3 words"):
        read_vectors(write("a.npy", npy(MATRIX)))


def test_every_line_is_a_row(write):
    words = ["word", "1. a", ",", '"', "total"]
    write("vocab.txt", "\n".join(words))
    assert list(read_vectors(write("a.npz", npz(np.eye(5))))) == words


def test_a_row_of_padding_has_no_word(write):
    write("word_index.json", json.dumps({word: n for n, word in enumerate(WORDS, 1)}))
    assert_same(read_vectors(write("a.npy", npy(np.vstack([[0, 0, 0], MATRIX])))), EXPECTED)


def test_files_that_only_have_a_lists_name_are_passed_over(write, tmp_path):
    path = write("a.npy", npy(MATRIX))
    write("a.txt", lines("{w} 0.5 {n}").replace("salt ", ""))
    write("a.json", '{"dim": 3}')
    write("vocab.txt", lines())
    assert_same(read_vectors(path), EXPECTED)
    assert tmp_path / "a.txt" not in files_read(path)


@pytest.mark.parametrize("order", "CF")
def test_several_blocks_and_only_the_first_words(write, order):
    words, matrix = [f"w{n}" for n in range(700)], np.random.default_rng(0).random((700, 500))
    path = write("a", npz(words, np.asarray(matrix, order=order)))
    assert_same(read_vectors(path), Vectors(words, matrix))
    found = read_vectors(path, options=ReadOptions(first_words=300))
    assert_same(found, Vectors(words[:300], matrix[:300]))


def test_a_choice_of_matrices(write):
    path = write("a", npz(words=WORDS, before=-MATRIX, after=MATRIX))
    with pytest.raises(ChoiceError, match="several matrices") as caught:
        read_vectors(path)
    options = ReadOptions(member=caught.value.details.choices[0])
    assert_same(read_vectors(path, options=options), EXPECTED)


def claiming(shape, descr="<f4"):
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(out := io.BytesIO(), header)
    return out.getvalue() + bytes(16)


FAULTS = [
    (npy(MATRIX), {}, "4 vectors but no words. .* as a.vocab or vocab.txt"),
    (npy(MATRIX), {"a.vocab": "b\nc\n"}, "4 rows, but a.vocab has 2 words"),
    (npy(MATRIX.T), {"a.vocab": lines()}, "Transpose"),
    (npy(MATRIX), {"vocab.json": '{"b": 0, "c": 1, "d": 1, "e": 3}'}, "gives each row one word"),
    (npy(MATRIX), {"words.npy": npy(np.array(WORDS, object))}, "Python objects.*dtype=str"),
    (npy(MATRIX), {"vocab.pkl": pickle.dumps(WORDS)}, "pickle.*Save the words as text"),
    (npy(MATRIX)[:-9], {"a.vocab": lines()}, "incomplete"),
    (npy(MATRIX + 1e99), {"a.vocab": lines()}, "NaN or infinite"),
    (npy(WORDS), {}, "it holds words"),
    (npy({"kiln": MATRIX[0]}), {}, "Python objects"),
    (npz(words=np.array(WORDS, object), pos=["n"] * 4, x=MATRIX), {}, "words.npy is .* objects"),
    (npz(WORDS[1:], MATRIX), {}, "4 rows, but arr_0.npy has 3 words"),
    (claiming((4, 10**12)), {"a.vocab": lines()}, "the range is 1 to 100,000"),
    (claiming((10**15, 3)), {"a.vocab": lines()}, "1,000,000,000,000,000 rows"),
    (npy(MATRIX), {"words.npy": claiming((10**15,), "<U1")}, "incomplete"),
    (npy(MATRIX), {"words.npy": claiming((10**15,), "<U0")}, "incomplete"),
    (npy(MATRIX), {"words.npy": claiming((4,), "<U400000000")}, "impossible"),
]


@pytest.mark.parametrize(("content", "beside", "message"), FAULTS, ids=range(len(FAULTS)))
def test_faults_are_named(write, content, beside, message):
    for name, each in beside.items():
        write(name, each)
    with pytest.raises(FileError, match=message):
        read_vectors(write("a.npy", content), options=ReadOptions(trust_pickle=True))


def test_an_archive_may_not_unpack_without_bound(write, monkeypatch):
    monkeypatch.setattr("rarevec.files.archives.FREE_EXPANSION", 10**6)
    with pytest.raises(FileError, match="500 times its size"):
        read_vectors(write("a", npz(WORDS, np.zeros((4, 100_000)))))


def test_a_changed_list_is_noticed(write, monitor, monkeypatch, cache):
    monkeypatch.setattr("rarevec.vectors.files._SMALLEST", 0)
    path = write("a.npy", npy(MATRIX))
    write("vocab.txt", lines())
    before = fingerprint_file(path, monitor)
    assert read_vectors(path).words[0] == "kiln"
    assert list(cache.rglob("*.f32"))
    write("vocab.txt", lines("{w}s"))
    assert read_vectors(path).words[0] == "kilns"
    assert fingerprint_file(path, monitor) != before


def test_an_array_of_a_gensim_model_is_not_read_alone(write, tmp_path):
    in_gensim(EXPECTED).save(str(tmp_path / "a.kv"), separately=["vectors"])
    write("vocab.txt", lines())
    with pytest.raises(FileError, match=r"of the gensim model a\.kv"):
        read_vectors(tmp_path / "a.kv.vectors.npy")


def test_what_is_converted_beside_it_is_no_list(write, tmp_path):
    path = write("a.npy", npy(MATRIX))
    write("vocab.txt", lines())
    write_vectors(read_vectors(path), tmp_path / "a.txt")
    assert tmp_path / "a.txt" not in files_read(path)


@pytest.mark.parametrize("name", ["a.npz", "a.npy", "words.npy", "vocab.json", "vocab.csv"])
def test_mutated_input(write, monitor, name):
    np.savez(stored := io.BytesIO(), WORDS, MATRIX)
    samples = {"a.npz": stored.getvalue(), "a.npy": npy(MATRIX), "words.npy": npy(WORDS)}
    samples |= {
        "vocab.json": LISTS["word2id.json"].encode(),
        "vocab.csv": b"n,word\n0,a\n1,b\n2,c\n3,d",
    }
    path = write("a.npy", samples["a.npy"]).with_name(name if name[0] == "a" else "a.npy")
    if name == "a.npy":
        write("a.vocab", lines())
    chance, outcomes = random.Random(name), set()
    for number in range(40):
        write(name, mutated(samples[name], chance) if number else samples[name])
        try:
            identify(path)
            outcomes.add(type(read_vectors(path, monitor=monitor)))
        except RareVecError as error:
            outcomes.add(bool(error.details.path))
    assert outcomes == {Vectors, True}

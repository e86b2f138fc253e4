import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import (
    CancelledError,
    FileError,
    Monitor,
    ReadOptions,
    VectorFormat,
    Vectors,
    read_vectors,
    write_vectors,
)

WORDS = ["otter", "Otter", "café", "中国", "10\u00a0km", "4", "nan", "</s>", "a\x01"]


def table(words=WORDS, dim=5, seed=0):
    return Vectors(words, np.random.default_rng(seed).standard_normal((len(words), dim)))


def in_gensim(vectors):
    keyed = KeyedVectors(vectors.dim)
    keyed.add_vectors(list(vectors.words), vectors.matrix)
    return keyed


def assert_same(found, expected):
    assert found.words == expected.words
    np.testing.assert_array_equal(found.matrix, expected.matrix)


@pytest.mark.parametrize("name", ["a.txt", "a.bin", "a.vec.gz", "a.bin.bz2", "a.txt.xz"])
def test_gensim_reads_what_we_write(tmp_path, name):
    write_vectors(table(), tmp_path / name)
    keyed = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    assert_same(Vectors(keyed.index_to_key, keyed.vectors), table())


@pytest.mark.parametrize("style", [{}, {"binary": True}, {"write_header": False}])
def test_we_read_what_gensim_writes(tmp_path, style):
    in_gensim(table()).save_word2vec_format(str(tmp_path / "a"), **style)
    assert_same(read_vectors(tmp_path / "a"), table())


@pytest.mark.parametrize("format", VectorFormat)
def test_round_trips_from_tiny_to_several_blocks(tmp_path, format):
    shapes = [(1 + seed % 3, 1 + seed % 4) for seed in range(120)] + [(3000, 200), (3, 100_000)]
    for seed, (count, dim) in enumerate(shapes):
        vectors = table([f"w{n}" for n in range(count)], dim, seed)
        write_vectors(vectors, tmp_path / "a", format=format)
        assert_same(read_vectors(tmp_path / "a"), vectors)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff2 2\r\notter 0.5 -1 \r\nweb 2.0 2 3 \r\n\r\n",
        "\notter\t0.5\t-1\nweb 2.0\t2\t3",
        "2\t2\notter  +.5 -1.\n\nweb 2.0 2E0 30e-1\n",
    ],
)
def test_text_layouts(write, text):
    assert_same(read_vectors(write("a", text)), Vectors(["otter", "web 2.0"], [[0.5, -1], [2, 3]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "only blank lines"),
        ("5 3\n", "no vectors"),
        ("1 999999999\na 0.5\n", "the range is 1 to 100,000"),
        ("a 1 2 3\n\nb 1", r"line 3: the row is incomplete \(1 of 3"),
        ("2 2\na 1 2\nb 0.125 1 2\n", "line 3: the row has more values"),
        ("2 2\na 0.5 1 2\nb 0.5 1 2\n", "line 2: the row has more values"),
        ("a\t\t1\t2\nb\t0.5\t1\t2\n", "line 2: the row has more values"),
        ("1 2\na 0.5 (1.5)\n", "line 2: “.1.5.” is not a number"),
        ("a 1 2\nb nan 2\n", "line 2: the values are NaN"),
        ("a 0,5 1,5\n", "decimal commas"),
        ("a,0.5,1.5\n", "CSV"),
        ("The otter swims.\n", "not a vector file"),
        (b"2 1\na \0\0\x80?\nb \0\0", "breaks off after 1 word of 2"),
        (b"1 1\na \0\0\xc0\x7f\n", "NaN"),
    ],
)
def test_faults_are_named(write, content, message):
    with pytest.raises(FileError, match=message):
        read_vectors(write("a", content))


def test_a_fault_in_a_later_block_has_its_line(write):
    rows = "".join(f"w{n}{' 0.12345' * 50}\n" for n in range(4000))
    with pytest.raises(FileError, match="line 4002"):
        read_vectors(write("a", f"4001 50\n{rows}last 1\n"))


def test_duplicates_and_a_wrong_count_are_reported(write, monitor):
    found = read_vectors(write("a", "9999999999 1\na 1\na 2\nb 3\n"), monitor=monitor)
    assert_same(found, Vectors("ab", [[1], [3]]))
    assert "but 3 were found" in monitor.warnings[0]
    assert "1 duplicate word" in monitor.warnings[1]


def test_a_pickle_opens_only_when_trusted(tmp_path):
    in_gensim(table()).save(str(path := tmp_path / "a.kv"), separately=["vectors"])
    trusting = ReadOptions(trust_pickle=True)
    with pytest.raises(FileError, match="--trust-pickle"):
        read_vectors(path)
    assert_same(read_vectors(path, options=trusting), table())
    (tmp_path / "a.kv.vectors.npy").unlink()
    with pytest.raises(FileError, match=r"a\.kv\.vectors\.npy is missing"):
        read_vectors(path, options=trusting)


def test_spaces_become_underscores_and_collisions_are_reported(tmp_path, monitor):
    write_vectors(Vectors(["a b", "a_b", "c\nd", ""], np.c_[:4]), tmp_path / "a", monitor=monitor)
    assert (tmp_path / "a").read_text() == "3 1\na_b 1\nc_d 2\n_ 3\n"
    assert "“a b”" in monitor.warnings[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.txt", "a.gz", "a.zst"])
def test_a_failed_write_keeps_the_earlier_file(write, name):
    path, cancelled = write(name, "old"), Monitor()
    cancelled.cancel()
    with pytest.raises(FileError, match="not finite"):
        write_vectors(Vectors("a", [[np.nan]]), path)
    with pytest.raises(CancelledError):
        write_vectors(table(), path, monitor=cancelled)
    assert path.read_text() == "old"

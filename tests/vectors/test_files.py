import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import (
    CancelledError,
    FileError,
    Monitor,
    Overlay,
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
    trusting = ReadOptions(trust_pickle=True)
    shapes = [(1 + seed % 3, 1 + seed % 4) for seed in range(120)] + [(3000, 200), (3, 100_000)]
    for seed, (count, dim) in enumerate(shapes):
        vectors = table([f"w{n}" for n in range(count)], dim, seed)
        write_vectors(vectors, tmp_path / "a", format=format)
        assert_same(read_vectors(tmp_path / "a", options=trusting), vectors)


@pytest.mark.parametrize("name", ["a.txt", "a.bin.gz", "a.kv", "a.kv.xz", "a.tsv", "a.tsv.gz"])
def test_any_words_and_values_read_back_the_same(tmp_path, name):
    letters = ["a", "B", "é", "e\u0301", "中", "0", "7", ".", "-", '"', "=", "#", "<", "{", "\\"]
    letters += ["\u00a0", "\u2028", "\x85", "\x1c", "\ufffd", "😀"]
    for seed in range(40):
        chance = np.random.default_rng(seed)
        spelled = ("".join(chance.choice(letters, chance.integers(1, 5))) for _ in range(12))
        words = list(dict.fromkeys(spelled))
        bits = chance.integers(0, 2**32, (len(words), chance.integers(1, 6)), np.uint32)
        vectors = Vectors(words, np.nan_to_num(bits.view(np.float32)))
        write_vectors(vectors, tmp_path / name)
        assert_same(read_vectors(tmp_path / name, options=ReadOptions(trust_pickle=True)), vectors)


def test_gensim_loads_its_own_format(tmp_path):
    write_vectors(table(), tmp_path / "a.kv")
    keyed = KeyedVectors.load(str(tmp_path / "a.kv"))
    assert_same(Vectors(keyed.index_to_key, keyed.vectors), table())
    assert keyed.most_similar("otter")[0][0] == table().most_similar("otter")[0][0]
    assert [path.name for path in tmp_path.iterdir()] == ["a.kv"]


def test_the_projectors_two_files(tmp_path, write):
    write_vectors(Vectors(["salt marsh", "7"], [[1, 0.5], [2, -1]]), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "1.0\t0.5\n2.0\t-1.0\n"
    assert (tmp_path / "a_metadata.tsv").read_text() == "salt_marsh\n7\n"
    numbers = write("vectors.tsv", "0.5\t1\n-1.5\t2\n")
    with pytest.raises(FileError, match="numbers but no words"):
        read_vectors(numbers)
    write("metadata.tsv", "word\tcount\npier 7\t3\nheron\t1\n")
    assert_same(read_vectors(numbers), Vectors(["pier 7", "heron"], [[0.5, 1], [-1.5, 2]]))
    for words in ("otter\n", "a\nb\nc\n"):
        write("metadata.tsv", words)
        with pytest.raises(FileError, match="does not have a row for each"):
            read_vectors(numbers)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_words_that_are_decimals_read_back(tmp_path, name):
    write_vectors(vectors := Vectors(["3.14", "0.5", "-1"], [[1], [2], [3]]), tmp_path / name)
    assert_same(read_vectors(tmp_path / name), vectors)


def test_whole_numbers_in_front_are_words(write):
    assert read_vectors(write("nodes.tsv", "12\t0.5\t1\n7\t-1\t2\n")).words == ("12", "7")


@pytest.mark.parametrize("format", VectorFormat)
def test_only_the_first_words(tmp_path, format):
    vectors = table([f"w{n}" for n in range(3000)], 100)
    write_vectors(vectors, path := tmp_path / "a", format=format)
    if format != VectorFormat.GENSIM:  # What comes after them is never looked at.
        path.write_bytes(path.read_bytes()[:-20_000])
    for count in (1, 2800):
        found = read_vectors(path, options=ReadOptions(first_words=count, trust_pickle=True))
        assert_same(found, Vectors(vectors.words[:count], vectors.matrix[:count]))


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
        ("0 3\n", "no vectors"),
        ("9999999999 2\na 1 2\n", "more than its 19 bytes can hold"),
        (gzip.compress(b"9999999999 2\na 1 2\n", mtime=0), "more than its 19 bytes can hold"),
        ("2000 2\na 1 2\nb 1 0.2", "more than its 20 bytes can hold"),
        ("a 0.5 2\nb 0.5 5\nc 1e-05 0.2 0.3\n", "line 3: the row has more values"),
        ("a 1 2\n 3 4\n", "line 2: the row is incomplete"),
        (b"9999999 1\na \0\0\x80?\n", "more than its 17 bytes can hold"),
        ("a\tnoun\t1\t2\nb\tverb\t1\t2\n", "line 1: “noun” is not a number"),
        ("a\t0.5\t−1.5\t2\n", "line 1: “−1.5” is not a number"),
        ("1 999999999\na 0.5\n", "the range is 1 to 100,000"),
        ("a 1 2 3\n\nb 1", r"line 3: the row is incomplete \(1 of 3"),
        ("2 2\na 1 2\nb 0.125 1 2\n", "line 3: the row has more values"),
        ("2 2\na 0.5 1 2\nb 0.5 1 2\n", "line 2: the row has more values"),
        ("a\t\t1\t2\nb\t0.5\t1\t2\n", "line 2: the row has more values"),
        ("1 2\na 0.5 (1.5)\n", "line 2: “.1.5.” is not a number"),
        ("a 1 2\nb nan 2\n", "line 2: the values are NaN"),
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


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_with_head_opens_with_a_warning(write, monitor, pack):
    found = read_vectors(write("a", pack(b"2000000 2\na 1 2\nb 3 4\n")), monitor=monitor)
    assert_same(found, Vectors("ab", [[1, 2], [3, 4]]))
    assert "says 2,000,000 words, but the file has 2" in monitor.texts[0]


@pytest.mark.parametrize("headings", ["\t0\t1\t2", "word\t0\t1\t2", "Term\tV1\tV2\tV3"])
def test_numbered_headings_are_not_a_vector(write, monitor, headings):
    found = read_vectors(write("a", f"{headings}\nword\t0\t1\t2\n"), monitor=monitor)
    assert_same(found, Vectors(["word"], [[0, 1, 2]]))
    assert "line 1 was taken for the headings" in monitor.texts[0]


@pytest.mark.parametrize("style", [{}, {"write_header": False}])
def test_a_token_that_is_a_space_is_kept(tmp_path, style):
    vectors = table(["中", " ", "国"])
    in_gensim(vectors).save_word2vec_format(str(tmp_path / "a"), **style)
    assert_same(read_vectors(tmp_path / "a"), vectors)


def test_rows_stay_with_their_words_among_many_duplicates(write, monitor, monkeypatch):
    monkeypatch.setattr("rarevec.vectors.builder._VALUES_MOVED", 7)
    words = [f"w{n}" for n in np.random.default_rng(0).integers(0, 300, 500)]
    path = write("a", "".join(f"{word} {row} 1\n" for row, word in enumerate(words)))
    kept = list(dict.fromkeys(words))
    expected = Vectors(kept, [[words.index(word), 1] for word in kept])
    assert_same(read_vectors(path, monitor=monitor), expected)


def test_duplicates_and_a_wrong_count_are_reported(write, monitor):
    found = read_vectors(write("a", "4 1\na 1\na 2\nb 3\n"), monitor=monitor)
    assert_same(found, Vectors("ab", [[1], [3]]))
    assert "but the file has 3" in monitor.texts[0]
    assert "1 duplicate word" in monitor.texts[1]


@pytest.mark.parametrize("row", [b" 1\n", b" \0\0\x80?\n"], ids=["text", "binary"])
def test_a_cut_character_is_kept_but_another_encoding_is_not_garbled(write, monitor, row):
    def saved(*last):
        words = [b"word%d" % number for number in range(30_000)] + list(last)
        return write("a", b"%d 1\n" % len(words) + row.join(words) + row)

    cut = read_vectors(saved("ива".encode(), "река".encode()[:-1]), monitor=monitor)
    assert cut.words[-2:] == ("ива", "рек\ufffd")
    assert "1 word with invalid" in monitor.texts[0]
    path = saved("café".encode("cp1252"), "naïve".encode("cp1252"))
    with pytest.raises(FileError, match="Name its encoding"):
        read_vectors(path)
    assert read_vectors(path, options=ReadOptions(encoding="cp1252")).words[-1] == "naïve"


def test_a_pickle_opens_only_when_trusted(tmp_path):
    in_gensim(table()).save(str(path := tmp_path / "a.kv"), separately=["vectors"])
    trusting = ReadOptions(trust_pickle=True)
    with pytest.raises(FileError, match="can run any code"):
        read_vectors(path)
    assert_same(read_vectors(path, options=trusting), table())
    (tmp_path / "a.kv.vectors.npy").unlink()
    with pytest.raises(FileError, match=r"a\.kv\.vectors\.npy is missing"):
        read_vectors(path, options=trusting)


def test_spaces_become_underscores_and_collisions_are_reported(tmp_path, monitor):
    write_vectors(Vectors(["a b", "a_b", "c\nd", ""], np.c_[:4]), tmp_path / "a", monitor=monitor)
    assert (tmp_path / "a").read_text() == "3 1\na_b 1.0\nc_d 2.0\n_ 3.0\n"
    assert "“a b”" in monitor.texts[0]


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


@pytest.mark.parametrize("name", ["out.txt", "out.bin", "out.kv"])
def test_an_overlay_is_written_as_if_merged(tmp_path, monkeypatch, name):
    monkeypatch.setattr("rarevec.vectors.files._VALUES_PER_BLOCK", 4)
    monkeypatch.setattr("rarevec.vectors.files._FEWEST_COMPILED_VALUES", 0)
    base = Vectors(["otter", "weir", "heron"], [[1, 2], [3, 4], [5, 6]])
    added = {"salt marsh": [0.1, -7], "Weir": [8, 1e-9], "eel": [250, 0]}
    write_vectors(Overlay(base, added), tmp_path / name)
    written = read_vectors(tmp_path / name, options=ReadOptions(trust_pickle=True))
    assert written.words == ("otter", "weir", "heron", "salt_marsh", "eel")
    expected = np.float32([[1, 2], [8, 1e-9], [5, 6], [0.1, -7], [250, 0]])
    np.testing.assert_array_equal(written.matrix, expected)

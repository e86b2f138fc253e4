import pytest

from rarevec import FileError, read_words
from rarevec.files.word_lists import split_typed_words
from tests.saved_files import workbook, zipped

WORDS = ["IL-6", "salt marsh", "2,4-D"]


@pytest.mark.parametrize(
    "text",
    [
        "IL-6\nsalt marsh\n2,4-D",
        "\ufeffIL-6 \r\n\r\n\tsalt  marsh\r\nIL-6\r\n2,4-D\r\n",
        'IL-6,,\n,,\nsalt marsh,,\n"2,4-D",,\n',
        'word,count\nIL-6,3\nsalt marsh,4\n"2,4-D",5\n',
        '"","Term"\n"1","IL-6"\n"2","salt marsh"\n"3","2,4-D"\n',
        "sep=;\nMy list;\ncount;word\n3;IL-6\n4;salt marsh\n5;2,4-D\n",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_layouts(write, name, text):
    assert read_words(write(name, text)) == WORDS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Word\nIL-6\nsalt marsh\n"2,4-D"\n'),
        ("a.txt", "1\tIL-6\n2\tsalt marsh\n3\t2,4-D\n"),
        ("a.txt", "```text\nIL-6\n\ufeffsalt\u00a0marsh\n2,4-D\n```\n"),
        ("a.xlsx", workbook(A=[["My list"], ["Terms"], [], *([word] for word in WORDS)])),
        ("a.xlsx", workbook(Notes=[["May"]], A=[["n", "word"], *enumerate(WORDS)])),
        ("a.zip", zipped({"words.txt": "\n".join(WORDS)})),
    ],
    ids=["heading", "numbered", "pasted", "column", "sheets", "zip"],
)
def test_other_ways_of_saving(write, name, content):
    assert read_words(write(name, content)) == WORDS


def test_a_quotation_mark_that_is_a_word_swallows_no_others(write, monitor):
    words = ['"', *(f"w{number}" for number in range(20)), '##"', "end"]
    for row in ("{}\n", "{}\t5\n"):
        assert read_words(write("a.txt", "".join(map(row.format, words))), monitor=monitor) == words


def test_both_unicode_forms_are_one_word(write):
    assert read_words(write("a.txt", "café\ncafe\u0301\nCafé")) == ["café", "Café"]


def test_dropped_columns_are_reported(write, monitor):
    assert read_words(write("a.txt", "word\t9\notter\t3\n"), monitor=monitor) == ["word", "otter"]
    assert "Only the first" in monitor.texts[0]


@pytest.mark.parametrize("words", [["2,4-D", "1,2-diol"], ["word", '12"', '"so', "#tag", "null"]])
def test_odd_words_are_kept(write, words):
    assert read_words(write("a.txt", "\n".join(words))) == words


@pytest.mark.parametrize("text", [" \n,,\n", "word,count\n"])
def test_a_list_needs_words(write, text):
    with pytest.raises(FileError, match="no words"):
        read_words(write("a.csv", text))


def test_typed_words():
    assert split_typed_words("IL-6, salt marsh;2,4-D\nIL-6") == WORDS


def test_any_heading_above_counts_is_not_a_word(write, monitor):
    path = write("a.csv", "Drug;Count\nwarfarin;3\nIL-6;4\n")
    assert read_words(path, monitor=monitor) == ["warfarin", "IL-6"]

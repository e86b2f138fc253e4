import re

import pytest

from rarevec import FileError, FileKind, identify, read_pairs, sample_pair_sets

PAIRS = (("Otter", "heron", 4.5), ("marsh", "swamp", 8), ("reed", "null", 0.25))


@pytest.mark.parametrize(
    ("above", "row"),
    [
        ("", "{0}\t{1}\t{2}"),
        ("# a comment, 1 of 2\n\n", "{0}  {1} {2}"),
        ("\ufeffWord ratings 2024;;\n;;\nWord 1;Word 2;Score\n", "{0};{1};{comma}\r\n;;"),
        ("sep=,\nword1,word2,score\n,,0-10\n", '"{0}", "{1}","{comma}"'),
        ("word1\tword2\tPOS\tSimLex999\tconc(w1)\n", "{0}\t{1}\tN\t{2}\t3.1"),
        ("Mean,Stdev,CUI1,CUI2,Term1,Term2\n", "{2},0.5,C01,C02,{0},{1}"),
        ("Word 1,Word 2,Human (mean),1,2\n", "{0},{1},{2},7,9"),
        ("", "7,{0},{1},{2}"),
        ("| word1 | word2 | score |\n|---|---|---|\n", "| {0} | {1} | {2} |"),
    ],
)
def test_layouts(write, above, row):
    rows = [row.format(*pair, comma=str(pair[2]).replace(".", ",")) for pair in PAIRS]
    assert read_pairs(write("a.txt", above + "\n".join(rows))).pairs == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,score\na,b,n/a\nc,d,1\ne,f,2\n", "line 2: the rating “n/a”"),
        ('word1,word2,score\n"a\nb",c,3\nc,d,1\ne,f,2\n', "line 2: a word or the rating"),
        ("a,b,1\nc,d,2\ne,f,\n", "line 3: a word or the rating"),
        ("word1,word2,score\n", "no word pairs"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(FileError, match=message):
        read_pairs(write("a.csv", text))


def test_a_first_line_that_may_be_a_pair_is_reported(write, monitor):
    assert len(read_pairs(write("a.csv", "a,b,?\nc,d,1\n"), monitor=monitor).pairs) == 1
    assert "line 1 has no rating" in monitor.warnings[0]


def test_parts_of_speech_go_only_if_every_word_has_one(write, monitor):
    assert read_pairs(write("a", "t-shirt-n wet-j 1"), monitor=monitor).words == ["t-shirt", "wet"]
    assert read_pairs(write("a", "omega-n wet 1")).words == ["omega-n", "wet"]


def test_the_bundled_sets():
    assert [len(read_pairs(path).pairs) for path in sample_pair_sets()] == [353, 999]


def test_published_sets_have_their_published_sizes(shared):
    sizes = {}
    table = (shared / "data/SOURCES.md").read_text().partition("## lexicon")[0]
    for names, counts in re.findall(r"^\| (`.*?) \| (.*?) \|", table, re.MULTILINE):
        for name, count in zip(names.split(", "), counts.split(", "), strict=True):
            sizes[shared / "data/wordsim" / name.strip("`")] = int(count.replace(",", ""))
    assert {path: len(read_pairs(path).pairs) for path in sizes} == sizes
    assert set(map(identify, sizes)) == {FileKind.PAIRS}

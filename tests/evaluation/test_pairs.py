import re

import pytest

from rarevec import FileError, ReadOptions, read_pairs
from rarevec.evaluation.pairs import find_pair_sets
from rarevec.file_kinds import FileKind, identify
from rarevec.files.paths import sample_pair_sets
from rarevec.files.reading import ChoiceError
from tests.saved_files import workbook, zipped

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
        ("score,word2,word1\n", "{2},{1},{0}"),
        ("word1,word2,score,note\n", '{0},{1},{2},"two\nlines"'),
        ("", "{0},{1},{2},7,9"),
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
        ('word1,word2,score\n"a\nb",c,3\nc,d,?\ne,f,2\n', "line 4: the rating"),
        ("a,b,8,25\nc,d,7,5\n", "line 1: “8,25” may be one rating"),
        ("word1,word2,score,n\na,b,8,3\nc,d,7,5,3\n", "line 3: “7,5” may be one rating"),
        ("a,b,1.5\nc,d,7,5\n", "line 2: “7,5” may be one rating"),
        ("a;b;797.5\nc;d;1,250\n", "line 2: the comma in “1,250”"),
        ("a,b,1\nc,d,2\ne,f,\n", "line 3: a word or the rating"),
        ("word1,word2,score\n", "no word pairs"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(FileError, match=message):
        read_pairs(write("a.csv", text))


def test_a_first_line_that_may_be_a_pair_is_reported(write, monitor):
    assert len(read_pairs(write("a.csv", "a,b,?\nc,d,1\n"), monitor=monitor).pairs) == 1
    assert "line 1 has no rating" in monitor.texts[0]


def test_parts_of_speech_go_only_if_every_word_has_one(write, monitor):
    assert read_pairs(write("a", "t-shirt-n wet-j 1"), monitor=monitor).words == ["t-shirt", "wet"]
    assert read_pairs(write("a", "omega-n wet 1")).words == ["omega-n", "wet"]


def test_a_workbook_gives_the_sheet_that_has_pairs(write):
    rows = [["My ratings"], [], ["word1", "word2", "score"], *PAIRS]
    assert read_pairs(write("a.xlsx", workbook(Notes=[["Rated in May"]], A=rows))).pairs == PAIRS
    path = write("a.xlsx", workbook(A=rows, B=rows[:-1]))
    with pytest.raises(ChoiceError) as asked:
        read_pairs(path)
    assert asked.value.details.settings == ("member",)
    assert asked.value.details.choices == ("A", "B")
    assert read_pairs(path, options=ReadOptions(member="B")).pairs == PAIRS[:-1]


def test_sets_are_found_among_other_files(write, tmp_path):
    files = {
        "README": "Rated by 13 people in 2002.\nEach pair has 10 ratings.\n",
        "logo.png": b"\x89PNG",
        "sub/mine.v2.csv": "a,b,1\nc,d,2\n",
    }
    paths = [write(f"in/{name}", content) for name, content in files.items()]
    assert find_pair_sets(tmp_path / "in") == paths[2:]
    assert read_pairs(write("all.zip", zipped(files))).name == "mine.v2"
    paths[2].unlink()
    with pytest.raises(FileError, match="no tables of word pairs"):
        find_pair_sets(tmp_path / "in")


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
    assert set(find_pair_sets(shared / "data/wordsim")) == set(sizes)


@pytest.mark.parametrize("headings", ["sim_sd,score", "SD (rating),mean", "Rating std,avg"])
def test_the_spread_of_ratings_is_not_the_rating(write, headings):
    path = write("a.csv", f"word1,word2,{headings}\na,b,0.3,7\nc,d,0.2,5\n")
    assert [pair.rating for pair in read_pairs(path).pairs] == [7, 5]

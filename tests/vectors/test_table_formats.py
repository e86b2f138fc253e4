"""The layouts are those that R 4.2, readr, data.table and pandas write."""

import csv
import io
import random

import numpy as np
import pytest

from rarevec import FileError, RareVecError, ReadOptions, Vectors, read_vectors
from rarevec.file_kinds import FileKind, identify, plausible_kinds
from tests.saved_files import workbook
from tests.test_mutated_input import mutated
from tests.vectors.test_files import assert_same

WORDS = ["kiln", "salt glaze", "NA", "clay"]
VALUES = [[1, -0.5, 0.25], [1e-05, 2.5, -1.5], [0.75, 0.125, 3], [-2.25, 0.5, 0.375]]
ODD_WORDS = ["kiln", ",", '"', "salt glaze", "2,4-D", "null", '12"', "1990", "a;b", '"raku"', "\\"]
# The header; a row of its number, word and values; the separator; and the decimal mark.
LAYOUTS = {
    "write.csv": ('"","V1","V2","V3"', '"{w}",{v}', ",", "."),
    "write.csv2": ('"";"V1";"V2";"V3"', '"{w}";{v}', ";", ","),
    "write.csv of a data frame": ('"","word","X1","X2","X3"', '"{n}","{w}",{v}', ",", "."),
    "write.table": ('"V1" "V2" "V3"', '"{w}" {v}', " ", "."),
    "without quotes": ("V1 V2 V3", "{w} {v}", " ", "."),
    "without column names": ("", '"{w}" {v}', " ", "."),
    "with decimal commas": ("", "{w} {v}", " ", ","),
    "with tabs": ("V1\tV2\tV3", "{w}\t{v}", "\t", "."),
    "a data frame": ("word X1 X2 X3", "{n} {w} {v}", " ", "."),
    "a data frame alone": ("", '"{n}" "{w}" {v}', " ", "."),
    "data.table": ("V1,V2,V3,V4", "{w},{v}", ",", "."),
    "index": (",0,1,2", "{w},{v}", ",", "."),
    "named index": ("Begriff,0,1,2", "{w},{v}", ",", "."),
    "no header": ("", "{w},{v}", ",", "."),
    "spaces": (" 0 1 2", "{w} {v}", " ", "."),
    "saved twice": (",Unnamed: 0,word,0,1,2", "{n},{n},{w},{v}", ",", "."),
    "word last": (",0,1,2,word", "{n},{v},{w}", ",", "."),
    "word last, no header": ("", "{n}\t{v}\t{w}", "\t", "."),
    "other headings": ("term,x,y,z", "{w},{v}", ",", "."),
    "spreadsheet": ("sep=;\nMy vectors;;;;\n;;;;\nword;d1;d2;d3;", "{w};{v};", ";", ","),
}


def saved(header, row, separator, point):
    values = (separator.join(map(str, each)).replace(".", point) for each in VALUES)
    rows = (row.format(n=n, w=w, v=v) for n, (w, v) in enumerate(zip(WORDS, values, strict=True)))
    return "".join(f"{line}\n" for line in (header, *rows) if line)


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(write, monitor, name):
    path = write("a", saved(*LAYOUTS[name]))
    assert plausible_kinds(path) == [FileKind.VECTORS]
    assert_same(read_vectors(path, monitor=monitor), Vectors(WORDS, VALUES))
    assert not monitor.texts


def test_a_workbook(write):
    rows = ([word, *values] for word, values in zip(WORDS, VALUES, strict=True))
    path = write("a.xlsx", workbook(A=[[None, 0, 1, 2], *rows]))
    assert identify(path) == FileKind.VECTORS
    assert_same(read_vectors(path), Vectors(WORDS, VALUES))


@pytest.mark.parametrize("header", [[], [["", 0, 1, 2]]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t ")
def test_any_word_that_the_csv_module_writes(write, separator, quoting, header):
    vectors, text = Vectors(ODD_WORDS, np.linspace(-1, 2, 33).reshape(-1, 3)), io.StringIO()
    rows = [[word, *vectors[word].tolist()] for word in vectors]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(header + rows)
    assert_same(read_vectors(write("a", text.getvalue())), vectors)


@pytest.mark.parametrize("header", ["", '"V1" "V2"\n'])
def test_r_puts_a_backslash_before_a_quotation_mark(write, header):
    rows = "".join('"{}" 0.5 -1\n'.format(word.replace('"', '\\"')) for word in ODD_WORDS)
    assert list(read_vectors(write("a", header + rows))) == ODD_WORDS


@pytest.mark.parametrize("header", ["", "5 2\n", "V1 V2\n"])
@pytest.mark.parametrize("first", ['"', '"raku"', ","])
def test_marks_are_words_where_the_others_are_not_quoted(write, header, first):
    words = list(dict.fromkeys([first, "raku", '"', '"raku"', ",", '""']))[:5]
    assert list(read_vectors(write("a", header + "".join(f"{w} 0.5 -1\n" for w in words)))) == words


def test_an_unquoted_word_may_hold_the_separator(write):
    text = ",V1,V2\nkiln,1,0.5\n2,4-D,2,0.5\n,,3,0.5\n10,000,4,0.5\nclay,5,0.5\nslip,6,0.5\n"
    assert read_vectors(write("a", text)).words[1:4] == ("2,4-D", ",", "10,000")


def test_a_first_row_that_counts_up_is_no_header(write):
    assert read_vectors(write("a", "kiln,1,2,3\nclay,0.5,1.5,2.5\n")).words == ("kiln", "clay")


def test_words_may_look_like_missing_values(write):
    assert read_vectors(write("a", "NA,0.5,1\nnull,-1,2\nnan,1,2\n")).words == ("NA", "null", "nan")


@pytest.mark.parametrize("header", ["word,count,x,y", "word,x,y,id"])
def test_a_count_or_an_id_is_no_dimension(write, monitor, header):
    rows = "kiln,9,0.5,-1\nslip,8,0.25,2" if "count" in header else "kiln,0.5,-1,9\nslip,0.25,2,8"
    found = read_vectors(write("a.csv", f"{header}\n{rows}\n"), monitor=monitor)
    assert found.matrix.tolist() == [[0.5, -1], [0.25, 2]]


def test_what_is_left_out_is_reported(write, monitor):
    path = write("a", "word,0,1,count\nkiln,0.5,-1,9\n,0.25,1,7\nclay,1.5,2,3\n")
    assert_same(read_vectors(path, monitor=monitor), Vectors(WORDS[::3], [[0.5, -1], [1.5, 2]]))
    assert "“count”" in monitor.texts[0]
    assert "1 row had no word, the first on line 3" in monitor.texts[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",0,1\nkiln,0.5,1\nclay,,2\n", "line 3: in column 2, the value is missing"),
        (",0,1\nkiln,,\nclay,0.5,2\nslip,1,2\n", "line 2: in column 2, the value is missing"),
        ('"V1" "V2"\n"kiln" NA NA\n"clay" 0.5 2\n', r"line 2: .* missing \(“NA”\)"),
        ("kiln,NaN,nan\nclay,0.5,2\nslip,1,2\n", r"line 1: .* missing \(“NaN”\)"),
        ("kiln,0.5,1\nclay,0.5,2\nslip,Inf,2\n", "line 3: .* “Inf” is not a number"),
        ("kiln,(0.5),1,2\nclay,(1.5),2,3\n", "line 1: .* “.0.5.” is not a number"),
        ("kiln,0.5,1\nclay,1e99,2\n", "line 2: .* too large"),
        ("kiln,0.5,1\nclay,0.5,2\nslip,1 2,\n", "line 3: .* “1 2” is not a number"),
        ("kiln,0.5,1\nclay,0.5,2\nslip,0.5", r"line 3: the row is incomplete \(2 of 3"),
        ("V1 V2\nkiln 0.5 1\nclay 0.5 2\nslip 0.25 1 2\n", "line 4: the row has 4 cells, not 3"),
        ("word,V1,V2\nkiln,0,5,1,5\nclay,2,5,1,5\n", "line 2: the row has 5 cells, not 3"),
        ("V1,V2\n0.5,1\n-1.5,2\n", "numbers but no words"),
        ("0.5,1\n-1.5,2\n", "numbers but no words"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(FileError, match=message):
        read_vectors(write("a", text))


def test_long_rows_are_streamed(write):
    matrix = np.random.default_rng(0).normal(size=(90, 1536))
    rows = [f"w{n},{','.join(map(str, row))}\n" for n, row in enumerate(matrix.tolist())]
    path = write("a", "".join([f",{','.join(map(str, range(1536)))}\n", *rows, "last,1"]))
    assert identify(path) == FileKind.VECTORS
    found = read_vectors(path, options=ReadOptions(first_words=90))
    np.testing.assert_allclose(found.matrix, matrix, rtol=1e-6)
    with pytest.raises(FileError, match="line 92"):
        read_vectors(path)


@pytest.mark.parametrize("name", ["write.csv2", "write.table", "word last", "a data frame"])
def test_mutated_input(write, monitor, name):
    chance, outcomes = random.Random(name), set()
    for _ in range(40):
        path = write("a", mutated(saved(*LAYOUTS[name]).encode(), chance))
        try:
            identify(path)
            outcomes.add(type(read_vectors(path, monitor=monitor)))
        except RareVecError as error:
            outcomes.add(error.details.path)
    assert outcomes == {Vectors, path}

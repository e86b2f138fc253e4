import csv
import math

import numpy as np

from rarevec import read_words
from rarevec.files.spreadsheets import split_rows, write_csv

WORDS = ["=1+1", "+44", "-ing", "@home", "café", 'a "b", c']


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    values = [-0.5, np.float32(0.25), 3, None, math.nan, True]
    write_csv(path := tmp_path / "a.csv", ["word", "=value"], zip(WORDS, values, strict=True))
    with path.open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["\ufeffword", "'=value"],
            ["'=1+1", "-0.5"],
            ["'+44", "0.25"],
            ["'-ing", "3"],
            ["'@home", ""],
            ["café", ""],
            ['a "b", c', "True"],
        ]
    assert read_words(path) == WORDS


def test_rows_keep_their_line_numbers_past_stray_quotation_marks():
    lines = ["sep=,\n", '"a\n', 'b",c\n', '"open,d\n', "e,f\n", '"g",h']
    expected = [(2, ["a\nb", "c"]), (4, ['"open', "d"]), (5, ["e", "f"]), (6, ["g", "h"])]
    assert list(split_rows(lines, ",")) == expected

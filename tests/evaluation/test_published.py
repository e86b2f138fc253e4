"""The copied figures, against the text of the papers."""

import re

import pytest

from rarevec import read_pairs
from rarevec.evaluation.published import by_li, by_sergienya

SERGIENYA_SETS = (
    "EN-RG-65.txt EN-MC-30.txt MEN_dataset_natural_form_full wordsim353_combined.csv rw.txt "
    "SimLex-999.txt"
)


@pytest.fixture
def read(shared):
    return lambda names: [read_pairs(shared / "data/wordsim" / name) for name in names.split()]


def paper(shared, author):
    return next((shared / "papers").glob(f"{author}-*.txt")).read_text()


@pytest.mark.parametrize(
    "names", ["rw.txt card-660.tsv UMNSRS_similarity.csv MayoSRS.csv", "240.txt 297.txt"]
)
def test_the_tables_of_li(shared, read, names):
    columns = list(map(by_li, read(names)))
    pattern = rf"^(\w+)((?:\t[\d.]+%\t[\d.]+){{{len(columns)}}})$"
    printed = re.findall(pattern, paper(shared, "li"), re.MULTILINE)
    assert printed
    assert printed == [
        (
            name.replace("fine", "Ours"),
            "".join(f"\t{c[name].missed_percent}%\t{c[name].value}" for c in columns),
        )
        for name in columns[0]
    ]
    assert not by_li(*read("UMNSRS_relatedness.csv"))


def test_the_table_of_sergienya(shared, read):
    sets, text = read(SERGIENYA_SETS), paper(shared, "sergienya")
    inputs = [[f"{init}, {w}" for init in ("mixed", "separate")] for w in ("BINARY", "PPMI")]
    rows = [(names, theta) for names in [*inputs, ["one-hot"]] for theta in (10, 20, 50, 100)]
    for number, (names, theta) in enumerate(rows, 1):
        line = re.search(rf"^{number}\t.*", text, re.MULTILINE)[0]
        # The text splits a few numbers in two at the point.
        printed = re.findall(r"\*?\d+\.\d\d", re.sub(r"\.\t\.?", ".", line))
        figures = [by_sergienya(each, name, theta) for each in sets for name in names]
        assert printed == [f"{figure.mark}{figure.value:.2f}" for figure in figures]

import csv
from dataclasses import replace

import pytest
from lxml import html
from markdown_it import MarkdownIt

from rarevec import FileError
from rarevec.evaluation.scores import Interval
from rarevec.evaluation.tables import (
    Figure,
    ResultTable,
    Row,
    as_latex,
    as_markdown,
    as_text,
    write_tables,
)

AWKWARD = [
    "a|b", "*x*", "_x_ y_z", "<b>x</b>", "[a](b)", "`x`", "a\\", "~~x~~", "&amp;", "=1+1", "中文",
]  # fmt: skip
SURE = Figure(41.26, interval=Interval(-0.01, 50), missed_percent=0.152, p=0.01, mark="*")
TABLE = ResultTable(
    title="Title",
    label_headings=("Method",),
    x_heading="θ",
    figure_headings=("rw",),
    rows=(
        Row(("ours",), (SURE,), 10),
        Row(("runs",), (Figure(3, deviation=1.5),), 20),
        Row(("none",), (Figure(None),), 20),
        Row(("theirs",), (Figure(7, mark="*"),), 10, published=True),
    ),
    note="Note.",
    origin="Origin.",
)


def rendered(table):
    page = html.fromstring(MarkdownIt("gfm-like", {"linkify": False}).render(as_markdown(table)))
    return page, [[cell.text_content() for cell in row] for row in page.iter("tr")]


def test_markdown_renders_as_the_table_with_published_rows_in_italics():
    page, rows = rendered(TABLE)
    assert rows == [
        ["Method", "θ", "rw"],
        ["ours", "10", "41.3* [0.0, 50.0] (0.15%)"],
        ["runs", "20", "3.0 ± 1.5"],
        ["none", "20", "–"],
        ["theirs", "10", "7.0*"],
    ]
    assert [each.text for each in page.iter("em")] == ["theirs", "10", "7.0*"]
    assert page.text_content().strip().endswith("Note. Origin.")


def test_names_stay_text_in_markdown():
    table = replace(TABLE, figure_headings=tuple(AWKWARD), rows=())
    assert rendered(table)[1][0][2:] == AWKWARD


def test_names_stay_text_in_latex():
    row = Row((r"[a] 5% $x_1^2$ & \input{~#}",), (Figure(1, mark="†"),), 1)
    assert as_latex(replace(TABLE, rows=(row,))).splitlines()[2:7] == [
        r"\begin{tabular}{lrr}",
        r"\hline",
        r"Method & $\theta$ & rw \\",
        r"\hline",
        r"{[}a{]} 5\% \$x\_1\textasciicircum{}2\$ \& \textbackslash{}input\{\textasciitilde{}\#\}"
        r" & 1 & 1.0$^\dagger$ \\",
    ]


def test_text_is_aligned_even_with_wide_characters():
    rows = (Row(("中文字号",), (Figure(1),), 5), Row(("a",), (Figure(-20),), 10))
    assert as_text(replace(TABLE, rows=rows)).splitlines()[2:5] == [
        "Method     θ     rw",
        "中文字号   5    1.0",
        "a         10  -20.0",
    ]


def test_csv_has_each_number_unrounded_in_a_column_of_its_own(tmp_path):
    other = replace(TABLE, title="Other", rows=(Row(("=1+1",), (Figure(-2),), 1),))
    write_tables([TABLE, other], tmp_path / "out.CSV")
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig") as file:
        first, runs, none, _, last = csv.DictReader(file)
    assert first == {
        "Table": "Title", "Method": "ours", "θ": "10", "rw": "41.26", "rw, low": "-0.01",
        "rw, high": "50", "rw, missed %": "0.152", "rw, p": "0.01", "rw, deviation": "",
    }  # fmt: skip
    assert (runs["rw, deviation"], none["rw"]) == ("1.5", "")
    assert (last["Table"], last["Method"], last["rw"]) == ("Other", "'=1+1", "-2")


def test_a_set_may_be_named_like_a_heading(tmp_path):
    table = replace(TABLE, figure_headings=("Method",), rows=TABLE.rows[2:])
    write_tables([table], tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert lines[::2] == ["Method,θ,Method (2)", "theirs,10,7"]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.csv, \.md or \.tex"):
        write_tables([TABLE], tmp_path / "out.xlsx")


def test_curves_are_our_own_figures_with_their_error_bars():
    assert TABLE.curves(0) == {"ours": [(10, 41.26, -0.01, 50)], "runs": [(20, 3, 1.5, 4.5)]}

import csv
import io
import random

import pytest

from rarevec import FileError, ReadOptions
from rarevec.corpus.files import preview
from rarevec.files.reading import ChoiceError
from tests.saved_files import read_documents as read
from tests.saved_files import workbook

DOCUMENTS = [("Otter", "It swims, slowly."), ("1984", "A heron waits; null")]
ROWS = [["id", "Title", "Text"], [1, "Otter", "It swims, slowly."], [2, 1984, DOCUMENTS[1][1]]]


def saved(rows, **style):
    csv.writer(out := io.StringIO(), **style).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [ROWS, [["Field notes"], [], *ROWS, ["", "", ""]], [["Text", "", ""], *ROWS]],
    ids=["plain", "title", "title-like-a-heading"],
)
def test_layouts(write, name, separator, rows):
    assert read(write(name, saved(rows, delimiter=separator).encode("utf-16"))) == DOCUMENTS


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.xlsx"])
@pytest.mark.parametrize(
    "preamble",
    [
        [["QUERY", "herons"], ["-" * 20], []],
        [["Title", "My search"], ["Saved", "2019-01-01", "09:00"]],
        [[f"Filter {number}", number] for number in range(25)],
    ],
    ids=["query", "keys", "long"],
)
def test_a_header_below_a_preamble(write, name, preamble):
    header = ["Year", "Title", "Abstract", "Terms that the indexer chose (major)", "Title"]
    rows = [*preamble, header, *([2019, *each, "birds", "Dr"] for each in DOCUMENTS * 5)]
    assert read(write(name, workbook(A=rows) if ".x" in name else saved(rows))) == DOCUMENTS * 5


def test_a_preamble_above_unusual_headings(write, monitor):
    rows = [["Title", "My survey", "", ""], ["n", "who", "when", "answer"]]
    rows += [[1, "me", 2019, text] for _, text in DOCUMENTS]
    assert read(write("a.csv", saved(rows)), monitor) == [("", text) for _, text in DOCUMENTS]


@pytest.mark.parametrize("above", ["a,It swims past us.\nb,It waits.", "news,It swims\nb,It waits"])
def test_a_late_row_that_reads_like_a_header_is_data(write, monitor, above):
    text = f"{above}\nreview,Great little book\n"
    assert len(read(write("a.csv", f"{text}news,It flies over the marsh.\n"), monitor)) == 4


def test_joined_files_repeat_their_header(write):
    assert read(write("a.csv", saved(ROWS * 2))) == DOCUMENTS * 2


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("text\nWell, it swims.\nYes, it does.\n", "Well, it swims."),
        ("story\nIt swims past us.\nIt waits.\n", "It swims past us."),
        ("It swims past us.\nIt waits.\n", "It swims past us."),
        ("1,It swims past us.\n0,It waits.\n", "It swims past us."),
        ("ham\tIt swims past us\nham\tIt waits for a fish.\n", "It swims past us"),
        (
            "review,It swims past us.\nreview,It waits near the marsh for a fish.\n",
            "It swims past us.",
        ),
        ("1,It swims past us.\n2,Review\n", "It swims past us."),
        ("url,story\nhttp://a.org/very/long/address,It swims.\nhttp://b.org,No.\n", "It swims."),
        ('id\ttext\n1\t"So it swims\n2\tIt is 3" long\n', '"So it swims'),
        ("id,text\n1,Well,it swims\n2,No\n", "Well, it swims"),
    ],
)
def test_the_first_row_is_neither_lost_nor_a_header(write, monitor, text, first):
    documents = read(write("a.csv", text), monitor)
    assert (len(documents), documents[0][1]) == (2, first)


def test_cells_come_back_as_they_were_written(write):
    for seed in range(60):
        chance = random.Random(seed)
        texts = ["a" + "".join(chance.choices('ab,;\t|"\n é', k=12)) for _ in range(6)]
        rows = [["text", "n"], *([text, 1] for text in texts)]
        path = write("a.csv", saved(rows, delimiter=chance.choice(",;\t")))
        assert [text for _, text in read(path)] == [" ".join(text.split()) for text in texts]


def test_text_that_spills_into_other_columns_is_refused(write):
    with pytest.raises(FileError, match="line 3: the row has 3 cells, not 2"):
        read(write("a.csv", "text,label\nIt swims,a\nWell, it waits,b\n"))


def test_columns_can_be_chosen(write, monitor):
    path = write("a.csv", "Question,Answer,n\nWhat swims?,An otter does.,1\n")
    for options, option in [({}, "text_column"), ({"title_column": "x"}, "title_column")]:
        with pytest.raises(ChoiceError) as asked:
            read(path, **options)
        assert asked.value.details.settings == (option,)
    assert read(path, text_column="answer", title_column="1") == [("What swims?", "An otter does.")]
    assert read(write("b.csv", saved(ROWS)), title_column="")[0] == ("", "It swims, slowly.")
    read(write("c.csv", "who,story\nme,It swims past the willow.\n"), monitor)
    assert "only the column “story”" in monitor.texts[0]


def test_a_workbook(write, monitor):
    path = write("a.xlsx", workbook(Notes=[["Saved in May."]], A=[[], *ROWS], Empty=[], B=ROWS))
    assert read(path, monitor) == DOCUMENTS * 2
    assert "the sheet “Notes” was passed over" in monitor.texts[0]
    assert read(path, member="Notes") == [("", "Saved in May.")]


def test_a_preview_says_how_the_text_was_found(write):
    rows = [*ROWS, *[[3, "Long", "The naïve otter swims past the café. " * 99]] * 50]
    path = write("a.csv", saved(rows).encode("cp1252"))
    seen = preview(path, ReadOptions(title_column="id"))
    assert (seen.format, seen.encoding, seen.columns) == ("CSV", "cp1252", tuple(ROWS[0]))
    assert (seen.text_column, seen.title_column, len(seen.warnings)) == ("Text", "id", 1)
    assert (len(seen.documents), len(seen.documents[-1].text)) == (20, 2000)


def test_text_that_a_bare_line_break_cut_off_is_reported(write, monitor):
    read(write("a.csv", "id,text\n1,An otter\nswims far\n2,A heron\n3,\n"), monitor)
    assert "1 row ended before the text column, the first on line 3" in monitor.texts[0]

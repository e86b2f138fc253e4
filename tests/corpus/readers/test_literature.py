"""References and articles: the same records give the same documents in every format."""

import gzip
import random

import pytest
import rispy
from pylatexenc.latexencode import unicode_to_latex

from rarevec import FileError, Monitor
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import RowCells, RowGrouping
from rarevec.corpus.readers.bibtex import from_tex
from rarevec.file_kinds import plausible_kinds
from tests.corpus.readers.samples import BIBTEX, LITERATURE, MEDLINE, PUBMED, REFERENCES, RIS
from tests.saved_files import read_documents as read
from tests.saved_files import workbook

SAVINGS = {
    "a.txt": str.encode,
    "a.csv": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "a": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.mark.parametrize("name", SAVINGS)
@pytest.mark.parametrize("format", LITERATURE)
def test_formats_agree(write, format, name):
    path = write(name, SAVINGS[name](LITERATURE[format]))
    assert read(path) == REFERENCES
    assert plausible_kinds(path) == ["corpus"]


@pytest.mark.parametrize("format", LITERATURE)
def test_records_can_be_grouped_by_year(write, format):
    files = CorpusFiles.find(write("a", LITERATURE[format]))
    column = "PY" if format.endswith("table") else "year"
    groups = RowGrouping(column).series(RowCells.read(files, Monitor()), Monitor())
    assert (groups.names, sorted(groups.numbers)) == (("2019", "2020"), [0, 1])


@pytest.mark.parametrize("text", [MEDLINE, RIS, BIBTEX])
def test_files_that_were_joined_end_to_end(write, text):
    assert read(write("a", text.lstrip().encode("utf-8-sig") * 2)) == REFERENCES * 2


@pytest.mark.parametrize("text", [MEDLINE, RIS])
def test_what_a_word_processor_does_to_the_tags(write, text):
    assert read(write("a", text.replace(" - ", " – ").replace(" ", "\u00a0"))) == REFERENCES


def test_what_rispy_writes(write):
    chance = random.Random(1)
    texts = [" ".join(chance.choices(["TY", "ER", "-", "a", "é", "%"], k=9)) for _ in range(60)]
    saved = rispy.dumps([{"title": "T", "authors": ["A"], "abstract": text} for text in texts])
    assert read(write("a", saved)) == [("T", text) for text in texts]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a", "TY  - JOUR\nAU  - A\nTI  - Reeds\nER  - \n"),
        ("a", "@misc{a, title = {Reeds}}"),
        ("a.csv", "Title,Authors,Abstract\nReeds,Author F.,[No abstract available]\n"),
        ("a.csv", "Key,Title,Author,Abstract Note\nAB12,Reeds,Author F.,\n"),
        ("a.csv", "PMID,Title,Authors,Citation\n1,Reeds,Author F; Author S,Bird notes 2019\n"),
        ("a", workbook(A=[["Authors", "Article Title", "Abstract"], ["Author F", "Reeds", ""]])),
        ("a", "PT\tAU\tTI\tDI\nJ\tAuthor, F; Author, S\tReeds\t10.1/a\n"),
        ("a", '{"title": "Reeds", "abstract": null}'),
    ],
    ids=range(8),
)
def test_without_an_abstract_the_title_is_the_text(write, name, saved):
    assert [text for _, text in read(write(name, saved))] == ["Reeds"]


def test_an_abstract_under_another_heading_is_not_lost_to_the_title(write, monitor):
    saved = "title,doi,summary\nReeds,10.1/a,Reeds hide otters and herons.\n"
    assert read(write("a.csv", saved), monitor) == [("Reeds", "Reeds hide otters and herons.")]


def test_lines_without_tags_in_ris(write):
    text = "TY  - JOUR\nAB  - It was\nCT - guided.\nKW  - a\n" + "keyword\n" * 70 + "ER -\n"
    assert read(write("a", text)) == [("", "It was CT - guided.")]


def test_a_bibtex_abstract_of_many_lines(write):
    text = "@book{a,\n abstract = {" + "Reeds sway.\n" * 50 + "}}"
    assert read(write("a.txt", text)) == [("", " ".join(["Reeds sway."] * 50))]


def test_a_field_can_be_chosen(write):
    assert read(write("a", RIS), text_column="title") == [("", title) for title, _ in REFERENCES]


@pytest.mark.parametrize("quoted", [RIS, BIBTEX], ids=["ris", "bibtex"])
def test_prose_that_quotes_a_record_is_prose(write, quoted):
    text = f"Cite it so:\n{quoted}\n" + "The heron waits, and then it flies.\n" * 80
    assert read(write("a.txt", text)) == [("", " ".join(text.split()))]


def test_damage_is_named(write, monitor):
    assert read(write("a", RIS.removesuffix("ER  -\n")), monitor) == REFERENCES
    assert read(write("b", BIBTEX.replace("marsh},", "marsh,")), monitor) == REFERENCES[1:]
    assert "last record has no end" in monitor.texts[0]
    assert "1 record could not be read, the first on line 3" in monitor.texts[1]
    with pytest.raises(FileError, match="line 12: the XML is incomplete"):
        read(write("c", PUBMED[:-30]))


def test_an_entity_is_never_fetched(write):
    declared = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{write("secret", "hidden").as_uri()}">]>'
    saved = PUBMED.replace('<?xml version="1.0"?>', declared).replace("otters", "&x;")
    assert read(write("a", saved))[1] == ("Reeds", "Reeds hide CO2 & &x;.")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"{\'{E}}cole \v Cech Erd\H{o}s na\"\i ve {\ss}", "École Čech Erdős naïve ß"),
        (r"$\beta$-cell H$_{2}$O $CO_2$ Ca\textsuperscript{2+}", "β-cell H2O CO2 Ca2+"),
        (r"{\em big} \href{http://a.org}{link}\cite{key} syl\-lable", "big link syllable"),
        (r"$5 for R&D, 1--2 snake_case \mkbibquote{said}", "5 for R&D, 1–2 snake_case said"),
        (r"\textless{}i\textgreater{}Ardea at US$10", "<i>Ardea at US$10"),
    ],
)
def test_tex(tex, text):
    assert from_tex(tex) == text


def test_letters_come_back_from_tex():
    chance = random.Random(2)
    for _ in range(50):
        text = "".join(chance.choices("abcijéèêëíïñøåçšžőğıłßæÉÖČ%&", k=12))
        assert from_tex(unicode_to_latex(text)) == text

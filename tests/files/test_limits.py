import bz2
import json
import zipfile

import openpyxl
import pytest

from rarevec import FileError, read_corpus, read_pairs, read_vectors, read_words
from tests.saved_files import docx, read_documents, tarred, zipped


@pytest.mark.parametrize(
    ("reader", "name", "start"),
    [
        (read_vectors, "a.txt", "a 1 2\n"),
        (read_pairs, "a.txt", "a,b,1\n"),
        (read_words, "a.txt", "a\n"),
        (read_corpus, "a.csv", "text\n"),
        (read_corpus, "a.json", '{"text": "a"}\n{"text": "'),
        *((read_corpus, f"a.{suffix}", "") for suffix in ("md", "tex", "rst", "adoc")),
        (read_corpus, "a.ipynb", '{"cells": [{"source": "'),
        (read_corpus, "a", "TY  - JOUR\nAU  - A\nTI  - B\nAB  - "),
        (read_corpus, "a", "From: a@example.org\nTo: b@example.org\n\n"),
        (read_corpus, "wiki_00", '<doc id="1">\n'),
    ],
)
def test_an_endless_line(write, monkeypatch, reader, name, start):
    for module in (
        "files.reading",
        "vectors.text_formats",
        "corpus.readers.json_records",
    ):
        monkeypatch.setattr(f"rarevec.{module}.MAX_LINE", 1000)
    with pytest.raises(FileError, match="over 1,000 characters, which is the limit"):
        reader(write(name, start + "x" * 2_000_000))


@pytest.mark.parametrize(
    "start",
    [
        "PMID- 1\nTI  - A\nAB  - B\n",
        "@book{a,\n",
        "WEBVTT\n",
        "From: a@example.org\nTo: b\n\n",
        "# global.columns = ID FORM\n",
    ],
)
def test_an_endless_record(write, monkeypatch, start):
    monkeypatch.setattr("rarevec.corpus.readers.records.MAX_LINE", 1000)
    with pytest.raises(FileError, match=r"line 1: the record has over .* which is the limit"):
        read_corpus(write("a", start + "      a = b,\n" * 1000))


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_json(write, depth):
    with pytest.raises(FileError, match="nested over 100 deep"):
        read_corpus(write("a.json", "[" * depth + json.dumps({"text": "a"}) + "]" * depth))


def test_archives_within_archives(write):
    packed = "otter"
    for _ in range(3):
        packed = zipped({"inner": packed})
    assert read_documents(write("a.zip", packed)) == [("", "otter")]
    with pytest.raises(FileError, match="nested over 3 deep"):
        read_documents(write("a.zip", zipped({"inner": packed})))


@pytest.mark.parametrize(
    "pack",
    [
        bz2.compress,
        lambda data: zipped({"a.txt": data}, zipfile.ZIP_BZIP2),
        lambda data: zipped({"word/document.xml": data}, zipfile.ZIP_BZIP2),
        lambda data: zipped({str(n): bz2.compress(data[:400_000]) for n in range(5)}),
        lambda data: bz2.compress(tarred({"a.txt": data})),
    ],
    ids=["stream", "zip", "docx", "many-members", "tar"],
)
def test_expansion(write, monkeypatch, pack):
    path = write("packed", pack(b"a " * 1_000_000))
    monkeypatch.setattr("rarevec.files.archives.FREE_EXPANSION", 1_000_000)
    with pytest.raises(FileError, match="unpacks to over 500 times its size"):
        read_documents(path)


def test_xml_entities_are_not_expanded(write):
    private = write("private.txt", "private").as_uri()
    prologue = f'<!DOCTYPE d [<!ENTITY inner "laugh"><!ENTITY outer SYSTEM "{private}">]>'
    text = "a &inner; &outer; b"
    saved = docx(f"<w:p><w:t>{text}</w:t></w:p>", prologue=prologue)
    assert read_documents(write("a.docx", saved))[0] == ("", "a b")
    assert read_documents(write("a.html", f"{prologue}<p>{text}</p>"))[0][1].endswith(text)
    dump = f"<mediawiki><page><revision><text>{text}</text></revision></page></mediawiki>"
    with pytest.raises(FileError, match="it is XML"):
        read_documents(write("a.xml", prologue + dump))


def test_an_article_with_endless_braces_does_not_stop_the_dump(write, monitor):
    page = "<page><title>{}</title><revision><text>{}</text></revision></page>"
    pages = page.format("Deep", "{" * 3000 + "x" + "}" * 3000) + page.format("Otter", "It swims.")
    found = read_documents(write("a.xml", f"<mediawiki>{pages}</mediawiki>"), monitor)
    assert found == [("Otter", "It swims.")]
    assert "“Deep” was skipped" in monitor.texts[0]


def test_a_stray_cell_in_the_far_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "otter"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(FileError, match="over 100 million cells"):
        read_words(tmp_path / "a.xlsx")

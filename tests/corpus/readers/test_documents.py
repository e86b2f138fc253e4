"""HTML, Markdown, PDF and Word documents."""

import gzip
import io

import docx as python_docx
import pytest

from rarevec import FileError, Monitor, read_corpus
from rarevec.corpus.files import CorpusFiles
from tests.saved_files import docx, pdf, read_documents


def lines(path, monitor=None):
    documents = CorpusFiles.find(path).documents("Reading", monitor or Monitor())
    text = "".join(document.text for _, document in documents)
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>ot<b>ter</b>\nswims</p><p>caf&eacute;<br>mud", ["otter swims", "café", "mud"]),
        ("a<script>if (1<2) b</script><style>p{}</style><!-- c --> d", ["a d"]),
        ("<table><tr><td>a<td>b<tr><td>c</table><pre>d\ne</pre>", ["a b", "c", "d", "e"]),
        ("CO<sub>2</sub> otter<sup>12</sup><svg><title>icon</title></svg>", ["CO2 otter"]),
        ("<font>a " * 5000 + "end", ["a " * 5000 + "end"]),
    ],
    ids=["blocks", "unseen", "table", "scripts", "unclosed"],
)
def test_html(write, markup, expected):
    assert lines(write("a.html", markup)) == expected


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("iso-8859-1", "cp1252"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16")],
)
def test_a_page_is_not_garbled_by_what_it_declares(write, monitor, declared, encoding):
    page = f'<html><meta charset="{declared}"><title>An\notter</title><body><h1>Don’t, café</h1>'
    found = read_documents(write("page", page.encode(encoding)), monitor)
    assert found == [("An otter", "Don’t, café")]


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="ISO-8859-2">', "iso-8859-2", "żółw"),
        ('<meta content="text/html; charset=koi8-r" http-equiv=Content-Type>', "koi8-r", "цапля"),
        ('<?xml version="1.0" encoding="windows-1253"?>', "cp1253", "ερωδιός"),
        ("<!-- <meta charset=koi8-r> --><meta charset=gb2312>", "gbk", "喆人"),
        ("<meta charset=x-sjis>", "cp932", "①さぎ"),
    ],
)
def test_a_declared_encoding_means_what_it_does_to_a_browser(write, declaration, encoding, text):
    path = write("a.html", f"{declaration}<title>{text}</title><p>{text}".encode(encoding))
    assert read_documents(path) == [(text, text)]
    assert read_documents(path, encoding="latin-1") != [(text, text)]


def test_markdown(write):
    text = (
        "# The *otter*\n\nIt __swims__\npast [willows](http://a.org/tree).![photo](a.png)\n\n"
        "| a | b |\n|---|---|\n| c | d |\n\n```python\nsnake_case\n```\n"
    )
    path = write("a.md", text)
    assert lines(path) == ["The otter", "It swims past willows.", "a b", "c d", "snake_case"]
    assert read_documents(path)[0][0] == "The otter"
    assert read_documents(write("a.md", '---\ntitle: "Mine"\ntags: x\n---\nHi')) == [("Mine", "Hi")]


def test_a_pdf_is_one_document_with_its_lines_and_words_rejoined(write):
    saved = pdf(
        ["The anticoag-", "ulant and IL-", "6 meet in a", "café.", "So it is."], ["Page two"]
    )
    expected = ["The anticoagulant and IL-6 meet in a café.", "So it is.", "Page two"]
    assert (
        lines(write("a.txt", saved)) == lines(path := write("b", gzip.compress(saved))) == expected
    )
    assert read_corpus(path).documents == 1


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("[(A r)-111(´)444(esumé)] TJ", "A résumé"),
        ("[(A re)444(´)-111(sumé)] TJ", "A résumé"),
        ("[(An )-167(´)] TJ -3 Ts [500(Ecole)] TJ", "An École"),
        ("[(A gar)-83(¸)416(con voila)444(`)-111( so)] TJ", "A garçon voilà so"),
        ("(It´s `ls` or a^b in ~) Tj", "It´s `ls` or a^b in ~"),
        ("(gyp gyp) Tj T* (`ls` x^2) Tj", "gyp gyp `ls` x^2"),
    ],
    ids=["before", "after", "raised", "below-and-last", "beside", "next-line"],
)
def test_an_accent_joins_the_letter_that_it_is_drawn_on(write, drawn, text):
    assert lines(write("a.pdf", pdf([f") Tj {drawn} ("]))) == [text]


@pytest.mark.parametrize(("name", "start"), [("a", b"\xef\xbb\xbf"), ("a.pdf", b"Warning: x\n")])
def test_a_pdf_with_something_in_front(write, name, start):
    assert lines(write(name, start + pdf(["Text"]))) == ["Text"]


def test_a_scan_is_reported(write, monitor):
    with pytest.raises(FileError, match="no text, and is probably a scan"):
        lines(write("a.pdf", pdf(None, None)))
    assert lines(write("a.pdf", pdf(None, ["Text"], [])), monitor) == ["Text"]
    assert "1 page with pictures and no text" in monitor.texts[0]


def test_a_pdf_with_a_password_says_so(write):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]" % ((b"x" * 32,) * 2)
    with pytest.raises(FileError, match="needs a password"):
        lines(write("a.pdf", pdf(["Text"]).replace(b"/Root", lock + b"/Root")))


def test_a_word_document(write):
    document = python_docx.Document()
    document.add_heading("Otters")
    document.add_paragraph("They sw").add_run("im\tfar").bold = True
    document.add_table(1, 2).cell(0, 1).text = "café"
    document.add_paragraph("The end")
    document.save(out := io.BytesIO())
    assert lines(write("a", out.getvalue())) == ["Otters", "They swim far", "café", "The end"]


def test_changes_are_accepted_and_boxes_and_notes_are_read_once(write):
    box = "<w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent>"
    body = (
        "<w:p><w:r><w:t>IL</w:t><w:noBreakHyphen/></w:r><w:ins><w:r><w:t>6</w:t></w:r></w:ins>"
        "<w:del><w:r><w:delText>7</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
    )
    saved = docx(body, "<w:p><w:r><w:t>note</w:t></w:r></w:p>")
    assert lines(write("a.docx", saved)) == ["IL-6", "box", "note"]


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_markdown_is_whole_or_refused_however_deep_it_is_nested(write, mark):
    for depth in range(45, 105):
        path = write("a.md", f"Top\n\n{mark * depth}otter")
        try:
            assert lines(path) == ["Top", "otter"]
        except FileError:
            assert depth >= 49
    with pytest.raises(FileError, match="nested 100 deep, which is the limit"):
        lines(path)

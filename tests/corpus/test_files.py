import gzip
from xml.sax.saxutils import escape

import pytest

from rarevec import FileError, Monitor
from rarevec.corpus.files import CorpusFiles


def read(paths, monitor=None):
    documents = CorpusFiles.find(paths).documents("Reading", monitor or Monitor())
    return [(document.title, " ".join(document.text.split())) for _, document in documents]


def page(title, *revisions, extra="<ns>0</ns>"):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{extra}{texts}</page>\n"


def dump(*pages):
    site = "<siteinfo><namespaces><namespace/><namespace>Datei</namespace></namespaces></siteinfo>"
    return f'<mediawiki xmlns="urn:export">{site}{"".join(pages)}</mediawiki>'


def test_json_lines(write):
    lines = r"""
        {"Title": "An\notter", "Text": "caf\u00e9 \ud83d"}
        {"content": ["two", "lines"], "title": 1984}

        {"text": null}
    """
    assert read(write("a", lines)) == [("An otter", "café ?"), ("1984", "two lines"), ("", "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"}\n{"text": "b', "line 2: it is not valid JSON"),
        ('// exported\n{"text": "a"}', "line 1: it is not valid JSON"),
        ('{"text": ' + "[" * 100_000, "too deep"),
        ('[{"text": "a"}]', "one object"),
        ('{"id": 1, "review": "a"}', "The fields are: id, review"),
    ],
    ids=["cut", "comment", "deep", "array", "no-text"],
)
def test_faulty_json_lines(write, text, message):
    with pytest.raises(FileError, match=message):
        read(write("a.jsonl", text))


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("'''Otters''' eat [[fish]] and [[Crab|crab]]s", "Otters eat fish and crabs"),
        ("a{{box|b={{c}}}}<ref>d</ref> <!-- e -->f<br>g", "a f g"),
        ("[[Datei:a.png|thumb|[[b]]]][[Category:C]][[de:D]][[Alien: Covenant]]", "Alien: Covenant"),
        ("== Diet ==\n* [http://example.org fish]\n{|\n| cell\n|}", "Diet fish"),
        ("caf&eacute; &#xD800;", "café ?"),
    ],
)
def test_wikitext(write, markup, prose):
    assert read(write("a.xml", dump(page("A", markup)))) == [("A", prose)]


def test_a_dump_gives_the_latest_text_of_its_articles(write):
    text = dump(
        page("A", "old", "new"),
        page("Talk:A", "chat", extra="<ns>1</ns>"),
        page("B", "#REDIRECT [[A]]", extra="<ns>0</ns><redirect/>"),
        *[page("C", "more")] * 2000,
    )
    assert read(write("a", text)) == [("A", "new")] + [("C", "more")] * 2000
    with pytest.raises(FileError, match="incomplete or damaged"):
        read(write("a", text[:-30]))


def test_a_folder_is_read_in_order_once_and_without_clutter(write, tmp_path):
    for name in ("in/b.txt", "in/a.txt", "in/.hidden", "in/.git/x", "in/Thumbs.db", "far/c.txt"):
        write(name, name)
    folder = tmp_path / "in"
    (folder / "link").symlink_to(tmp_path / "far")
    (folder / "loop").symlink_to(folder)
    texts = [text for _, text in read([folder, folder / "a.txt"])]
    assert texts == ["in/a.txt", "in/b.txt", "far/c.txt"]


def test_bad_files_in_a_folder_are_named_and_the_rest_are_read(write, tmp_path, monitor):
    write("a.jsonl", "{broken")
    write("b.gz", gzip.compress(b"otter\n" * 400_000)[:-20])
    named = write("c.pdf", "%PDF-1.7")
    write("d.txt", "heron")
    assert read(tmp_path, monitor)[-1] == ("", "heron")
    assert [warning.replace(f"{tmp_path}/", "").split(":")[0] for warning in monitor.warnings] == [
        "Skipped a.jsonl, line 1",
        "Skipped the rest of b.gz",
        "Skipped c.pdf",
    ]
    with pytest.raises(FileError, match="PDF"):
        read([tmp_path / "d.txt", named])


def test_an_empty_folder(tmp_path):
    with pytest.raises(FileError, match="no files"):
        read(tmp_path)

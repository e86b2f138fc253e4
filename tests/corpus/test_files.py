import gzip
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from rarevec import FileError, ReadOptions
from rarevec.corpus.files import CorpusFiles
from tests.saved_files import read_documents as read


def page(title, *revisions, extra="<ns>0</ns>"):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{extra}{texts}</page>\n"


def dump(*pages):
    site = "<siteinfo><namespaces><namespace/><namespace>Datei</namespace></namespaces></siteinfo>"
    return f'<mediawiki xmlns="urn:export">{site}{"".join(pages)}</mediawiki>'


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


def test_saving_a_project_in_a_folder_does_not_change_its_corpus(write, tmp_path):
    write("in/old.rarevec/a.txt", "A folder is never a project.")
    before = CorpusFiles.find(tmp_path / "in")
    for name in ("my.rarevec", "my.rarevec-journal", "sub/OTHER.RAREVEC"):
        write(f"in/{name}", "x")
    assert CorpusFiles.find(tmp_path / "in") == before


def test_bad_files_in_a_folder_are_named_and_the_rest_are_read(write, tmp_path, monitor):
    write("a.jsonl", "{broken")
    write("b.gz", gzip.compress(b"otter\n" * 400_000)[:-20])
    named = write("c.pdf", "%PDF-1.7")
    write("d.txt", "heron")
    assert read(tmp_path, monitor)[-1] == ("", "heron")
    assert [(each.path.name, each.line, each.text.split(",")[0]) for each in monitor.warnings] == [
        ("a.jsonl", 1, "it was skipped"),
        ("b.gz", None, "the rest was skipped"),
        ("c.pdf", None, "it was skipped"),
    ]
    assert read([named, tmp_path / "d.txt"], monitor) == [("", "heron")]
    with pytest.raises(FileError, match="not valid JSON"):
        read([tmp_path / "a.jsonl", named])


def test_files_with_one_problem_share_a_warning(write, tmp_path, monitor):
    for number in range(25):
        write(f"{number:02}.txt", "The naïve otter swims past the café.".encode("cp1252"))
    (tmp_path / "gone.txt").symlink_to("nowhere")
    assert read(tmp_path, monitor) == [("", "The naïve otter swims past the café.")] * 25
    guessed, skipped = monitor.texts
    assert "09.txt and 15 more, the text is not UTF-8, and was read as cp1252" in guessed
    assert "gone.txt: it was skipped, because there is no such file" in skipped


def test_long_names_do_not_bury_the_cause_of_a_shared_warning(tmp_path, monitor):
    for folder in "abcd":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{'long' * 12}.txt").write_bytes("A naïve café.".encode("cp1252"))
    read(tmp_path, monitor)
    [text] = monitor.texts
    assert text.count(str(tmp_path)) == 1
    assert f"{Path('c', 'long' * 12)}.txt and 1 more, the text is not UTF-8" in text


def test_wikiextractor(write):
    article = '<doc id="1" url="u" title="A &amp; "B"">\nA &amp; "B"\n\nFish &lt; 3\n</doc>\n'
    assert read(write("wiki_00", article * 2)) == [('A & "B"', "Fish < 3")] * 2
    with pytest.raises(FileError, match="breaks off"):
        read(write("wiki_00", article + article[:-7]))


def test_the_fingerprint_follows_the_way_of_reading(write, monkeypatch):
    path = write("a.csv", "a,b")
    ways = [{}, {"text_column": "a"}, {"title_column": ""}, {"member": "a"}, {"language": "zh"}]
    prints = [CorpusFiles.find(path, ReadOptions(**way)).fingerprint for way in ways]
    assert CorpusFiles.find(path, ReadOptions(first_words=5)).fingerprint == prints[0]
    monkeypatch.setattr("rarevec.corpus.files.READING_VERSION", 0)
    assert len({*prints, CorpusFiles.find(path).fingerprint}) == len(ways) + 1


def test_an_empty_folder(tmp_path):
    with pytest.raises(FileError, match="no files"):
        read(tmp_path)


def test_a_folders_pictures_share_one_short_warning(write, tmp_path, monitor):
    write("a.png", b"\x89PNG")
    write("b.svg", '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>')
    write("c.svg", '<svg width="9"><path d="M 0 0 L 9 9"/></svg>')
    with pytest.raises(FileError, match=r"an image, not a corpus\. Give text"):
        read(tmp_path)
    write("d.txt", "heron")
    assert read(tmp_path, monitor) == [("", "heron")]
    [text] = monitor.texts
    assert text.endswith("b.svg, c.svg, it was skipped, because it is an image, not a corpus.")

import pytest

from rarevec import Monitor, ReadOptions
from rarevec.corpus.readers.choosing import start_reading
from rarevec.files.reading import open_input
from tests.corpus.readers import samples

# What opens the file, and what may then be repeated.
FILES = {
    "medline": ("", samples.MEDLINE),
    "ris": ("", samples.RIS),
    "bibtex": ("", samples.BIBTEX),
    "pubmed": ("<PubmedAll>", samples.PUBMED.partition("\n")[2]),
    "jats": ('<!DOCTYPE all SYSTEM "absent.dtd"><all>', samples.JATS.partition("\n")[2]),
    "srt": ("", f"{samples.SUBRIP}\n"),
    "conllu": ("", samples.CONLLU),
    "mbox": ("", samples.MBOX.decode("cp1252")),
    "tweets": ("a.b = [", '{"tweet": {"full_text": "The heron waits"}},'),
}


@pytest.mark.parametrize("name", FILES)
def test_the_first_document_comes_before_the_file_is_read(write, name):
    start, part = FILES[name]
    path = write("a", start + part * (3_000_000 // len(part)))
    with open_input(path, ReadOptions(), Monitor()) as file:
        assert next(start_reading(file).documents).text
        assert file.position < file.size / 4


def test_records_of_xml_are_freed_at_any_depth(write):
    with open_input(write("a", f"<a>{'<b><c/><d/></b>' * 50}</a>"), ReadOptions()) as file:
        kept = [c.getroottree().getroot().index(c.getparent()) for c in file.xml_records(["c"])]
    assert (len(kept), max(kept)) == (50, 1)

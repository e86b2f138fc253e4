"""Whatever happens to a file, reading it gives a result or a message, never another exception."""

import gzip
import random
import struct
from pathlib import Path

import pytest

from rarevec import RareVecError, read_corpus, read_pairs, read_vectors, read_words
from rarevec.file_kinds import identify
from tests.corpus.readers import samples, typed_samples
from tests.saved_files import docx, pdf, tarred, workbook, zipped

ROWS = "otter 0.25 -1e-3\ncafé 1.5 2\nheron 3 4\n".encode()
PAGE = b"<page><ns>0</ns><revision><text>[[a|b]] {{c}} &amp;#55;d</text></revision></page>"
FASTTEXT = (
    struct.pack("<14id", 793712314, 12, 2, 5, 5, 1, 5, 1, 2, 2, 3, 2, 3, 100, 1e-4)
    + struct.pack("<3i2q", 2, 2, 0, 9, -1)
    + struct.pack("<3sqb3sqb?2q10f", b"ab", 5, 0, "é".encode(), 4, 0, False, 5, 2, *range(10))
)
SAMPLES = {
    "word2vec": (read_vectors, b"3 2\n" + ROWS),
    "glove": (read_vectors, ROWS),
    "gzip": (read_vectors, gzip.compress(ROWS, mtime=0)),
    "binary": (read_vectors, b"2 2\n" + struct.pack("<2s2f3s2f", b"a ", 1, 2, b"\nb ", 3, 4)),
    "pairs": (read_pairs, b'word1,word2,score\n"a b",c,1.5\nd,e,2\nf,g,3\n'),
    "words": (read_words, b'word;count\n"a b";1\nc;2\n'),
    "json": (read_corpus, b'{"title": "a", "text": "b \\u00e9"}\n{"text": ["c", "d"]}\n'),
    "mediawiki": (read_corpus, b"<mediawiki>" + PAGE * 2 + b"</mediawiki>"),
    "wrapped-json": (read_corpus, b'{"n": 2, "data": [{"a": {"text": "b c"}}, {"text": "d"}]}'),
    "json-columns": (read_corpus, b'[{"title": {"0": "a"}, "text": {"0": "b c"}}, ["d", "e"]]'),
    "csv": (read_corpus, b'id,title,text\n1,a,"b, c\nd"\n2,e,f g\n3,h,i\n'),
    "html": (read_corpus, b"<html><title>a</title><h1>b</h1><p>c&eacute;<script>d</script></p>"),
    "markdown.md": (read_corpus, b"---\ntitle: a\n---\n# b\n> - [c](d) `e`\n"),
    "wikiextractor": (read_corpus, b'<doc id="1" title="a">\na\n\nb c\n</doc>\n'),
    "pdf": (read_corpus, pdf(["a b"], [") Tj [(´)444(e)] TJ ("])),
    "docx": (read_corpus, docx("<w:p><w:r><w:t>a b</w:t></w:r></w:p>")),
    "xlsx": (read_pairs, workbook(A=[["a", "b", 1], ["c", "d", 2]])),
    "zip": (read_corpus, zipped({"a.txt": "b c", "d.gz": gzip.compress(b"e", mtime=0)})),
    "tar": (read_vectors, tarred({"README": "Read me.", "a.txt": ROWS})[:3072]),
    "fasttext": (read_vectors, FASTTEXT),
    **{
        name: (read_corpus, text.encode())
        for name, text in samples.LITERATURE.items()
        if name not in ("ovid", "web-of-science-table", "endnote-xml")
    },
    "srt": (read_corpus, samples.SUBRIP.encode()),
    "vtt": (read_corpus, samples.WEBVTT.encode()),
    "conllu": (read_corpus, samples.CONLLU.encode()),
    "mbox": (read_corpus, samples.MBOX),
    "epub": (read_corpus, samples.epub()),
    "pptx": (read_corpus, samples.SLIDES),
    "odt": (read_corpus, samples.OPEN_DOCUMENT),
    "rtf": (read_corpus, samples.RTF.encode()),
    "tei": (read_corpus, samples.TEI.encode()),
    "tweets": (read_corpus, samples.TWEETS.encode()),
    "latex.tex": (read_corpus, typed_samples.LATEX.encode()),
    "restructured.rst": (read_corpus, typed_samples.RESTRUCTURED.encode()),
    "asciidoc.adoc": (read_corpus, typed_samples.ASCIIDOC.encode()),
    "notebook.ipynb": (read_corpus, typed_samples.NOTEBOOK.encode()),
    "chat": (read_corpus, typed_samples.CHAT.encode()),
    "rich-text": (read_corpus, typed_samples.RICH_TEXT.encode()),
    "parquet": (read_corpus, typed_samples.parquet(text=["a b", "c"], n=[1, 2])),
}
ROUNDS = 30
INSERTS = [b"", b"9" * 17, b"e999", b"nan", *(bytes([byte]) for byte in b'\0\n\r\t ",;-.0<[\xff')]


def mutated(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        insert = chance.choice([*INSERTS, chance.randbytes(2), data[:at]])
        data = data[:at] + insert + data[at + chance.choice([0, 0, 1, 4, 99]) :]
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_result_or_message(write, monitor, name):
    (reader, sample), chance = SAMPLES[name], random.Random(name)
    outcomes = set()
    for number in range(ROUNDS):
        path = write(f"{number}{Path(name).suffix}", mutated(sample, chance) if number else sample)
        try:
            identify(path)
            reader(path, monitor=monitor)
            outcomes.add("read")
        except RareVecError as error:
            outcomes.add("refused by name" if path.name in str(error) else str(error))
        path.unlink()  # Its copy then leaves the cache, all of which each reading looks through.
    assert outcomes - {"refused by name"} == {"read"}

"""Joining wrapped lines and setting foreign text aside, from the stored text of a corpus."""

import json
import textwrap

import pytest

from rarevec import Monitor, ReadOptions, read_corpus
from rarevec.contexts.indexed import indexed_prose
from rarevec.corpus import reader
from rarevec.corpus.encoded import written_text
from rarevec.corpus.languages import find_in_language, in_one_language
from rarevec.corpus.wrapping import unwrapped
from rarevec.text import recognition
from tests.prose import prose

PARAGRAPH = " ".join(f"Plot {n} is a salt marsh{' too' * (n % 4)}." for n in range(60))


@pytest.fixture
def corpus_of(write, monkeypatch):
    """Once it is encoded, no file can be opened."""

    def corpus_of(*texts):
        records = ({"title": f"No. {at}", "text": text} for at, text in enumerate(texts))
        corpus = read_corpus(write("a.jsonl", "\n".join(map(json.dumps, records))))
        monkeypatch.delattr(reader, "open_input")
        return corpus

    return corpus_of


def documents(corpus):
    found = []
    for file, document, _ in written_text(corpus).documents("", Monitor()):
        before = found.pop()[2] if document.continues else ""
        found.append((file.name, document.title, before + document.text))
    return found


def test_joining_lines_keeps_the_documents_and_their_titles(corpus_of):
    long = "Dune\n" * 10_000 + "an ötter " * 30_000 + "swims"
    wrapped = "\n\n".join([textwrap.fill(PARAGRAPH, 70)] * 5)
    joined = unwrapped(corpus_of("Reed", wrapped, long, "?"), Monitor())
    texts = "Reed", "\n\n".join([PARAGRAPH] * 5), long, "?"
    assert documents(joined) == [("a.jsonl", f"No. {at}", text) for at, text in enumerate(texts)]


def test_a_trace_of_wrapped_text_does_not_make_a_second_corpus(corpus_of):
    corpus = corpus_of(textwrap.fill(PARAGRAPH, 70), *[PARAGRAPH] * 300)
    assert unwrapped(corpus, Monitor()) is corpus


def test_foreign_lines_go_wherever_they_are(corpus_of, monitor):
    english, french = prose("en", 40).strip(), prose("fr", 30).strip()
    mixed = corpus_of(english, french, f"{english}\n{french}\n{english}", english)
    texts = [text.split() for _, _, text in documents(in_one_language(mixed, monitor))]
    assert texts == [english.split() * copies for copies in (1, 0, 2, 1)]


def test_the_foreign_end_of_a_long_english_line_goes(corpus_of, monitor):
    line = (prose("en", 20) + prose("fr", 10)).replace("\n", " ")
    mixed = corpus_of(*[line] * 5)
    assert in_one_language(mixed, monitor).count("le") < mixed.count("le") / 2


def test_a_language_that_shares_stop_words_with_the_corpus_goes(write, monitor):
    spanish = "La ley de la nación dice que la casa de la madre se reparte entre los hijos.\n"
    path = write("a.txt", prose("fr", 80) + spanish * 30)
    mixed = read_corpus(path, options=ReadOptions(language="fr"))
    assert in_one_language(mixed, monitor).count("hijos") == 0


def test_foreign_text_under_a_relative_path_gives_one_warning(write, monkeypatch):
    monkeypatch.chdir(write("a.txt", prose("en", 80) + prose("fr", 30)).parent)
    told = []
    indexed_prose(read_corpus("a.txt"), Monitor(on_warning=told.append))
    assert len(told) == 1


def test_english_with_code_is_told_without_the_identifier(write, monkeypatch):
    monkeypatch.delattr(recognition, "_identifier")
    code = "".join(f"total_{n} = add(a, b) if x else f({n})\n" for n in range(150))
    files = find_in_language(write("a.txt", code + prose("en", 600)), None, Monitor())
    corpus = read_corpus(files.paths)
    assert (files.language, in_one_language(corpus, Monitor())) == ("en", corpus)

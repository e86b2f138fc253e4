"""Subtitles, treebanks, books and tweets."""

import json

import pytest

from rarevec import FileError, Monitor, read_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.project.file_kinds import plausible_kinds
from tests.corpus.readers.samples import CONLLU, SPOKEN, SUBRIP, TWEETS, WEBVTT, epub
from tests.saved_files import read_documents as read
from tests.saved_files import zipped


def whole_text(path):
    return "".join(each.text for _, each in CorpusFiles.find(path).documents("", Monitor()))


@pytest.mark.parametrize("at_once", [1, 2000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \r"])
@pytest.mark.parametrize("text", [SUBRIP, WEBVTT], ids=["srt", "vtt"])
def test_subtitles(write, monkeypatch, text, line_end, at_once):
    monkeypatch.setattr("rarevec.corpus.readers.subtitles._BLOCKS_AT_ONCE", at_once)
    path = write("a.txt", text.replace("\n", line_end).encode("utf-8-sig"))
    assert whole_text(path) == SPOKEN
    assert (read_corpus(path).documents, plausible_kinds(path)) == (1, ["corpus"])


@pytest.mark.parametrize("name", ["a", "a.tsv"])
def test_a_treebank(write, name):
    path = write(name, CONLLU)
    assert read(path) == [("", "Près du IL-6"), ("", "川 魚")]
    assert plausible_kinds(path) == ["corpus"]


def test_a_long_treebank_comes_in_pieces(write, monkeypatch):
    monkeypatch.setattr("rarevec.corpus.readers.treebanks._PIECE_SIZE", 1)
    assert len(read(path := write("a", CONLLU))) == 3
    assert read_corpus(path).documents == 2


def test_a_treebank_with_columns_of_its_own(write):
    text = "# global.columns = ID UPOS FORM\n1\tNOUN\tReeds\n2\tVERB\tsway\n"
    assert read(write("a", text)) == [("", "Reeds sway")]


def test_a_damaged_sentence_is_named(write):
    with pytest.raises(FileError, match="line 8: the sentence is not valid CoNLL-U"):
        read(write("a", CONLLU.replace("2\t-", "x\t-")))


def test_a_book_is_read_in_the_order_of_its_spine(write):
    assert read(write("a", epub())) == [("", "One The café"), ("", "Two")]


def test_only_a_book_whose_text_is_encrypted_is_refused(write):
    def locking(name):
        listed = f'<encryption><CipherReference URI="{name}"/></encryption>'
        return write("a.epub", epub(**{"META-INF/encryption.xml": listed}))

    assert len(read(locking("font.otf"))) == 2
    with pytest.raises(FileError, match="copy-protected"):
        read(locking("book/text/z%20one.xhtml"))


WHOLE, CUT = "The heron waits and flies", "The heron wai… https://t.co/a"


@pytest.mark.parametrize(
    "tweet",
    [
        {"text": CUT, "extended_tweet": {"full_text": WHOLE}},
        {"full_text": WHOLE, "quoted_status": {"full_text": "Another"}},
        {"full_text": f"RT @a: {CUT}", "retweeted_status": {"full_text": WHOLE}},
        {"text": CUT, "retweeted_status": {"text": CUT, "extended_tweet": {"full_text": WHOLE}}},
        {"data": {"text": CUT, "note_tweet": {"text": WHOLE}}, "matching_rules": [{"id": 1}]},
        {"text": CUT, "referenced_tweets": [{"type": "retweeted", "text": WHOLE}]},
        {"rawContent": WHOLE, "renderedContent": WHOLE, "user": {"name": "A"}},
    ],
)
def test_a_tweet_is_read_whole(write, tweet):
    assert read(write("a", json.dumps(tweet))) == [("", WHOLE)]


def test_tweets_in_a_table_are_read_whole(write):
    path = write("a.csv", f"id,text,extended_tweet.full_text\n1,Short,\n2,{CUT},{WHOLE}\n")
    assert read(path) == [("", "Short"), ("", WHOLE)]
    assert read(path, text_column="text")[1] == ("", CUT)


def test_a_twitter_archive(write):
    files = {"data/tweets.js": TWEETS, "data/account.js": "window.a = [{}]", "assets/b.js": "f()"}
    assert read(write("a.zip", zipped(files))) == [("", "Reeds & otters"), ("", "The heron waits")]

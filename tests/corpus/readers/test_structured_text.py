"""Subtitles, treebanks, books and tweets."""

import io
import json
import zipfile

import pytest

from rarevec import FileError, Monitor, read_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.file_kinds import plausible_kinds
from tests.corpus.readers.samples import CONLLU, SPOKEN, SUBRIP, TWEETS, WEBVTT, epub
from tests.saved_files import read_documents as read
from tests.saved_files import zipped


def whole_text(path):
    return "".join(each.text for _, each in CorpusFiles.find(path).documents("", Monitor()))


@pytest.mark.parametrize("at_once", [1, 2000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \r"])
@pytest.mark.parametrize("text", [SUBRIP, WEBVTT], ids=["srt", "vtt"])
def test_subtitles(write, monkeypatch, text, line_end, at_once):
    monkeypatch.setattr("rarevec.corpus.readers.subtitles._CUES_OF_A_PIECE", at_once)
    path = write("a.txt", text.replace("\n", line_end).encode("utf-8-sig"))
    assert whole_text(path) == SPOKEN
    assert (read_corpus(path).documents, plausible_kinds(path)) == (1, ["corpus"])


def test_what_is_said_stays(write):
    cues = ["Yes.", "Yes.", "It was in\n1999", "{laughs} C:\\new"]
    text = "".join(f"{n}\n0:0:{n}.0 --> 0:0:{n + 1}.0\n{cue}\n" for n, cue in enumerate(cues))
    assert read(write("a", text)) == [("", " ".join(" ".join(cues).split()))]


@pytest.mark.parametrize(
    "text",
    [
        "start,end,text\n00:01.0,00:02.0,Reeds sway\n",
        "n\twho\ta\tb\tc\td\tlikes\te\tf\ttext\n" + "1\tme\t0\t0\t0\t0\t2\t0\t0\tReeds sway\n" * 2,
    ],
    ids=["times", "ten-columns"],
)
def test_tables_are_not_taken_for_these(write, text):
    assert read(write("a.txt", text))[0] == ("", "Reeds sway")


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


def test_a_missing_chapter_is_reported(write, monitor):
    with zipfile.ZipFile(io.BytesIO(epub())) as book:
        rest = {name: book.read(name) for name in book.namelist() if name != "a.xhtml"}
    assert read(write("a", zipped(rest)), monitor) == [("", "One The café")]
    assert "lacks its chapter “a.xhtml”" in monitor.texts[0]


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
        {
            "data": [{"text": CUT, "referenced_tweets": [{"type": "retweeted", "id": "7"}]}],
            "includes": {"users": [{"name": "A"}], "tweets": [{"id": "7", "text": WHOLE}]},
        },
        {"text": WHOLE, "full_text": f"{WHOLE}, before it was cleaned"},
        {"rawContent": WHOLE, "renderedContent": WHOLE, "user": {"name": "A"}},
    ],
)
def test_a_tweet_is_read_whole(write, tweet):
    assert read(write("a", json.dumps(tweet))) == [("", WHOLE)]


def test_tweets_in_a_table_are_read_whole(write):
    path = write("a.csv", f"id,text,extended_tweet.full_text\n1,So short…,NA\n2,{CUT},{WHOLE}\n")
    assert read(path) == [("", "So short…"), ("", WHOLE)]


def test_a_twitter_archive(write):
    files = {"data/tweets.js": TWEETS, "data/account.js": "window.a = [{}]", "assets/b.js": "f()"}
    assert read(write("a.zip", zipped(files))) == [("", "Reeds & otters"), ("", "The heron waits")]

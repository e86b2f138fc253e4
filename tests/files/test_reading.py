import bz2
import gzip
import lzma
import random
import re

import psutil
import pytest

from rarevec import FileError, Monitor, ReadOptions, SettingError
from rarevec.files.reading import open_input
from rarevec.files.signatures import HEAD_SIZE
from tests.files.older_texts import OLDER_TEXTS
from tests.saved_files import zipped

TEXT = "The naïve otter swims past the café.\nA heron waits.\n"


def read(path, monitor=None, **options):
    with open_input(path, ReadOptions(**options), monitor or Monitor()) as file:
        file.refuse_other_kinds("text", "")
        return file.text().read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_unicode_and_line_ends(write, encoding, line_end):
    assert read(write("a.txt", TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,score\nZoë Mäbé-Façlüvô,teapot,8.25\ncafé,bistro,7.5\nnaïve,simple,6.5\n",
        "word1,word2,score\ncoder 👩\u200d💻 ✅,teapot,8.25\ncafé,bistro,7.5\n",
        "Save it with charset=cp1252 for the café.\n",
        "plain words\n" * 30_000 + "café\n",
        "я" * 7 + " выдра" * 40_000,
        "水獭在河里游泳。" * 20_000,
        "x" * 255 + " mustard",
    ],
    ids=["accents", "emoji", "names-a-charset", "late-accent", "long", "unspaced", "like-tar"],
)
def test_valid_utf8_is_not_taken_for_something_else(write, text):
    assert read(write("a.txt", text)) == text


@pytest.mark.parametrize(("encoding", "text"), OLDER_TEXTS)
def test_an_older_encoding_is_recognised_in_any_language_and_named(write, monitor, encoding, text):
    path = write("a.txt", text.encode(encoding))
    for language in ("en", "ru", "zh"):
        assert read(path, monitor, language=language) == text
    named = re.search(r"read as (\S+)\. ", monitor.texts[0])[1]
    assert path.read_bytes().decode(named) == text


@pytest.mark.parametrize(("encoding", "text"), OLDER_TEXTS)
def test_ascii_before_the_first_accent_does_not_matter(write, monitor, encoding, text):
    for lines in (2000, 50_000):
        whole = "plain words\r\n" * lines + text + "plain words\r\n" * lines + text
        assert read(write("a.txt", whole.encode(encoding)), monitor) == whole.replace("\r", "")


@pytest.mark.parametrize("before", range(-4, 1))
@pytest.mark.parametrize("heads", [1, 2])
def test_the_first_character_beyond_ascii_may_straddle_two_blocks(write, heads, before):
    text = "x" * (heads * HEAD_SIZE + before) + "🦦 swims\n"
    assert read(write("a.txt", text)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", [TEXT, "otter\nheron\n", "Выдра плывёт мимо ивы, а цапля ждёт.\n"])
def test_wide_text_needs_no_byte_order_mark(write, encoding, text):
    assert read(write("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize(
    "text",
    ["MZ", "ID3\nPAR1\n", "OTTO’s", "a +AGE- b", "~{otter~}", "\x1b[1mé\x1b[0m", "\x1b[1ma", "a\0"],
)
def test_utf8_that_resembles_something_else(write, text):
    assert read(write("a.txt", text)) == text


def test_tiny_utf8_lists_are_never_guessed_at(write):
    words = ["café", "Zoë", "maße", "œuvre", "don’t", "µg", "½", "€5", "β-blocker", "中国", "otter"]
    chance = random.Random(0)
    for _ in range(200):
        text = "\n".join(chance.sample(words, chance.randint(1, 4)))
        assert read(write("a.txt", text)) == text


@pytest.mark.parametrize("text", [TEXT, "A heron waits in the reeds.\nSo do I.\n"])
def test_a_stray_zero_byte_does_not_make_text_binary(write, text):
    assert read(write("a.txt", text + "\0")) == text + "\0"


def test_a_file_that_changes_its_encoding_names_the_remedy(write):
    with pytest.raises(FileError, match="part of it is not utf-8 text"):
        read(write("a.txt", TEXT.encode() * 10_000 + TEXT.encode("cp1252")))


def test_the_encoding_can_be_named(write):
    path = write("a.txt", "βίδρα".encode("cp1253"))
    assert read(path, encoding="cp1253") == "βίδρα"
    with pytest.raises(FileError, match="not utf-8 text"):
        read(path, encoding="utf-8")
    with pytest.raises(SettingError, match="not an encoding"):
        read(path, encoding="greek-ish")


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_compression_goes_by_content(write, library):
    packed = library.compress(TEXT.encode())
    assert read(write("a.txt", packed + packed)) == TEXT * 2
    assert read(write("unpacked-by-the-browser.gz", TEXT)) == TEXT
    with pytest.raises(FileError, match="incomplete"):
        read(write("cut", packed[:-12]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (zipped({"a.txt": "otter"}), "a zip"),
        (zipped({"ppt/presentation.xml": ""}), "a presentation"),
        (b"PK\x03\x04", "incomplete or damaged"),
        ("<html>".encode("utf-16"), "an HTML page"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"<!-- saved from a site -->\n<HTML lang=en>", "an HTML page"),
        (b'<?xml version="1.0"?><Error>', "XML"),
        (bytes(257) + b"ustar  \0", "a tar"),
        (bytes(range(256)) * 2, "does not look like text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_kinds_are_named(write, content, message):
    with pytest.raises(FileError, match=message):
        read(write("a.txt", content))


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(FileError, match="no such file"):
        read(tmp_path / "absent")
    with pytest.raises(FileError, match="a folder"):
        read(tmp_path)


def test_a_file_is_closed_after_a_fault(write):
    path = write("a.gz", gzip.compress(TEXT.encode())[:-12])
    with pytest.raises(FileError) as kept_alive:
        read(path)
    still_open = [file.path for file in psutil.Process().open_files()]
    assert str(kept_alive.value.details.path) not in still_open

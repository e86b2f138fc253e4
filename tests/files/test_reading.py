import bz2
import gzip
import lzma
import random

import psutil
import pytest

from rarevec import FileError, Monitor, ReadOptions, SettingError
from rarevec.files.reading import open_input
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


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        (TEXT, "cp1252", "en"),
        ("我们今天在学校学习中国的历史和文化。\n" * 3, "gb18030", "en"),
        ("Выдра плывёт мимо ивы, а цапля ждёт у болота.\n" * 3, "cp1251", "ru"),
    ],
)
def test_a_guessed_encoding_is_named(write, monitor, text, encoding, language):
    assert read(write("a.txt", text.encode(encoding)), monitor, language=language) == text
    assert f"read as {encoding}" in monitor.warnings[0]


def test_tiny_utf8_lists_are_never_guessed_at(write):
    words = ["café", "Zoë", "maße", "œuvre", "don’t", "µg", "½", "€5", "β-blocker", "中国", "otter"]
    chance = random.Random(0)
    for _ in range(200):
        text = "\n".join(chance.sample(words, chance.randint(1, 4)))
        assert read(write("a.txt", text)) == text


def test_a_stray_zero_byte_does_not_make_text_binary(write):
    assert read(write("a.txt", TEXT + "\0")) == TEXT + "\0"


def test_a_late_accent_in_an_older_encoding_names_the_remedy(write):
    text = "plain words\n" * 30_000 + "café\n"
    with pytest.raises(FileError, match="name its encoding, such as cp1252"):
        read(path := write("a.txt", text.encode("cp1252")))
    assert read(path, encoding="cp1252") == text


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
    assert str(kept_alive.value.path) not in [file.path for file in psutil.Process().open_files()]

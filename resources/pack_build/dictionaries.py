"""Reading the bilingual dictionaries and the wordnets into one list of translations."""

import gzip
import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rarevec import Monitor
from rarevec.text.language import known_languages, language_section
from rarevec.text.words import HAN_RUN, script_converter, simplified

ENGLISH = "en"

_CODES = {
    section["freedict"]: language.code
    for language in known_languages()
    if "freedict" in (section := language_section(language.code))
}
"""By FreeDict's own. A language that is not here only links two words."""
_OPEN_LICENCE = re.compile(r"Creative\s+Commons\s+Attribution-Share\s*Alike")
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
"""Of the numbers in a dictd index."""
_HEAD = re.compile(r"(.+?)(?: /.*?)?(?: <(\w+)[^<>]*>)?")
_NUMBERED = re.compile(r"(\d+)\. (.*?)(?: \d+\.)?")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|Note: [^,]*,?")
_PARTS = {"n": "n", "pn": "name", "v": "v", "adj": "a"} | dict.fromkeys(
    ("adv", "preposition", "conjunction", "pronoun", "interjection", "numeral"), "r"
)
_LONGEST = 4
"""Words of a translation. A longer one is an explanation."""
_OF_A_WORDNET, _OF_JMDICT = 0.5, 0.7
"""The weights of their senses, which are often loose. Wiktionary's have 1."""
_OF_A_SHARED_SPELLING = 0.5
"""Of the link from a Chinese word to the Japanese word with the same characters."""


class Word(NamedTuple):
    language: str
    text: str


class Translation(NamedTuple):
    source: Word
    targets: list[Word]
    """Those of one sense."""
    part: str
    """Of speech: n, name, v, a or r, or empty."""
    weight: float


def read_translations(dictd: Path, senses: Path, monitor: Monitor) -> Iterator[Translation]:
    """Of FreeDict's dictionaries, only those are read that say they are under CC BY-SA alone."""
    for path in sorted(senses.glob("senses-*.tsv.xz")):
        yield from _wordnet(path, path.name.removeprefix("senses-").partition(".")[0])
    for path in monitor.track(sorted(dictd.glob("freedict-*.dict.dz")), "Reading the dictionaries"):
        source, target = (_CODES.get(code, code) for code in path.name[9:16].split("-"))
        about, entries = _entries(path)
        if _OPEN_LICENCE.search(about) and "General Public" not in about:
            yield from (_wikdict if "WikDict" in about else _jmdict)(entries, source, target)


def _wordnet(path: Path, language: str) -> Iterator[Translation]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            word, part, english, origin = line.rstrip("\n").split("\t")
            yield Translation(
                Word(language, word),
                [Word(ENGLISH, text) for text in english.split("|")],
                "a" if part == "s" else part,
                1.0 if origin == "wiktionary" else _OF_A_WORDNET,
            )


def _entries(path: Path) -> tuple[str, Iterator[list[str]]]:
    """A dictd file's description of itself, and the lines of each entry."""
    data, about, spans = gzip.decompress(path.read_bytes()), "", set[tuple[int, int]]()
    for line in path.with_suffix("").with_suffix(".index").read_text("utf-8").splitlines():
        key, *numbers = line.split("\t")
        start, size = (
            sum(_DIGITS.index(digit) << 6 * at for at, digit in enumerate(reversed(number)))
            for number in numbers[:2]
        )
        if key.replace("-", "").startswith("00database"):
            about += data[start : start + size].decode()
        else:
            spans.add((start, start + size))
    return about, (data[start:stop].decode().splitlines() for start, stop in sorted(spans))


def _wikdict(entries: Iterable[list[str]], source: str, target: str) -> Iterator[Translation]:
    """The translations are on the second line, or on numbered ones. The other lines define."""
    for head, *lines in entries:
        if not (lines and (named := _HEAD.fullmatch(head))):
            continue
        senses = [lines[0].removesuffix(" 2.")]
        if _NUMBERED.fullmatch(lines[0]):
            senses = []
            for found in filter(None, map(_NUMBERED.fullmatch, lines)):
                senses += [found[2]] if int(found[1]) == len(senses) + 1 else []
        yield from _senses(Word(source, named[1]), senses, target, _PARTS.get(named[2], ""), 1)


def _jmdict(entries: Iterable[list[str]], source: str, target: str) -> Iterator[Translation]:
    for head, *lines in entries:
        word = Word(source, head.partition(" /")[0].rpartition("] ")[2].strip())
        plain = (_REMARK.sub("", _REMARK.sub("", line)).strip() for line in lines)
        senses = [re.sub(r"^\d+\.\s*", "", line) for line in plain]
        yield from _senses(word, list(filter(None, senses)), target, "", _OF_JMDICT)
        if target == ENGLISH and len(word.text) > 1 and HAN_RUN.fullmatch(word.text):
            chinese = simplified(script_converter("jp2t")(word.text))
            yield Translation(Word("zh", chinese), [word], "", _OF_A_SHARED_SPELLING)


def _senses(
    word: Word, senses: list[str], language: str, part: str, weight: float
) -> Iterator[Translation]:
    for place, sense in enumerate(senses):
        texts = (text.split() for text in sense.split(", "))
        found = (text[1:] if language == ENGLISH and text[:1] == ["to"] else text for text in texts)
        if targets := [Word(language, " ".join(t)) for t in found if 0 < len(t) <= _LONGEST]:
            yield Translation(word, targets, part, weight / (1 + place / 2))
